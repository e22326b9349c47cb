//! A whole migration as text or JSON. The JSON's keys are a promise: see `docs/guides/migrate.md`.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::outcome::{Effect, MigrationNote};
use crate::base::text::{self, count};

const JSON_FORMAT: u32 = 1;

/// How a [`Migration`](crate::Migration) is rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum MigrationFormat {
    /// For a terminal
    Text,
    /// For programs
    Json,
}

/// The counts of a [`Migration`](crate::Migration).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MigrationSummary {
    /// Files that were read.
    pub files: usize,
    /// Those of them that change.
    pub changed_files: usize,
    /// Objects in those files, and constructors of kinds.
    pub objects: usize,
    /// Places that change.
    pub changed: usize,
    /// Places that may now mean something else.
    pub warnings: usize,
    /// Places that are left for a person.
    pub left: usize,
}

pub struct Report<'r> {
    pub summary: MigrationSummary,
    pub notes: &'r [MigrationNote],
    pub unknown_kinds: &'r BTreeSet<String>,
    /// The unified diff of a dry run. `None` once the files are written.
    pub diff: Option<String>,
}

impl Report<'_> {
    pub fn render(&self, format: MigrationFormat) -> String {
        let Self { summary, notes, unknown_kinds, diff } = self;
        match format {
            MigrationFormat::Text => self.text(),
            MigrationFormat::Json => {
                let all = json!({"format": JSON_FORMAT, "summary": summary, "notes": notes, "unknown_kinds": unknown_kinds, "diff": diff});
                format!("{all:#}\n")
            }
        }
    }

    /// The diff is left to the caller, since its bytes must stay as they are.
    fn text(&self) -> String {
        let mut blocks = Vec::new();
        for (effect, title) in
            [(Effect::Changed, "Changes"), (Effect::Warning, "Warnings"), (Effect::Left, "Left for you")]
        {
            let lines: String =
                self.notes.iter().filter(|note| note.effect == effect).map(|note| self.lines(note)).collect();
            blocks.extend((!lines.is_empty()).then(|| format!("{title}\n{lines}")));
        }
        let MigrationSummary { files, changed_files, objects, left, .. } = self.summary;
        let verb = if self.diff.is_some() { "Would change" } else { "Changed" };
        let rest =
            if left == 0 { "nothing is left".to_owned() } else { format!("{} left for you", count(left, "place")) };
        let mut closing =
            format!("{verb} {changed_files} of {} with {}; {rest}\n", count(files, "file"), count(objects, "object"));
        if !self.unknown_kinds.is_empty() {
            closing += &format!(
                "  Not looked at, since no source has them: {}\n",
                text::some_of(&Vec::from_iter(self.unknown_kinds), 8)
            );
        }
        blocks.push(closing);
        text::printable(&blocks.join("\n"))
    }

    fn lines(&self, note: &MigrationNote) -> String {
        let MigrationNote { file, line, new_line, kind, name, advice, .. } = note;
        let place = match note.effect {
            _ if self.diff.is_some() || line == new_line => format!("{file}:{line}"),
            Effect::Left => format!("{file}:{new_line} (was {file}:{line})"),
            Effect::Changed | Effect::Warning => format!("{file}:{new_line}"),
        };
        let subject = format!("{kind} {name}");
        let colon = if note.path.is_empty() { "" } else { ":" };
        let sentence = text::one_line(&format!("{}{colon} {}", subject.trim(), note.sentence()));
        format!(
            "  {place}: {sentence}\n{}",
            advice.iter().map(|advice| format!("    try: {advice}\n")).collect::<String>()
        )
    }
}
