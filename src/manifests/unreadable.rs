//! A document that does not parse.

use crate::{
    base::error::{Error, ErrorKind, Position},
    document::Part,
    read,
};

/// `vet` and `diff` report this as a finding that fails the run, and go on with the other documents.
#[derive(Debug, Clone)]
pub struct Unreadable {
    pub position: Position,
    pub message: String,
    advice: String,
    /// Whether the text looks like a Helm template, which has to be rendered first.
    is_template: bool,
    /// The line at the position, unless it is very long or may belong to a Secret.
    pub line: Option<String>,
}

impl Unreadable {
    /// The sort of finding that it is, with which its id starts.
    pub const CHECK: &str = "syntax";

    pub fn new(file: &str, error: &Error) -> Self {
        let (cause, advice) = error.cause_and_advice();
        let position = error.position().cloned().unwrap_or_else(|| Position { file: file.into(), line: 1, column: 1 });
        Self { position, message: cause.to_owned(), advice: advice.to_owned(), is_template: false, line: None }
    }

    /// What to try. `command` is the arguments with which the caller's command reads standard input.
    pub fn advice(&self, command: &str) -> String {
        if self.is_template {
            format!("render it first: helm template CHART | kcl-export {command}")
        } else {
            self.advice.clone()
        }
    }

    /// For a command that cannot go on without the document.
    pub fn into_error(self, command: &str) -> Error {
        ErrorKind::Syntax.error_at(self.position.clone(), &self.message, self.advice(command))
    }

    /// For an error in the text of `part`.
    pub(super) fn in_part(part: Part, error: &Error) -> Self {
        let mut unreadable = Self::new(part.file, error);
        unreadable.is_template = read::is_template(part.text);
        // Without a parse there is no telling which lines are a Secret's, so nothing of the text is shown.
        if part.text.contains("Secret") || part.text.contains("stringData") {
            unreadable.message = "is not valid JSON or YAML".to_owned();
        } else {
            let lines_before = part.text.split_inclusive('\n').take(unreadable.position.line.saturating_sub(part.line));
            unreadable.line = part.quoted_line(part.offset + lines_before.map(str::len).sum::<usize>());
        }
        unreadable
    }
}
