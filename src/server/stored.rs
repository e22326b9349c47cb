//! A built-in object as the server holds it: with its defaults, and spelled as Go's types spell it.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{defaults, remark::items};
use crate::{
    document,
    evaluate::Quantity,
    model::{Constraint, Definition, Format, Model, Schema, Types},
};

static GO_FIELDS: LazyLock<Value> = LazyLock::new(|| {
    document::parse_first(&"go_fields.yaml".into(), include_str!("go_fields.yaml")).unwrap_or_default()
});

/// The object must have the types that its definition gives. A custom resource has its defaults from being decoded.
pub fn stored(model: &Model, definition: &Definition, object: &Value) -> Value {
    let mut object = object.clone();
    if definition.dialect.is_built_in() {
        object.as_object_mut().map(|fields| fields.shift_remove("status"));
        store_record(model, &definition.id, &definition.schema, &mut object);
    }
    object
}

pub(super) fn store(model: &Model, schema: &Schema, value: &mut Value) {
    let resolved = model.resolve(schema);
    match value {
        Value::Object(_) if let Some(id) = schema.reference() => store_record(model, id, resolved, value),
        Value::Object(entries) if let Some(each) = resolved.inline().and_then(|object| object.values()) => {
            entries.values_mut().for_each(|inner| store(model, each, inner));
        }
        Value::Array(all) if let Some(each) = &resolved.items => {
            all.iter_mut().for_each(|item| store(model, each, item))
        }
        _ if resolved.constraints.contains(&Constraint::Format(Format::Quantity)) => {
            *value = Quantity::of(value).map_or(value.take(), |quantity| quantity.to_string().into());
        }
        _ => {}
    }
}

fn store_record(model: &Model, id: &str, schema: &Schema, record: &mut Value) {
    let Some(object) = schema.inline().filter(|object| object.is_record()) else { return };
    let name = id.strip_prefix("io.k8s.api.").unwrap_or_default();
    let is = |sort: &str, field: &str| items(&GO_FIELDS[name][sort]).iter().any(|one| one == field);
    let drop_empty = |record: &mut Value| {
        let stays = |field: &String, value: &mut Value| match value {
            Value::Null => false,
            Value::String(text) => !text.is_empty() || is("kept", field),
            Value::Array(all) => !all.is_empty(),
            Value::Object(entries) => {
                !entries.is_empty() || object.properties.get(field).is_some_and(|one| one.reference().is_some())
            }
            scalar => !(*scalar == false || *scalar == 0) || !is("plain", field),
        };
        record.as_object_mut().into_iter().for_each(|fields| fields.retain(stays));
    };
    drop_empty(record);
    defaults::fill(name, record);
    drop_empty(record);
    let Some(fields) = record.as_object_mut() else { return };
    for field in items(&GO_FIELDS[name]["always"]).iter().filter_map(Value::as_str) {
        if let Some(schema) = object.properties.get(field) {
            fields.entry(field).or_insert_with(|| zero(model.resolve(schema).types));
        }
    }
    for (field, value) in fields {
        object.properties.get(field).into_iter().for_each(|schema| store(model, schema, value));
    }
}

fn zero(types: Types) -> Value {
    match types {
        Types::STRING => json!(""),
        Types::BOOLEAN => json!(false),
        _ if types.contains(Types::OBJECT) => json!({}),
        _ => json!(0),
    }
}
