//! The one syntax that names a source on every command.

use std::{ffi::OsStr, fmt, path::PathBuf};

use url::Url;

use crate::{
    base::{
        error::{ErrorKind, Result},
        version::Version,
    },
    document::shown,
    io::files,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Stdin,
    Path(PathBuf),
    Url(Url),
    Release(Version),
    Cluster(Option<String>),
}

impl Source {
    pub fn parse(name: &OsStr) -> Result<Self> {
        let Some(text) = name.to_str() else { return Ok(Self::Path(name.into())) };
        Ok(match text.split_once(':') {
            None if text == "-" => Self::Stdin,
            Some(("k8s", release)) => Self::Release(parse_release(release)?),
            Some(("cluster", context)) => Self::Cluster((!context.is_empty()).then(|| context.to_owned())),
            Some(("http" | "https", _)) => Self::Url(
                Url::parse(text)
                    .map_err(|error| ErrorKind::Usage.error("the URL", error, "write it as https://HOST/PATH"))?,
            ),
            Some(("oci", _)) => {
                let advice = "fetch the chart with `helm pull`, then pass the .tgz";
                return Err(ErrorKind::Usage.error(text, "an OCI reference is not a source", advice));
            }
            _ => Self::Path(name.into()),
        })
    }

    pub fn parse_all<S: AsRef<OsStr>>(names: impl IntoIterator<Item = S>) -> Result<Vec<Self>> {
        names.into_iter().map(|name| Self::parse(name.as_ref())).collect()
    }

    /// Sources joined by commas. A comma in a URL, or in the name of a file that is there, joins nothing.
    pub fn parse_side(name: &OsStr) -> Result<Vec<Self>> {
        let is_whole =
            |text: &&str| text.starts_with("http") && text.contains("://") || std::path::Path::new(text).exists();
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
            Self::Cluster(context) => write!(f, "cluster:{}", context.as_deref().unwrap_or_default()),
        }
    }
}
