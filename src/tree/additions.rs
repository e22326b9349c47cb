//! `--add`: the user's own files in a generated module.

use std::path::{Path, PathBuf};

use super::{Tree, is_bookkeeping, is_dropped_by_kpm};
use crate::{
    error::{AtPath, Error, Result},
    files,
};

/// Each path lands at the module's root under its own name, as with `cp -r`.
pub fn add(tree: &mut Tree, paths: &[PathBuf], target: &Path) -> Result<()> {
    // The target may not exist yet.
    let absolute = std::path::absolute(target).at(target)?;
    let existing = absolute.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
    for path in paths {
        let source = path.canonicalize().at(path)?;
        // A later run would remove the original as a stale copy, or copy the module into itself.
        if existing.starts_with(&source) || target.exists() && source.starts_with(&existing) {
            let cause = format!("overlaps the module's folder, {}", target.display());
            return Err(Error::new(
                path.display(),
                cause,
                "keep it elsewhere; a file already in that folder needs no --add",
            ));
        }
        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let source = if path.file_name().is_some() { path.clone() } else { source };
        fs_extra::copy_items(&[&source], scratch.path(), &fs_extra::dir::CopyOptions::new())
            .map_err(|error| Error::new(path.display(), error, "check that everything in it can be read"))?;
        for entry in
            walkdir::WalkDir::new(scratch.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            let inside = slashed(entry.path().strip_prefix(scratch.path()).unwrap_or(entry.path()));
            let refuse =
                |cause: &str| Error::new(path.display(), format!("{inside} {cause}"), "rename it or leave it out");
            if is_dropped_by_kpm(&inside) {
                return Err(refuse("has .git or .tar in its path, so kpm would leave it out of the module"));
            }
            let overlaps =
                |other: &String| Path::new(other).starts_with(&inside) || Path::new(&inside).starts_with(other);
            if is_bookkeeping(&inside) || inside != "README.md" && tree.keys().any(overlaps) {
                return Err(refuse("would take the place of another file of the module"));
            }
            tree.insert(inside, files::read(entry.path())?);
        }
    }
    Ok(())
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
