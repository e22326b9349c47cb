//! What vetting some documents came to.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::finding::{Finding, Severity};
use crate::model::Gvk;

#[derive(Debug, Default)]
pub struct Tally {
    pub findings: Vec<Finding>,
    pub objects: usize,
    pub skipped: BTreeMap<Skip, usize>,
    /// How often each kind or constraint could not be judged.
    pub unjudged: BTreeMap<String, usize>,
    pub unknown_kinds: BTreeSet<Gvk>,
}

/// What is passed over because it is not meant for a server, or because the user said so.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    OtherDocument,
    Kustomization,
    Patch,
    Input,
    Template,
    Excluded,
    Kind,
}

impl Tally {
    pub fn skip(&mut self, what: Skip) {
        *self.skipped.entry(what).or_default() += 1;
    }

    pub fn leave_unjudged(&mut self, what: String) {
        *self.unjudged.entry(what).or_default() += 1;
    }

    pub fn absorb(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.objects += other.objects;
        self.unknown_kinds.extend(other.unknown_kinds);
        other.skipped.into_iter().for_each(|(what, count)| *self.skipped.entry(what).or_default() += count);
        other.unjudged.into_iter().for_each(|(what, count)| *self.unjudged.entry(what).or_default() += count);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Makes one finding of those that several renderings have at one place, and sorts all by their places.
    pub fn merge_renderings(&mut self) {
        let (mut merged, mut known) = (Vec::<Finding>::new(), HashMap::default());
        for finding in std::mem::take(&mut self.findings) {
            let place = finding.position.as_ref().map(ToString::to_string);
            let about = if finding.path.is_empty() { finding.message.clone() } else { finding.general_id().to_owned() };
            match *known.entry((place, about, finding.severity == Severity::Error)).or_insert(merged.len()) {
                first if first < merged.len() => {
                    let names = &mut merged[first].rendered_by;
                    names.extend(Vec::from_iter(finding.rendered_by.into_iter().filter(|name| !names.contains(name))));
                }
                _ => merged.push(finding),
            }
        }
        merged.sort_by_cached_key(|finding| finding.position.as_ref().map(|at| (at.file.clone(), at.line, at.column)));
        self.findings = merged;
    }
}

impl Skip {
    pub fn noun(self) -> &'static str {
        match self {
            Self::OtherDocument => "other document",
            Self::Kustomization => "kustomization",
            Self::Patch => "patch file",
            Self::Input => "kustomize input file",
            Self::Template => "chart template",
            Self::Excluded => "excluded file",
            Self::Kind => "excluded object",
        }
    }
}
