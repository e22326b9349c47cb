//! Judges each object of a file, and finds where its faults are written.

use std::cell::LazyCell;

use serde_json::Value;

use super::{
    finding::Finding,
    identity::{Sighting, Sightings},
    judge::{Judge, Unplaced},
    tally::{Skip, Tally},
};
use crate::{
    base::{error::Result, path::FieldPath},
    document::{Document, Pointer, Positions, Span, Yaml},
    manifests::{self, Batch, Entry, ManifestFile, Purpose, Reading, Role, Unreadable},
    model::Notation,
};

impl Judge<'_> {
    /// Also returns its objects, to be compared with those of other files.
    pub fn file(self, file: &mut ManifestFile) -> Result<(Tally, Sightings)> {
        let (mut tally, mut sightings) = (Tally::default(), Sightings::default());
        match file.purpose {
            Purpose::Patch => tally.skip(Skip::Patch),
            Purpose::Input => tally.skip(Skip::Input),
            Purpose::Template => tally.skip(Skip::Template),
            Purpose::Objects | Purpose::Kustomization => {}
        }
        let gather = |result: Result<(Tally, Vec<Sighting>), Unreadable>| match result {
            Ok((more, objects)) => {
                tally.absorb(more);
                tally.findings.extend(objects.into_iter().filter_map(|object| sightings.add(object)));
            }
            Err(unreadable) => tally.findings.push(Finding::unreadable(Unreadable::CHECK, unreadable)),
        };
        let reading = if self.reading() == Reading::Objects { Reading::ObjectsAsApplied } else { self.reading() };
        manifests::read(file, reading, |batch| self.batch(batch), gather)?;
        Ok((tally, sightings))
    }

    pub fn reading(self) -> Reading {
        match self.schema {
            None => Reading::Objects,
            Some(schema) if schema.dialect.is_plain() && schema.notation != Notation::Values => {
                Reading::WholeDocuments(Yaml::V1_2)
            }
            Some(_) => Reading::WholeDocuments(Yaml::Kubectl),
        }
    }

    fn batch(self, batch: Batch) -> (Tally, Vec<Sighting>) {
        let (quotes_lines, remarks) = (self.may_quote(&batch), unread_text(&batch));
        let entries = batch.into_entries();
        let sighting = |Entry { document, role }: &Entry| match role {
            Role::Object(gvk) if !self.skips(gvk) => Sighting::of(gvk, &document.value, document.part.position(1, 1)),
            _ => None,
        };
        let sightings = entries.iter().filter_map(sighting).collect();
        let mut tally = self.entries(entries, quotes_lines);
        tally.findings.extend(remarks.into_iter().map(|finding| self.doubtful(finding)));
        (tally, sightings)
    }

    /// Whether a finding may show its line. Ask before judging, which takes unknown fields away.
    pub fn may_quote(self, batch: &Batch) -> bool {
        !batch.values().any(|value| self.catalog.passwords.may_be_in(value))
    }

    pub fn entries(self, mut entries: Vec<Entry>, quotes_lines: bool) -> Tally {
        let mut tally = Tally::default();
        // The entries of one text share its positions, which are only worked out if there is a finding.
        for of_one_text in entries.chunk_by_mut(|a, b| std::ptr::eq(a.document.part.text, b.document.part.text)) {
            let part = of_one_text[0].document.part;
            let positions = LazyCell::new(|| Positions::of(part));
            for Entry { document, role } in of_one_text {
                let objects_before = tally.objects;
                // Judging changes the value, and so may change its name.
                let subject = document.may_repeat_keys.then(|| self.subject(&document.value, part.file));
                let unplaced = self.object(&mut document.value, role, part.file, &mut tally);
                let mut found: Vec<_> = unplaced.into_iter().map(|one| place(one, document, &positions)).collect();
                if let Some(subject) = subject
                    && tally.objects > objects_before
                {
                    for (path, span) in positions.repeated_keys(&document.path) {
                        let finding = subject.error(
                            "duplicate-field",
                            &self.catalog.passwords.shown_path(&path, !quotes_lines),
                            "is set twice",
                        );
                        found.push((
                            self.doubtful(finding.advising("only the last one counts, so remove the other")),
                            span,
                        ));
                    }
                }
                found.sort_by_key(|(_, span)| (span.start.line, span.start.column));
                for (finding, Span { start, width, bytes }) in found {
                    let line = if quotes_lines { part.quoted_line(bytes.start) } else { None };
                    tally.findings.push(finding.pointing_at(Pointer { start, width, line }, quotes_lines));
                }
            }
        }
        tally
    }

    /// For what kubectl takes, though it is hardly meant.
    fn doubtful(self, error: Finding) -> Finding {
        if self.is_strict { error } else { error.demoted() }
    }
}

fn unread_text(batch: &Batch) -> Vec<Finding> {
    let after_end = batch.unread.clone().map(|position| {
        Finding::in_file("unread-text", position, "kubectl does not read the document after this `...`")
            .advising("write `---` in its place")
    });
    let bad_bytes = batch.part.text.find(char::REPLACEMENT_CHARACTER).map(|offset| {
        let message = "has bytes that are not UTF-8, and that reach the server as U+FFFD";
        Finding::in_file("unread-text", batch.part.position_at(offset), message).advising("save the file as UTF-8")
    });
    bad_bytes.into_iter().chain(after_end).collect()
}

fn place(unplaced: Unplaced, document: &Document, positions: &Positions) -> (Finding, Span) {
    let Unplaced { mut finding, path, is_in_key, lacks_quotes, .. } = unplaced;
    let path = document.path.join(&path);
    if let Some(surprise) = finding.value.as_ref().and_then(|value| surprise(value, positions.spelling(&path)?)) {
        finding.advice = Some(if lacks_quotes { format!("{surprise}, so put it in quotes") } else { surprise });
    } else if finding.advice.is_none() && !is_in_key && is_hidden_by_comment(&path, positions) {
        finding.advice = Some("a # after a space starts a comment, so put the value in quotes".to_owned());
    }
    (finding, positions.blamed(&path, is_in_key))
}

/// Says so if a scalar is read as something else than it looks.
fn surprise(value: &Value, spelling: &str) -> Option<String> {
    let is_bare = !spelling.starts_with(['"', '\'', '*']);
    match value {
        Value::Bool(_) | Value::Number(_) if is_bare && format!("{value}") != spelling => {
            Some(format!("kubectl reads {spelling} as {value}"))
        }
        Value::String(text) if is_bare && ["true", "false"].contains(&&*text.to_lowercase()) => {
            Some(format!("kubectl reads {text} as a string"))
        }
        _ => None,
    }
}

/// As in `colour: #ff0000`. A comment that is meant as one has a space after its `#`.
fn is_hidden_by_comment(path: &FieldPath, positions: &Positions) -> bool {
    let looks_like_value = |comment: &str| comment.chars().nth(1).is_some_and(char::is_alphanumeric);
    positions.comment_after(path).is_some_and(looks_like_value) && positions.of_value(path).bytes.is_empty()
}
