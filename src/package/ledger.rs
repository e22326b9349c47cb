//! The record of which files in a folder are ours. `docs/guides/generate.md` describes its format.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path},
};

use serde::{Deserialize, Serialize};

use super::tree::{KCL_MOD, Tree, is_marked};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    document::decode,
};

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    format: u32,
    /// `kcl.mod` as we made it, to tell our keys from the user's.
    pub kcl_mod: String,
    /// Files that carry the marker.
    marked: BTreeSet<String>,
    /// Other files, with the checksums of what we wrote there.
    unmarked: BTreeMap<String, BTreeSet<String>>,
}

impl Ledger {
    pub fn of(tree: &Tree) -> Self {
        let kcl_mod = tree.files.get(KCL_MOD).map(|bytes| String::from_utf8_lossy(bytes).into()).unwrap_or_default();
        let mut ledger = Self { format: FORMAT, kcl_mod, ..Self::default() };
        for (path, contents) in tree.files.iter().filter(|(path, _)| *path != KCL_MOD) {
            if is_marked(contents) {
                ledger.marked.insert(path.clone());
            } else {
                ledger.unmarked.insert(path.clone(), [checksum(contents)].into());
            }
        }
        ledger
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let name = path.display().to_string();
        let ledger: Self = serde_json::from_str(&decode(&name, bytes)?).map_err(|error| {
            let advice = "restore this file, or delete it and remove old generated files by hand";
            ErrorKind::Syntax.error(&name, &error, advice).caused_by(error)
        })?;
        if ledger.format > FORMAT {
            return Err(ErrorKind::Syntax.error(
                name,
                format!("has format {}, from a later release", ledger.format),
                "upgrade kcl-export",
            ));
        }
        Ok(ledger)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(self).unwrap_or_default() + "\n").into()
    }

    /// What holds while a run is between the two, so that a run that is killed there can be repaired.
    pub fn joined(&self, next: &Self) -> Self {
        let kcl_mod = if self.kcl_mod.is_empty() { &next.kcl_mod } else { &self.kcl_mod }.clone();
        let mut both = Self { kcl_mod, ..next.clone() };
        both.marked.extend(self.marked.iter().cloned());
        for (path, sums) in &self.unmarked {
            both.unmarked.entry(path.clone()).or_default().extend(sums.iter().cloned());
        }
        both
    }

    /// The file can be edited, so a path that would leave the folder is ignored.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        let stays_inside =
            |path: &&String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        self.marked.iter().chain(self.unmarked.keys().filter(|path| !self.marked.contains(*path))).filter(stays_inside)
    }

    pub fn owns(&self, path: &str, contents: &[u8]) -> bool {
        is_marked(contents)
            || path == KCL_MOD && !self.kcl_mod.is_empty()
            || self.unmarked.get(path).is_some_and(|sums| sums.contains(&checksum(contents)))
    }
}

/// Git may have changed the line endings.
fn checksum(contents: &[u8]) -> String {
    text::sha256_hex(&contents.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<_>>())
}
