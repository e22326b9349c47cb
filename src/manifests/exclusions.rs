//! `--exclude`: the files that are left out.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::{
    base::error::{ErrorKind, Result},
    io::files,
};

/// Each glob with a folder that it is relative to.
#[derive(Debug, Clone, Default)]
pub struct Exclusions(Vec<(PathBuf, GlobMatcher)>);

impl Exclusions {
    /// As in `.gitignore`, a glob without a slash matches a name at any depth, and a folder takes all that is in it along.
    pub fn add(&mut self, globs: &[String], folder: &Path) -> Result<()> {
        for written in globs {
            let glob = written.trim_end_matches('/');
            let anywhere = if glob.contains('/') { "" } else { "**/" };
            let compiled =
                GlobBuilder::new(&format!("{anywhere}{}", glob.trim_start_matches("./").trim_start_matches('/')))
                    .literal_separator(true)
                    .build()
                    .map_err(|error| {
                        ErrorKind::Usage.error(written, error.kind(), "write a glob over paths, such as 'drafts/**'")
                    })?;
            self.0.push((files::resolved(folder), compiled.compile_matcher()));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `path` is canonical.
    pub fn covers(&self, path: &Path) -> bool {
        self.0.iter().any(|(folder, glob)| {
            let mut parts = path.strip_prefix(folder).into_iter().flat_map(Path::ancestors);
            parts.any(|part| !part.as_os_str().is_empty() && glob.is_match(part))
        })
    }
}
