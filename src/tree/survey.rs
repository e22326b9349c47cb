//! Compares a tree with a folder, without writing and without following links.

use std::{borrow::Cow, collections::BTreeMap, fs, io, path::Path};

use rayon::prelude::*;

use super::{
    KCL_MOD, Tree, kcl_mod,
    ledger::{self, Ledger},
};
use crate::error::{AtPath, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Create,
    Update,
    Remove,
    /// A file that we did not generate is in the way.
    Overwrite,
}

pub struct Survey<'t> {
    pub(super) steps: Vec<Step<'t>>,
    pub(super) previous: Ledger,
    pub(super) next: Ledger,
    /// Whether each folder that matters is there.
    pub(super) folders: BTreeMap<String, Folder>,
    pub unchanged: usize,
}

pub(super) struct Step<'t> {
    pub path: Cow<'t, str>,
    pub change: Change,
    pub contents: Cow<'t, [u8]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Folder {
    Present,
    Missing,
    /// A link or a file has its name, or that of a folder above it.
    Blocked,
}

enum Found {
    Nothing,
    File(Vec<u8>),
    Link,
    Other,
}

impl<'t> Survey<'t> {
    pub fn of(tree: &'t Tree, target: &Path) -> Result<Self> {
        let previous = match found(&target.join(ledger::FILE))? {
            Found::File(bytes) => Ledger::parse(&target.join(ledger::FILE), &bytes)?,
            _ => Ledger::default(),
        };
        let stale: Vec<&String> = previous.paths().filter(|path| !tree.contains_key(*path)).collect();
        let mut folders = BTreeMap::from([(String::new(), Folder::Present)]);
        for path in tree.keys().chain(stale.iter().copied()) {
            look_up(parent(path), target, &mut folders)?;
        }
        let compare = |(path, contents): (&'t String, &'t Vec<u8>)| match folders[parent(path)] {
            Folder::Missing => Ok(Some(Step { path: path.into(), change: Change::Create, contents: contents.into() })),
            Folder::Present => step(path, contents, target, &previous),
            Folder::Blocked => {
                let mut above = std::iter::successors(Some(parent(path)), |folder| Some(parent(folder)));
                let top = above.find(|folder| folders[parent(folder)] == Folder::Present).unwrap_or_default();
                Err(Error::new(
                    target.join(top).display(),
                    "is a link or a file, where the module needs a folder",
                    "move it away",
                ))
            }
        };
        let compared: Vec<Result<Option<Step>>> = tree.par_iter().map(compare).collect();
        let mut steps: Vec<Step> = compared.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let unchanged = tree.len() - steps.len();
        for path in stale.into_iter().filter(|path| folders[parent(path)] == Folder::Present) {
            if matches!(found(&target.join(path))?, Found::File(bytes) if previous.owns(path, &bytes)) {
                steps.push(Step { path: path.clone().into(), change: Change::Remove, contents: Cow::default() });
            }
        }
        Ok(Self { steps, previous, next: Ledger::of(tree), folders, unchanged })
    }

    pub fn changes(&self) -> impl Iterator<Item = (Change, &str)> {
        self.steps.iter().map(|step| (step.change, &*step.path))
    }
}

fn step<'t>(path: &'t str, contents: &'t [u8], target: &Path, previous: &Ledger) -> Result<Option<Step<'t>>> {
    let (file, mut contents) = (target.join(path), Cow::from(contents));
    let change = match found(&file)? {
        Found::Nothing => Change::Create,
        Found::Link => Change::Overwrite,
        Found::Other => {
            return Err(Error::new(file.display(), "is no file, where the module needs one", "move it away"));
        }
        Found::File(current) => {
            if path == KCL_MOD && *current != *contents {
                contents = kcl_mod::merge(&file, &current, &previous.kcl_mod, &contents)?.into();
            }
            match () {
                () if *current == *contents => return Ok(None),
                () if previous.owns(path, &current) => Change::Update,
                () => Change::Overwrite,
            }
        }
    };
    Ok(Some(Step { path: path.into(), change, contents }))
}

fn look_up(folder: &str, target: &Path, known: &mut BTreeMap<String, Folder>) -> Result<Folder> {
    if let Some(state) = known.get(folder) {
        return Ok(*state);
    }
    let state = match look_up(parent(folder), target, known)? {
        Folder::Present => match file_type(&target.join(folder))? {
            Some(kind) if kind.is_dir() => Folder::Present,
            Some(_) => Folder::Blocked,
            None => Folder::Missing,
        },
        other => other,
    };
    known.insert(folder.to_owned(), state);
    Ok(state)
}

fn found(path: &Path) -> Result<Found> {
    Ok(match file_type(path)? {
        None => Found::Nothing,
        Some(kind) if kind.is_file() => Found::File(fs::read(path).at(path)?),
        Some(kind) if kind.is_symlink() => Found::Link,
        Some(_) => Found::Other,
    })
}

fn file_type(path: &Path) -> Result<Option<fs::FileType>> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(|metadata| Some(metadata.file_type())).at(path),
    }
}

pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
