//! `pack`: a module's folder as the artifact that a registry gets.

use std::path::{Path, PathBuf};

use crate::{
    base::error::{ErrorKind, Result},
    io::files,
    oci::{artifact::Artifact, manifest::digest},
    package::{self, Contents},
};

/// A module, checked for what would break those who pull it, and archived.
///
/// ```
/// use kcl_export::{Api, Compression, Module, Options, Package};
///
/// let (folder, dist) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// Module::generate(&Api::load(["examples/shop.yaml"])?, &Options::default())?.write(&folder)?;
/// let archive = Package::read(&folder, Compression::None)?.save(&dist)?;
/// assert!(archive.ends_with("shop_1.0.0.tar"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Package {
    pub(super) contents: Contents,
    pub(super) artifact: Artifact,
    pub(super) compression: Compression,
    /// kpm finds the archive by this name.
    file_name: String,
}

/// How a [`Package`] is archived.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// A plain tar, the only form that KCL's language SDKs read.
    None,
    /// As Flux needs it.
    Gzip,
}

impl Package {
    /// Reads the folder that holds `kcl.mod`.
    pub fn read(folder: impl AsRef<Path>, compression: Compression) -> Result<Self> {
        Self::of(Contents::read(folder.as_ref())?, compression)
    }

    pub(super) fn of(contents: Contents, compression: Compression) -> Result<Self> {
        let is_gzip = compression == Compression::Gzip;
        let (name, version) = (&contents.kcl_mod.name, &contents.kcl_mod.version);
        let archive = package::archive(&contents.files, is_gzip).map_err(|error| {
            ErrorKind::Io.error(name, &error, "check the names of the module's files").caused_by(error)
        })?;
        let file_name = format!("{name}_{version}.{}", if is_gzip { "tgz" } else { "tar" });
        let artifact = Artifact::new(&file_name, archive, is_gzip, package::annotations(&contents));
        Ok(Self { contents, artifact, compression, file_name })
    }

    /// The name in its `kcl.mod`.
    pub fn name(&self) -> &str {
        &self.contents.kcl_mod.name
    }

    /// The version in its `kcl.mod`.
    pub fn version(&self) -> &str {
        &self.contents.kcl_mod.version
    }

    /// The paths in the archive.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.contents.files.keys().map(PathBuf::as_path)
    }

    /// kpm's checksum of the files.
    pub fn sum(&self) -> String {
        package::checksum(&self.contents.files)
    }

    /// The digest that it has once it is published.
    pub fn digest(&self) -> String {
        digest(&self.artifact.manifest)
    }

    /// Writes the archive into a folder, and returns its path.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        let path = folder.as_ref().join(&self.file_name);
        files::replace(&path, folder.as_ref(), &self.artifact.layer).map(|()| path)
    }
}
