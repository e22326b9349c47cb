//! One overlay: its format, and the definitions that each entry is for.

use std::sync::Arc;

use serde_json::Value;

use super::{
    amend::Amender,
    amendment::{self, Amendment, Effect, Shapes, unknown},
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        path::FieldPath,
    },
    cel,
    document::{self, Excerpt, Keep},
    model::{Constraint, Definition, DefinitionId, Model, Release},
    read::fault::{self, Fault},
};

const FORMAT: u64 = 1;

#[derive(Debug)]
pub struct Overlay {
    name: Arc<str>,
    excerpt: Excerpt,
    /// What stands before the names of its definitions.
    package: Option<String>,
    pub(super) shapes: Shapes,
    pub(super) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// Its two keys in the file.
    pub subjects: String,
    place: String,
    pub paths: Vec<FieldPath<'static>>,
    pub amendments: Vec<Amendment>,
}

/// What decides which amendments hold.
#[derive(Debug, Clone, Copy)]
pub struct Occasion {
    pub release: Option<Release>,
    /// Whether only finished objects are judged.
    pub is_complete: bool,
    pub skips_gated: bool,
}

impl Occasion {
    pub(super) fn takes(self, amendment: &Amendment) -> bool {
        let is_within = |limit: Option<Release>, test: fn(&Release, &Release) -> bool| {
            limit.is_none_or(|limit| self.release.is_some_and(|release| test(&release, &limit)))
        };
        is_within(amendment.since, Release::ge)
            && is_within(amendment.until, Release::le)
            && !(amendment.is_gated && self.skips_gated)
    }
}

impl Overlay {
    pub(super) fn read(name: &str, text: &str, known: &Shapes) -> Result<Self> {
        let name: Arc<str> = name.into();
        let mut documents = document::parse_all(&name, text, Keep::Lists)?;
        let (Some(document), true) = (documents.pop(), documents.is_empty()) else {
            return Err(ErrorKind::Definition.error(name, "is not one document", "see docs/guides/overlays.md"));
        };
        if let Some((path, at)) = document.repeated_keys().into_iter().next() {
            return Err(ErrorKind::Definition.error_at(at, format!("{path} is set twice"), "join the two in a list"));
        }
        let mut overlay = Self {
            name: name.clone(),
            excerpt: document.excerpt(),
            package: None,
            shapes: Shapes::default(),
            entries: Vec::new(),
        };
        overlay.fill(&document.value, known).map_err(|fault| overlay.error(fault))?;
        Ok(overlay)
    }

    fn error(&self, fault: Fault) -> Error {
        fault.into_error(&self.name, &FieldPath::default(), |path| self.excerpt.locate(path))
    }

    fn fill(&mut self, document: &Value, known: &Shapes) -> fault::Result<()> {
        const KEYS: [&str; 4] = ["format", "package", "shapes", "definitions"];
        if document["format"] != FORMAT {
            return Err(Fault::new(
                format!("is no overlay of format {FORMAT}"),
                format!("start it with `format: {FORMAT}`, or upgrade kcl-export"),
            ));
        }
        if let Some((key, _)) = entries(document)?.find(|(key, _)| !KEYS.contains(&key.as_str())) {
            return Err(unknown("key of an overlay", key, KEYS).under(key));
        }
        self.package = document
            .get("package")
            .map(fault::string)
            .transpose()
            .map_err(|fault| fault.under("package"))?
            .map(str::to_owned);
        for (name, shape) in entries(&document["shapes"]).map_err(|fault| fault.under("shapes"))? {
            let amendments =
                amendment::read(shape, &[&self.shapes, known]).map_err(|fault| fault.under(name).under("shapes"))?;
            self.shapes.insert(name.clone(), amendments);
        }
        for (subjects, places) in entries(&document["definitions"]).map_err(|fault| fault.under("definitions"))? {
            let blame = |fault: Fault| fault.under(subjects).under("definitions");
            for (place, value) in entries(places).map_err(blame)? {
                let paths = place.split(", ").map(FieldPath::parse).collect::<Option<_>>();
                let paths = paths
                    .ok_or_else(|| blame(Fault::new("is no path", "write it like spec.ports[].name").under(place)))?;
                let amendments =
                    amendment::read(value, &[&self.shapes, known]).map_err(|fault| blame(fault.under(place)))?;
                self.entries.push(Entry { subjects: subjects.clone(), place: place.clone(), paths, amendments });
            }
        }
        Ok(())
    }

    /// Whatever matches nothing in any of the models is an error, also where it holds only for finished objects.
    pub(super) fn amend(&self, models: &mut [(Model, Occasion)]) -> Result<()> {
        for entry in &self.entries {
            let is_taken = |one: &&Amendment| models.iter().any(|(_, occasion)| occasion.takes(one));
            let amendments: Vec<&Amendment> = entry.amendments.iter().filter(is_taken).collect();
            if amendments.is_empty() {
                continue;
            }
            let blame = |fault: Fault| self.error(fault.under(&entry.subjects).under("definitions"));
            let blame_place = |fault: Fault| blame(fault.under(&entry.place));
            amendments.iter().try_for_each(|one| require_valid_rules(one)).map_err(blame_place)?;
            for subject in entry.subjects.split(", ") {
                let ids = Vec::from_iter(models.iter().map(|(model, _)| self.subjects(model, subject)));
                if ids.iter().all(Vec::is_empty) {
                    let known = models.iter().flat_map(|(model, _)| model.definitions.keys());
                    let names = known.filter_map(|id| id.rsplit('.').next());
                    return Err(blame(unknown("kind or definition of the sources", subject, names)));
                }
                for path in &entry.paths {
                    for amendment in &amendments {
                        apply_where_it_fits(models, &ids, path, amendment).map_err(blame_place)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn subjects(&self, model: &Model, subject: &str) -> Vec<DefinitionId> {
        let all = |test: &dyn Fn(&Definition) -> bool| {
            model.definitions.values().filter(|one| test(one)).map(|one| one.id.clone()).collect()
        };
        match (subject, &self.package) {
            ("stored kinds", _) => all(&Definition::is_stored),
            ("custom resources", _) => all(&|one| one.is_stored() && one.dialect.is_custom_resource()),
            ("built-in kinds", _) => all(&|one| one.is_stored() && one.dialect.is_built_in()),
            (_, Some(package)) => {
                model.definitions.get(&*format!("{package}.{subject}")).map(|one| one.id.clone()).into_iter().collect()
            }
            (_, None) => all(&|one| {
                one.id.strip_suffix(subject).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
                    || one.kind().is_some_and(|gvk| gvk.to_string() == subject)
            }),
        }
    }
}

/// A field may be in only some versions of a kind, so this fails only if it fits none. `ids` has a list for each model.
fn apply_where_it_fits(
    models: &mut [(Model, Occasion)],
    ids: &[Vec<DefinitionId>],
    path: &FieldPath,
    amendment: &Amendment,
) -> fault::Result<()> {
    let mut outcomes = Vec::new();
    for ((model, occasion), ids) in models.iter_mut().zip(ids) {
        if occasion.takes(amendment) {
            outcomes.extend(ids.iter().map(|id| apply(model, id, path, amendment, *occasion)));
        }
    }
    outcomes.into_iter().reduce(Result::or).unwrap_or(Ok(()))
}

pub(super) fn apply(
    model: &mut Model,
    id: &str,
    path: &FieldPath,
    amendment: &Amendment,
    occasion: Occasion,
) -> fault::Result<()> {
    let Some(definition) = model.definitions.get(id) else { return Ok(()) };
    let path = path.join(&amendment.inside);
    let amender = Amender { model, effect: &amendment.effect, is_complete: occasion.is_complete };
    let edit = amender.edit(&definition.schema, &path.0)?;
    if (occasion.is_complete || !amendment.needs_whole)
        && let Some(definition) = model.definitions.get_mut(id)
    {
        edit.apply(&mut definition.schema);
    }
    Ok(())
}

fn entries(value: &Value) -> fault::Result<impl Iterator<Item = (&String, &Value)>> {
    if value.is_object() || value.is_null() {
        Ok(value.as_object().into_iter().flatten())
    } else {
        Err(Fault::wrong(value, "a map"))
    }
}

fn require_valid_rules(amendment: &Amendment) -> fault::Result<()> {
    let Effect::Add(patch) = &amendment.effect else { return Ok(()) };
    patch.constraints.iter().try_for_each(|constraint| match constraint {
        Constraint::Rule(rule) => cel::parse(&rule.rule)
            .map(drop)
            .map_err(|why| Fault::new(format!("has a rule, and {why}"), "fix its syntax")),
        _ => Ok(()),
    })
}
