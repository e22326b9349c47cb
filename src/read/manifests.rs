//! The CRDs among the user's own objects, which serve as definitions too.

use super::{crd, supplied};
use crate::{
    base::error::Result,
    document::Document,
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

/// Each CRD takes the place of all that the model had of its kind, as if it were applied.
pub fn apply_crds(model: &mut Stated, versions: Vec<Definition>) -> Result<()> {
    let name = |one: &Definition| one.gvk.clone().map(|gvk| (gvk.group, gvk.kind));
    let replaced: foldhash::HashSet<_> = versions.iter().map(name).collect();
    model.definitions.retain(|_, one| replaced.is_empty() || !replaced.contains(&name(one)));
    model.definitions.extend(versions.into_iter().map(|one| (one.id.clone(), one)));
    supplied::add_missing(model)
}
