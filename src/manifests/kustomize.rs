//! What a kustomization says about the files beside it.

use std::path::PathBuf;

use super::file::ManifestFile;
use crate::document::{
    Keep,
    kustomization::{self, Patch},
};

/// The canonical paths of the files that a kustomization uses as patches.
pub fn patch_files(file: &mut ManifestFile) -> Vec<PathBuf> {
    let mut names = Vec::new();
    // A fault in the file is found again, and reported, when the file is read with the others.
    let _ = file.each_chunk(|text| {
        for document in text.parse(Keep::Lists).unwrap_or_default() {
            for patch in kustomization::patches(&document.value) {
                if let Patch::File(name) = patch {
                    names.push(name.to_owned());
                }
            }
        }
    });
    names.iter().filter_map(|name| file.path.with_file_name(name).canonicalize().ok()).collect()
}
