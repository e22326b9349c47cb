//! Packs a module and publishes it to an OCI registry.

mod artifact;
pub mod credentials;
mod destination;
mod failure;
mod package;
mod registry;

use oci_client::manifest::OciImageManifest;

pub use artifact::{Artifact, Compression, digest};
pub use destination::Destination;
pub use package::Package;
pub use registry::Registry;

use failure::{Failure, Kind};
use package::Files;

use crate::{
    error::{Error, Result},
    identity,
    progress::Progress,
    text,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Published,
    Unchanged,
    WouldPublish,
}

pub struct Publication<'p> {
    pub package: &'p Package,
    pub artifact: &'p Artifact,
    pub registry: &'p Registry,
    pub force: bool,
    pub dry_run: bool,
    pub progress: Progress,
    pub warn: &'p dyn Fn(&str),
}

impl Publication<'_> {
    /// Also returns the digest that the tag has afterwards.
    pub async fn run(&self) -> Result<(Status, String)> {
        self.warn_of_names();
        let bar = self.progress.items("Publishing", 4);
        let existing = match self.registry.manifest().await {
            Err(failure) if self.dry_run && matches!(failure.kind, Kind::Network | Kind::Login) => {
                (self.warn)(&format!("the tag could not be looked up: {}", self.explain(failure)));
                None
            }
            found => found.map_err(|failure| self.explain(failure))?,
        };
        match existing {
            Some(manifest) if manifest == self.artifact.manifest => return Ok((Status::Unchanged, digest(&manifest))),
            Some(_) if self.force => {
                (self.warn)("replacing the tag; clients that have it in their cache keep the old content")
            }
            Some(manifest) => {
                return self.require_same_files(&manifest).await.map(|()| (Status::Unchanged, digest(&manifest)));
            }
            None => {}
        }
        if self.dry_run {
            return Ok((Status::WouldPublish, digest(&self.artifact.manifest)));
        }
        for blob in [artifact::CONFIG, &self.artifact.archive] {
            bar.inc(1);
            self.registry.push_blob(blob).await.map_err(|failure| self.explain(failure))?;
        }
        bar.inc(1);
        self.registry.push_manifest(&self.artifact.manifest).await.map_err(|failure| self.explain(failure))?;
        Ok((Status::Published, digest(&self.artifact.manifest)))
    }

    fn warn_of_names(&self) {
        let Destination { repository, tag, .. } = &self.registry.destination;
        if repository.rsplit('/').next() == Some("k8s") {
            (self.warn)(
                "clients cache by the repository's last name, and will confuse this one with the public k8s module",
            );
        }
        if !identity::is_version(tag) {
            (self.warn)("a tag that is no version breaks `kcl mod add` without --tag for the whole repository");
        }
    }

    /// Another tool, or another compression, gives other bytes for the same module.
    async fn require_same_files(&self, manifest: &[u8]) -> Result<()> {
        let manifest = serde_json::from_slice::<OciImageManifest>(manifest).ok();
        let layer = manifest.and_then(|manifest| manifest.layers.into_iter().next());
        let mut published = None;
        if let Some(layer) = layer.filter(|layer| layer.size < crate::limits::INPUT_BYTES as i64) {
            let compression = if layer.media_type.ends_with("gzip") { Compression::Gzip } else { Compression::None };
            let bytes = self.registry.blob(&layer).await.map_err(|failure| self.explain(failure))?;
            published = artifact::unpack(&bytes, compression).ok();
        }
        let cause = match published.map(|theirs| differences(&theirs, &self.package.files)) {
            Some(changes) if changes.is_empty() => return Ok(()),
            Some(changes) => format!("already holds other content: {}", text::some_of(&changes, 12)),
            None => "already holds something that is no KCL module".to_owned(),
        };
        let advice = "raise the version (generate with --module-version), or pass --force to replace the tag";
        Err(Error::new(&self.registry.destination, cause, advice))
    }

    fn explain(&self, failure: Failure) -> Error {
        failure.explain(&self.registry.destination, self.registry.login.as_ref())
    }
}

fn differences(theirs: &Files, ours: &Files) -> Vec<String> {
    let changed = ours.iter().filter_map(|(path, contents)| match theirs.get(path) {
        None => Some((path, "new")),
        Some(published) => (published != contents).then_some((path, "changed")),
    });
    let removed = theirs.keys().filter(|path| !ours.contains_key(*path)).map(|path| (path, "removed"));
    changed.chain(removed).map(|(path, how)| format!("{} ({how})", path.display())).collect()
}
