//! One of the user's own objects.

use std::sync::Arc;

use serde_json::Value;

use super::Gvk;

#[derive(Debug)]
pub struct Manifest {
    pub file: Arc<str>,
    /// Where its document starts.
    pub line: usize,
    pub gvk: Gvk,
    pub value: Value,
}

/// `namespace/name`, or the name alone.
pub fn name_of(object: &Value) -> String {
    let text = |key: &str| object["metadata"][key].as_str();
    let name = text("name").or(text("generateName")).unwrap_or("unnamed");
    text("namespace").map_or_else(|| name.to_owned(), |namespace| format!("{namespace}/{name}"))
}
