//! The files that Flux leaves out of a source: those that `.sourceignore` or a GitRepository's `ignore` names.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::io::files;

pub struct SourceIgnore<'r> {
    root: &'r Path,
    /// The patterns of the GitRepository, which count more than those of any file.
    stated: Vec<Gitignore>,
    by_folder: HashMap<PathBuf, Vec<Gitignore>>,
}

impl<'r> SourceIgnore<'r> {
    pub fn new(root: &'r Path, stated: &str) -> Self {
        Self { root, stated: patterns(root, stated), by_folder: HashMap::default() }
    }

    /// The last pattern that matches the file, or a folder above it, decides. So, unlike in git, a pattern can bring
    /// back a file whose folder is ignored. Flux matches with go-git, which works this way.
    pub fn covers(&mut self, file: &Path) -> bool {
        if !file.starts_with(self.root) {
            return false;
        }
        let folders = Vec::from_iter(file.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root)));
        for folder in &folders {
            let read = || patterns(folder, &files::read_text(&folder.join(".sourceignore")).unwrap_or_default());
            self.by_folder.entry(folder.to_path_buf()).or_insert_with(read);
        }
        let all = folders.iter().rev().flat_map(|folder| &self.by_folder[*folder]).chain(&self.stated);
        let mut matches = all.map(|pattern| pattern.matched_path_or_any_parents(file, false));
        matches.rfind(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}

/// One matcher for each line. A line that is no valid pattern matches nothing, as in Flux.
fn patterns(folder: &Path, text: &str) -> Vec<Gitignore> {
    text.lines().filter_map(|line| GitignoreBuilder::new(folder).add_line(None, line).ok()?.build().ok()).collect()
}
