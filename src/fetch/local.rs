//! Folders and archives.

use std::path::{Path, PathBuf};

use super::{Fetched, content::Content};
use crate::{
    base::{error::Result, limits},
    document::{Bundle, Folder, Input, Location, has_extension},
    io::{archive, files},
};

type Entries = Vec<(PathBuf, Input)>;

/// The file itself, or what it holds if it is an archive.
pub fn file(input: Input) -> Result<Fetched> {
    let Some(bytes) = input.bytes.as_deref().filter(|bytes| archive::is_archive(bytes)) else {
        return Ok(Bundle::File(input).into());
    };
    let (root, mut entries) = (PathBuf::from(&*input.name), Vec::new());
    unpack(&root, bytes, 1, &mut limits::ARCHIVE_BYTES.clone(), &mut entries)?;
    let bundle = bundle(&root, entries)?;
    Ok(Fetched { original: input.bytes.map(|bytes| (root, Content::File(bytes))), ..bundle.into() })
}

pub fn folder(root: &Path) -> Result<Fetched> {
    let entries = files::walk(root)?.into_iter().map(|path| (path.clone(), Input::at(Location::File(path))));
    Ok(bundle(root, entries.collect())?.into())
}

/// `copy` is where it lies on the disk, if it does, for references between its files.
pub fn remote(name: &str, content: Content, copy: Option<PathBuf>) -> Result<Fetched> {
    let (root, files) = match content {
        Content::File(bytes) => return file(Input::named(name, bytes)),
        Content::Tree(files) => (PathBuf::from(name), files),
    };
    let entry = |(path, bytes): (&PathBuf, &Vec<u8>)| {
        let location = copy.as_ref().map(|copy| Location::File(copy.join(path)));
        (root.join(path), Input { location, ..Input::named(root.join(path).display(), bytes.clone()) })
    };
    let bundle = bundle(&root, files.iter().filter(|(path, _)| !has_clutter(path)).map(entry).collect())?;
    Ok(Fetched { original: Some((root, Content::Tree(files))), ..bundle.into() })
}

fn bundle(root: &Path, found: Entries) -> Result<Bundle> {
    let mut entries = Vec::new();
    for (path, mut input) in without_go_fixtures(root, found) {
        if is_chart_name(&path) && input.bytes.is_none() {
            input.bytes = Some(files::read(&path)?);
        }
        match input.bytes.as_deref().filter(|bytes| is_chart_name(&path) && archive::is_archive(bytes)) {
            Some(bytes) => unpack(&path, bytes, 1, &mut limits::ARCHIVE_BYTES.clone(), &mut entries)?,
            None => entries.push((path, input)),
        }
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Bundle::Folder(Folder { root: root.to_owned(), entries }))
}

fn has_clutter(path: &Path) -> bool {
    path.iter().any(|part| files::is_clutter(part.as_ref()))
}

/// Archives inside the archive, which subcharts are, share its budget.
fn unpack(name: &Path, bytes: &[u8], depth: usize, budget: &mut u64, into: &mut Entries) -> Result<()> {
    if depth > limits::ARCHIVE_DEPTH {
        return Err(archive::past_limit(name));
    }
    for (inner, bytes) in archive::unpack(name, bytes, budget)? {
        let path = name.join(&inner);
        if has_clutter(&inner) {
            continue;
        } else if archive::is_archive(&bytes) && is_chart_name(&path) {
            unpack(&path, &bytes, depth + 1, budget, into)?;
        } else {
            into.push((path.clone(), Input::named(path.display(), bytes)));
        }
    }
    Ok(())
}

fn is_chart_name(path: &Path) -> bool {
    has_extension(path, &["tgz"]) || path.to_string_lossy().ends_with(".tar.gz")
}

/// Protos lie all over a Go tree, so users pass the whole of it. Its `testdata` holds specs that are broken on purpose.
fn without_go_fixtures(root: &Path, mut entries: Entries) -> Entries {
    let is_fixture =
        |path: &Path| path.strip_prefix(root).is_ok_and(|inside| inside.iter().any(|part| part == "testdata"));
    if entries.iter().any(|(path, _)| path.ends_with("generated.proto") && !is_fixture(path)) {
        entries.retain(|(path, _)| !is_fixture(path));
    }
    entries
}
