//! The CRDs among the user's own objects, which serve as definitions too.

use std::sync::Arc;

use serde_json::Value;

use super::{crd, supplied};
use crate::{
    base::{error::Result, path::FieldPath},
    document::{Document, Part},
    model::{Definition, Stated},
};

/// The versions that a CRD serves. Any other document has none.
pub fn crd_versions(document: &Document) -> Vec<Result<Definition>> {
    if !crd::is_crd(&document.value) {
        return Vec::new();
    }
    let versions = crd::read(document.part.file, document).into_iter();
    versions.map(|version| version.map_err(|unreadable| unreadable.error)).collect()
}

/// The same for a CRD that a program has put out. `file` is what it was made from.
pub fn crd_versions_of(file: &Arc<str>, value: &Value) -> Vec<Result<Definition>> {
    crd_versions(&Document {
        value: value.clone(),
        part: Part::whole(file, ""),
        path: FieldPath::default(),
        may_repeat_keys: false,
    })
}

/// Each CRD takes the place of all that the model had of its kind, as if it were applied. If CRDs differ on one version
/// of a kind, all stay, under ids of their own. Returns each of those with the origin of the first.
pub fn apply_crds(model: &mut Stated, mut versions: Vec<Definition>) -> Result<Vec<(Definition, Arc<str>)>> {
    let name = |one: &Definition| one.gvk.clone().map(|gvk| (gvk.group, gvk.kind));
    let replaced: foldhash::HashSet<_> = versions.iter().map(name).collect();
    model.definitions.retain(|_, one| replaced.is_empty() || !replaced.contains(&name(one)));
    // The order in which files were named must not matter.
    versions.sort_by(|a, b| (&a.id, &a.origin).cmp(&(&b.id, &b.origin)));
    let mut rivals = Vec::new();
    for alike in versions.chunk_by(|a, b| a.id == b.id) {
        let mut distinct: Vec<&Definition> = Vec::new();
        for one in alike {
            if !distinct.iter().any(|known| known.schema == one.schema && known.status == one.status) {
                distinct.push(one);
            }
        }
        model.definitions.insert(alike[0].id.clone(), alike[0].clone());
        for (index, one) in distinct.into_iter().enumerate().skip(1) {
            let rival = Definition { id: format!("{}#{index}", one.id).into(), ..one.clone() };
            model.definitions.insert(rival.id.clone(), rival.clone());
            rivals.push((rival, alike[0].origin.clone()));
        }
    }
    supplied::add_missing(model).map(|()| rivals)
}

/// For kinds that the model does not have yet.
pub fn add_kinds(model: &mut Stated, versions: Vec<Definition>) -> Result<()> {
    model.definitions.extend(versions.into_iter().map(|one| (one.id.clone(), one)));
    supplied::add_missing(model)
}
