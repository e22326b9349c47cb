//! Reading files and streams within the size limit, and their bytes as text.

use std::{
    borrow::Cow,
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    error::{AtPath, Error, Result},
    limits::{INPUT_BYTES, MIB},
};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).at(path)?;
    let size = file.metadata().at(path)?.len();
    read_limited(&path.display(), file, size, |error| Error::io(path, &error))
}

pub fn read_stdin() -> Result<Vec<u8>> {
    let place = "standard input";
    read_limited(&place, io::stdin().lock(), 0, |error| Error::new(place, error, "pass a file instead"))
}

/// `expected` is the size if it is known, else 0.
pub fn read_limited(
    place: &dyn Display,
    reader: impl Read,
    expected: u64,
    failed: impl Fn(io::Error) -> Error,
) -> Result<Vec<u8>> {
    let too_large = || {
        let cause = format!("is larger than the limit of {} MiB", INPUT_BYTES / MIB);
        Error::new(place, cause, "split it into several files and pass their folder")
    };
    if expected > INPUT_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize + 1).map_err(|error| failed(error.into()))?;
    let mut reader = reader.take(INPUT_BYTES);
    reader.read_to_end(&mut bytes).map_err(&failed)?;
    let more = bytes.len() as u64 == INPUT_BYTES && reader.into_inner().read(&mut [0]).map_err(&failed)? > 0;
    if more { Err(too_large()) } else { Ok(bytes) }
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn decode<'b>(name: &str, bytes: &'b [u8]) -> Result<Cow<'b, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text),
        (text, ..) => {
            let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count() + 1;
            Err(Error::new(format!("{name}: line {line}"), "is not UTF-8 text", "save the file as UTF-8"))
        }
    }
}

/// The files under a folder in name order, through links, without hidden entries and backups.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_clutter(Path::new(entry.file_name()))) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().and_then(Path::file_name).is_some_and(|name| is_clutter(name.as_ref())) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(Error::io(&path, &error.into()));
            }
        }
    }
    Ok(files)
}

pub fn is_clutter(name: &Path) -> bool {
    let text = name.to_string_lossy();
    text.starts_with('.') || text.ends_with('~') || text == "__MACOSX" || has_extension(name, &["bak", "orig", "rej"])
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|one| found.eq_ignore_ascii_case(one)))
}
