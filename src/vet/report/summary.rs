//! A whole run, and its counts in words.

use std::sync::Arc;

use crate::{
    base::text::{self, count},
    vet::{Severity, Tally},
};

#[derive(Debug)]
pub struct Report {
    pub tally: Tally,
    pub files: Vec<Arc<str>>,
    pub ignored: usize,
}

/// The counts of a [`Vet`](crate::Vet).
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct VetSummary {
    /// Files that were read.
    pub files: usize,
    /// Objects that were judged.
    pub objects: usize,
    /// Findings that a server would refuse an object for.
    pub errors: usize,
    /// The other findings.
    pub warnings: usize,
    /// Findings that an ignore file waived.
    pub ignored: usize,
    /// Documents that are not meant for a server.
    pub skipped: usize,
    /// Objects and constraints that could not be judged.
    pub not_judged: usize,
}

impl Report {
    pub fn summary(&self) -> VetSummary {
        let Self { tally, files, ignored } = self;
        VetSummary {
            files: files.len(),
            objects: tally.objects,
            errors: tally.count(Severity::Error),
            warnings: tally.count(Severity::Warning),
            ignored: *ignored,
            skipped: tally.skipped.values().sum(),
            not_judged: tally.unjudged.values().sum(),
        }
    }

    /// The verdict, and then a line for each remark.
    pub fn closing_lines(&self) -> Vec<String> {
        let VetSummary { files, objects, errors, warnings, ignored, not_judged, .. } = self.summary();
        let [objects, files, errors, warnings] =
            [(objects, "object"), (files, "file"), (errors, "error"), (warnings, "warning")]
                .map(|(n, noun)| count(n, noun));
        let mut lines = vec![format!("Vetted {objects} in {files}: {errors}, {warnings}")];
        let skipped: Vec<String> = self.tally.skipped.iter().map(|(what, n)| count(*n, what.noun())).collect();
        lines.extend((!skipped.is_empty()).then(|| format!("  Skipped: {}", skipped.join(", "))));
        lines.extend((ignored > 0).then(|| format!("  Waived: {}", count(ignored, "finding"))));
        lines.extend((not_judged > 0).then(|| format!("  Not judged: {not_judged}; --strict lists each as an error")));
        lines.extend(self.tally.unjudged.iter().take(8).map(|(what, n)| format!("    {} ({n})", text::one_line(what))));
        lines.extend(
            self.tally
                .unjudged
                .len()
                .checked_sub(8)
                .filter(|more| *more > 0)
                .map(|more| format!("    and {more} more")),
        );
        lines
    }
}
