//! What the user should know of a job that could still be done.

use std::fmt;

/// Something that did not stop a job. Its `Display` form is meant for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
}

/// The sort of a [`Warning`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// A source has definitions that could not be read, such as those of an aggregated API that is down.
    LeftOut,
    /// A pattern or a waiver matches nothing.
    Unused,
    /// The sources do not say something, and a default stands in.
    Assumed,
    /// A file of stored logins could not be used.
    Login,
    /// A tag is being replaced, or could not be looked up.
    Tag,
    /// A name will mislead KCL's clients.
    Name,
    /// A document became a plain dict, or was not converted.
    Unconverted,
    /// A secret value was written to a file.
    Secret,
}

impl WarningKind {
    pub(crate) fn warning(self, message: impl Into<String>) -> Warning {
        Warning { kind: self, message: message.into() }
    }
}

impl Warning {
    /// What sort of warning it is.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// Whether something is missing from the definitions, which `strict` does not allow.
    pub(crate) fn is_a_gap(&self) -> bool {
        self.kind == WarningKind::LeftOut
    }

    #[cfg(feature = "cli")]
    pub(crate) fn within(&self, place: &str) -> Self {
        self.kind.warning(format!("{place}: {}", self.message))
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
