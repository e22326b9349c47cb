//! The formats, and what goes into each.

use serde_json::json;

use super::{
    markdown,
    outline::{CAVEAT, Outline},
    terminal,
};
use crate::{
    base::error::{ErrorKind, Result, with_causes},
    diff::{Comparison, Timeline},
};

const JSON_FORMAT: u32 = 1;

/// How a [`Diff`](crate::Diff) is rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ReportFormat {
    /// For a terminal
    Text,
    /// For a pull request
    Markdown,
    /// For programs
    Json,
    /// One page that needs nothing else
    Html,
}

#[derive(Debug)]
pub struct Report {
    pub steps: Vec<Comparison>,
    pub timeline: Timeline,
    /// Whether additions are listed.
    pub all: bool,
    /// Whether the text shows witnesses. The other formats always do.
    pub witnesses: bool,
}

impl Report {
    pub fn render(&self, format: ReportFormat) -> Result<String> {
        let outlines = |all| self.steps.iter().map(|comparison| Outline::new(comparison, all)).collect::<Vec<_>>();
        let timeline = (self.steps.len() > 1).then_some(&self.timeline);
        Ok(match format {
            ReportFormat::Text => {
                terminal::render(&self.verdict(), &outlines(self.all), timeline, self.all, self.witnesses)
            }
            ReportFormat::Markdown => markdown::render(&self.verdict(), &outlines(self.all), timeline, self.all),
            ReportFormat::Html => self.html(&outlines(true))?,
            ReportFormat::Json => self.json(),
        })
    }

    /// The first line of a report of several steps.
    fn verdict(&self) -> Option<String> {
        let [first, .., last] = self.steps.as_slice() else { return None };
        let (breaking, warnings) = self
            .steps
            .iter()
            .fold((0, 0), |(b, w), comparison| (b + comparison.summary.breaking, w + comparison.summary.warning));
        let counts =
            [crate::base::text::count(breaking, "breaking change"), crate::base::text::count(warnings, "warning")]
                .join(", ");
        Some(format!("{} → {} in {} steps: {counts}", first.from, last.to, self.steps.len()))
    }

    fn json(&self) -> String {
        #[derive(serde::Serialize)]
        struct Versioned<T> {
            format: u32,
            #[serde(flatten)]
            body: T,
        }
        let text = match self.steps.as_slice() {
            [only] => serde_json::to_string_pretty(&Versioned { format: JSON_FORMAT, body: only }),
            steps => {
                serde_json::to_string_pretty(&json!({"format": JSON_FORMAT, "steps": steps, "timeline": self.timeline}))
            }
        };
        text.unwrap_or_default() + "\n"
    }

    fn html(&self, outlines: &[Outline]) -> Result<String> {
        let mut context = tera::Context::new();
        let rows: Vec<_> = self.timeline.kinds.iter().filter(|row| self.all || row.changes()).collect();
        context.insert("verdict", &self.verdict().or_else(|| Some(outlines.first()?.verdict.clone())));
        context.insert("steps", outlines);
        context.insert("releases", &self.timeline.releases);
        context.insert("rows", &rows);
        context.insert("steady", &(self.timeline.kinds.len() - rows.len()));
        context.insert("all", &self.all);
        context.insert("caveat", CAVEAT);
        context.insert("style", include_str!("page.css"));
        context.insert("script", include_str!("page.js"));
        tera::Tera::one_off(include_str!("page.html"), &context, true).map_err(|error| {
            ErrorKind::Template
                .error("the HTML report", with_causes(&error), "use another --format, and report this")
                .caused_by(error)
        })
    }
}
