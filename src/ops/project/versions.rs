//! Which versions of its sources a module can move to.
//!
//! A module's version is that of its leader: the first of its sources that can have one. The sources that share the
//! leader's version move with it.

use super::entry::Entry;
use crate::{
    base::{
        error::{ErrorKind, Result},
        range::Range,
    },
    fetch::{Fetcher, Release, Source, TagStyle},
    ops::api::{LoadOptions, Loading},
};

pub struct Versions<'e> {
    entry: &'e Entry,
    sources: Vec<Source>,
    fetcher: Fetcher,
}

impl<'e> Versions<'e> {
    pub fn of(entry: &'e Entry, load: &LoadOptions) -> Result<Self> {
        let mut fetcher = Loading::new(&entry.load_options(load)?).fetcher;
        fetcher.base = entry.root.clone();
        Ok(Self { entry, sources: entry.parsed_sources()?, fetcher })
    }

    /// Its sources, each at its newest stable version. The module's range holds back the leader and its followers.
    pub fn newest(&self) -> Result<Vec<String>> {
        self.rewritten(|source, follows| self.newer(source, self.entry.range.as_ref().filter(|_| follows)))
    }

    /// Its sources with the leader and its followers at a version, tag or branch.
    pub fn at(&self, wanted: &str) -> Result<Vec<String>> {
        self.leader()?;
        self.rewritten(|source, follows| follows.then(|| self.fetcher.spelling(source, wanted)).transpose())
    }

    /// The leader's stable releases in a range, the lowest first. `prefix` is for a leader that names no version.
    pub fn releases(&self, range: Option<&Range>, prefix: &str) -> Result<Vec<Release>> {
        let leader = self.leader()?;
        let current = leader.version().unwrap_or_default();
        let style = TagStyle::of(&current).map_or(TagStyle::with_prefix(prefix), |(style, _)| style);
        // Kubernetes' releases can only be looked for upwards.
        let lowest = match (leader, range.and_then(Range::lowest_minor)) {
            (Source::Release(own), Some((major, minor))) => {
                Source::parse(format!("k8s:{major}.{minor}{}", if own.precision() > 2 { ".0" } else { "" }).as_ref())?
            }
            _ => leader.clone(),
        };
        let mut all = style.releases(&self.fetcher.versions(&lowest)?);
        all.retain(|release| range.is_none_or(|range| range.contains(&release.version)));
        Ok(all)
    }

    fn leader(&self) -> Result<&Source> {
        self.sources.iter().find(|source| source.written_with("0").is_some()).ok_or_else(|| {
            ErrorKind::Usage.error(
                "its sources",
                "have no version to move",
                "leave the version out, or edit the sources",
            )
        })
    }

    /// `choose` is told whether a source follows the leader, and gives the version to move it to.
    fn rewritten(&self, choose: impl Fn(&Source, bool) -> Result<Option<String>>) -> Result<Vec<String>> {
        let leading = self.leader().ok().map(Source::version);
        let rewrite = |(source, written): (&Source, &String)| {
            let follows = source.written_with("0").is_some() && leading == Some(source.version());
            Ok(choose(source, follows)?.and_then(|version| source.written_with(&version)).unwrap_or(written.clone()))
        };
        self.sources.iter().zip(&self.entry.sources).map(rewrite).collect()
    }

    /// `None` if the source is to stay as it is written.
    fn newer(&self, source: &Source, range: Option<&Range>) -> Result<Option<String>> {
        let written = source.version();
        let current = written.as_deref().and_then(TagStyle::of);
        if current.is_none() && (written.is_some() || range.is_none()) {
            return Ok(None);
        }
        let tags = self.fetcher.versions(source)?;
        // A branch may be named like a version, and still is followed as it is.
        if matches!(source, Source::Git(_)) && written.as_ref().is_some_and(|name| !tags.contains(name)) {
            return Ok(None);
        }
        let (style, now) = current.unzip();
        let mut releases = style.unwrap_or_default().releases(&tags);
        releases.retain(|release| range.is_none_or(|range| range.contains(&release.version)));
        let newer = releases.pop().filter(|release| now.as_ref().is_none_or(|now| release.version.rank() > now.rank()));
        match range {
            Some(range) if newer.is_none() && !now.is_some_and(|now| range.contains(&now)) => {
                let cause = format!("is outside the range {range}, which has no later release");
                Err(ErrorKind::Usage.error(source, cause, "change the range, or name a version to move back to"))
            }
            _ => Ok(newer.map(|release| release.tag)),
        }
    }
}
