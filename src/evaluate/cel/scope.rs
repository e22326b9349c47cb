//! Runs expressions on variables that have no schema, as those of an admission policy have none.

use serde_json::Value;

use super::{
    machine::{OBJECT_BUDGET, Result, Stop},
    program::Program,
    value::{Map, Subject, Val},
};
use crate::{
    base::placeholder::Placeholders,
    model::{ANY, Model},
};

/// The values of a program's variables, in their order.
pub struct Scope<'v> {
    values: Vec<Val<'v>>,
    budget: u64,
}

impl<'v> Scope<'v> {
    /// In place of a value that we do not have stands the reason.
    pub fn new(
        model: &'v Model,
        placeholders: Placeholders,
        values: impl IntoIterator<Item = std::result::Result<&'v Value, &'static str>>,
    ) -> Self {
        let read = |value| Subject { model, schema: &ANY, value, hides_undeclared: false, placeholders }.read();
        let values =
            values.into_iter().map(|value| value.map_err(Stop::Unsupported).and_then(read).unwrap_or_else(Val::Failed));
        Self { values: values.collect(), budget: OBJECT_BUDGET }
    }

    /// Gives a variable one more field. If the program fails, then so does whatever reads the field.
    pub fn define(&mut self, variable: usize, field: &'v str, program: std::result::Result<&'v Program, &'static str>) {
        let value = program.map_err(Stop::Unsupported).and_then(|program| program.run(&self.values, &mut self.budget));
        if let Val::Map(map) = &mut self.values[variable] {
            let mut fields = match map {
                Map::Made(entries) => entries.to_vec(),
                Map::Stored(stored) => {
                    let read = |value| Subject { value, ..*stored }.read().unwrap_or_else(Val::Failed);
                    let entries = stored.value.as_object().into_iter().flatten();
                    entries.map(|(name, value)| (name.as_str().into(), read(value))).collect()
                }
            };
            fields.push((field.into(), value.unwrap_or_else(Val::Failed)));
            *map = Map::Made(fields.into());
        }
    }

    pub fn holds(&mut self, program: &'v Program) -> Result<bool> {
        program.run(&self.values, &mut self.budget)?.truth()
    }

    /// `None` if it gives no string.
    pub fn text(&mut self, program: &'v Program) -> Result<Option<String>> {
        Ok(if let Val::Str(text) = program.run(&self.values, &mut self.budget)? {
            Some(text.into_owned())
        } else {
            None
        })
    }
}
