//! Unpacks tar archives in memory.

use std::{
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use flate2::read::MultiGzDecoder;

use crate::base::{
    error::{Error, ErrorKind, Result},
    limits, text,
};

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// A server may have taken the compression off.
pub fn is_archive(bytes: &[u8]) -> bool {
    is_gzip(bytes)
        || bytes.get(257..263).is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ") && bytes.contains(&0)
}

/// The plain files of an archive, compressed or not. What it expands to is taken from `budget`.
pub fn unpack(name: &Path, bytes: &[u8], budget: &mut u64) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let reader: Box<dyn Read> = if is_gzip(bytes) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let allowed = *budget;
    let mut archive = tar::Archive::new(reader.take(allowed));
    let mut read = || -> io::Result<Option<Vec<_>>> {
        let mut found = Vec::new();
        for entry in archive.entries()? {
            let (mut entry, mut contents) = (entry?, Vec::new());
            if entry.size() > allowed {
                return Ok(None);
            }
            let path = entry.path()?.components().filter(|part| matches!(part, Component::Normal(_))).collect();
            if entry.header().entry_type().is_file() {
                entry.read_to_end(&mut contents)?;
                found.push((path, contents));
            }
        }
        Ok(Some(found))
    };
    let found = read();
    *budget = archive.into_inner().limit();
    match found {
        _ if *budget == 0 => Err(past_limit(name)),
        Ok(found) => found.ok_or_else(|| past_limit(name)),
        Err(error) => {
            let cause = format!("is not a readable .tgz archive: {}", text::shortened(&error.to_string(), 60));
            let advice = "fetch it again, or unpack it and pass what it holds";
            Err(ErrorKind::Syntax.error(name.display(), cause, advice).caused_by(error))
        }
    }
}

pub fn past_limit(name: &Path) -> Error {
    let (size, depth) = (limits::ARCHIVE_BYTES / limits::MIB, limits::ARCHIVE_DEPTH);
    let cause = format!("expands past the limit of {size} MiB or {depth} nested archives");
    ErrorKind::Limit.error(name.display(), cause, "unpack it and pass the folder")
}
