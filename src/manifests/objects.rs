//! All the objects under some paths, for a command that needs them in memory together.

use std::path::{Path, PathBuf};

use super::{
    entry::Manifest,
    file::{ManifestFile, Purpose},
    files::ManifestFiles,
    reader::{Batch, Reading, read},
    unreadable::Unreadable,
};
use crate::base::{
    error::{Error, ErrorKind, Result},
    threads,
};

#[derive(Debug, Default)]
pub struct Objects {
    pub manifests: Vec<Manifest>,
    pub unreadable: Vec<Unreadable>,
}

impl Objects {
    /// Each path is a file, a folder or `-`. A path without objects is an error, since it is most likely a mistake,
    /// unless it `has_other_use`.
    pub fn read(paths: &[PathBuf], reading: Reading, has_other_use: impl Fn(&Path) -> bool) -> Result<Self> {
        let ManifestFiles { mut files, by_path } = ManifestFiles::find(paths)?;
        let by_file = threads::try_map(files.iter_mut(), |file| Self::in_file(file, reading))?;
        let has_any = by_file.iter().any(|objects| !objects.is_empty());
        for (path, indices) in paths.iter().zip(by_path) {
            // A patch or a kustomization may be named beside the objects that it belongs to.
            let is_of_use =
                |index: &usize| !by_file[*index].is_empty() || has_any && files[*index].purpose != Purpose::Objects;
            if !indices.iter().any(is_of_use) && !has_other_use(path) {
                return Err(no_objects(path.display()));
            }
        }
        let mut all = Self::default();
        for objects in by_file {
            all.manifests.extend(objects.manifests);
            all.unreadable.extend(objects.unreadable);
        }
        Ok(all)
    }

    fn in_file(file: &mut ManifestFile, reading: Reading) -> Result<Self> {
        let mut objects = Self::default();
        let manifests_of = |batch: Batch| batch.into_manifests();
        read(file, reading, manifests_of, |result| match result {
            Ok(manifests) => objects.manifests.extend(manifests),
            Err(unreadable) => objects.unreadable.push(unreadable),
        })?;
        Ok(objects)
    }

    fn is_empty(&self) -> bool {
        self.manifests.is_empty() && self.unreadable.is_empty()
    }
}

fn no_objects(place: impl std::fmt::Display) -> Error {
    let advice = "pass rendered YAML or JSON, such as the output of `kcl run` or `helm template`";
    ErrorKind::Usage.error(place, "holds no object with an apiVersion and a kind", advice)
}
