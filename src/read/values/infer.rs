//! Types from a chart's `values.yaml`, for a chart without a schema.

use serde_json::Value;

use crate::model::{ANY, Object, Schema, Types};

pub const MARK: &str = "Inferred from values.yaml.";
/// A number or a string may stand under names that end so.
const EITHER: &[&str] = &[
    "timeout",
    "interval",
    "period",
    "duration",
    "ratio",
    "percentage",
    "cpu",
    "memory",
    "storage",
    "size",
    "port",
    "maxsurge",
    "maxunavailable",
    "minavailable",
    "tag",
];

/// A template takes anything, so where one example cannot tell, the type is wide.
pub fn infer(name: &str, value: &Value) -> Schema {
    let is_either = EITHER.iter().any(|ending| name.to_lowercase().ends_with(ending));
    let schema = match value {
        Value::Object(entries) if !entries.is_empty() => Schema::object(Object {
            properties: entries.iter().map(|(name, one)| (name.clone(), infer(name, one))).collect(),
            ..Object::default()
        }),
        Value::Array(items) if !items.is_empty() => Schema::of(Types::ARRAY),
        Value::String(text) if text.is_empty() => ANY.clone(),
        Value::String(text) if is_either || text.starts_with(|c: char| c.is_ascii_digit()) => {
            Schema::of(Types::NUMBER | Types::STRING)
        }
        Value::Number(_) if is_either => Schema::of(Types::NUMBER | Types::STRING),
        Value::Number(number) if number.is_f64() => Schema::of(Types::NUMBER),
        Value::Bool(_) | Value::Number(_) | Value::String(_) => Schema::of(Types::of(value)),
        _ => ANY.clone(),
    };
    Schema { description: Some(MARK.into()), ..schema }
}
