//! `helm+URL/CHART@VERSION`: a chart in a chart repository.

use std::{cell::OnceCell, fmt};

use serde_json::Value;
use url::Url;

use super::upstream::{Upstream, newest};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    document::{self, decode, shown},
    fetch::{
        content::{self, Content, Revision},
        download::{self, Encoding},
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chart {
    /// As the user wrote it, up to the version.
    pub written: String,
    /// With a final `/`.
    repository: Url,
    name: String,
    pub version: Option<String>,
}

pub struct ChartRepository<'s> {
    chart: &'s Chart,
    /// The chart's entries in the index.
    releases: OnceCell<Result<Vec<Value>>>,
}

impl Chart {
    pub fn parse(text: &str) -> Result<Self> {
        let parts = || {
            let (repository, last) = text.strip_prefix("helm+")?.rsplit_once('/')?;
            let (name, version) =
                last.split_once('@').map_or((last, None), |(name, version)| (name, Some(version.to_owned())));
            let url =
                Url::parse(&format!("{repository}/")).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
            let written = format!("helm+{repository}/{name}");
            (!name.is_empty() && repository.contains("://")).then(|| Self {
                written,
                repository: url,
                name: name.to_owned(),
                version,
            })
        };
        parts().ok_or_else(|| {
            ErrorKind::Usage.error(
                "the helm+ source",
                "names no chart in a repository",
                "write helm+https://HOST/PATH/CHART@VERSION",
            )
        })
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "helm+{}{}", shown(&self.repository), self.name)?;
        self.version.iter().try_for_each(|version| write!(f, "@{version}"))
    }
}

impl<'s> ChartRepository<'s> {
    pub fn new(chart: &'s Chart) -> Self {
        Self { chart, releases: OnceCell::new() }
    }

    fn releases(&self) -> Result<&[Value]> {
        let load = || {
            let (url, name) = (self.url("index.yaml")?, &self.chart.name);
            let bytes = download::get(&url, Encoding::Decoded, "use the URL that `helm repo add` takes, then /CHART")?;
            let text = decode(&shown(&url), &bytes)?;
            let index = document::parse_first(&shown(&url).into(), &text)?;
            let entries = &index["entries"];
            entries[name].as_array().cloned().ok_or_else(|| {
                let names = entries.as_object().into_iter().flat_map(|all| all.keys().map(String::as_str));
                ErrorKind::Usage.error(
                    self.chart,
                    format!("the repository has no chart {name}"),
                    text::likest(name, names),
                )
            })
        };
        self.releases.get_or_init(load).as_deref().map_err(Clone::clone)
    }

    fn release(&self, wanted: Option<&str>) -> Result<&Value> {
        let versions = self.versions()?;
        let version = wanted.or_else(|| newest(&versions, None)).unwrap_or("that is stable");
        let is_it = |one: &&Value| {
            one["version"].as_str().is_some_and(|own| own.trim_start_matches('v') == version.trim_start_matches('v'))
        };
        self.releases()?.iter().find(is_it).ok_or_else(|| {
            let advice = text::likest(version, versions.iter().map(String::as_str));
            ErrorKind::Usage.error(self.chart, format!("the repository has no version {version}"), advice)
        })
    }

    fn url(&self, reference: &str) -> Result<Url> {
        self.chart
            .repository
            .join(reference)
            .map_err(|error| ErrorKind::Syntax.error(self.chart, error, "check the repository's index"))
    }
}

impl Upstream for ChartRepository<'_> {
    fn resolve(&self) -> Result<Revision> {
        let release = self.release(self.chart.version.as_deref())?;
        let digest = release["digest"].as_str().map(|hex| format!("sha256:{}", hex.trim_start_matches("sha256:")));
        Ok(Revision { version: release["version"].as_str().map(str::to_owned), digest, commit: None })
    }

    fn download(&self, revision: &Revision) -> Result<Content> {
        let url = self.url(self.release(revision.version.as_deref())?["urls"][0].as_str().unwrap_or_default())?;
        if url.scheme() == "oci" {
            return Err(ErrorKind::Usage.error(
                self.chart,
                "has moved to a registry",
                format!("use {url} as the source"),
            ));
        }
        let bytes = download::get(&url, Encoding::Kept, "check the repository's index")?;
        if self.resolve().is_ok_and(|now| now == *revision)
            && revision.digest.as_ref().is_some_and(|digest| *digest != content::checksum(&bytes))
        {
            let advice = "run again; if it stays so, pass the archive's URL as the source";
            return Err(ErrorKind::Conflict.error(
                self.chart,
                "the archive does not have the digest that the index states",
                advice,
            ));
        }
        Ok(Content::File(bytes))
    }

    fn versions(&self) -> Result<Vec<String>> {
        Ok(self.releases()?.iter().filter_map(|one| Some(one["version"].as_str()?.to_owned())).collect())
    }
}
