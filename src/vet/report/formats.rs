//! The formats, and the JSON. Its keys are a promise: see `docs/reference/vet.md`.

use serde_json::{Value, json};

use super::{ci, summary::Report, terminal};
use crate::vet::Finding;

const JSON_FORMAT: u32 = 1;

/// How a [`Vet`](crate::Vet) is rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum VetFormat {
    /// For a terminal, with each offending line
    Text,
    /// For programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with a test for each file
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

impl Report {
    pub fn render(&self, format: VetFormat) -> String {
        match format {
            VetFormat::Text => terminal::render(self),
            VetFormat::Json => format!("{:#}\n", self.json()),
            VetFormat::Sarif => format!("{:#}\n", ci::sarif(self)),
            VetFormat::Junit => ci::junit(self),
            VetFormat::Github => ci::github(self),
        }
    }

    fn json(&self) -> Value {
        let row = |one: &Finding| {
            let at = one.position.as_ref();
            json!({
                "severity": one.severity, "id": one.id, "check": one.check,
                "file": at.map(|at| &at.file), "line": at.map(|at| at.line), "column": at.map(|at| at.column),
                "kind": one.kind, "name": one.name, "path": one.path,
                "message": one.message, "value": one.value, "advice": one.advice, "rendered_by": one.rendered_by,
            })
        };
        let findings: Value = self.tally.findings.iter().map(row).collect();
        json!({"format": JSON_FORMAT, "summary": self.summary(), "findings": findings, "not_judged": self.tally.unjudged})
    }
}
