//! Finds an object's definition, or says what comes nearest.

use foldhash::HashMap;

use super::secrets::Passwords;
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    evaluate::{Compiled, Evaluator},
    model::{Definition, DefinitionId, Gvk, NameSource},
    overlay::Amended,
};

pub struct Catalog {
    model: Amended,
    compiled: Compiled,
    /// A kind has several definitions only if the vetted files hold CRDs that differ.
    kinds: HashMap<Gvk, Vec<DefinitionId>>,
    pub(super) passwords: Passwords,
}

impl Catalog {
    pub fn new(model: Amended) -> Self {
        let mut kinds: HashMap<Gvk, Vec<DefinitionId>> = HashMap::default();
        for (gvk, definition) in model.definitions.values().filter_map(|one| Some((one.gvk.as_ref()?, one))) {
            kinds.entry(gvk.clone()).or_default().push(definition.id.clone());
        }
        Self { compiled: Compiled::of(&model), kinds, passwords: Passwords::of(model.definitions.values()), model }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { model: &self.model, compiled: &self.compiled }
    }

    pub fn model(&self) -> &Amended {
        &self.model
    }

    pub fn kind(&self, gvk: &Gvk) -> Option<&Definition> {
        self.definitions_of(gvk).next()
    }

    pub fn definitions_of(&self, gvk: &Gvk) -> impl Iterator<Item = &Definition> + use<'_> {
        self.kinds.get(gvk).into_iter().flatten().filter_map(|id| self.model.definitions.get(id))
    }

    /// Whether the sources would have the kind if it existed. They may have only a few of a project's CRDs, so there
    /// only a slip of one letter counts.
    pub fn rules_out(&self, wanted: &Gvk) -> bool {
        let own_group = || self.kinds.keys().filter(|gvk| gvk.group == wanted.group);
        let is_slip = |gvk: &Gvk| {
            strsim::osa_distance(&gvk.kind.to_lowercase(), &wanted.kind.to_lowercase()) <= 1 && gvk.kind != wanted.kind
        };
        let has_release =
            ["Pod", "Namespace", "Node"].iter().all(|kind| self.kinds.contains_key(&Gvk::new("v1", kind)));
        let is_built_in =
            wanted.was_built_in() || own_group().any(|gvk| self.kind(gvk).is_some_and(Definition::is_built_in_kind));
        // `k8s:` has all groups of a release. Other sources may have been cut down to some kinds.
        has_release && is_built_in || !own_group().any(|gvk| gvk.kind == wanted.kind) && own_group().any(is_slip)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Gvk> {
        self.kinds.keys()
    }

    /// What documents are meant to be, if the sources are one JSON Schema and no kinds.
    pub fn only_root(&self) -> Option<&Definition> {
        self.model.root().filter(|_| self.kinds.is_empty())
    }

    /// By its whole name, the end of that, or its name in KCL.
    pub fn named(&self, name: &str) -> Result<&Definition> {
        let all = || self.model.definitions.values().filter(|one| one.name_source != NameSource::Anonymous);
        let is_called = |one: &&Definition| {
            short_name(one) == name || one.id.strip_suffix(name).is_some_and(|rest| rest.ends_with('.'))
        };
        let exact = all().find(|one| *one.id == *name || one.kind().is_some_and(|gvk| gvk.to_string() == name));
        let (cause, names): (_, Vec<&str>) =
            match exact.map_or_else(|| all().filter(is_called).collect(), |one| vec![one])[..] {
                [only] => return Ok(only),
                [] => (
                    "names no schema",
                    text::nearest(name, all().map(short_name))
                        .map_or_else(|| all().map(short_name).collect(), |one| vec![one]),
                ),
                ref several => ("names several schemas", several.iter().map(|one| &*one.id).collect()),
            };
        Err(ErrorKind::Usage.error(
            format!("--schema {name}"),
            cause,
            format!("write one of: {}", text::some_of(&names, 8)),
        ))
    }

    /// The same kind in another version or group, or else one that is spelt much like it.
    pub fn nearest(&self, wanted: &Gvk) -> Option<&Gvk> {
        let own_group = self.kinds.keys().filter(|gvk| gvk.group == wanted.group).map(|gvk| gvk.kind.as_str());
        let kind = text::nearest(&wanted.kind, self.kinds.keys().map(|gvk| gvk.kind.as_str()));
        let kind = kind
            .filter(|kind| kind.eq_ignore_ascii_case(&wanted.kind))
            .or_else(|| text::nearest(&wanted.kind, own_group))
            .or(kind)?;
        let candidates = self.kinds.keys().filter(|gvk| gvk.kind == kind);
        candidates.max_by_key(|gvk| (gvk.group == wanted.group, gvk.version == wanted.version, gvk.priority(), *gvk))
    }
}

fn short_name(definition: &Definition) -> &str {
    match &definition.name_source {
        NameSource::Stated { name, .. } | NameSource::Dotted { name: Some(name) } => name,
        _ => definition.id.rsplit('.').next().unwrap_or_default(),
    }
}
