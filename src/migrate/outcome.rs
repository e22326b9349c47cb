//! What became of an object, and of a file.

use serde::Serialize;
use serde_json::Value;
use similar::TextDiff;

use crate::{
    base::{error::Error, path::FieldPath},
    model::Gvk,
};

/// Why an object cannot be changed safely.
#[derive(Debug, Clone)]
pub struct Obstacle {
    pub path: FieldPath<'static>,
    /// What completes a sentence that starts with the path.
    pub reason: String,
    pub advice: String,
    /// Whether it depends on a value that only running a program would show.
    pub is_undecided: bool,
}

/// What [`Migration`](crate::Migration) did at one place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// The place was rewritten.
    Changed,
    /// It needs no change, but may now mean something else.
    Warning,
    /// It needs a change that only a person can make, and was not touched.
    Left,
}

/// One place in a file that a [`Migration`](crate::Migration) has something to say about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MigrationNote {
    /// What was done there.
    pub effect: Effect,
    /// The file, as it was named or found.
    pub file: String,
    /// The line in the file as it was, counted from 1.
    pub line: usize,
    /// The line in the migrated file.
    pub new_line: usize,
    /// As `group/version/Kind`. In a KCL program it is a name as the code has it, and it is empty for a whole file.
    pub kind: String,
    /// As `namespace/name`, or the name alone. It is empty where there is no object.
    pub name: String,
    /// Such as `spec.selector`. It is empty for the object itself.
    pub path: String,
    /// What completes a sentence that starts with the path, or else with the kind.
    pub message: String,
    /// What to do by hand.
    pub advice: Option<String>,
}

#[derive(Debug, Default)]
pub struct FileOutcome {
    /// `None` if it stays as it is.
    pub text: Option<String>,
    pub notes: Vec<MigrationNote>,
    pub objects: usize,
    /// The kinds that neither side has.
    pub unknown_kinds: Vec<String>,
    /// Whether it has a patch or a reference that was moved with its target.
    pub has_followers: bool,
    /// The kind and name of each object that was left.
    pub held: Vec<(Gvk, String)>,
}

impl FileOutcome {
    /// For a file that is not text.
    pub fn unreadable(file: &str, error: &Error) -> Self {
        let ((cause, advice), line) = (error.cause_and_advice(), error.position().map_or(1, |at| at.line));
        let note = MigrationNote::left(file, line, "", Obstacle::new(FieldPath::default(), cause, advice));
        Self { notes: vec![note], ..Self::default() }
    }

    /// Takes all but the text.
    pub(super) fn absorb(&mut self, other: Self) {
        self.notes.extend(other.notes);
        self.objects += other.objects;
        self.unknown_kinds.extend(other.unknown_kinds);
        self.has_followers |= other.has_followers;
        self.held.extend(other.held);
    }

    /// A patch that is left does not hold back its object.
    pub(super) fn hold(&mut self, gvk: &Gvk, object: &Value, is_whole: bool) {
        let name = object["metadata"]["name"].as_str().filter(|_| is_whole);
        self.held.extend(name.map(|name| (gvk.clone(), name.to_owned())));
    }

    /// Gives each note the line that it has in the new text.
    pub fn renumber(&mut self, old: &str) {
        let Some(new) = self.text.as_deref().filter(|new| new.lines().count() != old.lines().count()) else { return };
        let diff = TextDiff::from_lines(old, new);
        for note in &mut self.notes {
            let index = note.line - 1;
            if let Some(op) = diff.ops().get(diff.ops().partition_point(|op| op.old_range().end <= index)) {
                let offset = (index - op.old_range().start).min(op.new_range().len().saturating_sub(1));
                note.new_line = op.new_range().start + offset + 1;
            }
        }
    }
}

impl Obstacle {
    pub fn new(path: FieldPath<'static>, reason: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { path, reason: reason.into(), advice: advice.into(), is_undecided: false }
    }

    pub fn undecided(path: FieldPath<'static>) -> Self {
        let advice = "make the changes by hand; `kcl run | kcl-export diff OLD NEW --manifests -` shows what they are";
        Self { is_undecided: true, ..Self::new(path, "is computed, so what it needs cannot be decided", advice) }
    }
}

impl MigrationNote {
    pub(crate) fn new(
        effect: Effect,
        file: &str,
        line: usize,
        kind: impl ToString,
        message: impl Into<String>,
    ) -> Self {
        let (file, kind, message) = (file.to_owned(), kind.to_string(), message.into());
        Self {
            effect,
            file,
            line,
            new_line: line,
            kind,
            name: String::new(),
            path: String::new(),
            message,
            advice: None,
        }
    }

    pub(crate) fn left(file: &str, line: usize, kind: impl ToString, obstacle: Obstacle) -> Self {
        let Obstacle { path, reason, advice, .. } = obstacle;
        Self { path: path.to_string(), advice: Some(advice), ..Self::new(Effect::Left, file, line, kind, reason) }
    }

    /// The path and the message.
    pub(crate) fn sentence(&self) -> String {
        format!("{} {}", self.path, self.message).trim_start().to_owned()
    }
}
