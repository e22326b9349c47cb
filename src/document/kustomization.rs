//! What a kustomization lists.

use serde_json::Value;

use crate::base::path::{FieldPath, Segment};

/// The names under which kustomize looks for the file, in its order.
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The last two are deprecated, and still common.
const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];
const GENERATOR_LISTS: [&str; 2] = ["configMapGenerator", "secretGenerator"];

/// A file, a folder or a remote address that a kustomization names.
pub struct Reference<'k> {
    pub name: &'k str,
    pub used_as: Use,
    /// Where the kustomization names it.
    pub path: FieldPath<'static>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Resource,
    Component,
    Patch,
    /// Anything else that it reads, such as a generator's input or a transformer's settings.
    Input,
}

/// An entry of one of the lists of patches.
pub struct Patch<'k> {
    /// The name of its file, or else its text.
    pub text: &'k str,
    pub is_inline: bool,
    /// Null if the patch itself says which object it is for.
    pub target: &'k Value,
    /// Where the kustomization has `text`.
    pub path: FieldPath<'static>,
}

pub fn references(kustomization: &Value) -> Vec<Reference<'_>> {
    let mut all = Vec::new();
    let lists = [
        (["resources", "bases"].as_slice(), Use::Resource),
        (&["components"], Use::Component),
        (&["generators", "transformers", "validators", "configurations", "crds"], Use::Input),
    ];
    let mut found: Vec<(FieldPath, &Value, Use)> = Vec::new();
    for (keys, used_as) in lists {
        found.extend(entries(kustomization, keys).map(|(path, entry)| (path, entry, used_as)));
    }
    for (key, list) in [("path", "replacements"), ("valuesFile", "helmCharts")] {
        found.extend(entries(kustomization, &[list]).map(|(path, entry)| (path.child(key), &entry[key], Use::Input)));
    }
    found.push((FieldPath::of(["openapi", "path"]), &kustomization["openapi"]["path"], Use::Input));
    for (path, generator) in entries(kustomization, &GENERATOR_LISTS) {
        found.push((path.child("env"), &generator["env"], Use::Input));
        found.extend(
            entries(generator, &["files", "envs"]).map(|(inner, entry)| (path.join(&inner), entry, Use::Input)),
        );
    }
    for (path, entry, used_as) in found {
        // A generator's file may be `KEY=PATH`, and a transformer may be written out in place.
        let is_keyed = path.0.iter().any(|step| step.name() == Some("files"));
        let text = entry.as_str().filter(|text| !text.contains('\n'));
        let name = text.map(|text| text.split_once('=').filter(|_| is_keyed).map_or(text, |(_, name)| name));
        all.extend(name.map(|name| Reference { name, used_as, path }));
    }
    let in_files = patches(kustomization).filter(|patch| !patch.is_inline);
    all.extend(in_files.map(|patch| Reference { name: patch.text, used_as: Use::Patch, path: patch.path }));
    all
}

/// In the order in which they are listed.
pub fn patches(kustomization: &Value) -> impl Iterator<Item = Patch<'_>> {
    entries(kustomization, &PATCH_LISTS).filter_map(|(path, entry)| {
        let (text, is_inline, path) = match (entry.as_str(), entry["path"].as_str()) {
            (Some(text), _) => (text, text.contains('\n'), path),
            (_, Some(name)) => (name, false, path.child("path")),
            _ => (entry["patch"].as_str()?, true, path.child("patch")),
        };
        Some(Patch { text, is_inline, target: &entry["target"], path })
    })
}

/// Whether kustomize would download a resource. It takes `github.com/owner/repo` and `user@host:repo` for git.
pub fn is_remote(resource: &str) -> bool {
    let first = resource.split('/').next().unwrap_or_default().to_lowercase();
    first.contains(':')
        || first.contains('@') && resource.contains('/') && !first.starts_with('.')
        || first == "github.com"
}

fn entries<'k>(mapping: &'k Value, keys: &[&'static str]) -> impl Iterator<Item = (FieldPath<'static>, &'k Value)> {
    keys.iter().flat_map(|key| {
        let items = mapping[key].as_array().into_iter().flatten().enumerate();
        items.map(|(index, item)| (FieldPath::of([*key]).child(Segment::Index(index)), item))
    })
}
