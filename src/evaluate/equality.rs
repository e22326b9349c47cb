//! Equality of JSON values, for which `1` is `1.0` and the order of keys says nothing.

use std::{
    cmp::Ordering,
    hash::{BuildHasher, Hash, Hasher},
};

use serde_json::{Number, Value};

#[derive(Clone, Copy)]
pub struct Same<'v>(pub &'v Value);

pub fn compare(a: &Number, b: &Number) -> Ordering {
    match a.as_i128().zip(b.as_i128()) {
        Some((a, b)) => a.cmp(&b),
        None => a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal),
    }
}

impl PartialEq for Same<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Value::Number(a), Value::Number(b)) => compare(a, b).is_eq(),
            (Value::Array(a), Value::Array(b)) => a.iter().map(Same).eq(b.iter().map(Same)),
            (Value::Object(a), Value::Object(b)) => {
                a.len() == b.len() && a.iter().all(|(key, value)| b.get(key).map(Same) == Some(Same(value)))
            }
            (a, b) => a == b,
        }
    }
}

impl Eq for Same<'_> {}

impl Hash for Same<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            // Adding zero turns -0 into 0.
            Value::Number(number) => number.as_f64().map(|n| (n + 0.0).to_bits()).hash(state),
            Value::Array(items) => items.iter().for_each(|item| Same(item).hash(state)),
            Value::Object(entries) => {
                let hasher = foldhash::quality::FixedState::default();
                let each = entries.iter().map(|(key, value)| hasher.hash_one((key, Same(value))));
                each.fold(0, u64::wrapping_add).hash(state);
            }
            other => other.hash(state),
        }
    }
}
