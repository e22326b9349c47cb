//! `--ignore`: files of ids whose findings are waived.

use std::{collections::BTreeMap, path::PathBuf};

use crate::{
    base::{
        error::Result,
        warning::{Warning, WarningKind},
    },
    io::files,
};

/// Each id, and whether it has waived anything yet.
pub struct Waivers(BTreeMap<String, bool>);

impl Waivers {
    /// What follows an id on its line is a comment.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut waivers = BTreeMap::new();
        for path in paths {
            let text = files::read_text(path)?;
            let ids =
                text.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| !word.starts_with('#'));
            // The text report shows ids in brackets, which get copied along.
            waivers.extend(
                ids.map(|id| {
                    (id.strip_prefix('[').and_then(|id| id.strip_suffix(']')).unwrap_or(id).to_owned(), false)
                }),
            );
        }
        Ok(Self(waivers))
    }

    pub fn waives(&mut self, id: &str) -> bool {
        self.0.get_mut(id).map(|is_used| *is_used = true).is_some()
    }

    pub fn unused(&self) -> impl Iterator<Item = Warning> {
        let unused = self.0.iter().filter(|(_, is_used)| !**is_used);
        unused.map(|(id, _)| WarningKind::Unused.warning(format!("--ignore lists {id}, which was not found")))
    }
}
