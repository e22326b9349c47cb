//! `--add`: the user's own files in a generated module.

use std::path::Path;

use walkdir::WalkDir;

use super::tree::{Tree, is_bookkeeping, is_dropped_by_kpm};
use crate::{
    base::error::{AtPath, Error, ErrorKind, Result},
    io::files,
};

/// The path lands at the module's root under its own name, as with `cp -r`.
pub fn add(tree: &mut Tree, path: &Path) -> Result<()> {
    let source = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().at(path)? };
    for entry in WalkDir::new(&source).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::io(path, error.into()))?;
        if !entry.file_type().is_file() {
            continue;
        }
        let inside = slashed(entry.path().strip_prefix(source.parent().unwrap_or(&source)).unwrap_or(entry.path()));
        let refuse = |cause: &str| {
            ErrorKind::Conflict.error(path.display(), format!("{inside} {cause}"), "rename it or leave it out")
        };
        if is_dropped_by_kpm(&inside) {
            return Err(refuse("has .git or .tar in its path, so kpm would leave it out of the module"));
        }
        let overlaps = |other: &String| Path::new(other).starts_with(&inside) || Path::new(&inside).starts_with(other);
        if is_bookkeeping(&inside) || inside != "README.md" && tree.files.keys().any(overlaps) {
            return Err(refuse("would take the place of another file of the module"));
        }
        tree.executables.extend(files::is_executable(entry.path()).then(|| inside.clone()));
        tree.files.insert(inside, files::read(entry.path())?);
    }
    Ok(())
}

/// A later run would remove the original as a stale copy, or copy the module into itself.
pub fn require_apart(added: &Path, target: &Path) -> Result<()> {
    // The target may not exist yet.
    let absolute = std::path::absolute(target).at(target)?;
    let existing = absolute.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
    let source = added.canonicalize().at(added)?;
    if existing.starts_with(&source) || target.exists() && source.starts_with(&existing) {
        let cause = format!("overlaps the module's folder, {}", target.display());
        let advice = "keep it elsewhere; a file already in that folder needs no --add";
        return Err(ErrorKind::Usage.error(added.display(), cause, advice));
    }
    Ok(())
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
