//! A module as the archive that both of KCL's clients read. Its bytes depend on the files alone.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    path::{Path, PathBuf},
};

use base64::prelude::*;
use sha2::{Digest, Sha256};

use super::{
    about::About,
    contents::{CHANGES, Contents, Files},
    tree::{is_bookkeeping, is_marked, with_line_feeds},
};
use crate::{
    base::{error::Result, limits},
    document::SNAPSHOT,
};

/// What kpm records of a package in its manifest, and where the module came from.
/// Of several sources, the first gives the address, the version and the commit.
pub fn annotations(Contents { kcl_mod, files }: &Contents) -> BTreeMap<String, String> {
    let about = files.get(Path::new(SNAPSHOT)).and_then(|snapshot| About::in_snapshot(snapshot));
    let description = match &about {
        Some(about) if kcl_mod.description.is_empty() => &about.summary,
        _ => &kcl_mod.description,
    };
    let of_kpm = [
        ("name", &kcl_mod.name),
        ("version", &kcl_mod.version),
        ("description", description),
        ("sum", &checksum(files)),
    ];
    let mut all = BTreeMap::from(of_kpm.map(|(key, value)| (format!("org.kcllang.package.{key}"), value.clone())));
    let Some(About { origins, .. }) = &about else { return all };
    let first = origins.first().cloned().unwrap_or_default();
    let licenses = BTreeSet::from_iter(origins.iter().filter_map(|origin| origin.license.as_deref()));
    let of_oci = [
        ("description", description.clone()),
        ("source", first.address),
        ("version", first.version.unwrap_or_default()),
        ("revision", first.commit.unwrap_or_default()),
        ("licenses", Vec::from_iter(licenses).join(" AND ")),
        ("created", origins.iter().filter_map(|origin| origin.created.clone()).max().unwrap_or_default()),
    ];
    let known = of_oci.into_iter().filter(|(_, value)| !value.is_empty());
    all.extend(known.map(|(key, value)| (format!("org.opencontainers.image.{key}"), value)));
    all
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

/// Each file that differs, with how. The changes that were added on publishing do not count.
pub fn differences(theirs: &Files, ours: &Files) -> Vec<String> {
    let changed = ours.iter().filter_map(|(path, contents)| match theirs.get(path) {
        // An early release published the same module without it.
        None if path == Path::new(SNAPSHOT) => None,
        None => Some((path, "new")),
        Some(published) => (with_line_feeds(published) != with_line_feeds(contents)).then_some((path, "changed")),
    });
    let is_lost =
        |(path, bytes): &(&PathBuf, &Vec<u8>)| !(ours.contains_key(*path) || **path == *CHANGES && is_marked(bytes));
    let removed = theirs.iter().filter(is_lost).map(|(path, _)| (path, "removed"));
    changed.chain(removed).map(|(path, how)| format!("{} ({how})", path.display())).collect()
}
