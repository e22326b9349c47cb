//! Reads the flags that say which rules a model gets: `--kubernetes-version` and `--overlay`.

use std::{borrow::Cow, path::PathBuf};

use crate::{
    base::{
        error::{ErrorKind, Result},
        warning::{Warning, WarningKind},
    },
    io::files,
    model::{Release, Stated},
    overlay::{self, Amended, Amendments, NEWEST, OLDEST, Overlay},
};

/// The flags of `generate` and `vet`.
pub struct RuleFlags<'f> {
    pub release: Option<&'f str>,
    pub overlays: &'f [PathBuf],
}

impl RuleFlags<'_> {
    /// Also returns a note if built-in kinds are left without rules.
    pub fn amend(&self, model: Stated, is_complete: bool) -> Result<(Amended, Option<Warning>)> {
        let release = self.release_for(&model)?;
        let note = overlay::lacks_rules(&model, release).then(|| without_rules(release));
        Ok((amendments(self.overlays, is_complete)?.apply_to_one(model, release)?, note))
    }

    /// The model as a source for others. Its release and overlays are put in, since they could not be added later.
    pub fn settle<'m>(&self, model: &'m Stated) -> Result<Cow<'m, Stated>> {
        let (release, mut model) = (self.release_for(model)?, Cow::Borrowed(model));
        if model.release != release {
            model.to_mut().release = release;
        }
        if self.overlays.is_empty() {
            return Ok(model);
        }
        Ok(Cow::Owned(self.amend(model.into_owned(), true)?.0.restated()))
    }

    fn release_for(&self, model: &Stated) -> Result<Option<Release>> {
        Ok(self.release.map(release).transpose()?.or(model.release))
    }
}

/// The models of the sides of a comparison.
pub struct Sides {
    pub amended: Vec<Amended>,
    /// The same without the rules of built-in kinds, if those have any. Only stable versions have rules, so a beta and its
    /// replacement can be compared only without them.
    pub bare: Vec<Amended>,
    pub note: Option<Warning>,
}

/// `releases` has none, one for all the sides, or one for each. `judges_objects` says that the user's objects are judged.
pub fn amend_sides(
    sides: &[&Stated],
    releases: &[String],
    overlays: &[PathBuf],
    judges_objects: bool,
) -> Result<Sides> {
    let asked = releases.iter().map(|text| release(text)).collect::<Result<Vec<_>>>()?;
    let mut chosen: Vec<Option<Release>> = match asked[..] {
        [] => sides.iter().map(|side| side.release).collect(),
        [only] => vec![Some(only); sides.len()],
        _ if asked.len() == sides.len() => asked.iter().copied().map(Some).collect(),
        _ => {
            let cause = format!("names {} releases for {} sources", asked.len(), sides.len());
            return Err(ErrorKind::Usage.error("--kubernetes-version", cause, "name one for all, or one for each"));
        }
    };
    // A rule that only one side has been given would show as a change.
    let has_rules = |release: &Option<Release>| release.is_some_and(|release| (OLDEST..=NEWEST).contains(&release));
    let mut note = None;
    if !chosen.iter().all(has_rules) {
        chosen.fill(None);
        let text =
            format!("the rules of built-in kinds are not compared; --kubernetes-version takes {OLDEST} to {NEWEST}");
        note = (!asked.is_empty()).then(|| WarningKind::Assumed.warning(text));
    }
    let amendments = Amendments { skips_gated: !judges_objects, ..amendments(overlays, true)? };
    let with = |releases: &[Option<Release>]| {
        amendments.apply(sides.iter().copied().cloned().zip(releases.iter().copied()).collect())
    };
    let loses_kind = |pair: &[&Stated]| {
        pair[0].definitions.iter().any(|(id, one)| one.is_built_in_kind() && !pair[1].definitions.contains_key(id))
    };
    let needs_bare = chosen.iter().all(has_rules) && sides.windows(2).any(loses_kind);
    let (amended, bare) =
        rayon::join(|| with(&chosen), || if needs_bare { with(&vec![None; sides.len()]) } else { Ok(Vec::new()) });
    Ok(Sides { amended: amended?, bare: bare?, note })
}

/// Amends the two sides of a migration. Each gets the rules of its own release, and `asked` is that of the new one.
pub fn amend_upgrade([old, new]: [&Stated; 2], asked: Option<&str>, overlays: &[PathBuf]) -> Result<Vec<Amended>> {
    let release = asked.map(release).transpose()?.or(new.release);
    amendments(overlays, true)?.apply(vec![(old.clone(), old.release), (new.clone(), release)])
}

fn amendments(paths: &[PathBuf], is_complete: bool) -> Result<Amendments> {
    let read = |path: &PathBuf| Overlay::parse(&path.to_string_lossy(), &files::read_text(path)?);
    Ok(Amendments { overlays: paths.iter().map(read).collect::<Result<_>>()?, is_complete, skips_gated: false })
}

fn release(text: &str) -> Result<Release> {
    text.parse()
        .map_err(|why| ErrorKind::Usage.error(format!("--kubernetes-version {text}"), why, "write it like 1.34"))
}

fn without_rules(release: Option<Release>) -> Warning {
    let cause = match release {
        Some(release) => format!("{release} is too old"),
        None => "the sources do not say which release they are".to_owned(),
    };
    let advice = format!("--kubernetes-version takes {OLDEST} to {NEWEST}");
    WarningKind::Assumed.warning(format!("built-in kinds get no rules beyond their schemas, since {cause}; {advice}"))
}
