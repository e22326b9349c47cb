//! What a kustomization says about the files beside it.

use std::path::PathBuf;

use super::file::{ManifestFile, Purpose};
use crate::document::{
    BadBytes, Keep,
    kustomization::{self, Use},
};

/// The canonical paths of the files that a kustomization reads and that hold no whole objects.
pub fn helper_files(file: &mut ManifestFile) -> Vec<(PathBuf, Purpose)> {
    let mut names = Vec::new();
    // A fault in the file is found again, and reported, when the file is read with the others.
    let _ = file.each_chunk(BadBytes::Replaced, |text| {
        for document in text.parse(Keep::Lists).unwrap_or_default() {
            for reference in kustomization::references(&document.value) {
                match reference.used_as {
                    Use::Patch => names.push((reference.name.to_owned(), Purpose::Patch)),
                    Use::Input => names.push((reference.name.to_owned(), Purpose::Input)),
                    Use::Resource | Use::Component => {}
                }
            }
        }
    });
    let real = |(name, purpose): (String, Purpose)| {
        Some((file.path.with_file_name("").join(name).canonicalize().ok()?, purpose))
    };
    names.into_iter().filter_map(real).collect()
}
