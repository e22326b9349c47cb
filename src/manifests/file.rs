//! One file of objects, which can be read more than once.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::SpooledTempFile;

use crate::{
    base::{
        error::{AtPath, Result},
        limits,
    },
    document::{self, BadBytes, Part, has_extension},
    io::files,
};

/// More than this of a pipe waits in a file that has no name.
const SPOOLED_BYTES: usize = 16 * limits::MIB as usize;

pub struct ManifestFile {
    pub name: Arc<str>,
    pub path: PathBuf,
    /// Whether the user named it, as opposed to its folder.
    pub is_named: bool,
    pub purpose: Purpose,
    /// A copy of what came through a pipe, which can itself be read only once.
    spool: Option<SpooledTempFile>,
}

/// What a file is for in its repository.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Objects,
    /// It has the name that kustomize looks for.
    Kustomization,
    /// A kustomization uses it as a patch, so it holds only parts of objects.
    Patch,
    /// A kustomization reads it to make or change objects, as a generator's input or a transformer's settings.
    Input,
    /// It is under `templates/` of a Helm chart.
    Template,
}

impl ManifestFile {
    /// `path` is a file, a folder or `-`.
    pub(super) fn all_at(path: &Path) -> Result<Vec<Self>> {
        if path == "-" {
            return Ok(vec![Self::piped(files::STANDARD_INPUT.as_ref(), &mut files::stdin()?)?]);
        }
        let metadata = path.metadata().at(path)?;
        if metadata.is_dir() {
            let paths = files::walk(path)?
                .into_iter()
                .filter(|path| has_extension(path, &["yaml", "yml", "json"]) || path.ends_with("Kustomization"));
            Ok(paths.map(|path| Self { is_named: false, ..Self::named(path) }).collect())
        } else if metadata.is_file() {
            Ok(vec![Self::named(path.to_owned())])
        } else {
            Ok(vec![Self::piped(path, &mut File::open(path).at(path)?)?])
        }
    }

    fn named(path: PathBuf) -> Self {
        let is_kustomization = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("kustomization"));
        let purpose = if is_kustomization { Purpose::Kustomization } else { Purpose::Objects };
        Self { name: path.to_string_lossy().into(), path, is_named: true, purpose, spool: None }
    }

    fn piped(name: &Path, pipe: &mut dyn Read) -> Result<Self> {
        let mut spool = SpooledTempFile::new(SPOOLED_BYTES);
        io::copy(pipe, &mut spool).at(name)?;
        Ok(Self { spool: Some(spool), ..Self::named(name.to_owned()) })
    }

    pub fn is_piped(&self) -> bool {
        self.spool.is_some()
    }

    /// The same for all spellings of its path, such as `./a.yaml` and `a.yaml`.
    pub fn canonical_path(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    /// Gives its text in pieces that end between documents. A file that is not meant to be YAML gives none.
    pub(super) fn each_chunk(&mut self, bad_bytes: BadBytes, each: impl FnMut(Part)) -> Result<()> {
        if matches!(self.purpose, Purpose::Input | Purpose::Template) {
            return Ok(());
        }
        let reader: Box<dyn Read> = match &mut self.spool {
            Some(spool) => {
                spool.rewind().at(&self.path)?;
                Box::new(spool)
            }
            None => Box::new(File::open(&self.path).at(&self.path)?),
        };
        document::each_chunk(&self.name, reader, bad_bytes, each)
    }
}
