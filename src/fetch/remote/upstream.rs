//! What every remote source can do.

use url::Url;

use crate::{
    base::{error::Result, version::Version},
    fetch::{
        content::{Content, Details, Revision},
        download::{self, Body},
    },
    oci::Access,
};

pub trait Upstream {
    /// What its name stands for now.
    fn resolve(&self) -> Result<Revision>;
    fn download(&self, revision: &Revision) -> Result<(Content, Details)>;
    /// Its tags or versions.
    fn versions(&self) -> Result<Vec<String>>;
}

/// A plain URL, which only its checksum can pin.
pub struct Download<'s>(pub &'s Url, pub &'s Access);

impl Upstream for Download<'_> {
    fn resolve(&self) -> Result<Revision> {
        Ok(Revision::default())
    }

    fn download(&self, _: &Revision) -> Result<(Content, Details)> {
        let bytes =
            download::get(self.0, self.1, Body::Decoded, "check the URL; for a file on GitHub, use its Raw link")?;
        Ok((Content::File(bytes), Details::default()))
    }

    fn versions(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// A stable version, and the tag that names it.
#[derive(Debug, Clone)]
pub struct Release {
    pub tag: String,
    pub version: Version,
}

/// The tags that are written in one way. A repository may hold several series, such as `v1.2.0` and `chart-3.1.0`.
#[derive(Debug, Clone, Copy, Default)]
pub struct TagStyle<'t> {
    pub prefix: &'t str,
    /// How many numbers a version has, if that is known.
    precision: Option<usize>,
}

impl<'t> TagStyle<'t> {
    pub fn with_prefix(prefix: &'t str) -> Self {
        Self { prefix, precision: None }
    }

    /// The style of a tag, and its version. `None` if it is no version.
    pub fn of(tag: &'t str) -> Option<(Self, Version)> {
        // Helm writes a version's `+` as `_` in a tag.
        let (prefix, version) = Version::in_tag(tag).or_else(|| Version::in_tag(tag.split('_').next()?))?;
        Some((Self { prefix, precision: Some(version.precision()) }, version))
    }

    /// The stable ones among the tags, the lowest first.
    pub fn releases(self, tags: &[String]) -> Vec<Release> {
        let release = |tag: &String| {
            let (style, version) = TagStyle::of(tag)?;
            let fits = style.prefix == self.prefix && self.precision.is_none_or(|own| own == version.precision());
            (fits && version.pre_release.is_none()).then(|| Release { tag: tag.clone(), version })
        };
        let mut all = Vec::from_iter(tags.iter().filter_map(release));
        // A lone number is more often a build or a date than a release.
        if all.iter().any(|one| one.version.precision() > 1) {
            all.retain(|one| one.version.precision() > 1);
        }
        all.sort_by_key(|one| (one.version.rank(), one.version.precision()));
        all
    }
}

/// The highest stable version among tags that have no prefix.
pub fn newest(tags: &[String]) -> Option<String> {
    TagStyle::default().releases(tags).pop().map(|release| release.tag)
}

#[cfg(test)]
mod tests {
    use super::{TagStyle, newest};

    #[test]
    fn releases_are_stable_and_of_one_series() {
        let tags =
            ["v1.10.0", "v1.9.0", "v2.0.0-rc.1", "chart-3.0.0", "chart-3.1.0", "20250101", "main"].map(String::from);
        let like = |tag| Vec::from_iter(TagStyle::of(tag).unwrap().0.releases(&tags).into_iter().map(|one| one.tag));
        assert_eq!(like("v1.9.0"), ["v1.9.0", "v1.10.0"]);
        assert_eq!(like("chart-1.0.0"), ["chart-3.0.0", "chart-3.1.0"]);
        assert_eq!(newest(&tags).as_deref(), Some("v1.10.0"));
    }
}
