//! Brings a folder in line with a tree. New contents are staged in full and then renamed into place,
//! so a run that fails or is killed leaves every file whole.

use std::{collections::BTreeSet, fs, path::Path};

use super::{
    comparison::{Change, Comparison, FileChange, Folder, parent},
    ledger::Ledger,
    tree::{LEDGER, STAGING, Tree},
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        text, threads,
    },
    io::files,
};

/// Returns what was changed.
pub fn write<'t>(tree: &'t Tree, target: &Path, force: bool) -> Result<Comparison<'t>> {
    let is_new = !target.exists();
    fs::create_dir_all(target).at(target)?;
    let _turn = files::take_turn(target);
    let staging = target.join(STAGING);
    let outcome = Comparison::of(tree, target).and_then(|comparison| {
        refuse_foreign_files(&comparison, target, force)?;
        // Left by a run that was killed.
        let _ = fs::remove_dir_all(&staging);
        if !comparison.files.is_empty() || comparison.previous != comparison.next {
            let applied = apply(&comparison, tree, target, &staging);
            let _ = fs::remove_dir_all(&staging);
            applied?;
        }
        Ok(comparison)
    });
    if outcome.is_err() && is_new {
        let _ = fs::remove_dir(target);
    }
    outcome
}

fn refuse_foreign_files(comparison: &Comparison, target: &Path, force: bool) -> Result<()> {
    let foreign: Vec<&str> =
        comparison.changes().filter(|(change, _)| *change == Change::Overwrite).map(|(_, path)| path).collect();
    if force || foreign.is_empty() {
        return Ok(());
    }
    let cause = format!("would overwrite what kcl-export did not generate: {}", text::some_of(&foreign, 5));
    Err(ErrorKind::Conflict.error(target.display(), cause, "move that away, choose another --out, or pass --force"))
}

fn apply(comparison: &Comparison, tree: &Tree, target: &Path, staging: &Path) -> Result<()> {
    let (removed, written): (Vec<&FileChange>, Vec<&FileChange>) =
        comparison.files.iter().partition(|one| one.change == Change::Remove);
    // Before anything moves, since a folder that refuses halfway would leave a tree of two versions.
    let changing: BTreeSet<&str> =
        comparison.files.iter().map(|one| parent(topmost_new(&one.path, comparison))).collect();
    for folder in changing.into_iter().map(|folder| target.join(folder)) {
        tempfile::tempfile_in(&folder).at(&folder)?;
    }
    fs::create_dir(staging).at(target)?;
    let by_folder: Vec<&[&FileChange]> = written.chunk_by(|a, b| parent(&a.path) == parent(&b.path)).collect();
    // A folder takes one new file at a time, so threads only gain across folders.
    threads::try_map(by_folder, |files| {
        let folder = parent(&files[0].path);
        fs::create_dir_all(staging.join(folder)).at(&target.join(folder))?;
        files.iter().try_for_each(|one| {
            let is_executable = tree.executables.contains(&*one.path);
            files::create(&staging.join(&*one.path), &one.contents, is_executable).at(&target.join(&*one.path))
        })
    })?;

    let interim = comparison.previous.joined(&comparison.next);
    record(&interim, target, staging)?;
    let moves: BTreeSet<&str> = written.iter().map(|one| topmost_new(&one.path, comparison)).collect();
    for path in moves {
        fs::rename(staging.join(path), target.join(path)).at(&target.join(path))?;
    }
    for one in removed {
        let file = target.join(&*one.path);
        fs::remove_file(&file).at(&file)?;
        let folders = file.ancestors().skip(1).take(one.path.matches('/').count());
        let _ = folders.into_iter().try_for_each(fs::remove_dir);
    }
    if interim == comparison.next { Ok(()) } else { record(&comparison.next, target, staging) }
}

/// A new folder moves into place in one step.
fn topmost_new<'p>(mut path: &'p str, comparison: &Comparison) -> &'p str {
    while comparison.folders[parent(path)] == Folder::Missing {
        path = parent(path);
    }
    path
}

fn record(ledger: &Ledger, target: &Path, staging: &Path) -> Result<()> {
    files::replace(&target.join(LEDGER), staging, &ledger.to_bytes())
}
