//! How a default is written, so that it applies only when the attribute is absent.

use serde_json::{Map, Value, json};

use super::kcl_type::{Form, Record, literals};
use crate::{
    evaluate,
    kcl::{expr::Expr, runtime::Helper, syntax::names},
    model::{ANY, Constraint, Dialect, Model, Schema, Types},
};

/// Defaults that set off other defaults this deep are taken to be a cycle, which crashes the compiler.
const DEEPEST: usize = 48;
const MOST_STEPS: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AttributeDefault<'m> {
    /// `name: T = value`.
    Declared(&'m Value),
    /// Applied only where nothing is given, because KCL would blend a declared list or dict with the user's.
    Deferred(&'m Value),
    /// Left to the server by choice.
    Omitted(&'m Value),
    /// Left to the server, for this reason.
    Dropped(&'m Value, &'static str),
}

impl<'m> AttributeDefault<'m> {
    pub fn of(name: &str, schema: &'m Schema, model: &'m Model, dialect: Dialect, is_omitted: bool) -> Option<Self> {
        let value = schema.default.as_deref().filter(|value| !value.is_null())?;
        let blends = match value {
            Value::Array(items) => !items.is_empty(),
            Value::Object(entries) => !entries.is_empty() || Form::values(schema).is_none(),
            // Up to KCL 0.12, a decoded null gives way to a declared default.
            _ => schema.nullable && names::is_nameable(name),
        };
        Some(if is_omitted {
            Self::Omitted(value)
        } else if !(Fit { model, steps: MOST_STEPS }).fits(value, schema, 0) {
            Self::Dropped(value, "it does not fit the attribute's own schema, or contains itself")
        } else if !dialect.has_valid_defaults() && !evaluate::accepts(model, schema, dialect, value) {
            Self::Dropped(value, "it fails a check of the attribute's own schema")
        } else if !blends {
            Self::Declared(value)
        } else if names::is_nameable(name) {
            Self::Deferred(value)
        } else {
            Self::Dropped(value, "KCL would blend it with a given value, since the name needs quotes")
        })
    }

    pub fn value(self) -> &'m Value {
        let (Self::Declared(value) | Self::Deferred(value) | Self::Omitted(value) | Self::Dropped(value, _)) = self;
        value
    }
}

/// Whether a field says what its object is. Such a default is never left to the server.
pub fn is_type_meta(name: &str, field: &Schema) -> bool {
    ["apiVersion", "kind"].contains(&name) && is_constant(field)
}

pub fn is_constant(field: &Schema) -> bool {
    field.default.is_some() && field.enumeration().is_some_and(|values| values.len() == 1)
}

/// KCL fills in an attribute whose type is one literal. So where defaults are omitted, such an enum becomes a check.
pub fn spell_out_constants(model: &mut Model) {
    fn spell_out(schema: &mut Schema) {
        if schema.default.is_some() && literals(schema).is_some_and(|values| values.len() == 1) {
            for constraint in schema.constraints.iter_mut().filter(|one| matches!(one, Constraint::Enum(_))) {
                *constraint = Constraint::AllOf(vec![Schema::of(Types::ALL).with(constraint.clone())]);
            }
        }
        schema.edit_parts(&mut spell_out);
    }
    for definition in model.definitions.values_mut().filter(|one| one.schema.inline().is_some()) {
        definition.schema.edit_object(|object| {
            let fields = object.properties.iter_mut().filter(|(name, field)| !is_type_meta(name, field));
            fields.for_each(|(_, field)| spell_out(field));
        });
    }
}

/// The value with the default that the server puts in its place.
pub fn or_default(value: Expr, schema: &Schema) -> Expr {
    match schema.default.as_deref() {
        Some(default) if schema.nullable => Helper::DefinedOr.of([value, default.into()]),
        Some(default) => Helper::GivenOr.of([value, default.into()]),
        None => value,
    }
}

/// The value as plain data, with the defaults that the server fills in anywhere inside it.
pub fn plain(value: Expr, schema: &Schema) -> Expr {
    Helper::Plain.of([filled(value, tree(schema))])
}

/// The same for a list or map of values of this schema.
pub fn plain_each(values: Expr, schema: &Schema) -> Expr {
    Helper::Plain.of([filled(values, tree(schema).map(|each| json!({"each": each})))])
}

fn filled(value: Expr, defaults: Option<Value>) -> Expr {
    defaults.map_or(value.clone(), |defaults| Helper::Filled.of([value, (&defaults).into()]))
}

/// The defaults at and below a schema, as the helper `filled` takes them.
fn tree(schema: &Schema) -> Option<Value> {
    let fields = schema.inline().into_iter().flat_map(|object| &object.properties);
    let fields: Map<String, Value> = fields.filter_map(|(name, field)| Some((name.clone(), tree(field)?))).collect();
    let each = schema.items.as_deref().or_else(|| schema.inline()?.values()).and_then(tree);
    let parts = [
        ("default", schema.default.as_deref().cloned()),
        ("fields", (!fields.is_empty()).then_some(fields.into())),
        ("each", each),
    ];
    let parts: Map<String, Value> = parts.into_iter().filter_map(|(key, part)| Some((key.to_owned(), part?))).collect();
    (!parts.is_empty()).then_some(parts.into())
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
        if let (Some(values), false) = (literals(schema), value.is_null()) {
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
