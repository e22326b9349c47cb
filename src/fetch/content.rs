//! What a remote source holds, and what identifies it.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::base::text::sha256_hex;

#[derive(Debug, Clone)]
pub enum Content {
    File(Vec<u8>),
    /// By relative paths.
    Tree(BTreeMap<PathBuf, Vec<u8>>),
}

/// What a source's name stood for at one time.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    /// The tag, or the chart's version.
    pub version: Option<String>,
    pub commit: Option<String>,
    pub digest: Option<String>,
}

/// An entry of a lock. `docs/guides/project.md` describes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    #[serde(flatten)]
    pub revision: Revision,
    pub checksum: String,
    #[serde(flatten)]
    pub details: Details,
}

/// What upstream says of a revision besides its content. Locks of earlier releases have none of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// As in RFC 3339.
    pub created: Option<String>,
    /// An SPDX expression.
    pub license: Option<String>,
    /// The paths of submodules, and of links that lead into one or out of the repository.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
}

impl Pin {
    /// Whether both pin the same content of the same revision.
    pub fn is_alike(&self, other: &Self) -> bool {
        self.revision == other.revision && self.checksum == other.checksum
    }
}

/// A time in the one form that pins have: UTC, to the second.
pub fn timestamp(stated: &str) -> Option<String> {
    let time: jiff::Timestamp = stated.trim().parse().ok()?;
    Some(jiff::Timestamp::from_second(time.as_second()).ok()?.to_string())
}

pub fn checksum(bytes: &[u8]) -> String {
    format!("sha256:{}", sha256_hex(bytes))
}

impl Content {
    pub fn checksum(&self) -> String {
        let line = |(path, bytes): (&PathBuf, &Vec<u8>)| {
            format!(
                "{}  {}\n",
                sha256_hex(bytes),
                Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
            )
        };
        match self {
            Self::File(bytes) => checksum(bytes),
            Self::Tree(files) => checksum(files.iter().map(line).collect::<String>().as_bytes()),
        }
    }

    /// As a new file or folder.
    pub fn write(&self, target: &Path) -> io::Result<()> {
        match self {
            Self::File(bytes) => fs::write(target, bytes),
            Self::Tree(files) => files.iter().try_for_each(|(path, bytes)| {
                fs::create_dir_all(target.join(path).parent().unwrap_or(target))?;
                fs::write(target.join(path), bytes)
            }),
        }
    }

    pub fn read(target: &Path) -> Option<Self> {
        if !target.is_dir() {
            return fs::read(target).ok().map(Self::File);
        }
        let files = walkdir::WalkDir::new(target).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let file = |entry: walkdir::DirEntry| {
            Some((entry.path().strip_prefix(target).ok()?.to_owned(), fs::read(entry.path()).ok()?))
        };
        files.map(file).collect::<Option<_>>().map(Self::Tree)
    }
}
