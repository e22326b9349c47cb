//! The versions of a module that a registry has. An answer that is not understood is an error, never "nothing there".

use super::publication::PublishOptions;
use crate::{
    base::{
        error::{ErrorKind, Result},
        warning::Warning,
    },
    oci::{Access, credentials, manifest::Manifest, reference::Reference, registry::Registry},
    package::{self, Files},
};

const ADVICE: &str = "check the registry and any proxy in front of it, and run again";

pub(super) struct Repository {
    pub registry: Registry,
    pub reference: Reference,
}

impl Repository {
    pub fn connect(reference: Reference, options: &PublishOptions, warnings: &mut Vec<Warning>) -> Result<Self> {
        let login = credentials::find(&reference.host, options.username.clone(), options.password.clone(), warnings)?;
        let access = Access { plain_http: options.plain_http, ca_file: options.ca_file.clone() };
        let connect = if options.dry_run && !options.compares() { Registry::to_pull } else { Registry::to_push };
        Ok(Self { registry: connect(&reference, &access, login)?, reference })
    }

    pub fn tags(&self) -> Result<Vec<String>> {
        self.registry.tags().map_err(|failure| self.registry.explain(failure))
    }

    /// The manifest of a tag that the registry lists.
    pub fn listed_manifest(&self, tag: &str) -> Result<Vec<u8>> {
        let manifest = self.registry.manifest(tag).map_err(|failure| self.registry.explain(failure))?;
        let cause = format!("lists the tag {tag}, but its manifest was not found");
        manifest.ok_or_else(|| ErrorKind::Network.error(self.reference.url(), cause, ADVICE))
    }

    /// The manifest and the files of a tag that the registry lists.
    pub fn module(&self, tag: &str) -> Result<(Vec<u8>, Files)> {
        let manifest = self.listed_manifest(tag)?;
        let cause = format!("what it gave for the tag {tag} is no module, so the changes since then are not known");
        let files =
            self.files(&manifest)?.ok_or_else(|| ErrorKind::Network.error(self.reference.url(), cause, ADVICE))?;
        Ok((manifest, files))
    }

    /// Downloads the files of a published module. `None` if the manifest does not describe an archive.
    pub fn files(&self, manifest: &[u8]) -> Result<Option<Files>> {
        let Some(manifest) = Manifest::parse(manifest) else { return Ok(None) };
        let Some(layer) = manifest.layers.first() else { return Ok(None) };
        let archive = self.registry.blob(layer).map_err(|failure| self.registry.explain(failure))?;
        Ok(package::unpack(&self.reference.to_string(), &archive).ok())
    }
}
