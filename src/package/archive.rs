//! A module as the archive that both of KCL's clients read. Its bytes depend on the files alone.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::Path,
};

use base64::prelude::*;
use sha2::{Digest, Sha256};

use super::{
    contents::{Contents, Files},
    tree::is_bookkeeping,
};
use crate::{
    base::{error::Result, limits},
    document::SNAPSHOT,
};

/// What kpm records of a package in its manifest.
pub fn annotations(Contents { kcl_mod, files }: &Contents) -> BTreeMap<String, String> {
    let sum = checksum(files);
    let all =
        [("name", &kcl_mod.name), ("version", &kcl_mod.version), ("description", &kcl_mod.description), ("sum", &sum)];
    all.into_iter().map(|(key, value)| (format!("org.kcllang.package.{key}"), value.clone())).collect()
}

/// kpm's checksum.
pub fn checksum(files: &Files) -> String {
    BASE64_STANDARD.encode(files.values().fold(Sha256::new(), Digest::chain_update).finalize())
}

pub fn archive(files: &Files, is_gzip: bool) -> io::Result<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_size(contents.len() as u64);
        builder.append_data(&mut header, path, contents.as_slice())?;
    }
    let plain = builder.into_inner()?;
    if !is_gzip {
        return Ok(plain);
    }
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(&plain).and_then(|()| encoder.finish())
}

/// The files of an archive that somebody published.
pub fn unpack(name: &str, bytes: &[u8]) -> Result<Files> {
    let all = crate::io::archive::unpack(Path::new(name), bytes, &mut limits::ARCHIVE_BYTES.clone())?;
    Ok(all.into_iter().filter(|(path, _)| !is_bookkeeping(&path.to_string_lossy())).collect())
}

pub fn differences(theirs: &Files, ours: &Files) -> Vec<String> {
    let changed = ours.iter().filter_map(|(path, contents)| match theirs.get(path) {
        // An early release published the same module without it.
        None if path == Path::new(SNAPSHOT) => None,
        None => Some((path, "new")),
        Some(published) => (published != contents).then_some((path, "changed")),
    });
    let removed = theirs.keys().filter(|path| !ours.contains_key(*path)).map(|path| (path, "removed"));
    changed.chain(removed).map(|(path, how)| format!("{} ({how})", path.display())).collect()
}
