//! From the paths that the user gave to the files to read.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{
    file::{ManifestFile, Purpose},
    kustomize,
};
use crate::base::{error::Result, threads};

pub struct ManifestFiles {
    /// In the order of the paths. A file that several paths lead to is here once, under its first name.
    pub files: Vec<ManifestFile>,
    /// For each path, the indices of the files that it leads to.
    pub by_path: Vec<Vec<usize>>,
}

impl ManifestFiles {
    /// Each path is a file, a folder or `-`.
    pub fn find<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<Self> {
        let groups = paths.into_iter().map(|path| ManifestFile::all_at(path.as_ref())).collect::<Result<Vec<_>>>()?;
        // Resolving a path costs several system calls, and one folder lists each of its files once.
        let may_overlap = groups.len() > 1;
        let mut found = Self { files: Vec::new(), by_path: Vec::new() };
        let mut known: HashMap<PathBuf, usize> = HashMap::default();
        for group in groups {
            let mut indices = Vec::new();
            for file in group {
                let identity = if may_overlap { file.canonical_path() } else { file.path.clone() };
                let index = *known.entry(identity).or_insert(found.files.len());
                if index == found.files.len() {
                    found.files.push(file);
                }
                indices.push(index);
            }
            found.by_path.push(indices);
        }
        threads::on_pool(|| {
            mark_patches(&mut found.files);
            Ok(found)
        })
    }
}

fn mark_patches(files: &mut [ManifestFile]) {
    let kustomizations = files.iter_mut().filter(|file| file.purpose == Purpose::Kustomization);
    let patches: HashSet<PathBuf> =
        threads::map(kustomizations, kustomize::patch_files).into_iter().flatten().collect();
    if patches.is_empty() {
        return;
    }
    threads::map(files, |file| {
        if patches.contains(&file.canonical_path()) {
            file.purpose = Purpose::Patch;
        }
    });
}
