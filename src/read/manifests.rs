//! Reads the user's own objects.

use std::sync::Arc;

use serde_json::Value;

use super::helm;
use crate::{
    base::error::{ErrorKind, Result},
    document::{self, Keep},
    model::{Gvk, Manifest},
};

pub fn manifests(file: &Arc<str>, bytes: &[u8]) -> Result<Vec<Manifest>> {
    let mut found = Vec::new();
    for part in document::split(file, &document::decode(file, bytes)?) {
        let advice = "helm template CHART | kcl-export diff OLD NEW --manifests -";
        let unrendered = || ErrorKind::Syntax.error(file, "is a Helm template", advice);
        let documents =
            part.parse(Keep::Everything).map_err(|e| if helm::is_template(part.text) { unrendered() } else { e })?;
        let mut pending: Vec<Value> = documents.into_iter().map(|document| document.value).collect();
        pending.reverse();
        // `kcl run` puts objects under the names of its variables, and kubectl puts them in lists.
        while let Some(mut value) = pending.pop() {
            match (value["apiVersion"].as_str(), value["kind"].as_str()) {
                _ if document::is_list(&value) => pending.push(value["items"].take()),
                (Some(api_version), Some(kind)) => {
                    found.push(Manifest {
                        file: file.clone(),
                        line: part.line,
                        gvk: Gvk::new(api_version, kind),
                        value,
                    });
                }
                _ => match value {
                    Value::Array(items) => pending.extend(items.into_iter().rev()),
                    Value::Object(entries) => pending.extend(entries.into_values().rev()),
                    _ => {}
                },
            }
        }
    }
    Ok(found)
}
