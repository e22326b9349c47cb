//! `publish`: uploads a package to a registry. A tag that holds other content is replaced only under `--force`.

use std::path::{Path, PathBuf};

use super::{pack::Package, since::Since, waivers::Waivers};
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress, text, threads,
        version::Version,
        warning::{Warning, WarningKind},
    },
    document::SNAPSHOT,
    oci::{
        Access,
        artifact::CONFIG,
        credentials,
        failure::{Failure, Kind},
        manifest::{Manifest, digest},
        reference::Reference,
        registry::Registry,
        series::Series,
    },
    package::{self, Files},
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
    /// Refuse a breaking change under a version that promises none
    #[cfg_attr(feature = "cli", arg(long))]
    pub semver: bool,
    /// Waive the changes whose ids this file lists, one a line
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ignore: Vec<PathBuf>,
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
    /// What changed since the version before, if there is one that can be compared.
    pub since: Option<Since>,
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
    /// Nothing, since `semver` found a change that the version does not allow.
    Refused,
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
        let mut warnings = misleading_names(&reference.repository, tag);
        let waivers = Waivers::read(&options.ignore)?;
        let registry = connect(&reference, options, &mut warnings)?;
        let mut run = Run { package: self, registry, reference, tag, options, waivers, warnings };
        run.publish().map_err(|error| {
            let unused = run.warnings.iter().filter(|warning| warning.kind() == WarningKind::Login);
            unused.fold(error, |error, warning| error.or_try(format!("mend {warning}")))
        })
    }
}

/// One attempt to publish a package under a tag.
struct Run<'r> {
    package: &'r Package,
    registry: Registry,
    reference: Reference,
    tag: &'r str,
    options: &'r PublishOptions,
    waivers: Waivers,
    warnings: Vec<Warning>,
}

/// What the registry has under the tag that is to be published.
enum Tag {
    /// The package's own files. The text is the digest of their manifest.
    Same(String),
    /// Nothing, or content that `--force` replaces.
    Free,
    /// Not known, because a dry run could not reach the registry or log in.
    Unknown,
}

impl Run<'_> {
    fn publish(&mut self) -> Result<Publication> {
        let found = self.look_up()?;
        // Without --semver the changes are only reported, so a failure to find them does not stop the push.
        let since = match found {
            Tag::Unknown => None,
            _ if self.options.semver => self.since()?,
            _ => self.since().unwrap_or_default(),
        };
        let needed = since.as_ref().and_then(|since| since.needed_version.as_ref());
        let (status, digest) = match found {
            Tag::Same(digest) => (PublishStatus::Unchanged, digest),
            _ if needed.is_some() && self.options.semver => (PublishStatus::Refused, self.package.digest()),
            _ if self.options.dry_run => (PublishStatus::WouldPublish, self.package.digest()),
            _ => self
                .push()
                .map(|()| (PublishStatus::Published, self.package.digest()))
                .map_err(|failure| self.registry.explain(failure))?,
        };
        if let Some(needed) = needed.filter(|_| !self.options.semver) {
            self.warnings.push(
                WarningKind::Tag
                    .warning(format!("its breaking changes call for version {needed}; --semver would refuse it")),
            );
        }
        let diagnostics = std::mem::take(&mut self.warnings);
        Ok(Publication { status, url: self.reference.url(), tag: self.tag.into(), digest, since, diagnostics })
    }

    fn look_up(&mut self) -> Result<Tag> {
        let (registry, options) = (&self.registry, self.options);
        let is_listed = || registry.tags().is_ok_and(|tags| tags.iter().any(|one| one == self.tag));
        let existing = match registry.manifest(self.tag) {
            Err(failure)
                if options.dry_run
                    && !options.semver
                    && matches!(failure.kind, Kind::Network | Kind::Login | Kind::Permission) =>
            {
                let cause = format!("the tag could not be looked up: {}", registry.explain(failure));
                self.warnings.push(WarningKind::Tag.warning(cause));
                return Ok(Tag::Unknown);
            }
            // Artifactory denies access to a tag that does not exist. A real denial comes again at the push.
            Err(failure) if failure.kind == Kind::Permission && (options.force || !is_listed()) => None,
            found => found.map_err(|failure| registry.explain(failure))?,
        };
        match existing {
            Some(manifest) if manifest == self.package.artifact.manifest => Ok(Tag::Same(digest(&manifest))),
            Some(_) if options.force => {
                self.warnings.push(
                    WarningKind::Tag
                        .warning("replacing the tag; clients that have it in their cache keep the old content"),
                );
                Ok(Tag::Free)
            }
            Some(manifest) => self.require_same_files(&manifest).map(|()| Tag::Same(digest(&manifest))),
            None => Ok(Tag::Free),
        }
    }

    fn push(&self) -> Result<(), Failure> {
        let (advance, artifact) = (progress::items("Publishing", 3), &self.package.artifact);
        for blob in [CONFIG, &artifact.layer] {
            self.registry.push_blob(blob)?;
            advance(1);
        }
        self.registry.push_manifest(self.tag, &artifact.manifest)
    }

    /// Compares the package with the newest version that was published before it.
    fn since(&mut self) -> Result<Option<Since>> {
        let (registry, ours) = (&self.registry, &self.package.contents.files);
        if !ours.contains_key(Path::new(SNAPSHOT)) {
            let advice = "generate it with this release of kcl-export, or drop --semver";
            return Err(ErrorKind::Usage.error(self.package.name(), "has no snapshot of its API to compare", advice));
        }
        let Some(new) = Version::parse(self.tag).or(Version::parse(self.package.version())) else { return Ok(None) };
        let tags = registry.tags().map_err(|failure| registry.explain(failure))?;
        let series = Series::of(&tags);
        let Some((previous, old)) = series.before(&new) else { return Ok(None) };
        let manifest = registry.manifest(previous).map_err(|failure| registry.explain(failure))?;
        let theirs = self.files(&manifest.unwrap_or_default())?.unwrap_or_default();
        let waivers = &mut self.waivers;
        let Some(since) = threads::on_pool(|| Since::of([(previous, &theirs), (self.tag, ours)], waivers))? else {
            let changes = package::differences(&theirs, ours);
            let note = format!(
                "{previous} has no snapshot of its API, so a breaking change would not be seen; the files that differ: {}",
                text::some_of(&changes, 12)
            );
            self.warnings.extend(self.options.semver.then(|| WarningKind::Tag.warning(note)));
            return Ok(None);
        };
        self.warnings.extend(self.waivers.unused());
        Ok(Some(Since { needed_version: series.needed_to_break(old, &new).filter(|_| since.breaking > 0), ..since }))
    }

    /// Downloads the files of a published module. `None` if the manifest does not describe an archive.
    fn files(&self, manifest: &[u8]) -> Result<Option<Files>> {
        let Some(manifest) = Manifest::parse(manifest) else { return Ok(None) };
        let Some(layer) = manifest.layers.first() else { return Ok(None) };
        let archive = self.registry.blob(layer).map_err(|failure| self.registry.explain(failure))?;
        Ok(package::unpack(&self.reference.to_string(), &archive).ok())
    }

    /// Compares files and not digests, since another tool or compression gives other bytes for the same module.
    fn require_same_files(&self, manifest: &[u8]) -> Result<()> {
        let cause =
            match self.files(manifest)?.map(|theirs| package::differences(&theirs, &self.package.contents.files)) {
                Some(changes) if changes.is_empty() => return Ok(()),
                Some(changes) => format!("already holds other content: {}", text::some_of(&changes, 12)),
                None => "already holds something that is no KCL module".to_owned(),
            };
        let advice = "raise the version (generate with --module-version), or pass --force to replace the tag";
        Err(ErrorKind::Conflict.error(&self.reference, cause, advice))
    }
}

fn connect(reference: &Reference, options: &PublishOptions, warnings: &mut Vec<Warning>) -> Result<Registry> {
    let login = credentials::find(&reference.host, options.username.clone(), options.password.clone(), warnings)?;
    let access = Access { plain_http: options.plain_http, ca_file: options.ca_file.clone() };
    if options.dry_run && !options.semver {
        Registry::to_pull(reference, &access, login)
    } else {
        Registry::to_push(reference, &access, login)
    }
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
