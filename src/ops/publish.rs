//! `publish`: uploads a package to a registry. A tag that holds other content is replaced only under `--force`.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{
    pack::Package,
    publication::{Publication, PublishOptions, PublishStatus},
    repository::Repository,
    since::Since,
    waivers::Waivers,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress, text, threads,
        version::Version,
        warning::{Warning, WarningKind},
    },
    document::SNAPSHOT,
    oci::{
        artifact::CONFIG,
        failure::Kind,
        manifest::digest,
        reference::Reference,
        series::{Bump, Series},
    },
    package::{self, Contents, Files, KCL_MOD, KclMod},
};

/// Beyond twice the time that our own push took, how long another publisher gets to finish before the tag is read back.
const SETTLING: Duration = Duration::from_millis(100);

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
        if options.releases.is_some() {
            let advice = "leave out the folder and the repository, and name modules of the project";
            return Err(ErrorKind::Usage.error("--releases", "needs the sources in a project file", advice));
        }
        self.publish_as(repository, options, if options.bump { Changes::Included } else { Changes::Reported })
    }

    pub(super) fn publish_as(
        &self,
        repository: &str,
        options: &PublishOptions,
        changes: Changes,
    ) -> Result<Publication> {
        let reference = Reference::parse(repository)?;
        if reference.tag.is_some() {
            let advice = "pass the tag with --tag, or leave it to be the module's version";
            return Err(ErrorKind::Usage.error(repository, "holds a tag", advice));
        }
        let tag = options.tag.as_deref().unwrap_or(self.version());
        let tagged = reference.clone().with_tag(tag)?;
        let mut warnings = misleading_names(&reference.repository, tag);
        let waivers = Waivers::read(&options.ignore)?;
        let repository = Repository::connect(if options.bump { reference } else { tagged }, options, &mut warnings)?;
        let mut run = Run { package: self, repository, options, changes, waivers, warnings };
        let outcome = if options.bump { run.bump() } else { run.publish(tag) };
        outcome.map_err(|error| {
            let unused = run.warnings.iter().filter(|warning| warning.kind() == WarningKind::Login);
            unused.fold(error, |error, warning| error.or_try(format!("mend {warning}")))
        })
    }
}

/// What becomes of the changes since the version before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Changes {
    /// The artifact is the one that `pack` makes of the folder.
    Reported,
    /// They are added to the artifact as a file.
    Included,
}

/// One attempt to publish a package.
struct Run<'r> {
    package: &'r Package,
    repository: Repository,
    options: &'r PublishOptions,
    changes: Changes,
    waivers: Waivers,
    warnings: Vec<Warning>,
}

/// What the registry has under the tag that is to be published.
enum Tag {
    /// The package's own files.
    Same(Stamp),
    /// Nothing, or content that `--force` replaces.
    Free,
    /// Not known, because a dry run could not reach the registry or log in.
    Unknown,
}

/// What identifies the content of a tag.
struct Stamp {
    version: String,
    digest: String,
    sum: String,
}

impl Stamp {
    fn of(package: &Package) -> Self {
        Self { version: package.version().to_owned(), digest: package.digest(), sum: package.sum() }
    }
}

impl Run<'_> {
    fn publish(&mut self, tag: &str) -> Result<Publication> {
        let found = self.look_up(tag)?;
        // Without --semver the changes are only reported, so a failure to find them does not stop the push.
        let since = match found {
            Tag::Unknown => None,
            _ if self.options.semver => self.since(tag)?,
            _ => self.since(tag).unwrap_or_default(),
        };
        let needed = since.as_ref().and_then(|since| since.needed_version.as_ref());
        if let Some(needed) = needed.filter(|_| !self.options.semver) {
            let note = format!("its breaking changes call for version {needed}; --semver would refuse it");
            self.warnings.push(WarningKind::Tag.warning(note));
        }
        let (status, stamp) = match found {
            Tag::Same(stamp) => (PublishStatus::Unchanged, stamp),
            _ if needed.is_some() && self.options.semver => (PublishStatus::Refused, Stamp::of(self.package)),
            _ => self.send(tag, self.package.contents.clone(), since.as_ref())?,
        };
        Ok(self.publication(status, tag, stamp, since))
    }

    /// Publishes the package under the version that its changes since the latest one call for.
    fn bump(&mut self) -> Result<Publication> {
        let ours = &self.package.contents;
        self.require_snapshot()?;
        let tags = self.repository.tags()?;
        let series = Series::of(&tags);
        let Some((previous, old)) = series.latest() else { return self.publish(self.package.version()) };
        let (manifest, theirs) = self.repository.module(previous)?;
        let stated = theirs.get(Path::new(KCL_MOD)).and_then(|bytes| KclMod::parse(KCL_MOD.as_ref(), bytes).ok());
        let version = stated.map_or_else(|| old.to_string(), |kcl_mod| kcl_mod.version);
        if package::differences(&theirs, &ours.with_version(&version)?.files).is_empty() {
            let stamp = Stamp { version, digest: digest(&manifest), sum: package::checksum(&theirs) };
            return Ok(self.publication(PublishStatus::Unchanged, previous, stamp, None));
        }
        let bump = match self.compare([(previous, &theirs), ("now", &ours.files)])? {
            // Without its snapshot nothing shows that the old version's users are safe.
            None => Bump::Major,
            Some(since) if since.breaking > 0 => Bump::Major,
            Some(since) if since.has_additions => Bump::Minor,
            Some(_) => Bump::Patch,
        };
        let tag = bump.after(old);
        // Compared again, since the reports name the new version.
        let since = self.compare([(previous, &theirs), (&tag, &ours.files)])?;
        self.warnings.extend(self.waivers.unused());
        self.warnings.extend(since.is_none().then(|| {
            WarningKind::Tag.warning(format!("{previous} has no snapshot of its API, so this is taken for a break"))
        }));
        let (status, stamp) = self.send(&tag, ours.with_version(&tag)?, since.as_ref())?;
        Ok(self.publication(status, &tag, stamp, since))
    }

    fn publication(&mut self, status: PublishStatus, tag: &str, stamp: Stamp, since: Option<Since>) -> Publication {
        let (Stamp { version, digest, sum }, diagnostics) = (stamp, std::mem::take(&mut self.warnings));
        Publication {
            status,
            url: self.repository.reference.url(),
            tag: tag.into(),
            version,
            digest,
            sum,
            since,
            diagnostics,
        }
    }

    fn look_up(&mut self, tag: &str) -> Result<Tag> {
        let (registry, options) = (&self.repository.registry, self.options);
        let is_listed = || registry.tags().is_ok_and(|tags| tags.iter().any(|one| one == tag));
        let existing = match registry.manifest(tag) {
            Err(failure)
                if options.dry_run
                    && !options.compares()
                    && matches!(failure.kind, Kind::Network | Kind::Login | Kind::Permission) =>
            {
                let cause = format!("the tag could not be looked up: {}", registry.explain(failure));
                self.warnings.push(WarningKind::Tag.warning(cause));
                return Ok(Tag::Unknown);
            }
            // Artifactory denies access to a tag that does not exist. A real denial comes again at the push.
            Err(failure) if failure.kind == Kind::Permission && (options.force || !is_listed()) => None,
            Ok(None) if !options.force && is_listed() => Some(self.repository.listed_manifest(tag)?),
            found => found.map_err(|failure| registry.explain(failure))?,
        };
        match existing {
            Some(manifest) if manifest == self.package.artifact.manifest => Ok(Tag::Same(Stamp::of(self.package))),
            Some(_) if options.force => {
                let note = "replacing the tag; clients that have it in their cache keep the old content";
                self.warnings.push(WarningKind::Tag.warning(note));
                Ok(Tag::Free)
            }
            Some(manifest) => self.require_same_files(&manifest).map(Tag::Same),
            None => Ok(Tag::Free),
        }
    }

    fn send(&self, tag: &str, mut contents: Contents, since: Option<&Since>) -> Result<(PublishStatus, Stamp)> {
        if let Some(since) = since.filter(|_| self.changes == Changes::Included) {
            contents.add_changes(&since.previous, &since.markdown);
        }
        let package = Package::of(contents, self.package.compression)?;
        if self.options.dry_run {
            return Ok((PublishStatus::WouldPublish, Stamp::of(&package)));
        }
        let (registry, advance) = (&self.repository.registry, progress::items("Publishing", 3));
        for blob in [CONFIG, &package.artifact.layer] {
            registry.push_blob(blob).map_err(|failure| registry.explain(failure))?;
            advance(1);
        }
        self.set_tag(tag, &package.artifact.manifest)?;
        Ok((PublishStatus::Published, Stamp::of(&package)))
    }

    /// A registry cannot set a tag only if it is free. So we look just before, and again once a rival would be done.
    fn set_tag(&self, tag: &str, manifest: &[u8]) -> Result<()> {
        let registry = &self.repository.registry;
        let require_no_rival = || match registry.manifest(tag) {
            Ok(Some(found)) if found != manifest => {
                let cause = format!(
                    "another run published other content as {tag} at the same time, and the tag holds {}",
                    digest(&found)
                );
                Err(ErrorKind::Conflict.error(
                    self.repository.reference.url(),
                    cause,
                    "publish this one under another version",
                ))
            }
            _ => Ok(()),
        };
        let start = Instant::now();
        if !self.options.force {
            require_no_rival()?;
        }
        registry.push_manifest(tag, manifest).map_err(|failure| registry.explain(failure))?;
        std::thread::sleep(SETTLING + (start.elapsed() * 2).min(Duration::from_secs(2)));
        require_no_rival()
    }

    fn require_snapshot(&self) -> Result<()> {
        if self.package.contents.files.contains_key(Path::new(SNAPSHOT)) {
            return Ok(());
        }
        let advice = "generate it with this release of kcl-export, or drop --semver and --bump";
        Err(ErrorKind::Usage.error(self.package.name(), "has no snapshot of its API to compare", advice))
    }

    /// Compares the package with the newest version that was published before it.
    fn since(&mut self, tag: &str) -> Result<Option<Since>> {
        self.require_snapshot()?;
        let ours = &self.package.contents.files;
        let Some(new) = Version::parse(tag).or(Version::parse(self.package.version())) else { return Ok(None) };
        let tags = self.repository.tags()?;
        let series = Series::of(&tags);
        let Some((previous, old)) = series.before(tag, &new) else { return Ok(None) };
        let (_, theirs) = self.repository.module(previous)?;
        let Some(since) = self.compare([(previous, &theirs), (tag, ours)])? else {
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

    fn compare(&mut self, sides: [(&str, &Files); 2]) -> Result<Option<Since>> {
        let waivers = &mut self.waivers;
        threads::on_pool(|| Since::of(sides, waivers))
    }

    /// Compares files and not digests, since another tool or compression gives other bytes for the same module.
    fn require_same_files(&self, manifest: &[u8]) -> Result<Stamp> {
        let cause = match self.repository.files(manifest)? {
            Some(theirs) => match &package::differences(&theirs, &self.package.contents.files)[..] {
                [] => {
                    return Ok(Stamp {
                        digest: digest(manifest),
                        sum: package::checksum(&theirs),
                        ..Stamp::of(self.package)
                    });
                }
                changes => format!("already holds other content: {}", text::some_of(changes, 12)),
            },
            None => "already holds something that is no KCL module".to_owned(),
        };
        let advice =
            "pass --bump, raise the version (generate with --module-version), or pass --force to replace the tag";
        Err(ErrorKind::Conflict.error(&self.repository.reference, cause, advice))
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
