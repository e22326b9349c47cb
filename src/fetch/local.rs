//! Folders and archives.

use std::path::{Path, PathBuf};

use crate::{
    base::{error::Result, limits},
    document::{Bundle, Folder, Input, Location, has_extension},
    io::{archive, files},
};

/// The file itself, or what it holds if it is an archive.
pub fn bundle(input: Input) -> Result<Bundle> {
    let Some(bytes) = input.bytes.as_deref().filter(|bytes| archive::is_gzip(bytes)) else {
        return Ok(Bundle::File(input));
    };
    let (root, mut entries) = (PathBuf::from(&*input.name), Vec::new());
    unpack(&root, bytes, 1, &mut limits::ARCHIVE_BYTES.clone(), &mut entries)?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Bundle::Folder(Folder { entries: without_go_fixtures(&root, entries), root, is_archive: true }))
}

pub fn folder(root: &Path) -> Result<Bundle> {
    let paths = without_go_fixtures(root, files::walk(root)?.into_iter().map(|path| (path, ())).collect());
    let entry = |(path, ()): (PathBuf, ())| {
        let bytes = is_chart_name(&path).then(|| files::read(&path)).transpose()?;
        Ok((path.clone(), bundle(Input { bytes, ..Input::at(Location::File(path)) })?))
    };
    let entries = paths.into_iter().map(entry).collect::<Result<_>>()?;
    Ok(Bundle::Folder(Folder { root: root.to_owned(), is_archive: false, entries }))
}

/// Archives inside the archive, which subcharts are, share its budget.
fn unpack(name: &Path, bytes: &[u8], depth: usize, budget: &mut u64, into: &mut Vec<(PathBuf, Bundle)>) -> Result<()> {
    if depth > limits::ARCHIVE_DEPTH {
        return Err(archive::past_limit(name));
    }
    for (inner, bytes) in archive::unpack(name, bytes, budget)? {
        let path = name.join(&inner);
        if inner.iter().any(|part| files::is_clutter(part.as_ref())) {
            continue;
        } else if archive::is_gzip(&bytes) && is_chart_name(&path) {
            unpack(&path, &bytes, depth + 1, budget, into)?;
        } else {
            into.push((path.clone(), Bundle::File(Input::named(path.display(), bytes))));
        }
    }
    Ok(())
}

fn is_chart_name(path: &Path) -> bool {
    has_extension(path, &["tgz"]) || path.to_string_lossy().ends_with(".tar.gz")
}

/// Protos lie all over a Go tree, so users pass the whole of it. Its `testdata` holds specs that are broken on purpose.
fn without_go_fixtures<T>(root: &Path, mut entries: Vec<(PathBuf, T)>) -> Vec<(PathBuf, T)> {
    let is_fixture =
        |path: &Path| path.strip_prefix(root).is_ok_and(|inside| inside.iter().any(|part| part == "testdata"));
    if entries.iter().any(|(path, _)| path.ends_with("generated.proto") && !is_fixture(path)) {
        entries.retain(|(path, _)| !is_fixture(path));
    }
    entries
}
