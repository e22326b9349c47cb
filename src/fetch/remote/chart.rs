//! `helm+URL/CHART@VERSION`: a chart in a chart repository.

use std::{cell::OnceCell, fmt};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use super::{
    helm_login::HelmLogin,
    license::CHART_LICENSE,
    upstream::{Upstream, newest},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    document::{self, decode, shown},
    fetch::{
        content::{self, Content, Details, Revision},
        download::{self, Body},
    },
    oci::Access,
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
    access: Access,
    stored: HelmLogin,
    /// The chart's entries in the index.
    releases: OnceCell<Result<Vec<Value>>>,
}

impl Chart {
    pub fn address(&self) -> String {
        format!("{}{}", shown(&self.repository), self.name)
    }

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
        write!(f, "helm+{}", self.address())?;
        self.version.iter().try_for_each(|version| write!(f, "@{version}"))
    }
}

impl<'s> ChartRepository<'s> {
    pub fn new(chart: &'s Chart, access: &Access) -> Self {
        let (stored, mut access) = (HelmLogin::stored(&chart.repository).unwrap_or_default(), access.clone());
        if access.ca_file.is_none() && !stored.ca_file.is_empty() {
            access.ca_file = Some(stored.ca_file.clone().into());
        }
        Self { chart, access, stored, releases: OnceCell::new() }
    }

    fn releases(&self) -> Result<&[Value]> {
        let load = || {
            let (url, name) = (self.url("index.yaml")?, &self.chart.name);
            let bytes = self.get(&url, Body::Decoded, "use the URL that `helm repo add` takes, then /CHART")?;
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
        let newest = newest(&versions);
        let version = wanted.or(newest.as_deref()).unwrap_or("that is stable");
        let is_it = |one: &&Value| {
            one["version"].as_str().is_some_and(|own| own.trim_start_matches('v') == version.trim_start_matches('v'))
        };
        self.releases()?.iter().find(is_it).ok_or_else(|| {
            let advice = text::likest(version, versions.iter().map(String::as_str));
            ErrorKind::Usage.error(self.chart, format!("the repository has no version {version}"), advice)
        })
    }

    /// As in Helm, the repository's login goes along if the URL has the same scheme, host and port.
    fn url(&self, reference: &str) -> Result<Url> {
        let repository = &self.chart.repository;
        let mut url = repository
            .join(reference)
            .map_err(|error| ErrorKind::Syntax.error(self.chart, error, "check the repository's index"))?;
        let encoded = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
        let (username, password, goes_anywhere) = match repository.username() {
            "" => (encoded(&self.stored.username), encoded(&self.stored.password), self.stored.pass_credentials_all),
            written => (written.to_owned(), repository.password().unwrap_or_default().to_owned(), false),
        };
        if url.username().is_empty() && !username.is_empty() && (goes_anywhere || url.origin() == repository.origin()) {
            let _ = url.set_username(&username).and_then(|()| url.set_password(Some(&password)));
        }
        Ok(url)
    }

    fn get(&self, url: &Url, body: Body, if_missing: &str) -> Result<Vec<u8>> {
        download::get(url, &self.access, body, if_missing).map_err(|error| match error.kind() {
            ErrorKind::Login => error.or_try("store a login with `helm repo add --username`"),
            _ => error,
        })
    }
}

impl Upstream for ChartRepository<'_> {
    fn resolve(&self) -> Result<Revision> {
        let release = self.release(self.chart.version.as_deref())?;
        let digest = release["digest"].as_str().map(|hex| format!("sha256:{}", hex.trim_start_matches("sha256:")));
        Ok(Revision { version: release["version"].as_str().map(str::to_owned), digest, commit: None })
    }

    fn download(&self, revision: &Revision) -> Result<(Content, Details)> {
        let release = self.release(revision.version.as_deref())?;
        let url = self.url(release["urls"][0].as_str().unwrap_or_default())?;
        if url.scheme() == "oci" {
            return Err(ErrorKind::Usage.error(
                self.chart,
                "has moved to a registry",
                format!("use {url} as the source"),
            ));
        }
        let bytes = self.get(&url, Body::Raw, "check the repository's index")?;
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
        let details = Details {
            created: release["created"].as_str().and_then(content::timestamp),
            license: release["annotations"][CHART_LICENSE].as_str().map(str::to_owned),
            unread: Vec::new(),
        };
        Ok((Content::File(bytes), details))
    }

    fn versions(&self) -> Result<Vec<String>> {
        Ok(self.releases()?.iter().filter_map(|one| Some(one["version"].as_str()?.to_owned())).collect())
    }
}
