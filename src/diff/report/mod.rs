//! A comparison in each output format. Text from a spec stays text in all of them.

mod markdown;
mod outline;
mod terminal;

use serde_json::json;

use outline::Outline;

use super::{Step, Timeline};
use crate::error::{Error, Result, with_causes};

const JSON_FORMAT: u32 = 1;
const CAVEAT: &str = "Schemas do not show behaviour, feature gates or which APIs a cluster has switched on.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Html,
}

pub struct Report {
    pub steps: Vec<Step>,
    pub timeline: Timeline,
    /// Whether additions are listed.
    pub all: bool,
}

impl Report {
    pub fn render(&self, format: Format) -> Result<String> {
        let outlines = |all| self.steps.iter().map(|step| Outline::new(step, all)).collect::<Vec<_>>();
        let timeline = (self.steps.len() > 1).then_some(&self.timeline);
        Ok(match format {
            Format::Text => terminal::render(&self.verdict(), &outlines(self.all), timeline, self.all),
            Format::Markdown => markdown::render(&self.verdict(), &outlines(self.all), timeline, self.all),
            Format::Html => self.html(&outlines(true))?,
            Format::Json => self.json(),
        })
    }

    /// The first line of a report of several steps.
    fn verdict(&self) -> Option<String> {
        let [first, .., last] = self.steps.as_slice() else { return None };
        let (breaking, warnings) =
            self.steps.iter().fold((0, 0), |(b, w), step| (b + step.summary.breaking, w + step.summary.warning));
        let counts =
            [crate::text::count(breaking, "breaking change"), crate::text::count(warnings, "warning")].join(", ");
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
        tera::Tera::one_off(include_str!("page.html"), &context, true).map_err(|error| {
            Error::new("the HTML report", with_causes(&error), "use another --format, and report this")
        })
    }
}
