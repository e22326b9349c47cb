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

    /// What to write in place of a kind or a definition that is gone.
    pub fn replacement(&self, gone: &Definition) -> Option<&'m Definition> {
        if gone.kind().is_some() {
            return self.model.replacement(gone);
        }
        self.subjects.values().copied().find(|one| one.is_record && one.schema.members == gone.schema.members)
    }
}
