//! The meaning of each constraint.

use std::cmp::Ordering;

use serde_json::Value;

use super::{formats, re2};
use crate::{
    base::limits,
    model::{Bound, Constraint, Measure, Model, Schema, Types},
};

/// Whether the value passes all that can be decided of the schema's constraints.
pub fn accepts(model: &Model, schema: &Schema, value: &Value) -> bool {
    passes(model, schema, value, 0)
}

fn passes(model: &Model, schema: &Schema, value: &Value, depth: usize) -> bool {
    if value.is_null() || depth > limits::DEPTH {
        return true;
    }
    let inner = |schema: &Schema, value: &Value| passes(model, schema, value, depth + 1);
    let meets = |constraint: &Constraint| match constraint {
        Constraint::AllOf(parts) => parts.iter().all(|part| inner(part, value)),
        Constraint::AnyOf(arms) => arms.iter().any(|arm| inner(arm, value)),
        Constraint::OneOf(arms) => arms.iter().filter(|arm| inner(arm, value)).count() == 1,
        Constraint::Not(refused) => !inner(refused, value),
        _ => holds(constraint, value) != Some(false),
    };
    let parts_pass = match (value, schema.inline()) {
        (Value::Array(items), _) => schema.items.iter().all(|each| items.iter().all(|item| inner(each, item))),
        (Value::Object(entries), Some(object)) => {
            let has =
                |name| entries.contains_key(name) || object.properties.get(name).is_some_and(|f| f.default.is_some());
            let field = |key: &String| object.properties.get(key).or(object.values());
            object.required.iter().all(has)
                && entries.iter().all(|(key, value)| field(key).is_none_or(|field| inner(field, value)))
        }
        (Value::Object(_), None) => model.referred(schema).is_none_or(|record| inner(&record.schema, value)),
        _ => true,
    };
    schema.types.contains(Types::of(value)) && parts_pass && schema.constraints.iter().all(meets)
}

/// Whether a value meets a constraint that has no schemas inside it, or `None` where that cannot be told.
pub fn holds(constraint: &Constraint, value: &Value) -> Option<bool> {
    let is_within =
        |bound, order: Ordering| order != if bound == Bound::Min { Ordering::Less } else { Ordering::Greater };
    let are_distinct = |items: Vec<String>| items.iter().collect::<foldhash::HashSet<_>>().len() == items.len();
    Some(match (constraint, value) {
        _ if !constraint.applies_to().contains(Types::of(value)) => true,
        (Constraint::Enum(values), _) => values.contains(value),
        (Constraint::Range { bound, limit, exclusive }, _) => {
            let order = value.as_f64().partial_cmp(&limit.as_f64())?;
            is_within(*bound, order) && !(*exclusive && order.is_eq())
        }
        (Constraint::MultipleOf(factor), _) => match value.as_i64().zip(factor.as_i64()) {
            Some((value, factor)) => value.checked_rem(factor)? == 0,
            // With the server's tolerance.
            None => {
                let times = (value.as_f64()? / factor.as_f64()?).abs();
                (times - times.round()).abs() <= times * 1e-9
            }
        },
        (Constraint::Size { bound, measure, limit }, _) => {
            let size = match (value, measure) {
                (Value::String(text), Measure::Bytes) => text.len(),
                (Value::String(text), _) => text.chars().count(),
                _ => value.as_array().map(Vec::len).or(value.as_object().map(serde_json::Map::len))?,
            };
            is_within(*bound, (size as u64).cmp(limit))
        }
        (Constraint::Pattern(pattern), Value::String(text)) => re2::compile(pattern).ok()?.is_match(text),
        (Constraint::Format(format), _) => formats::holds(*format, value),
        (Constraint::UniqueItems, Value::Array(items)) => are_distinct(items.iter().map(Value::to_string).collect()),
        (Constraint::UniqueKeys(keys), Value::Array(items)) => {
            are_distinct(items.iter().map(|item| keys.iter().map(|key| format!("{},", item[key])).collect()).collect())
        }
        _ => return None,
    })
}
