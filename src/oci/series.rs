//! What a version promises to those who use an earlier one, by Cargo's rules.

use crate::base::version::Version;

/// Which number of a version goes up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bump {
    Major,
    Minor,
    Patch,
}

impl Bump {
    /// The next version, with three numbers.
    pub fn after(self, version: &Version) -> String {
        let (numbers, _) = version.rank();
        let [major, minor, patch] = [numbers[0], numbers[1], numbers[2]];
        match self {
            Self::Major => format!("{}.0.0", major.saturating_add(1)),
            Self::Minor => format!("{major}.{}.0", minor.saturating_add(1)),
            Self::Patch => format!("{major}.{minor}.{}", patch.saturating_add(1)),
        }
    }
}

/// The versions among a repository's tags.
pub struct Series<'t>(Vec<(&'t str, Version)>);

impl<'t> Series<'t> {
    pub fn of(tags: &'t [String]) -> Self {
        let versions =
            tags.iter().filter(|tag| Version::is_tag(tag)).filter_map(|tag| Some((tag.as_str(), Version::parse(tag)?)));
        // A lone number is more often a build or a date than a release.
        let (dotted, lone): (Vec<_>, Vec<_>) = versions.partition(|(_, version)| version.precision() > 1);
        Self(if dotted.is_empty() { lone } else { dotted })
    }

    /// The highest one below. Those who get a release had a release, so a break cannot come in through a pre-release.
    /// Another spelling of the same version, such as `v1.0.0` for `1.0.0`, counts as below.
    pub fn before(&self, own_tag: &str, new: &Version) -> Option<&(&'t str, Version)> {
        let below = self.0.iter().filter(|(tag, version)| *tag != own_tag && version.rank() <= new.rank());
        below.max_by_key(|(_, version)| (new.pre_release.is_none() && version.pre_release.is_none(), version.rank()))
    }

    /// The highest release or, if there is none, the highest pre-release.
    pub fn latest(&self) -> Option<&(&'t str, Version)> {
        self.0.iter().max_by_key(|(_, version)| (version.pre_release.is_none(), version.rank()))
    }

    /// Whether it has this version, in any spelling.
    pub fn has(&self, wanted: &Version) -> bool {
        self.0.iter().any(|(_, version)| version.rank() == wanted.rank())
    }

    /// The lowest version that may break what `new` may not, written with as many numbers. `None` if `new` may.
    pub fn needed_to_break(&self, old: &Version, new: &Version) -> Option<String> {
        let mut next = compatible(new).filter(|own| compatible(old).as_ref() == Some(own))?;
        while self.0.iter().any(|(_, version)| compatible(version).as_ref() == Some(&next)) {
            *next.last_mut()? = next.last()?.checked_add(1)?;
        }
        next.resize(next.len().max(new.precision()), 0);
        Some(Vec::from_iter(next.iter().map(u64::to_string)).join("."))
    }
}

/// The numbers up to the first that is not 0, which all compatible versions share. A pre-release promises nothing.
fn compatible(version: &Version) -> Option<Vec<u64>> {
    let (numbers, _) = version.rank();
    let end = numbers.iter().take(2).position(|number| *number != 0).unwrap_or(2);
    version.pre_release.is_none().then(|| numbers[..=end].to_vec())
}

#[cfg(test)]
mod tests {
    use super::{Series, Version};

    #[test]
    fn a_break_needs_what_cargo_would_not_upgrade_to() {
        for (tags, new, before, needed) in [
            ("1.0.0 1.9.0 v1.10.0 latest 20260101", "1.11.0", Some("v1.10.0"), Some("2.0.0")),
            ("1.0.0 2.0.0", "1.0.1", Some("1.0.0"), Some("3.0.0")),
            ("1.0.0 1.1.0-rc.1", "1.1.0", Some("1.0.0"), Some("2.0.0")),
            ("1.0.0 1.1.0-rc.1", "1.1.0-rc.2", Some("1.1.0-rc.1"), None),
            ("1.0.0-rc.1", "1.0.0", Some("1.0.0-rc.1"), None),
            ("0.1.0", "0.1.1", Some("0.1.0"), Some("0.2.0")),
            ("0.1.0", "0.2.0", Some("0.1.0"), None),
            ("0.0.1", "0.0.2", Some("0.0.1"), None),
            ("1.35", "1.36", Some("1.35"), Some("2.0")),
            ("2.0.0", "1.0.0", None, None),
            ("v1.0.0", "1.0.0", Some("v1.0.0"), Some("2.0.0")),
            ("1.0.0", "1.0.0", None, None),
        ] {
            let (tags, new) = (Vec::from_iter(tags.split(' ').map(String::from)), Version::parse(new).unwrap());
            let series = Series::of(&tags);
            let found = series.before(&new.to_string(), &new);
            assert_eq!(found.map(|(tag, _)| *tag), before, "{new}");
            assert_eq!(found.and_then(|(_, old)| series.needed_to_break(old, &new)).as_deref(), needed, "{new}");
        }
    }
}
