//! Reading files and streams within the size limit, and replacing a file in one step.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use walkdir::WalkDir;

use crate::{
    base::{
        error::{AtPath, Error, ErrorKind, Result},
        limits::{INPUT_BYTES, MIB},
    },
    document::{SNAPSHOT, decode, has_extension},
};

pub const STANDARD_INPUT: &str = "standard input";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).at(path)?;
    let size = file.metadata().at(path)?.len();
    read_limited(&path.display(), file, size, |error| Error::io(path, error))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&path.to_string_lossy(), &read(path)?)?.into_owned())
}

pub fn read_stdin() -> Result<Vec<u8>> {
    read_limited(&STANDARD_INPUT, stdin()?, 0, |error| Error::io(STANDARD_INPUT.as_ref(), error))
}

pub fn stdin() -> Result<impl Read> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if IS_TAKEN.swap(true, Ordering::Relaxed) {
        let advice = "save one of the inputs to a file";
        return Err(ErrorKind::Usage.error("-", "standard input can be read only once", advice));
    }
    Ok(io::stdin().lock())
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
        ErrorKind::Limit.error(place, cause, "split it into several files and pass their folder")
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

/// Writes a file so that a reader sees the old contents or the new, never a part. `staging` is a folder on its disk.
pub fn replace(path: &Path, staging: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(staging)?;
        // Made as any other file is, since a temporary one is private to its owner.
        let mut staged = tempfile::Builder::new().make_in(staging, |path| File::create_new(path))?;
        staged.write_all(contents)?;
        Ok(staged.persist(path).map(drop)?)
    };
    io::Result::at(write(), path)
}

/// Replaces the text of a user's file in one step, and keeps its mode, its encoding and any link to it.
/// Returns `false`, and writes nothing, if the file no longer holds `old`.
pub fn replace_text(path: &Path, old: &str, new: &str) -> Result<bool> {
    let real = if path.is_symlink() { path.canonicalize().at(path)? } else { path.to_owned() };
    let (before, mode) = (read(&real)?, real.metadata().at(path)?.permissions());
    if decode("", &before).ok().is_none_or(|text| text != old) {
        return Ok(false);
    }
    let units = || "\u{feff}".encode_utf16().chain(new.encode_utf16());
    let bytes: Vec<u8> = match before[..] {
        [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{new}").into(),
        _ => new.into(),
    };
    let write = || {
        let mut staged = tempfile::NamedTempFile::new_in(Path::new(".").join(&real).with_file_name(""))?;
        staged.write_all(&bytes)?;
        staged.as_file().set_permissions(mode)?;
        Ok(staged.persist(&real).map(|_| true)?)
    };
    io::Result::at(write(), path)
}

/// The files under a folder in name order, through links, without backups and hidden entries that say nothing of an API.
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
                let is_dangling = path.is_symlink() && !path.exists();
                if !is_dangling {
                    return Err(Error::io(
                        &path,
                        error.io_error().map_or(io::ErrorKind::Other, io::Error::kind).into(),
                    ));
                } else if has_extension(&path, &["yaml", "yml", "json", "proto", "tgz", "k", "tera"]) {
                    return Err(ErrorKind::Io.error(
                        path.display(),
                        "is a link that leads nowhere",
                        "mend or remove it",
                    ));
                }
            }
        }
    }
    Ok(files)
}

pub fn is_clutter(name: &Path) -> bool {
    let text = name.to_string_lossy();
    text.starts_with('.') && ![".helmignore", SNAPSHOT].contains(&&*text)
        || text.ends_with('~')
        || text == "__MACOSX"
        || has_extension(name, &["bak", "orig", "rej"])
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o100 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(_: &Path) -> bool {
    false
}

/// Writes a new file, with the permissions that the user's mask leaves.
pub fn create(path: &Path, contents: &[u8], is_executable: bool) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o777 } else { 0o666 });
    options.write(true).create_new(true).open(path)?.write_all(contents)
}

/// Makes other runs wait until the result is dropped. Where folders cannot be locked, the run goes on without.
pub fn take_turn(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// The one spelling of a path that need not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let step = |mut above: PathBuf, part| {
        match part {
            std::path::Component::ParentDir => drop(above.pop()),
            part => above.push(part),
        }
        above.canonicalize().unwrap_or(above)
    };
    path.components().fold(std::env::current_dir().unwrap_or_default(), step)
}

/// The way from one folder to another, with `/` between its parts. Both are [`resolved`].
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from.iter().zip(to).take_while(|(ours, theirs)| ours == theirs).count();
    let up = from.iter().skip(shared).map(|_| "..".into());
    let steps = Vec::from_iter(up.chain(to.iter().skip(shared).map(|part| part.to_string_lossy())));
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}
