//! A range of versions, such as `1.x` or `>=1.2, <2`.

use std::{fmt, str::FromStr};

use semver::{Op, VersionReq};
use serde::{Deserialize, Serialize};

use super::version::Version;

/// As in Helm and npm, `1.2` is `1.2.x`, and a space joins two bounds as a comma does.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Range {
    written: String,
    /// Those joined by `||`.
    alternatives: Vec<VersionReq>,
}

impl Range {
    /// It holds no pre-release.
    pub fn contains(&self, version: &Version) -> bool {
        let (numbers, _) = version.rank();
        let three = semver::Version::new(numbers[0], numbers[1], numbers[2]);
        version.pre_release.is_none() && self.alternatives.iter().any(|bounds| bounds.matches(&three))
    }

    /// The lowest major and minor number that a lower bound names.
    pub fn lowest_minor(&self) -> Option<(u64, u64)> {
        let bounds = self.alternatives.iter().flat_map(|bounds| &bounds.comparators);
        let lower = bounds.filter(|bound| !matches!(bound.op, Op::Less | Op::LessEq));
        lower.filter_map(|bound| Some((bound.major, bound.minor?))).min()
    }
}

impl FromStr for Range {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let alternatives = written.split("||").map(|bounds| VersionReq::parse(&in_cargo_syntax(bounds)));
        let alternatives = alternatives.collect::<Result<_, _>>();
        let refuse = |_| format!("{written:?} is no range of versions, such as 1.x or >=1.2, <2");
        Ok(Self { written: written.to_owned(), alternatives: alternatives.map_err(refuse)? })
    }
}

fn in_cargo_syntax(bounds: &str) -> String {
    let (mut all, mut operator) = (Vec::new(), String::new());
    for word in bounds.split([' ', ',']).filter(|word| !word.is_empty()) {
        let version = word.trim_start_matches(['<', '>', '=', '~', '^']);
        operator += &word[..word.len() - version.len()];
        if !version.is_empty() {
            let is_bare = operator.is_empty() && !version.starts_with(['*', 'x', 'X']);
            all.push(format!("{}{}", if is_bare { "=" } else { &operator }, version.trim_start_matches('v')));
            operator.clear();
        }
    }
    all.join(", ") + &operator
}

impl TryFrom<String> for Range {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<Range> for String {
    fn from(range: Range) -> Self {
        range.written
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::{Range, Version};

    #[test]
    fn ranges_are_read_as_helm_reads_them() {
        for (range, inside, outside) in [
            ("1.x", "v1.9.3", "2.0.0"),
            ("v1.33", "1.33.4", "1.34"),
            (">= 1.2 <2", "1.36", "2.0"),
            (">=1.2, <2", "1.2.0", "1.3.0-rc.1"),
            ("~1.2.3 || 3.*", "3.1.0", "1.3.0"),
            ("*", "0.0.1", "1.0.0-beta"),
        ] {
            let range: Range = range.parse().unwrap();
            let holds = |version| range.contains(&Version::parse(version).unwrap());
            assert!(holds(inside) && !holds(outside), "{range}");
        }
        assert!(["", "main", "1.x <", "1..2"].iter().all(|range| range.parse::<Range>().is_err()));
    }
}
