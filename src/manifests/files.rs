//! From the paths that the user gave to the files to read.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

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
            mark_purposes(&mut found.files);
            Ok(found)
        })
    }
}

fn mark_purposes(files: &mut [ManifestFile]) {
    let kustomizations = files.iter_mut().filter(|file| file.purpose == Purpose::Kustomization);
    let helpers: HashMap<PathBuf, Purpose> =
        threads::map(kustomizations, kustomize::helper_files).into_iter().flatten().collect();
    threads::map(files, |file| {
        let is_templates =
            |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
        if file.path.ancestors().skip(1).any(is_templates) {
            file.purpose = Purpose::Template;
        } else if let Some(purpose) = (!helpers.is_empty()).then(|| helpers.get(&file.canonical_path())).flatten() {
            file.purpose = *purpose;
        }
    });
}
