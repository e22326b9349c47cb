//! The one syntax that names a source on every command.

use std::{ffi::OsStr, fmt, path::PathBuf};

use reqwest::Url;

use super::{http, release::Release};
use crate::error::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operand {
    Stdin,
    Path(PathBuf),
    Url(Url),
    Release(Release),
    Cluster(Option<String>),
}

impl Operand {
    pub fn parse(operand: &OsStr) -> Result<Self> {
        let Some(text) = operand.to_str() else { return Ok(Self::Path(operand.into())) };
        Ok(match text.split_once(':') {
            None if text == "-" => Self::Stdin,
            Some(("k8s", release)) => Self::Release(Release::parse(release)?),
            Some(("cluster", context)) => Self::Cluster((!context.is_empty()).then(|| context.to_owned())),
            Some(("http" | "https", _)) => Self::Url(
                Url::parse(text).map_err(|error| Error::new("the URL", error, "write it as https://HOST/PATH"))?,
            ),
            Some(("oci", _)) => {
                let advice = "fetch the chart with `helm pull`, then pass the .tgz";
                return Err(Error::new(text, "an OCI reference is not a source", advice));
            }
            _ => Self::Path(operand.into()),
        })
    }

    /// Parses a command's operands, of which only one can be standard input.
    pub fn parse_all<S: AsRef<OsStr>>(operands: impl IntoIterator<Item = S>) -> Result<Vec<Self>> {
        let all: Vec<Self> = operands.into_iter().map(|one| Self::parse(one.as_ref())).collect::<Result<_>>()?;
        if all.iter().filter(|operand| **operand == Self::Stdin).count() > 1 {
            return Err(Error::new("-", "standard input can be read only once", "save one of the inputs to a file"));
        }
        Ok(all)
    }

    pub(super) fn stem(&self) -> Option<String> {
        match self {
            Self::Path(path) => Some(path.file_stem()?.to_string_lossy().into_owned()),
            _ => None,
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::Path(path) => path.display().fmt(f),
            Self::Url(url) => f.write_str(&http::shown(url)),
            Self::Release(release) => write!(f, "k8s:{release}"),
            Self::Cluster(context) => write!(f, "cluster:{}", context.as_deref().unwrap_or_default()),
        }
    }
}
