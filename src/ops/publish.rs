//! `publish`: a package to a registry, never over other content by accident.

use std::path::{Path, PathBuf};

use oci_spec::image::ImageManifest;

use super::pack::Package;
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress, text,
        version::Version,
        warning::{Warning, WarningKind},
    },
    io::{files, variable},
    oci::{
        artifact::{CONFIG, digest},
        credentials,
        failure::Kind,
        reference::Reference,
        registry::{Connection, Registry},
    },
    package,
};

/// How to publish. Each field but `password` is the flag of the same name of `kcl-export publish`.
#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct PublishOptions {
    /// The tag (by default the module's version)
    #[cfg_attr(feature = "cli", arg(long))]
    pub tag: Option<String>,
    /// Replace a tag that holds other content
    #[cfg_attr(feature = "cli", arg(long))]
    pub force: bool,
    /// Check the module and look up the tag, but send nothing
    #[cfg_attr(feature = "cli", arg(long))]
    pub dry_run: bool,
    /// Use HTTP without TLS, as OCI_REG_PLAIN_HTTP=on does
    #[cfg_attr(feature = "cli", arg(long))]
    pub plain_http: bool,
    /// Also trust the certificate authorities in this PEM file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ca_file: Option<PathBuf>,
    /// The user to log in as
    #[cfg_attr(feature = "cli", arg(short, long))]
    pub username: Option<String>,
    /// The password or token. Without a user and a password, a stored login is looked for.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub password: Option<String>,
}

/// What publishing came to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Publication {
    /// What was done.
    pub status: PublishStatus,
    /// The repository, as `oci://HOST/PATH`.
    pub url: String,
    /// The tag in it.
    pub tag: String,
    /// The digest that the tag has, or would have.
    pub digest: String,
    /// What the user should know.
    pub diagnostics: Vec<Warning>,
}

/// What was done to a tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PublishStatus {
    /// It was written.
    Published,
    /// It already held these files.
    Unchanged,
    /// Nothing, since this was a dry run.
    WouldPublish,
}

impl Package {
    /// Publishes it to a repository, named as `oci://HOST/PATH`. It blocks, so async code calls it on a thread of its own.
    ///
    /// ```no_run
    /// use kcl_export::{Compression, Package, PublishOptions};
    ///
    /// let package = Package::read("out/widgets", Compression::None)?;
    /// let publication = package.publish("oci://registry.example.com/kcl/widgets", &PublishOptions::default())?;
    /// println!("{}", publication.digest);
    /// # Ok::<(), kcl_export::Error>(())
    /// ```
    pub fn publish(&self, repository: &str, options: &PublishOptions) -> Result<Publication> {
        let untagged = Reference::parse(repository)?;
        if untagged.tag.is_some() {
            let advice = "pass the tag with --tag, or leave it to be the module's version";
            return Err(ErrorKind::Usage.error(repository, "holds a tag", advice));
        }
        let tag = options.tag.as_deref().unwrap_or(self.version());
        let reference = untagged.with_tag(tag)?;
        let mut diagnostics = misleading_names(&reference.repository, tag);
        let registry = connect(&reference, options, &mut diagnostics)?;
        match self.push(&registry, &reference, tag, options, &mut diagnostics) {
            Ok((status, digest)) => {
                Ok(Publication { status, url: reference.url(), tag: tag.into(), digest, diagnostics })
            }
            Err(error) => {
                let unused = diagnostics.iter().filter(|warning| warning.kind() == WarningKind::Login);
                Err(unused.fold(error, |error, warning| error.or_try(format!("mend {warning}"))))
            }
        }
    }

    /// Also returns the digest that the tag has afterwards.
    fn push(
        &self,
        registry: &Registry,
        reference: &Reference,
        tag: &str,
        options: &PublishOptions,
        warnings: &mut Vec<Warning>,
    ) -> Result<(PublishStatus, String)> {
        let advance = progress::items("Publishing", 4);
        let existing = match registry.manifest(tag) {
            Err(failure) if options.dry_run && matches!(failure.kind, Kind::Network | Kind::Login) => {
                let cause = format!("the tag could not be looked up: {}", registry.explain(failure));
                warnings.push(WarningKind::Tag.warning(cause));
                None
            }
            found => found.map_err(|failure| registry.explain(failure))?,
        };
        match existing {
            Some(manifest) if manifest == self.artifact.manifest => {
                return Ok((PublishStatus::Unchanged, self.digest()));
            }
            Some(_) if options.force => warnings.push(
                WarningKind::Tag.warning("replacing the tag; clients that have it in their cache keep the old content"),
            ),
            Some(manifest) => {
                self.require_same_files(registry, reference, &manifest)?;
                return Ok((PublishStatus::Unchanged, digest(&manifest)));
            }
            None => {}
        }
        if options.dry_run {
            return Ok((PublishStatus::WouldPublish, self.digest()));
        }
        for blob in [CONFIG, &self.artifact.layer] {
            advance(1);
            registry.push_blob(blob).map_err(|failure| registry.explain(failure))?;
        }
        advance(1);
        registry.push_manifest(tag, &self.artifact.manifest).map_err(|failure| registry.explain(failure))?;
        Ok((PublishStatus::Published, self.digest()))
    }

    /// Another tool, or another compression, gives other bytes for the same module.
    fn require_same_files(&self, registry: &Registry, reference: &Reference, manifest: &[u8]) -> Result<()> {
        let manifest = serde_json::from_slice::<ImageManifest>(manifest).ok();
        let layer = manifest.as_ref().and_then(|manifest| manifest.layers().first()).map(|layer| registry.blob(layer));
        let layer = layer.transpose().map_err(|failure| registry.explain(failure))?;
        let published = layer.and_then(|bytes| package::unpack(&reference.to_string(), &bytes).ok());
        let cause = match published.map(|theirs| package::differences(&theirs, &self.contents.files)) {
            Some(changes) if changes.is_empty() => return Ok(()),
            Some(changes) => format!("already holds other content: {}", text::some_of(&changes, 12)),
            None => "already holds something that is no KCL module".to_owned(),
        };
        let advice = "raise the version (generate with --module-version), or pass --force to replace the tag";
        Err(ErrorKind::Conflict.error(reference, cause, advice))
    }
}

fn connect(reference: &Reference, options: &PublishOptions, warnings: &mut Vec<Warning>) -> Result<Registry> {
    let connection = Connection {
        login: credentials::find(&reference.host, options.username.clone(), options.password.clone(), warnings)?,
        plain_http: options.plain_http
            || variable("OCI_REG_PLAIN_HTTP").is_some_and(|value| value.eq_ignore_ascii_case("on")),
        authorities: options.ca_file.as_deref().map(read_authorities).transpose()?.unwrap_or_default(),
        pushes: !options.dry_run,
    };
    Registry::new(reference, connection)
}

fn read_authorities(path: &Path) -> Result<String> {
    let advice = "pass a PEM file, with a BEGIN CERTIFICATE line";
    let pem = Some(files::read_text(path)?).filter(|pem| pem.contains("BEGIN CERTIFICATE"));
    pem.ok_or_else(|| ErrorKind::Usage.error(path.display(), "holds no certificate", advice))
}

fn misleading_names(repository: &str, tag: &str) -> Vec<Warning> {
    let names = [
        (
            repository.rsplit('/').next() == Some("k8s"),
            "clients cache by the repository's last name, and will confuse this one with the public k8s module",
        ),
        (!Version::is_tag(tag), "a tag that is no version breaks `kcl mod add` without --tag for the whole repository"),
    ];
    names.into_iter().filter(|(misleads, _)| *misleads).map(|(_, text)| WarningKind::Name.warning(text)).collect()
}
