//! How a default is written, so that it applies only when the attribute is absent.

use serde_json::Value;

use super::{
    names,
    types::{self, Form, Record},
};
use crate::model::{ANY, Model, Schema, Types};

/// Defaults that set off other defaults this deep are taken to be a cycle, which crashes the compiler.
const DEEPEST: usize = 48;
const MOST_STEPS: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Default<'m> {
    /// `name: T = value`.
    Declared(&'m Value),
    /// Set in the schema's body, because KCL would blend a declared list or dict with the user's.
    Deferred(&'m Value),
    /// Left to the server, for this reason.
    Dropped(&'m Value, &'static str),
}

impl<'m> Default<'m> {
    pub fn of(name: &str, schema: &'m Schema, model: &'m Model) -> Option<Self> {
        let value = schema.default.as_deref().filter(|value| !value.is_null())?;
        let blends = match value {
            Value::Array(items) => !items.is_empty(),
            Value::Object(entries) => !entries.is_empty() || Form::values(schema).is_none(),
            _ => false,
        };
        Some(if !(Fit { model, steps: MOST_STEPS }).fits(value, schema, 0) {
            Self::Dropped(value, "it does not fit the attribute's own schema, or contains itself")
        } else if !blends {
            Self::Declared(value)
        } else if names::is_nameable(name) {
            Self::Deferred(value)
        } else {
            Self::Dropped(value, "KCL would blend it with a given value, since the name needs quotes")
        })
    }

    pub fn value(self) -> &'m Value {
        let (Self::Declared(value) | Self::Deferred(value) | Self::Dropped(value, _)) = self;
        value
    }
}

struct Fit<'m> {
    model: &'m Model,
    steps: usize,
}

impl Fit<'_> {
    /// Whether the compiler takes the value for the schema's type.
    fn fits(&mut self, value: &Value, schema: &Schema, depth: usize) -> bool {
        self.steps = self.steps.saturating_sub(1);
        if depth > DEEPEST || self.steps == 0 || !schema.types.contains(Types::of(value)) {
            return false;
        }
        if let (Some(values), false) = (types::literals(schema), value.is_null()) {
            return values.contains(&value);
        }
        match (value, Record::of(schema, self.model)) {
            (Value::Number(number), _) => {
                schema.types.contains(Types::NUMBER)
                    || number.as_f64() < Some(9e18) && number.as_f64() > Some(-9e18)
                    || number.is_i64()
            }
            (Value::Array(items), _) => {
                items.iter().all(|item| self.fits(item, Form::items(schema).unwrap_or(&ANY), depth + 1))
            }
            (Value::Object(entries), Some(Record { object, .. })) => {
                let other = (!object.is_closed()).then(|| object.values().unwrap_or(&ANY));
                let given = entries.iter().all(|(key, value)| {
                    object.properties.get(key).or(other).is_some_and(|field| self.fits(value, field, depth + 1))
                });
                let mut absent = object.properties.iter().filter(|(name, _)| !entries.contains_key(*name));
                given
                    && absent.all(|(name, field)| match &field.default {
                        Some(default) => self.fits(default, field, depth + 1),
                        None => !object.required.contains(name),
                    })
            }
            (Value::Object(entries), None) => {
                entries.values().all(|value| self.fits(value, Form::values(schema).unwrap_or(&ANY), depth + 1))
            }
            _ => true,
        }
    }
}
