//! A document that does not parse.

use crate::{
    base::error::{Error, ErrorKind, Position},
    document::Part,
    read,
};

/// `vet` and `diff` report this as a finding that fails the run, and go on with the other documents. It never quotes
/// the text, since without a parse there is no telling which lines hold a secret.
#[derive(Debug, Clone)]
pub struct Unreadable {
    pub position: Position,
    pub message: String,
    advice: String,
    /// Whether the text looks like a Helm template, which has to be rendered first.
    is_template: bool,
    /// Set if the text may be sound, and is only too deep or too large for us.
    pub(super) limit: Option<Error>,
}

impl Unreadable {
    /// The sort of finding that it is, with which its id starts.
    pub const CHECK: &str = "syntax";

    pub fn new(file: &str, error: &Error) -> Self {
        let (cause, advice) = error.cause_and_advice();
        let position = error.position().cloned().unwrap_or_else(|| Position { file: file.into(), line: 1, column: 1 });
        Self { position, message: cause.to_owned(), advice: advice.to_owned(), is_template: false, limit: None }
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
        unreadable.limit = (error.kind() == ErrorKind::Limit).then(|| error.clone());
        unreadable
    }
}
