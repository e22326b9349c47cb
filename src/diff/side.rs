//! One of the things that are compared.

use std::collections::BTreeMap;

use crate::model::{Definition, Dialect, Filter, Gvk, Model};

/// The name by which programs know a definition.
pub type Namer<'m> = Box<dyn Fn(&Definition) -> String + Sync + 'm>;

pub struct Side<'m> {
    pub label: String,
    pub model: &'m Model,
    pub name_of: Namer<'m>,
    /// The chosen kinds by their names, or the definitions of a spec without kinds.
    pub subjects: BTreeMap<String, &'m Definition>,
}

impl<'m> Side<'m> {
    pub fn new(label: String, model: &'m Model, filter: &Filter, name_of: Namer<'m>) -> Self {
        let subjects =
            filter.chosen(model).map(|one| (one.kind().map_or_else(|| one.id.to_string(), Gvk::to_string), one));
        Self { label, model, name_of, subjects: subjects.collect() }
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
        let is_built_in = |one: &Definition| one.dialect == Dialect::BuiltIn;
        let all = self
            .model
            .definitions
            .values()
            .filter_map(|one| Some((one.kind().filter(|gvk| gvk.kind == old.kind)?, one)));
        let candidates = all.filter(|(gvk, one)| gvk.group == old.group || is_built_in(gone) && is_built_in(one));
        candidates.max_by_key(|(gvk, _)| (gvk.group == old.group, gvk.priority())).map(|(_, one)| one)
    }
}
