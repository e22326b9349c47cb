//! The one error type: where it happened, what happened, and what to try.

use std::{fmt, io, path::Path, sync::Arc};

/// Why a job could not be done. Its `Display` form is meant for the user.
///
/// ```
/// use kcl_export::{Api, ErrorKind};
///
/// let error = Api::parse("crd.yaml", "kind: a\nspec: [").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Syntax);
/// assert_eq!(error.position().map(|at| at.line), Some(2));
/// assert!(std::error::Error::source(&error).is_some());
/// ```
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    place: String,
    position: Option<Position>,
    cause: String,
    advice: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// The sort of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option or an argument is wrong, or names something that cannot serve.
    Usage,
    /// A file or folder could not be read or written.
    Io,
    /// A file is not the text, JSON, YAML, TOML or archive that it should be.
    Syntax,
    /// A file parses, but holds no valid definitions.
    Definition,
    /// The input is past one of the documented limits.
    Limit,
    /// Two definitions, files or artifacts want one place.
    Conflict,
    /// A server could not be reached, or did not do as asked.
    Network,
    /// A login is missing, was refused, or may not do this.
    Login,
    /// A template could not be rendered.
    Template,
    /// Something is left out or not enforced, and `strict` was set.
    Strict,
    /// The library was built without the Cargo feature that this needs.
    Feature,
}

/// A place in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The file, URL or other name of the text.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl ErrorKind {
    pub(crate) fn error(self, place: impl fmt::Display, cause: impl fmt::Display, advice: impl fmt::Display) -> Error {
        let (place, cause, advice) = (place.to_string(), cause.to_string(), advice.to_string());
        Error(Box::new(Details { kind: self, place, position: None, cause, advice, source: None }))
    }

    pub(crate) fn error_at(self, position: Position, cause: impl fmt::Display, advice: impl fmt::Display) -> Error {
        let mut error = self.error(&position, cause, advice);
        error.0.position = Some(position);
        error
    }
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault is, if it is in a text.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }

    pub(crate) fn cause_and_advice(&self) -> (&str, &str) {
        (&self.0.cause, &self.0.advice)
    }

    /// Adds the position of a place that was named in another way.
    pub(crate) fn found_at(mut self, position: Position) -> Self {
        self.0.place += &format!(" (line {}, column {})", position.line, position.column);
        self.0.position = Some(position);
        self
    }

    pub(crate) fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// The same error, inside a larger place such as a file.
    pub(crate) fn within(mut self, outer: impl fmt::Display) -> Self {
        self.0.place = format!("{outer}: {}", self.0.place);
        self
    }

    /// The same error, with a second thing to try.
    pub(crate) fn or_try(mut self, advice: impl fmt::Display) -> Self {
        self.0.advice += &format!("; or {advice}");
        self
    }

    pub(crate) fn io(path: &Path, error: io::Error) -> Self {
        let advice = match error.kind() {
            io::ErrorKind::NotFound => "check the spelling of the path",
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                "check the permissions, or choose another folder"
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                "free some disk space and run again"
            }
            _ => "check the path and run again",
        };
        ErrorKind::Io.error(path.display(), &error, advice).caused_by(error)
    }

    #[cfg(not(all(feature = "http", feature = "cluster", feature = "oci", feature = "proto")))]
    pub(crate) fn needs_feature(place: impl fmt::Display, feature: &str) -> Self {
        let advice = format!("build kcl-export with the Cargo feature `{feature}`");
        ErrorKind::Feature.error(place, "is not supported by this build", advice)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  try: {}", self.0.place, self.0.cause, self.0.advice)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

impl Position {
    /// The position of a byte.
    pub(crate) fn of_offset(file: &str, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Self { file: file.into(), line: before.matches('\n').count() + 1, column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}, column {}", self.file, self.line, self.column)
    }
}

/// Attaches the path to an I/O error.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::io(path, error))
    }
}

/// An error with its sources, since network crates keep the real cause at the bottom.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
