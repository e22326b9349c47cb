//! The one error type: where it happened, what happened, and what to try.

use std::{fmt, io, path::Path};

/// Why a job could not be done. Its `Display` form is meant for the user.
#[derive(Debug, Clone)]
pub struct Error {
    place: String,
    cause: String,
    advice: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(place: impl fmt::Display, cause: impl fmt::Display, advice: impl fmt::Display) -> Self {
        Self { place: place.to_string(), cause: cause.to_string(), advice: advice.to_string() }
    }

    /// The same error, inside a larger place such as a file.
    pub(crate) fn within(self, outer: impl fmt::Display) -> Self {
        Self { place: format!("{outer}: {}", self.place), ..self }
    }

    /// The same error, with a second thing to try.
    pub(crate) fn or_try(self, advice: impl fmt::Display) -> Self {
        Self { advice: format!("{}; or {advice}", self.advice), ..self }
    }

    pub(crate) fn io(path: &Path, error: &io::Error) -> Self {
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
        Self::new(path.display(), error, advice)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  try: {}", self.place, self.cause, self.advice)
    }
}

impl std::error::Error for Error {}

/// Attaches the path to an I/O error.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::io(path, &error))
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
