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

    pub fn add(&mut self, ids: &[String]) {
        self.0.extend(ids.iter().map(|id| (id.clone(), false)));
    }

    pub fn waives(&mut self, id: &str) -> bool {
        if let Some(is_used) = self.0.get_mut(id) {
            *is_used = true;
            return true;
        }
        let matching = self.0.iter_mut().filter(|(glob, _)| matches(glob, id));
        matching.map(|(_, is_used)| *is_used = true).count() > 0
    }

    pub fn unused(&self) -> impl Iterator<Item = Warning> {
        let unused = self.0.iter().filter(|(_, is_used)| !**is_used);
        unused.map(|(id, _)| WarningKind::Unused.warning(format!("{id} is waived, but was not found")))
    }
}

/// Only `*` is special, since ids hold brackets and braces.
fn matches(glob: &str, id: &str) -> bool {
    let Some((start, rest)) = glob.split_once('*') else { return false };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = id.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))).is_some()
}
