//! How Helm merges values.

use serde_json::Value;

/// Maps are merged key by key, a null removes what is under it, and anything else replaces it.
pub fn merged(under: &Value, over: &Value) -> Value {
    let (Value::Object(under), Value::Object(over)) = (under, over) else { return over.clone() };
    let mut all = under.clone();
    for (key, value) in over {
        match under.get(key) {
            Some(_) if value.is_null() => all.shift_remove(key),
            below => all.insert(key.clone(), below.map_or_else(|| value.clone(), |below| merged(below, value))),
        };
    }
    all.into()
}
