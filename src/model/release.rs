//! A minor release of Kubernetes.

use std::{fmt, str::FromStr};

use crate::base::version::Version;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u32);

impl FromStr for Release {
    type Err = &'static str;

    /// `1.34`, `v1.34.3` and their like.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = Version::parse(text).filter(|version| version.number(0) == Some(1));
        version.and_then(|version| version.number(1)).map(Self).ok_or("is no release of Kubernetes")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}
