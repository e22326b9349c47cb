//! Pairs the parts of a custom resource with what they were before an update.

use foldhash::HashMap;
use serde_json::Value;

use super::equality::Same;
use crate::model::{ANY, Model, Schema};

/// The items that a list had. Only those of a list of the type `map` can be told apart.
pub struct OldItems<'s, 'v> {
    keys: &'s [String],
    items: HashMap<String, &'v Value>,
}

impl<'s, 'v> OldItems<'s, 'v> {
    pub fn of(list: &'s Schema, old: Option<&'v Value>) -> Self {
        let old_items = old.and_then(Value::as_array);
        let keys = old_items.and_then(|_| list.list_keys()).unwrap_or_default();
        let items = old_items.into_iter().flatten().filter(|_| !keys.is_empty());
        Self { keys, items: items.rev().map(|item| (identity(keys, item), item)).collect() }
    }

    pub fn find(&self, item: &Value) -> Option<&'v Value> {
        if self.items.is_empty() { None } else { self.items.get(&identity(self.keys, item)).copied() }
    }
}

fn identity(keys: &[String], item: &Value) -> String {
    Value::from_iter(keys.iter().map(|key| item[key].clone())).to_string()
}

/// The order of a list of the type `map` is no change.
pub fn is_unchanged(model: &Model, schema: &Schema, old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(before), Value::Array(after)) if schema.list_keys().is_some() => {
            let (old_items, each) = (OldItems::of(schema, Some(old)), schema.items.as_deref().unwrap_or(&ANY));
            before.len() == after.len()
                && after.iter().all(|item| old_items.find(item).is_some_and(|old| is_unchanged(model, each, old, item)))
        }
        (Value::Object(before), Value::Object(after)) => {
            let field = |name: &str| model.object(schema).and_then(|object| object.field(name)).unwrap_or(&ANY);
            before.len() == after.len()
                && after.iter().all(|(name, value)| {
                    before.get(name).is_some_and(|old| is_unchanged(model, field(name), old, value))
                })
        }
        _ => Same(old) == Same(new),
    }
}
