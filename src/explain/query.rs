//! From what the user typed to a kind and the names below it.

use super::field::Field;
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    model::{Definition, Gvk, Model, NameSource},
};

/// `check:Kind.path~mark@name`, as `vet` prints it.
pub struct FindingId<'q> {
    pub check: &'q str,
    /// The kind and the path. It is empty for a finding about a file.
    pub place: &'q str,
    pub mark: Option<&'q str>,
}

pub struct Found<'m> {
    /// Which of the models has it.
    pub index: usize,
    pub definition: &'m Definition,
    /// The other kinds that the name could mean.
    pub others: Vec<&'m Gvk>,
    pub steps: Vec<String>,
}

impl<'q> FindingId<'q> {
    pub fn parse(text: &'q str) -> Option<Self> {
        let (check, rest) = text.split_once(':')?;
        let general = rest.split('@').next().unwrap_or_default();
        let (place, mark) = general.split_once('~').map_or((general, None), |(place, mark)| (place, Some(mark)));
        Some(Self { check, place, mark })
    }
}

/// The query is `[apiVersion/]KIND[[.VERSION].GROUP][.FIELD]...`, where the kind may have any of the names that kubectl takes.
pub fn find<'m>(models: &[&'m Model], query: &str, api_version: Option<&str>) -> Result<Found<'m>> {
    let all =
        || models.iter().enumerate().flat_map(|(index, model)| model.definitions.values().map(move |one| (index, one)));
    let kinds = || all().filter_map(|(index, one)| Some((index, one, one.kind()?)));
    let stated = kinds().map(|(.., gvk)| gvk.api_version() + "/").find(|prefix| query.starts_with(prefix));
    let api_version = stated.as_deref().map(|prefix| prefix.trim_end_matches('/')).or(api_version);
    let rest = &query[stated.as_ref().map_or(0, String::len)..];
    let (name, path) = rest.split_once('.').unwrap_or((rest, ""));
    let is_called = |one: &Definition, gvk: &Gvk| one.names(gvk).contains(&name.to_lowercase());
    let mut candidates = Vec::from_iter(kinds().filter(|(_, one, gvk)| is_called(one, gvk)));
    let after_group = |gvk: &Gvk| {
        let unversioned = path.strip_prefix(&format!("{}.", gvk.version)).unwrap_or(path);
        unversioned
            .strip_prefix(&*gvk.group)
            .filter(|rest| !gvk.group.is_empty() && (rest.is_empty() || rest.starts_with('.')))
    };
    if candidates.iter().any(|(.., gvk)| after_group(gvk).is_some()) {
        candidates.retain(|(.., gvk)| after_group(gvk).is_some());
    }
    let steps = |path: &str| {
        Vec::from_iter(path.split(['.', '[', ']', '{', '}']).filter(|step| !step.is_empty()).map(str::to_owned))
    };
    // Of several groups with one kind, the one that has the field is meant.
    candidates.sort_by_cached_key(|(index, one, gvk)| {
        let (steps, top) = (steps(after_group(gvk).unwrap_or(path)), Field::top(models[*index], one));
        let has_field = steps.iter().try_fold(top, |field, step| field.step(step)).is_ok();
        std::cmp::Reverse((has_field, gvk.group.is_empty(), one.is_built_in_kind(), gvk.priority()))
    });

    let chosen = candidates.iter().find(|(.., gvk)| api_version.is_none_or(|wanted| gvk.api_version() == wanted));
    if let Some(&(index, definition, gvk)) = chosen {
        let others = candidates.iter().map(|(.., other)| *other).filter(|other| *other != gvk).collect();
        return Ok(Found { index, definition, others, steps: steps(after_group(gvk).unwrap_or(path)) });
    } else if !candidates.is_empty() {
        let versions = Vec::from_iter(candidates.iter().map(|(.., gvk)| gvk.api_version()));
        return Err(ErrorKind::Usage.error(
            name,
            format!("is not in {}", api_version.unwrap_or_default()),
            format!("it is in {}", versions.join(", ")),
        ));
    }
    let short = |one: &'m Definition| one.id.rsplit('.').next().unwrap_or_default();
    let named = || all().filter(|(_, one)| one.name_source != NameSource::Anonymous);
    let (index, definition) = named().find(|(_, one)| short(one).eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = Vec::from_iter(kinds().map(|(.., gvk)| gvk.kind.as_str()));
        let names = if names.is_empty() { named().map(|(_, one)| short(one)).collect() } else { names };
        let advice = text::nearest(name, names.iter().copied())
            .map_or_else(|| text::likest(name, names), |near| format!("did you mean {near}?"));
        ErrorKind::Usage.error(name, "is no kind that the sources have", advice)
    })?;
    Ok(Found { index, definition, others: Vec::new(), steps: steps(path) })
}
