//! What a kustomization says about the files beside it.

use std::path::PathBuf;

use serde_json::Value;

use super::file::ManifestFile;
use crate::document::Keep;

/// The keys under which a kustomization lists its patches. The last two are deprecated, and still common.
const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// The canonical paths of the files that a kustomization uses as patches.
pub fn patch_files(kustomization: &mut ManifestFile) -> Vec<PathBuf> {
    let mut names = Vec::new();
    // A fault in the file is found again, and reported, when the file is read with the others.
    let _ = kustomization.each_chunk(|text| {
        for document in text.parse(Keep::Lists).unwrap_or_default() {
            names.extend(patch_names(&document.value).map(str::to_owned));
        }
    });
    names.iter().filter_map(|name| kustomization.path.with_file_name(name).canonicalize().ok()).collect()
}

/// An entry is a file's name, or a mapping with the name under `path`.
fn patch_names(kustomization: &Value) -> impl Iterator<Item = &str> {
    let entries = PATCH_LISTS.iter().filter_map(|list| kustomization[list].as_array()).flatten();
    entries.filter_map(|entry| entry.as_str().or(entry["path"].as_str()))
}
