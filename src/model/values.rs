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

/// How one file of values goes over another. A null stays, to remove what the chart supplies.
pub fn layered(under: &Value, over: &Value) -> Value {
    let (Value::Object(under), Value::Object(over)) = (under, over) else { return over.clone() };
    let mut all = under.clone();
    for (key, value) in over {
        all.insert(key.clone(), under.get(key).map_or_else(|| value.clone(), |below| layered(below, value)));
    }
    all.into()
}

pub fn without_nulls(value: &Value) -> Value {
    let kept = |entries: &serde_json::Map<String, Value>| {
        entries.iter().filter(|(_, one)| !one.is_null()).map(|(key, one)| (key, without_nulls(one))).collect()
    };
    value.as_object().map_or_else(|| value.clone(), kept)
}
