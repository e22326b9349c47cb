//! A package as the one OCI artifact that both of KCL's clients read. Its bytes depend on the files alone.

use std::io::{self, Read, Write};

use base64::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::package::{Files, Package};
use crate::{
    error::{Error, Result},
    limits, text,
};

pub const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
/// Some registries refuse a config of no bytes.
pub const CONFIG: &[u8] = b"{}";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    /// The only form that KCL's language SDKs read.
    None,
    Gzip,
}

#[derive(Debug)]
pub struct Artifact {
    /// kpm finds the archive by this name.
    pub file_name: String,
    pub archive: Vec<u8>,
    /// kpm's checksum of the files.
    pub sum: String,
    pub manifest: Vec<u8>,
}

impl Artifact {
    pub fn new(package: &Package, compression: Compression) -> Result<Self> {
        let archive = archive(&package.files, compression)
            .map_err(|error| Error::new(&package.name, error, "check the names of the module's files"))?;
        let (extension, media_type) = match compression {
            Compression::None => ("tar", "application/vnd.oci.image.layer.v1.tar"),
            Compression::Gzip => ("tgz", "application/vnd.oci.image.layer.v1.tar+gzip"),
        };
        let (file_name, sum) = (format!("{}_{}.{extension}", package.name, package.version), checksum(&package.files));
        let manifest = json!({
            "schemaVersion": 2,
            "mediaType": MANIFEST_TYPE,
            "artifactType": media_type,
            "config": {"mediaType": "application/vnd.oci.empty.v1+json", "digest": digest(CONFIG), "size": CONFIG.len()},
            "layers": [{
                "mediaType": media_type,
                "digest": digest(&archive),
                "size": archive.len(),
                "annotations": {"org.opencontainers.image.title": file_name},
            }],
            "annotations": {
                "org.kcllang.package.description": package.description,
                "org.kcllang.package.name": package.name,
                "org.kcllang.package.sum": sum,
                "org.kcllang.package.version": package.version,
            },
        });
        Ok(Self { file_name, archive, sum, manifest: manifest.to_string().into() })
    }
}

pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", text::sha256_hex(bytes))
}

fn checksum(files: &Files) -> String {
    BASE64_STANDARD.encode(files.values().fold(Sha256::new(), Digest::chain_update).finalize())
}

fn archive(files: &Files, compression: Compression) -> io::Result<Vec<u8>> {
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
    if compression == Compression::None {
        return Ok(plain);
    }
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(&plain).and_then(|()| encoder.finish())
}

/// The files of a layer that somebody published.
pub fn unpack(layer: &[u8], compression: Compression) -> io::Result<Files> {
    let reader: Box<dyn Read> = match compression {
        Compression::None => Box::new(layer),
        Compression::Gzip => Box::new(flate2::read::GzDecoder::new(layer)),
    };
    let mut files = Files::new();
    for entry in tar::Archive::new(reader.take(limits::INPUT_BYTES)).entries()? {
        let (mut entry, mut contents) = (entry?, Vec::new());
        let path = entry.path()?.into_owned();
        if entry.header().entry_type().is_file() && !crate::tree::is_bookkeeping(&path.to_string_lossy()) {
            entry.read_to_end(&mut contents)?;
            files.insert(path.strip_prefix(".").unwrap_or(&path).to_owned(), contents);
        }
    }
    Ok(files)
}
