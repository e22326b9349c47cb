//! One of the things that are compared.

use std::{collections::BTreeMap, sync::OnceLock};

use serde_json::Value;

use crate::evaluate::{Compiled, Evaluator, Fault};
use crate::model::{Definition, Filter, Gvk, Model};

/// The name by which programs know a definition.
pub type Namer<'m> = Box<dyn Fn(&Definition) -> String + Sync + 'm>;

pub struct Side<'m> {
    pub label: String,
    /// As a module has it, which is how changes are named.
    pub model: &'m Model,
    /// As the sources state it, which is how objects are judged.
    stated: &'m Model,
    compiled: OnceLock<Compiled>,
    pub filter: Filter,
    pub name_of: Namer<'m>,
    /// The chosen kinds by their names, or the definitions of a spec without kinds.
    pub subjects: BTreeMap<String, &'m Definition>,
}

impl<'m> Side<'m> {
    pub fn new(label: String, stated: &'m Model, model: &'m Model, filter: &Filter, name_of: Namer<'m>) -> Self {
        let subjects =
            filter.chosen(model).map(|one| (one.kind().map_or_else(|| one.id.to_string(), Gvk::to_string), one));
        Self {
            label,
            model,
            stated,
            compiled: OnceLock::new(),
            filter: filter.clone(),
            name_of,
            subjects: subjects.collect(),
        }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { model: self.stated, compiled: self.compiled.get_or_init(|| Compiled::of(self.stated)) }
    }

    /// A subject as the sources state it.
    pub fn stated(&self, name: &str) -> Option<&'m Definition> {
        self.stated.definitions.get(&self.subjects.get(name)?.id)
    }

    /// `None` if it has no such subject.
    pub fn judge(&self, name: &str, object: &Value) -> Option<Vec<Fault<'_>>> {
        Some(self.evaluator().judge(self.stated(name)?, &mut object.clone()))
    }

    /// Whether a kind of the old side that is not here was removed. A cluster holds more than any one source describes.
    pub fn speaks_of(&self, gone: &Definition, old: &Side) -> bool {
        let kinds = || self.model.definitions.values().filter(|one| one.kind().is_some());
        let has_group =
            kinds().any(|one| one.gvk.as_ref().map(|gvk| &gvk.group) == gone.gvk.as_ref().map(|gvk| &gvk.group));
        match self.model.has_built_in_kinds() {
            _ if has_group || !old.model.has_built_in_kinds() => true,
            has_built_in if gone.is_built_in_kind() => has_built_in,
            has_built_in => {
                self.model.is_cluster
                    || !old.model.is_cluster && has_built_in && kinds().any(|one| !one.is_built_in_kind())
            }
        }
    }

    /// Whether a kind would be here if its API still had it.
    pub fn covers(&self, gvk: &Gvk) -> bool {
        let kinds = self.model.definitions.values().filter_map(|one| Some((one.kind()?, one.dialect)));
        let mut kinds = kinds.map(|(known, dialect)| {
            known.group == gvk.group || dialect.is_built_in() && known.group.is_empty() && gvk.was_built_in()
        });
        kinds.any(|is_near| is_near)
    }

    /// What to write in place of a kind that is gone: its best version, in its group or where Kubernetes moved it.
    pub fn replacement(&self, gone: &Definition) -> Option<&'m Definition> {
        let Some(old) = gone.kind() else {
            return self
                .subjects
                .values()
                .copied()
                .find(|one| one.is_record && one.schema.members == gone.schema.members);
        };
        let is_built_in = |one: &Definition| one.dialect.is_built_in();
        let all = self
            .model
            .definitions
            .values()
            .filter_map(|one| Some((one.kind().filter(|gvk| gvk.kind == old.kind)?, one)));
        let candidates = all.filter(|(gvk, one)| gvk.group == old.group || is_built_in(gone) && is_built_in(one));
        candidates.max_by_key(|(gvk, _)| (gvk.group == old.group, gvk.priority())).map(|(_, one)| one)
    }
}
