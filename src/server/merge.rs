//! A server-side apply, by the manager that applied the old object.

use serde_json::Value;

use crate::model::{ANY, Model, Schema};

/// What the old manifest stated and the new one does not is removed. What the server filled in stays, unless the new
/// manifest states it. `live` is the old object as it is stored.
pub fn applied(model: &Model, schema: &Schema, live: &Value, old: &Value, new: &Value) -> Value {
    let resolved = model.resolve(schema);
    match (live, new) {
        (Value::Object(kept), Value::Object(stated)) => {
            let field = |name: &str| {
                resolved.inline().and_then(|object| object.properties.get(name).or(object.values())).unwrap_or(&ANY)
            };
            let unowned = kept.iter().filter(|(name, _)| !stated.contains_key(*name) && old.get(name).is_none());
            let given = stated
                .iter()
                .map(|(name, value)| (name.clone(), applied(model, field(name), &live[name], &old[name], value)));
            given.chain(unowned.map(|(name, value)| (name.clone(), value.clone()))).collect()
        }
        (Value::Array(_), Value::Array(stated)) if let Some(key) = schema.annotations.merge_keys().first() => {
            let each = resolved.items.as_deref().unwrap_or(&ANY);
            let merged =
                |item: &Value| applied(model, each, counterpart(live, key, item), counterpart(old, key, item), item);
            stated.iter().map(merged).collect()
        }
        _ => new.clone(),
    }
}

/// Only ports have a second key.
fn counterpart<'l>(list: &'l Value, key: &str, item: &Value) -> &'l Value {
    let protocol = |one: &'_ Value| one["protocol"].as_str().unwrap_or("TCP").to_owned();
    list.as_array()
        .and_then(|all| all.iter().find(|one| one[key] == item[key] && protocol(one) == protocol(item)))
        .unwrap_or(&Value::Null)
}
