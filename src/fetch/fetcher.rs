//! Hands each source to the file that fetches it, and keeps to a lock's pins and to the cache.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use tempfile::TempDir;
use url::Url;

use super::{
    Fetched, Source, cache,
    content::{self, Content, Details, Pin, Revision},
    download::{self, Body},
    local, release,
    remote::{ChartRepository, Download, GitRepository, Upstream},
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        origin::Origin,
        text,
        version::Version,
        warning::{Warning, WarningKind},
    },
    document::{Input, Loader, Location},
    io::files,
    oci::Access,
};

/// When a server is asked what a name stands for. A pinned name never is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Freshness {
    /// Unless the cache has it and it should never change, as a chart's version.
    #[default]
    Usual,
    Always,
    Offline,
}

/// The disk and the network.
#[derive(Debug, Default)]
pub struct Fetcher {
    pub freshness: Freshness,
    pub access: Access,
    /// What relative sources are relative to.
    pub base: PathBuf,
    /// What a lock demands, by [`Source::key`]. With a lock, plain URLs are cached too.
    pub lock: Option<BTreeMap<String, Pin>>,
    /// The pins that an update replaces. One stays if its name still stands for the same content.
    pub earlier: BTreeMap<String, Pin>,
    /// Whether a `$ref` may lead to another host.
    pub fetches_refs: bool,
    /// What has been fetched so far.
    pub pins: Mutex<BTreeMap<String, Pin>>,
    /// Copies of folders that the cache could not take.
    pub copies: Mutex<Vec<TempDir>>,
}

impl Fetcher {
    /// `read` gets the bytes. A cached release that it refuses is fetched again, and only one that it takes is cached.
    pub fn fetch<T>(&self, source: &Source, read: impl Fn(Fetched) -> Result<T>) -> Result<T> {
        let loaded = |location| Ok(Input { bytes: Some(self.load(&location)?), ..Input::at(location) });
        read(match source {
            Source::Stdin => local::file(Input::named(source, files::read_stdin()?))?,
            Source::Path(path) if self.base.join(path).is_dir() => local::folder(&self.base.join(path))?,
            Source::Path(path) => local::file(loaded(Location::File(self.base.join(path)))?)?,
            Source::Url(url) => {
                let origin = Some(Origin { address: source.address(), ..Origin::default() });
                Fetched { origin, ..local::file(loaded(Location::Url(url.clone()))?)? }
            }
            Source::Release(version) => {
                let pin = |bytes: &[u8]| Pin {
                    revision: Revision::default(),
                    checksum: content::checksum(bytes),
                    details: Details::default(),
                };
                let accept = |bytes: &[u8]| self.lock.iter().try_for_each(|_| self.record(source, &pin(bytes)));
                return release::fetch(version, &self.access, || self.require_network(source), accept, read);
            }
            #[cfg(feature = "cluster")]
            Source::Cluster(context) => {
                self.require_network(source)?;
                super::cluster::fetch(&source.to_string(), context.as_deref())?
            }
            #[cfg(not(feature = "cluster"))]
            Source::Cluster(_) => return Err(Error::needs_feature(source, "cluster")),
            Source::Git(_) | Source::Chart(_) | Source::Oci(_) => self.remote(source)?,
        })
    }

    /// A file that need not exist, such as a catalog's. The cached copy is used for a day, and after that if the server
    /// cannot be reached.
    pub fn optional_file(&self, url: &Url) -> Result<Option<Vec<u8>>> {
        let key = Source::Url(url.clone()).key();
        let cached = match cache::recall(&key).as_ref().and_then(cache::load) {
            Some(Content::File(bytes)) => Some(bytes),
            _ => None,
        };
        if self.freshness == Freshness::Offline || cached.is_some() && cache::is_recent(&key) {
            return Ok(cached);
        }
        let bytes = match download::find(url, &self.access, Body::Decoded) {
            Ok(Some(bytes)) => bytes,
            Err(_) if cached.is_some() => return Ok(cached),
            nothing => return nothing,
        };
        let content = Content::File(bytes.clone());
        let pin = Pin { revision: Revision::default(), checksum: content.checksum(), details: Details::default() };
        cache::store(&pin, &content);
        cache::remember(&key, &pin);
        Ok(Some(bytes))
    }

    /// Its tags or versions. Those of Kubernetes start at its own.
    pub fn versions(&self, source: &Source) -> Result<Vec<String>> {
        match source {
            Source::Release(first) => {
                self.require_network(source).and_then(|()| release::available(first, &self.access))
            }
            _ => self.upstream(source, &mut Vec::new())?.versions(),
        }
    }

    /// The version as the source spells it, with or without a `v`.
    pub fn spelling(&self, source: &Source, version: &str) -> Result<String> {
        let (Source::Git(_) | Source::Oci(_)) = source else { return Ok(version.to_owned()) };
        let (tags, current) =
            (self.upstream(source, &mut Vec::new())?.versions()?, source.version().unwrap_or_default());
        let wanted =
            Version::parse(version).map(|wanted| (Version::in_tag(&current).map_or("", |(prefix, _)| prefix), wanted));
        let alike = tags
            .iter()
            .find(|tag| *tag == version)
            .or(tags.iter().find(|tag| wanted.is_some() && Version::in_tag(tag) == wanted));
        Ok(alike.map_or(version, String::as_str).to_owned())
    }

    fn remote(&self, source: &Source) -> Result<Fetched> {
        let mut warnings = Vec::new();
        let (pin, content) = self.obtain(source, &mut warnings)?;
        let copy = self.copy_on_disk(&pin, &content);
        let Pin { revision: Revision { version, commit, .. }, details: Details { created, license, unread }, .. } = pin;
        if !unread.is_empty() {
            let (paths, advice) = (text::some_of(&unread, 5), "add a submodule's own repository as a source");
            let cause =
                format!("{source}: submodules, and links that leave the repository, are not read: {paths}; {advice}");
            warnings.push(WarningKind::LeftOut.warning(cause));
        }
        let revision = version.as_deref().and_then(Version::in_tag).map(|(_, version)| version.to_string());
        let origin = Some(Origin { address: source.address(), version, commit, license, created });
        Ok(Fetched { revision, origin, warnings, ..local::remote(&source.to_string(), content, copy)? })
    }

    /// Where a folder's files can be found by the references between them.
    fn copy_on_disk(&self, pin: &Pin, content: &Content) -> Option<PathBuf> {
        let Content::Tree(_) = content else { return None };
        cache::place_of(pin).filter(|place| place.is_dir()).or_else(|| {
            let copy = tempfile::tempdir().ok().filter(|copy| content.write(copy.path()).is_ok())?;
            let place = copy.path().to_owned();
            self.copies.lock().unwrap_or_else(PoisonError::into_inner).push(copy);
            Some(place)
        })
    }

    fn obtain(&self, source: &Source, warnings: &mut Vec<Warning>) -> Result<(Pin, Content)> {
        let (key, locked) = (source.key(), self.locked(source));
        let cached =
            locked.cloned().or_else(|| cache::recall(&key)).and_then(|pin| Some((pin.clone(), cache::load(&pin)?)));
        let is_fixed = match source {
            Source::Git(git) => git.commit().is_some(),
            _ => matches!(source, Source::Chart(_)) && source.version().is_some() && self.freshness == Freshness::Usual,
        };
        let (pin, content) = match cached {
            Some(hit) if locked.is_some() || is_fixed || self.freshness == Freshness::Offline => hit,
            cached => match (self.ask(source, cached.clone(), warnings), cached) {
                (Err(error), Some(hit)) if error.kind() == ErrorKind::Network && self.lock.is_none() => {
                    let cause = error.cause_and_advice().0;
                    warnings
                        .push(WarningKind::Assumed.warning(format!("{source}: using the cached copy, since {cause}")));
                    hit
                }
                (answer, _) => answer?,
            },
        };
        // A chart's index may state another time whenever it is built, and that must not change the module.
        let earlier =
            self.earlier.get(&key).filter(|earlier| earlier.is_alike(&pin) && earlier.details.created.is_some());
        self.record(source, earlier.unwrap_or(&pin))?;
        Ok((locked.or(earlier).cloned().unwrap_or(pin), content))
    }

    fn ask(
        &self,
        source: &Source,
        cached: Option<(Pin, Content)>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(Pin, Content)> {
        let (upstream, locked) = (self.upstream(source, warnings)?, self.locked(source));
        let revision = locked.map_or_else(|| upstream.resolve(), |pin| Ok(pin.revision.clone()))?;
        let names_content = revision.commit.is_some() || revision.digest.is_some();
        // Earlier releases cached a commit without its time.
        let is_whole = |pin: &Pin| pin.revision.commit.is_none() || pin.details.created.is_some();
        if let Some(hit) = cached.filter(|(pin, _)| names_content && pin.revision == revision && is_whole(pin)) {
            return Ok(hit);
        }
        let (content, details) = upstream.download(&revision)?;
        let pin = Pin { revision, checksum: content.checksum(), details };
        cache::store(&pin, &content);
        if locked.is_none() {
            cache::remember(&source.key(), &pin);
        }
        Ok((pin, content))
    }

    #[cfg_attr(not(feature = "oci"), expect(unused_variables, clippy::ptr_arg))]
    fn upstream<'s>(&'s self, source: &'s Source, warnings: &mut Vec<Warning>) -> Result<Box<dyn Upstream + 's>> {
        self.require_network(source)?;
        Ok(match source {
            Source::Git(git) => Box::new(GitRepository::new(git, &self.base)?),
            Source::Chart(chart) => Box::new(ChartRepository::new(chart, &self.access)),
            Source::Url(url) => Box::new(Download(url, &self.access)),
            #[cfg(feature = "oci")]
            Source::Oci(reference) => {
                use crate::oci::{credentials, registry::Registry};
                let login = credentials::stored(&reference.host, warnings);
                Box::new(super::remote::OciRepository {
                    reference,
                    registry: Registry::to_pull(reference, &self.access, login)?,
                })
            }
            #[cfg(not(feature = "oci"))]
            Source::Oci(_) => return Err(Error::needs_feature(source, "oci")),
            _ => return Err(ErrorKind::Usage.error(source, "has no versions", "name a git repository or a chart")),
        })
    }

    fn locked(&self, source: &Source) -> Option<&Pin> {
        self.lock.as_ref()?.get(&source.key())
    }

    fn record(&self, source: &Source, pin: &Pin) -> Result<()> {
        if let Some(locked) = self.locked(source).filter(|locked| locked.checksum != pin.checksum) {
            let cause = format!(
                "has changed upstream: the lock has the checksum {}, and now it is {}",
                locked.checksum, pin.checksum
            );
            return Err(ErrorKind::Conflict.error(
                source,
                cause,
                "review the change, and take it with `kcl-export update`",
            ));
        }
        let pin = self.locked(source).unwrap_or(pin).clone();
        self.pins.lock().unwrap_or_else(PoisonError::into_inner).insert(source.key(), pin);
        Ok(())
    }

    fn require_network(&self, source: &Source) -> Result<(), Error> {
        if self.freshness == Freshness::Offline {
            return Err(ErrorKind::Network.error(
                source,
                "is not in the cache, and --offline is set",
                "run once without --offline",
            ));
        }
        Ok(())
    }
}

impl Loader for Fetcher {
    fn load(&self, location: &Location) -> Result<Vec<u8>> {
        let source = match location {
            Location::File(path) => return files::read(path),
            Location::Url(url) => Source::Url(url.clone()),
        };
        let content = if self.lock.is_some() || self.freshness == Freshness::Offline {
            self.obtain(&source, &mut Vec::new())?.1
        } else {
            self.upstream(&source, &mut Vec::new())?.download(&Revision::default())?.0
        };
        match content {
            Content::File(bytes) => Ok(bytes),
            Content::Tree(_) => {
                Err(ErrorKind::Conflict.error(source, "is pinned to a folder", "remove its entry from the lock"))
            }
        }
    }

    fn reaches_other_hosts(&self) -> bool {
        self.fetches_refs
    }

    fn canonical(&self, location: &Location) -> Option<Location> {
        match location {
            Location::File(path) => path.canonicalize().ok().filter(|path| path.is_file()).map(Location::File),
            Location::Url(_) => Some(location.clone()),
        }
    }
}
