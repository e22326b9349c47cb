//! The user's files of objects, which can be read more than once.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::SpooledTempFile;

use super::files;
use crate::{
    base::{
        error::{AtPath, Result},
        limits,
    },
    document::has_extension,
};

/// More than this of a pipe waits in a file that has no name.
const SPOOLED_BYTES: usize = 16 * limits::MIB as usize;

pub struct ManifestFile {
    pub name: Arc<str>,
    pub path: PathBuf,
    /// Whether the user named it, as opposed to its folder.
    pub is_named: bool,
    spool: Option<SpooledTempFile>,
}

impl ManifestFile {
    /// `path` is a file, a folder or `-`.
    pub fn all_at(path: &Path) -> Result<Vec<Self>> {
        let file = |path: PathBuf, is_named| Self { name: path.to_string_lossy().into(), path, is_named, spool: None };
        let spooled = |name: &Path, pipe: &mut dyn Read| {
            let mut spool = SpooledTempFile::new(SPOOLED_BYTES);
            io::copy(pipe, &mut spool).at(name)?;
            Ok(vec![Self { spool: Some(spool), ..file(name.to_owned(), true) }])
        };
        if path == "-" {
            return spooled(files::STANDARD_INPUT.as_ref(), &mut files::stdin()?);
        }
        match path.metadata().at(path)? {
            found if found.is_dir() => {
                let paths = files::walk(path)?.into_iter().filter(|path| has_extension(path, &["yaml", "yml", "json"]));
                Ok(paths.map(|path| file(path, false)).collect())
            }
            found if found.is_file() => Ok(vec![file(path.to_owned(), true)]),
            _ => spooled(path, &mut File::open(path).at(path)?),
        }
    }

    pub fn open(&mut self) -> Result<Box<dyn Read + '_>> {
        Ok(match &mut self.spool {
            Some(spool) => Box::new(spool.rewind().map(|()| spool).at(&self.path)?),
            None => Box::new(File::open(&self.path).at(&self.path)?),
        })
    }
}
