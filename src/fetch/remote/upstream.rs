//! What every remote source can do.

use url::Url;

use crate::{
    base::{error::Result, version::Version},
    fetch::{
        content::{Content, Revision},
        download::{self, Encoding},
    },
};

pub trait Upstream {
    /// What its name stands for now.
    fn resolve(&self) -> Result<Revision>;
    fn download(&self, revision: &Revision) -> Result<Content>;
    /// Its tags or versions.
    fn versions(&self) -> Result<Vec<String>>;
}

/// A plain URL, which only its checksum can pin.
pub struct Download<'s>(pub &'s Url);

impl Upstream for Download<'_> {
    fn resolve(&self) -> Result<Revision> {
        Ok(Revision::default())
    }

    fn download(&self, _: &Revision) -> Result<Content> {
        download::get(self.0, Encoding::Decoded, "check the URL; for a file on GitHub, use its Raw link")
            .map(Content::File)
    }

    fn versions(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// The highest stable one. If there is a current one, it is higher, and written in the same way.
pub fn newest<'t>(tags: &'t [String], current: Option<&str>) -> Option<&'t str> {
    let current = current.map(|tag| Version::in_tag(tag).ok_or(())).transpose().ok()?;
    let follows = |(_, (prefix, version)): &(&String, (&str, Version))| match &current {
        _ if version.pre_release.is_some() => false,
        Some((own, now)) => prefix == own && version.precision() == now.precision() && version.rank() > now.rank(),
        None => prefix.is_empty(),
    };
    // Helm writes a version's `+` as `_` in a tag.
    let all = tags
        .iter()
        .filter_map(|tag| Some((tag, Version::in_tag(tag).or_else(|| Version::in_tag(tag.split('_').next()?))?)));
    all.filter(follows).max_by_key(|(_, (_, version))| version.rank()).map(|(tag, _)| tag.as_str())
}

#[cfg(test)]
mod tests {
    use super::newest;

    #[test]
    fn the_newest_is_stable_and_of_the_same_series() {
        let tags =
            ["v1.9.0", "v1.10.0", "v2.0.0-rc.1", "chart-3.0.0", "chart-3.1.0", "20250101", "main"].map(String::from);
        let after = |current| newest(&tags, Some(current));
        assert_eq!(
            ["v1.9.0", "chart-3.0.0", "v1.10.0", "main"].map(after),
            [Some("v1.10.0"), Some("chart-3.1.0"), None, None]
        );
    }
}
