//! Reads the user's own objects.

use serde_json::Value;

use super::{crd, helm, supplied};
use crate::{
    base::error::{ErrorKind, Result},
    document::{self, Keep, Part},
    model::{Definition, Gvk, Manifest, Model},
};

/// Objects at any depth of each document.
pub fn manifests(text: Part) -> Result<Vec<Manifest>> {
    let file = text.file;
    let mut found = Vec::new();
    for part in text.split() {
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

/// The served versions of the CRDs among some manifests. What does not parse is left to whoever reads the rest.
pub fn crds_among(text: Part) -> Vec<Result<Definition>> {
    let mentions_one = |part: &Part| part.text.contains("CustomResourceDefinition");
    let parts: Vec<Part> =
        if mentions_one(&text) { text.split().into_iter().filter(mentions_one).collect() } else { Vec::new() };
    let read = |part: Part, _| {
        let crds = part.parse(Keep::Everything)?.into_iter().filter(|document| crd::is_crd(&document.value));
        Ok(Vec::from_iter(
            crds.flat_map(|document| crd::read(text.file, &document)).map(|one| one.map_err(|one| one.error)),
        ))
    };
    document::read_parts(&parts, document::is_list_kind, read).into_iter().flatten().flatten().collect()
}

/// Each CRD takes the place of all that the model had of its kind, as if it were applied.
pub fn apply_crds(model: &mut Model, versions: Vec<Definition>) -> Result<()> {
    let name = |one: &Definition| one.gvk.clone().map(|gvk| (gvk.group, gvk.kind));
    let replaced: foldhash::HashSet<_> = versions.iter().map(name).collect();
    model.definitions.retain(|_, one| replaced.is_empty() || !replaced.contains(&name(one)));
    model.definitions.extend(versions.into_iter().map(|one| (one.id.clone(), one)));
    supplied::add_missing(model)
}

/// The files that a kustomization uses as patches. They hold only parts of objects.
pub fn patches_of(kustomization: Part) -> Vec<String> {
    let documents = kustomization.parse(Keep::Lists).unwrap_or_default();
    let lists = documents
        .iter()
        .flat_map(|one| ["patches", "patchesStrategicMerge", "patchesJson6902"].map(|key| &one.value[key]));
    let entries = lists.filter_map(Value::as_array).flatten();
    entries.filter_map(|entry| Some(entry.as_str().or(entry["path"].as_str())?.to_owned())).collect()
}
