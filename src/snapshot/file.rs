//! The file around the table: TOML, with the table as JSON, gzipped, in base64.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use base64::prelude::*;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{pack::pack, unpack::unpack};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        limits,
    },
    document::toml,
    model::Model,
};

const FORMAT: i64 = 1;

#[derive(Serialize, Deserialize)]
struct File<O> {
    format: i64,
    api: String,
    options: O,
}

/// `options` are those that shaped the module's names and checks.
pub fn write(model: &Model, options: &impl Serialize) -> std::io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&serde_json::to_vec(&pack(model))?)?;
    let file = File { format: FORMAT, api: BASE64_STANDARD.encode(encoder.finish()?), options };
    toml_edit::ser::to_string_pretty(&file).map_err(std::io::Error::other)
}

pub fn options<O: serde::de::DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<O> {
    Ok(toml::read_stored::<File<O>>(name, bytes, FORMAT, ADVICE)?.options)
}

pub fn read(name: &Arc<str>, bytes: &[u8]) -> Result<Model> {
    let file: File<IgnoredAny> = toml::read_stored(name, bytes, FORMAT, ADVICE)?;
    let packed = BASE64_STANDARD.decode(file.api).map_err(|error| damaged(name, error))?;
    let mut json = Vec::new();
    GzDecoder::new(&packed[..])
        .take(limits::ARCHIVE_BYTES)
        .read_to_end(&mut json)
        .map_err(|error| damaged(name, error))?;
    let table = serde_json::from_slice(&json).map_err(|error| damaged(name, error))?;
    unpack(table, name).ok_or_else(|| damaged(name, "its schemas are incomplete, or past the limits on size"))
}

const ADVICE: &str = "generate the module again, or upgrade kcl-export if a later release made it";

fn damaged(name: &str, cause: impl std::fmt::Display) -> Error {
    ErrorKind::Syntax.error(name, format!("is no snapshot that can be read: {cause}"), ADVICE)
}
