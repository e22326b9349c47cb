//! `kcl-export.lock`: what each module's sources stood for.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::entry::Pins;
use crate::{
    base::error::{Error, Result},
    document::toml,
    fetch::Pin,
    io::files,
    package::MARKER,
};

pub const LOCK: &str = "kcl-export.lock";
const FORMAT: i64 = 1;

/// A module that fetches nothing has no entry.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lock(BTreeMap<String, Pins>);

#[derive(Serialize, Deserialize)]
struct Stored {
    format: i64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    modules: BTreeMap<String, Vec<Locked>>,
}

#[derive(Serialize, Deserialize)]
struct Locked {
    source: String,
    #[serde(flatten)]
    pin: Pin,
}

impl Lock {
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let advice = "restore it from version control, or delete it to pin every source anew";
        let stored: Stored = toml::read_stored(&path.to_string_lossy(), &files::read(path)?, FORMAT, advice)?;
        let pins = |all: Vec<Locked>| all.into_iter().map(|Locked { source, pin }| (source, pin)).collect();
        Ok(Self(stored.modules.into_iter().map(|(key, all)| (key, pins(all))).collect()))
    }

    pub fn text(&self) -> Result<String> {
        let locked = |pins: Pins| pins.into_iter().map(|(source, pin)| Locked { source, pin }).collect();
        let stored = Stored {
            format: FORMAT,
            modules: self.0.clone().into_iter().map(|(key, pins)| (key, locked(pins))).collect(),
        };
        let text = toml_edit::ser::to_string_pretty(&stored)
            .map_err(|error| Error::io(LOCK.as_ref(), std::io::Error::other(error)))?;
        Ok(format!("# {MARKER} Commit it, and move it on with `kcl-export update`.\n{text}"))
    }

    pub fn pins(&self, module: &str) -> &Pins {
        static NONE: Pins = Pins::new();
        self.0.get(module).unwrap_or(&NONE)
    }

    pub fn set(&mut self, module: &str, pins: Pins) {
        if pins.is_empty() {
            self.0.remove(module);
        } else {
            self.0.insert(module.to_owned(), pins);
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }
}
