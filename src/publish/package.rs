//! A module's folder, read and checked for what would break those who pull it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobSet};
use toml_edit::DocumentMut;
use walkdir::WalkDir;

use crate::{
    error::{Error, Result},
    files, identity, tree,
};

/// Paths sort part by part, which is the order of kpm's checksum.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Debug)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub description: String,
    pub files: Files,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(tree::KCL_MOD);
        if !path.exists() {
            return Err(Error::new(
                folder.display(),
                "has no kcl.mod",
                "pass the folder that `kcl-export generate` wrote",
            ));
        }
        let place = path.display().to_string();
        let manifest: DocumentMut = files::decode(&place, &files::read(&path)?)?
            .parse()
            .map_err(|error| Error::new(&place, error, "fix the TOML"))?;
        let text = |key: &str| manifest.get("package")?.get(key)?.as_str().map(str::to_owned);
        let needed =
            |key| text(key).ok_or_else(|| Error::new(&place, format!("[package] has no {key}"), "add it, in quotes"));
        let (name, version) = (needed("name")?, needed("version")?);
        identity::check_name(&name).and(identity::check_version(&version)).map_err(|error| error.within(&place))?;
        let dependencies = manifest.get("dependencies").and_then(|table| table.as_table_like());
        if let Some((key, _)) =
            dependencies.iter().flat_map(|all| all.iter()).find(|(_, one)| one.get("path").is_some())
        {
            let cause = format!("the dependency {key} is a path, which those who pull the module do not have");
            return Err(Error::new(&place, cause, "publish that module too, and depend on it by oci and tag"));
        }
        let (include, exclude) = (globs(&manifest, "include", &place)?, globs(&manifest, "exclude", &place)?);
        let is_wanted = |path: &Path| {
            let matches =
                |globs: &GlobSet| path.ancestors().any(|part| !part.as_os_str().is_empty() && globs.is_match(part));
            path == Path::new(tree::KCL_MOD) || (include.is_empty() || matches(&include)) && !matches(&exclude)
        };
        let files = contents(folder, &name, &is_wanted)?;
        Ok(Self { name, version, description: text("description").unwrap_or_default(), files })
    }
}

fn globs(manifest: &DocumentMut, key: &str, place: &str) -> Result<GlobSet> {
    let listed = manifest.get("package").and_then(|package| package.get(key)?.as_array());
    let patterns = listed.into_iter().flatten().filter_map(|pattern| pattern.as_str());
    let compiled =
        patterns.map(|pattern| GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build());
    compiled
        .collect::<Result<Vec<_>, _>>()
        .and_then(GlobSet::new)
        .map_err(|error| Error::new(place, error, format!("fix {key}")))
}

fn contents(folder: &Path, name: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Files> {
    if tree::is_unfinished(folder) {
        return Err(Error::new(
            folder.display(),
            "is being generated, or that run was cut short",
            "run `kcl-export generate` again",
        ));
    }
    let mut found = Files::new();
    let is_content =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy(), name);
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_content) {
        let entry = entry.map_err(|error| Error::io(folder, &error.into()))?;
        let inside = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let refuse = |cause, advice| Err(Error::new(entry.path().display(), cause, advice));
        if entry.depth() == 0 || entry.file_type().is_dir() || !is_wanted(inside) {
            continue;
        } else if !entry.file_type().is_file() {
            return refuse(
                "is a link or a special file, which kpm cannot unpack",
                "replace it with a copy, or remove it",
            );
        } else if tree::is_dropped_by_kpm(&inside.to_string_lossy()) {
            return refuse("has .git or .tar in its path, so kpm would silently leave it out", "rename or remove it");
        }
        found.insert(inside.to_owned(), files::read(entry.path())?);
    }
    Ok(found)
}

/// What belongs to Git, to the desktop or to us, and not to the module.
fn is_clutter(file: &str, module: &str) -> bool {
    let is_our_archive = file.starts_with(&format!("{module}_")) && (file.ends_with(".tar") || file.ends_with(".tgz"));
    file.starts_with(".git") || file == ".DS_Store" || tree::is_bookkeeping(file) || is_our_archive
}
