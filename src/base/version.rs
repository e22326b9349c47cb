//! Versions as KCL's clients and Kubernetes write them: `1.36`, `v1.2.3`, `1.2.3-rc.1+build`.

use std::fmt;

/// Unlike a semantic version, it may have any count of numbers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    /// As written, since `1.04` is another tag than `1.4`.
    numbers: Vec<String>,
    pub pre_release: Option<String>,
}

impl Version {
    /// A leading `v` and build metadata say nothing, and are dropped.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.split('+').next()?;
        let text = text.strip_prefix('v').unwrap_or(text);
        let (numbers, pre_release) = text.split_once('-').map_or((text, None), |(numbers, rest)| (numbers, Some(rest)));
        let is_made_of = |text: &str, allowed: fn(u8) -> bool| {
            text.split('.').all(|part| !part.is_empty() && part.bytes().all(allowed))
        };
        let is_valid = is_made_of(numbers, |byte| byte.is_ascii_digit())
            && pre_release.is_none_or(|rest| is_made_of(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'-'));
        is_valid.then(|| Self {
            numbers: numbers.split('.').map(str::to_owned).collect(),
            pre_release: pre_release.map(str::to_owned),
        })
    }

    /// Whether KCL's clients read it as a version, and it can be a tag as it stands.
    pub fn is_tag(text: &str) -> bool {
        text.len() <= 128 && !text.contains('+') && Self::parse(text).is_some()
    }

    pub fn number(&self, index: usize) -> Option<u32> {
        self.numbers.get(index)?.parse().ok()
    }

    /// A tag such as `v1.2.3` or `api/chart-1.2.3`, as what stands before the version, and the version.
    pub fn in_tag(tag: &str) -> Option<(&str, Self)> {
        let mut starts = [0].into_iter().chain(tag.match_indices(['/', '-', '_', '@']).map(|(index, _)| index + 1));
        starts.find_map(|start| {
            Some((&tag[..start], Self::parse(&tag[start..]).filter(|found| start == 0 || found.precision() > 1)?))
        })
    }

    /// For sorting, as semantic versions are. Missing numbers count as 0.
    pub fn rank(&self) -> (Vec<u64>, semver::Prerelease) {
        let mut numbers: Vec<u64> = self.numbers.iter().map(|digits| digits.parse().unwrap_or(u64::MAX)).collect();
        numbers.resize(numbers.len().max(4), 0);
        let stage =
            self.pre_release.as_deref().map(|text| semver::Prerelease::new(text).or(semver::Prerelease::new("0")));
        (numbers, stage.and_then(Result::ok).unwrap_or_default())
    }

    /// How many numbers it has.
    pub fn precision(&self) -> usize {
        self.numbers.len()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.numbers.join("."))?;
        self.pre_release.iter().try_for_each(|rest| write!(f, "-{rest}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn what_says_nothing_is_dropped() {
        let shown = ["v1.34.3+k3s1", "1.04", "2-rc.1"].map(|text| Version::parse(text).unwrap().to_string());
        assert_eq!(shown, ["1.34.3", "1.04", "2-rc.1"]);
    }

    #[test]
    fn a_tag_has_no_build_metadata_and_no_empty_part() {
        assert!(Version::is_tag("v1.2.3-rc.1"));
        assert!(!["1.0+b", "1..2", "1.0-", "main", ""].into_iter().any(Version::is_tag));
    }
}
