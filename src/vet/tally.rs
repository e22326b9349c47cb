//! What vetting some documents came to.

use std::collections::BTreeMap;

use super::finding::{Finding, Severity};

#[derive(Debug, Default)]
pub struct Tally {
    pub findings: Vec<Finding>,
    pub objects: usize,
    pub skipped: BTreeMap<Skip, usize>,
    /// How often each kind or constraint could not be judged.
    pub unjudged: BTreeMap<String, usize>,
}

/// What is passed over because it is not meant for a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    OtherDocument,
    Kustomization,
    Patch,
}

impl Tally {
    pub fn skipping(what: Skip) -> Self {
        Self { skipped: [(what, 1)].into(), ..Self::default() }
    }

    pub fn absorb(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.objects += other.objects;
        other.skipped.into_iter().for_each(|(what, count)| *self.skipped.entry(what).or_default() += count);
        other.unjudged.into_iter().for_each(|(what, count)| *self.unjudged.entry(what).or_default() += count);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

impl Skip {
    pub fn noun(self) -> &'static str {
        match self {
            Self::OtherDocument => "other document",
            Self::Kustomization => "kustomization",
            Self::Patch => "patch file",
        }
    }
}
