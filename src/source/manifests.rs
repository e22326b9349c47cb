//! Reads the user's own objects.

use std::{path::Path, sync::Arc};

use serde_json::Value;

use super::{chart, document};
use crate::{
    error::{Error, Result},
    files,
    model::{Gvk, Manifest},
};

/// `path` is a file, a folder or `-`.
pub fn read(path: &Path) -> Result<Vec<Manifest>> {
    let mut found = Vec::new();
    if path == "-" {
        parse(&"standard input".into(), &files::read_stdin()?, &mut found)?;
    } else {
        let is_manifest = |file: &&std::path::PathBuf| files::has_extension(file, &["yaml", "yml", "json"]);
        let listed = if path.is_dir() {
            files::walk(path)?.iter().filter(is_manifest).cloned().collect()
        } else {
            vec![path.to_owned()]
        };
        for file in listed {
            parse(&file.to_string_lossy().into(), &files::read(&file)?, &mut found)?;
        }
    }
    if found.is_empty() {
        let advice = "pass rendered YAML or JSON, such as the output of `kcl run` or `helm template`";
        return Err(Error::new(path.display(), "holds no object with an apiVersion and a kind", advice));
    }
    Ok(found)
}

fn parse(file: &Arc<str>, bytes: &[u8], found: &mut Vec<Manifest>) -> Result<()> {
    for part in document::split(&files::decode(file, bytes)?) {
        let unrendered =
            || Error::new(file, "is a Helm template", "helm template CHART | kcl-export diff OLD NEW --manifests -");
        let mut pending =
            part.parse(file).map_err(|error| if chart::is_template(part.text) { unrendered() } else { error })?;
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
    Ok(())
}
