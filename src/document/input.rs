//! Named bytes: what fetching gives, and reading takes.

use std::{
    borrow::Cow,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use url::Url;

use crate::base::error::{Error, ErrorKind, Position, Result};

/// The file in which a module keeps its API. It is hidden, and yet is read.
pub const SNAPSHOT: &str = ".kcl-export.api";

/// One file, download or member of an archive.
#[derive(Debug, Clone)]
pub struct Input {
    pub name: Arc<str>,
    /// What a relative `$ref` is relative to.
    pub location: Option<Location>,
    /// `None` while they are still at its location. A folder's files are loaded one at a time, and only if needed.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Location {
    File(PathBuf),
    Url(Url),
}

/// All that one source holds.
#[derive(Debug)]
pub enum Bundle {
    File(Input),
    Folder(Folder),
    /// What an API server is called, and its groups.
    #[cfg_attr(not(feature = "cluster"), expect(dead_code))]
    Served(String, Vec<Served>),
}

/// One version of an API group.
#[derive(Debug)]
pub struct Served {
    pub api_version: String,
    /// Whether another server stands behind it, which may be down or write a faulty spec.
    pub is_aggregated: bool,
    pub document: Result<Input>,
}

/// A folder or an archive.
#[derive(Debug)]
pub struct Folder {
    pub root: PathBuf,
    /// In name order. A chart's archive among them stands as a folder of its name.
    pub entries: Vec<(PathBuf, Input)>,
}

/// Reading's only way to the world.
pub trait Loader: Sync {
    fn load(&self, location: &Location) -> Result<Vec<u8>>;
    /// Whether a reference may lead to another host than the one that its document came from.
    fn reaches_other_hosts(&self) -> bool;
    /// The one spelling of a location, or `None` if nothing is there.
    fn canonical(&self, location: &Location) -> Option<Location>;
}

impl Input {
    pub fn named(name: impl fmt::Display, bytes: Vec<u8>) -> Self {
        Self { name: name.to_string().into(), location: None, bytes: Some(bytes) }
    }

    pub fn at(location: Location) -> Self {
        let name = match &location {
            Location::File(path) => path.display().to_string(),
            Location::Url(url) => shown(url),
        };
        Self { name: name.into(), location: Some(location), bytes: None }
    }

    pub fn bytes(&self, loader: &dyn Loader) -> Result<Cow<'_, [u8]>> {
        match (&self.bytes, &self.location) {
            (None, Some(location)) => loader.load(location).map(Cow::Owned),
            (bytes, _) => Ok(bytes.as_deref().unwrap_or_default().into()),
        }
    }
}

/// A URL without the parts that may hold a secret.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn decode<'b>(name: &str, bytes: &'b [u8]) -> Result<Cow<'b, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text),
        (text, ..) => {
            let position = Position::of_offset(name, &text, text.find(['\u{fffd}', '\0']).unwrap_or_default());
            Err(not_text(position))
        }
    }
}

pub fn not_text(position: Position) -> Error {
    ErrorKind::Syntax.error_at(position, "is not UTF-8 text", "save the file as UTF-8")
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|one| found.eq_ignore_ascii_case(one)))
}
