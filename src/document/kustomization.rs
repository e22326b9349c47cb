//! What a kustomization lists.

use serde_json::Value;

/// The names under which kustomize looks for the file, in its order.
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The keys that list other files and folders of objects. `bases` is deprecated, and still common.
const RESOURCE_LISTS: [&str; 3] = ["resources", "bases", "components"];
/// The last two are deprecated, and still common.
const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// A patch, as a kustomization gives it.
pub enum Patch<'k> {
    File(&'k str),
    Inline(&'k str),
}

/// The files, folders and remote addresses that it takes objects from.
pub fn resources(kustomization: &Value) -> impl Iterator<Item = &str> {
    entries(kustomization, &RESOURCE_LISTS).filter_map(Value::as_str)
}

pub fn patches(kustomization: &Value) -> impl Iterator<Item = Patch<'_>> {
    entries(kustomization, &PATCH_LISTS).filter_map(|entry| match entry.as_str() {
        Some(text) if text.contains('\n') => Some(Patch::Inline(text)),
        Some(name) => Some(Patch::File(name)),
        None => entry["path"].as_str().map(Patch::File).or(entry["patch"].as_str().map(Patch::Inline)),
    })
}

/// Whether kustomize would download a resource. It takes `github.com/owner/repo` and `user@host:repo` for git.
pub fn is_remote(resource: &str) -> bool {
    let first = resource.split('/').next().unwrap_or_default().to_lowercase();
    first.contains(':')
        || first.contains('@') && resource.contains('/') && !first.starts_with('.')
        || first == "github.com"
}

fn entries<'k>(kustomization: &'k Value, keys: &'k [&str]) -> impl Iterator<Item = &'k Value> {
    keys.iter().filter_map(|key| kustomization[key].as_array()).flatten()
}
