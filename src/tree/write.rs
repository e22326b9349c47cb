//! Brings a folder in line with a tree. New contents are staged in full and then renamed into place,
//! so a run that fails or is killed leaves every file whole.

use std::{collections::BTreeSet, fs, path::Path};

use rayon::prelude::*;

use super::{
    Tree,
    ledger::{self, Ledger},
    survey::{Change, Folder, Step, Survey, parent},
};
use crate::{
    error::{AtPath, Error, Result},
    text,
};

pub const STAGING: &str = ".kcl-export.tmp";

/// Returns what was changed.
pub fn write<'t>(tree: &'t Tree, target: &Path, force: bool) -> Result<Survey<'t>> {
    let is_new = !target.exists();
    fs::create_dir_all(target).at(target)?;
    let _lock = lock(target);
    let staging = target.join(STAGING);
    let outcome = Survey::of(tree, target).and_then(|survey| {
        refuse_foreign_files(&survey, target, force)?;
        // Left by a run that was killed.
        let _ = fs::remove_dir_all(&staging);
        if !survey.steps.is_empty() || survey.previous != survey.next {
            let applied = apply(&survey, target, &staging);
            let _ = fs::remove_dir_all(&staging);
            applied?;
        }
        Ok(survey)
    });
    if outcome.is_err() && is_new {
        let _ = fs::remove_dir(target);
    }
    outcome
}

/// Makes a second run wait. Where folders cannot be locked, the run goes on without.
fn lock(target: &Path) -> Option<fs::File> {
    fs::File::open(target).ok().filter(|folder| folder.lock().is_ok())
}

fn refuse_foreign_files(survey: &Survey, target: &Path, force: bool) -> Result<()> {
    let foreign: Vec<&str> =
        survey.changes().filter(|(change, _)| *change == Change::Overwrite).map(|(_, path)| path).collect();
    if force || foreign.is_empty() {
        return Ok(());
    }
    let cause = format!("would overwrite what kcl-export did not generate: {}", text::some_of(&foreign, 5));
    Err(Error::new(target.display(), cause, "move that away, choose another --out, or pass --force"))
}

fn apply(survey: &Survey, target: &Path, staging: &Path) -> Result<()> {
    let (removed, written): (Vec<&Step>, Vec<&Step>) =
        survey.steps.iter().partition(|step| step.change == Change::Remove);
    fs::create_dir(staging).at(target)?;
    let by_folder: Vec<&[&Step]> = written.chunk_by(|a, b| parent(&a.path) == parent(&b.path)).collect();
    // A folder takes one new file at a time, so threads only gain across folders.
    by_folder.into_par_iter().try_for_each(|steps| {
        let folder = parent(&steps[0].path);
        fs::create_dir_all(staging.join(folder)).at(&target.join(folder))?;
        steps
            .iter()
            .try_for_each(|step| fs::write(staging.join(&*step.path), &step.contents).at(&target.join(&*step.path)))
    })?;

    let interim = survey.previous.joined(&survey.next);
    record(&interim, target, staging)?;
    let moves: BTreeSet<&str> = written.iter().map(|step| topmost_new(&step.path, survey)).collect();
    for path in moves {
        fs::rename(staging.join(path), target.join(path)).at(&target.join(path))?;
    }
    for step in removed {
        let file = target.join(&*step.path);
        fs::remove_file(&file).at(&file)?;
        let folders = file.ancestors().skip(1).take(step.path.matches('/').count());
        let _ = folders.into_iter().try_for_each(fs::remove_dir);
    }
    if interim == survey.next { Ok(()) } else { record(&survey.next, target, staging) }
}

/// A new folder moves into place in one step.
fn topmost_new<'p>(mut path: &'p str, survey: &Survey) -> &'p str {
    while survey.folders[parent(path)] == Folder::Missing {
        path = parent(path);
    }
    path
}

fn record(ledger: &Ledger, target: &Path, staging: &Path) -> Result<()> {
    let (staged, file) = (staging.join(ledger::FILE), target.join(ledger::FILE));
    fs::write(&staged, ledger.to_bytes()).and_then(|()| fs::rename(staged, &file)).at(&file)
}
