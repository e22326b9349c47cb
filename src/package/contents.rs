//! A module's folder, read and checked for what would break those who pull it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobSet};
use walkdir::WalkDir;

use super::{
    kcl_mod::{self, KclMod},
    tree,
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    document::SNAPSHOT,
    io::files,
};

/// Paths sort part by part, which is the order of kpm's checksum.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Holds the changes since the version before. It is added on publishing, and is not in the module's folder.
pub const CHANGES: &str = "CHANGES.md";

#[derive(Debug, Clone)]
pub struct Contents {
    pub kcl_mod: KclMod,
    pub files: Files,
}

impl Contents {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(tree::KCL_MOD);
        if !path.exists() {
            let advice = "pass the folder that `kcl-export generate` wrote";
            return Err(ErrorKind::Usage.error(folder.display(), "has no kcl.mod", advice));
        }
        let kcl_mod = KclMod::parse(&path, &files::read(&path)?)?;
        if let Some(key) = kcl_mod.local_dependencies.first() {
            let cause = format!("the dependency {key} is a path, which those who pull the module do not have");
            let advice = "publish that module too, and depend on it by oci and tag";
            return Err(ErrorKind::Usage.error(path.display(), cause, advice));
        }
        let (include, exclude) = (globs(&kcl_mod.include, &path)?, globs(&kcl_mod.exclude, &path)?);
        let is_wanted = |path: &Path| {
            let matches =
                |globs: &GlobSet| path.ancestors().any(|part| !part.as_os_str().is_empty() && globs.is_match(part));
            [tree::KCL_MOD, SNAPSHOT].map(Path::new).contains(&path)
                || (include.is_empty() || matches(&include)) && !matches(&exclude)
        };
        let mut files = contents(folder, &kcl_mod.name, &is_wanted)?;
        // We write no carriage returns. If our own files have some, git has put them into the user's files too.
        let is_converted = files.values().any(|bytes| tree::is_marked(bytes) && bytes.ends_with(b"\r\n"));
        if is_converted {
            files.values_mut().for_each(|bytes| *bytes = tree::with_line_feeds(bytes).into_owned());
        }
        Ok(Self { files, kcl_mod })
    }

    /// The same module under another version, in `kcl.mod` and in the README that was generated.
    pub fn with_version(&self, version: &str) -> Result<Self> {
        let mut files = self.files.clone();
        if let Some(bytes) = files.get_mut(Path::new(tree::KCL_MOD)) {
            *bytes = kcl_mod::with_version(tree::KCL_MOD.as_ref(), bytes, version)?;
        }
        if let Some(readme) = files.get_mut(Path::new(tree::README)).filter(|bytes| tree::is_marked(bytes)) {
            let [old, new] = [&self.kcl_mod.version, version].map(|one| format!("\nVersion {one}.\n"));
            *readme = String::from_utf8_lossy(readme).replacen(&old, &new, 1).into();
        }
        Ok(Self { files, kcl_mod: KclMod { version: version.to_owned(), ..self.kcl_mod.clone() } })
    }

    /// Adds the changes since the version before, unless the module has a file of that name of its own.
    pub fn add_changes(&mut self, previous: &str, markdown: &str) {
        let text = format!("<!-- {} -->\n# Changes since {previous}\n\n{markdown}", tree::MARKER);
        self.files.entry(CHANGES.into()).or_insert(text.into());
    }
}

fn globs(patterns: &[String], kcl_mod: &Path) -> Result<GlobSet> {
    let compile = |pattern: &String| GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
    let compiled = patterns.iter().map(compile).collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
    compiled.map_err(|e| ErrorKind::Syntax.error(kcl_mod.display(), &e, "fix include or exclude").caused_by(e))
}

fn contents(folder: &Path, name: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Files> {
    if folder.join(tree::STAGING).exists() {
        return Err(ErrorKind::Usage.error(
            folder.display(),
            "is being generated, or that run was cut short",
            "run `kcl-export generate` again",
        ));
    }
    let mut found = Files::new();
    let is_content =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy(), name);
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_content) {
        let entry = entry.map_err(|error| Error::io(folder, error.into()))?;
        let inside = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let refuse = |cause, advice| Err(ErrorKind::Usage.error(entry.path().display(), cause, advice));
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
