//! The one syntax that names a source on every command.

use std::{
    ffi::OsStr,
    fmt,
    path::{Path, PathBuf},
};

use url::Url;

use super::remote::{Chart, Git};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
        version::Version,
    },
    document::shown,
    io::files,
    oci::reference::Reference,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Stdin,
    Path(PathBuf),
    Url(Url),
    Release(Version),
    Cluster(Option<String>),
    Git(Git),
    Chart(Chart),
    Oci(Reference),
}

impl Source {
    pub fn parse(name: &OsStr) -> Result<Self> {
        let Some(text) = name.to_str() else { return Ok(Self::Path(name.into())) };
        Ok(match text.split_once(':') {
            None if text == "-" => Self::Stdin,
            None if Path::new(text).exists() => Self::Path(name.into()),
            _ if text.starts_with("git+") || text.starts_with("github:") => Self::Git(Git::parse(text)?),
            Some(("helm+oci", _)) => Self::parse(text["helm+".len()..].replace('@', ":").as_ref())?,
            _ if text.starts_with("helm+") => Self::Chart(Chart::parse(text)?),
            Some(("k8s", release)) => Self::Release(parse_release(release)?),
            Some(("cluster", context)) => Self::Cluster((!context.is_empty()).then(|| context.to_owned())),
            Some(("http" | "https", _)) => Self::Url(
                Url::parse(text)
                    .map_err(|error| ErrorKind::Usage.error("the URL", error, "write it as https://HOST/PATH"))?,
            ),
            Some(("oci", _)) => {
                Self::Oci(match text.rsplit_once('@').filter(|(_, tag)| Version::parse(tag).is_some()) {
                    Some((repository, version)) => {
                        Reference::parse(repository)?.with_tag(&version.replace('+', "_"))?
                    }
                    None => Reference::parse(&text.replace('+', "_"))?,
                })
            }
            _ => Self::Path(name.into()),
        })
    }

    /// The ref, tag or version that it names.
    pub fn version(&self) -> Option<String> {
        match self {
            Self::Release(release) => Some(release.to_string()),
            Self::Git(Git { reference: named, .. })
            | Self::Chart(Chart { version: named, .. })
            | Self::Oci(Reference { tag: named, .. }) => named.clone(),
            _ => None,
        }
    }

    /// How to write it with another version, if it can have one.
    pub fn written_with(&self, version: &str) -> Option<String> {
        match self {
            Self::Release(_) => Some(format!("k8s:{}", version.trim_start_matches('v'))),
            Self::Git(git) => Some(git.written_with(Some(version))),
            Self::Chart(chart) => Some(format!("{}@{version}", chart.written)),
            Self::Oci(reference) => Some(format!("{}:{version}", reference.url())),
            _ => None,
        }
    }

    /// Its name in a lock and in the cache, which holds no secret.
    pub fn key(&self) -> String {
        match self {
            Self::Url(url) if let Some(query) = url.query() => format!("{self}?{}", text::fingerprint(query)),
            _ => self.to_string(),
        }
    }

    /// Where a person finds it, without a version or a login.
    pub fn address(&self) -> String {
        match self {
            Self::Git(git) => git.address(),
            Self::Chart(chart) => chart.address(),
            Self::Oci(reference) => reference.url(),
            _ => self.to_string(),
        }
    }

    pub fn parse_all<S: AsRef<OsStr>>(names: impl IntoIterator<Item = S>) -> Result<Vec<Self>> {
        names.into_iter().map(|name| Self::parse(name.as_ref())).collect()
    }

    /// Sources joined by commas. A comma in a URL, or in the name of a file that is there, joins nothing.
    pub fn parse_side(name: &OsStr) -> Result<Vec<Self>> {
        let is_whole = |text: &&str| text.starts_with("http") && text.contains("://") || Path::new(text).exists();
        name.to_str()
            .filter(|text| !is_whole(text))
            .map_or_else(|| Self::parse_all([name]), |text| Self::parse_all(text.split(',')))
    }

    pub fn stem(&self) -> Option<String> {
        match self {
            Self::Path(path) => Some(path.file_stem()?.to_string_lossy().into_owned()),
            _ => None,
        }
    }
}

fn parse_release(text: &str) -> Result<Version> {
    let is_release = |found: &Version| found.precision() == 3 || found.precision() == 2 && found.pre_release.is_none();
    let found = Version::parse(text).filter(|found| is_release(found) && Version::is_tag(text));
    found.ok_or_else(|| {
        ErrorKind::Usage.error(format!("k8s:{text}"), "is not a release", "write k8s:1.36 or k8s:1.36.2")
    })
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str(files::STANDARD_INPUT),
            Self::Path(path) => path.display().fmt(f),
            Self::Url(url) => f.write_str(&shown(url)),
            Self::Release(release) => write!(f, "k8s:{release}"),
            Self::Git(git) => git.fmt(f),
            Self::Chart(chart) => chart.fmt(f),
            Self::Oci(reference) => reference.fmt(f),
            Self::Cluster(context) => write!(f, "cluster:{}", context.as_deref().unwrap_or_default()),
        }
    }
}
