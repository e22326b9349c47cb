//! What programs can import from a module, read from its files so that it holds whatever made them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{contents::Files, declarations::declarations};

/// Paths are dotted, and relative to the module.
#[derive(Default)]
pub struct Exports {
    names: BTreeMap<String, BTreeSet<String>>,
    /// A file can be imported alone. Each with its package.
    files: BTreeMap<String, String>,
}

pub enum Lost {
    Import(String),
    Name(String),
}

impl Exports {
    pub fn of(files: &Files) -> Self {
        let dotted = |path: &Path| Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join(".");
        let mut all = Self::default();
        for (path, code) in files.iter().filter(|(path, _)| path.extension().is_some_and(|found| found == "k")) {
            let names = Vec::from_iter(declarations(&String::from_utf8_lossy(code)).into_iter().map(|one| one.name));
            if !names.is_empty() {
                let package = path.parent().map(dotted).unwrap_or_default();
                all.names.entry(package.clone()).or_default().extend(names);
                all.files.insert(dotted(&path.with_extension("")), package);
            }
        }
        all
    }

    /// What the other lacks. A package that is gone stands for all that it held.
    pub fn lost_in(&self, new: &Self) -> Vec<Lost> {
        let mut lost = Vec::new();
        for (package, names) in &self.names {
            let qualified = |name| Lost::Name(format!("{package}.{name}").trim_start_matches('.').to_owned());
            match new.names.get(package) {
                Some(kept) => lost.extend(names.difference(kept).map(qualified)),
                None => lost.push(Lost::Import(package.clone())),
            }
        }
        let is_lost =
            |(file, package): &(&String, &String)| new.names.contains_key(*package) && !new.files.contains_key(*file);
        lost.into_iter().chain(self.files.iter().filter(is_lost).map(|(file, _)| Lost::Import(file.clone()))).collect()
    }
}
