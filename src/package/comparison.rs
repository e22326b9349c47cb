//! Compares a tree with a folder, without writing and without following links.

use std::{borrow::Cow, collections::BTreeMap, fs, io, path::Path};

use super::{
    kcl_mod,
    ledger::Ledger,
    tree::{KCL_MOD, LEDGER, Tree, with_line_feeds},
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        threads,
    },
    io::files,
};

/// What writing a module does to one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// It is new.
    Create,
    /// It gets other contents.
    Update,
    /// It was generated, and no longer is.
    Remove,
    /// A file that we did not generate is in the way.
    Overwrite,
}

pub struct Comparison<'t> {
    pub(super) files: Vec<FileChange<'t>>,
    pub(super) previous: Ledger,
    pub(super) next: Ledger,
    /// Whether each folder that matters is there.
    pub(super) folders: BTreeMap<String, Folder>,
    pub unchanged: usize,
}

pub(super) struct FileChange<'t> {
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

impl<'t> Comparison<'t> {
    pub fn of(tree: &'t Tree, target: &Path) -> Result<Self> {
        let previous = match found(&target.join(LEDGER))? {
            Found::File(bytes) => Ledger::parse(&target.join(LEDGER), &bytes)?,
            _ => Ledger::default(),
        };
        let stale: Vec<&String> = previous.paths().filter(|path| !tree.files.contains_key(*path)).collect();
        let mut folders = BTreeMap::from([(String::new(), Folder::Present)]);
        for path in tree.files.keys().chain(stale.iter().copied()) {
            look_up(parent(path), target, &mut folders)?;
        }
        let compare = |(path, contents): (&'t String, &'t Vec<u8>)| match folders[parent(path)] {
            Folder::Missing => {
                Ok(Some(FileChange { path: path.into(), change: Change::Create, contents: contents.into() }))
            }
            Folder::Present => compare_file(path, contents, tree.executables.contains(path), target, &previous),
            Folder::Blocked => {
                let mut above = std::iter::successors(Some(parent(path)), |folder| Some(parent(folder)));
                let top = above.find(|folder| folders[parent(folder)] == Folder::Present).unwrap_or_default();
                Err(ErrorKind::Conflict.error(
                    target.join(top).display(),
                    "is a link or a file, where the module needs a folder",
                    "move it away",
                ))
            }
        };
        let compared: Vec<Result<Option<FileChange>>> = threads::map(&tree.files, compare);
        let mut files: Vec<FileChange> = compared.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let unchanged = tree.files.len() - files.len();
        for path in stale.into_iter().filter(|path| folders[parent(path)] == Folder::Present) {
            if matches!(found(&target.join(path))?, Found::File(bytes) if previous.owns(path, &bytes)) {
                files.push(FileChange { path: path.clone().into(), change: Change::Remove, contents: Cow::default() });
            }
        }
        Ok(Self { files, previous, next: Ledger::of(tree), folders, unchanged })
    }

    pub fn changes(&self) -> impl Iterator<Item = (Change, &str)> {
        self.files.iter().map(|one| (one.change, &*one.path))
    }
}

fn compare_file<'t>(
    path: &'t str,
    contents: &'t [u8],
    is_executable: bool,
    target: &Path,
    previous: &Ledger,
) -> Result<Option<FileChange<'t>>> {
    let (file, mut contents) = (target.join(path), Cow::from(contents));
    let change = match found(&file)? {
        Found::Nothing => Change::Create,
        Found::Link => Change::Overwrite,
        Found::Other => {
            return Err(ErrorKind::Conflict.error(
                file.display(),
                "is no file, where the module needs one",
                "move it away",
            ));
        }
        Found::File(current) => {
            if path == KCL_MOD && *current != *contents {
                contents = kcl_mod::merge(&file, &current, &previous.kcl_mod, &contents)?.into();
            }
            let is_same = *current == *contents || with_line_feeds(&current) == with_line_feeds(&contents);
            match () {
                () if is_same && (!is_executable || files::is_executable(&file)) => return Ok(None),
                () if previous.owns(path, &current) => Change::Update,
                () => Change::Overwrite,
            }
        }
    };
    Ok(Some(FileChange { path: path.into(), change, contents }))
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
