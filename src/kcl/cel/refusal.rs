//! Why a rule gets no check.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// The rule reads `oldSelf`, so the server skips it for a new object.
    OnUpdate,
    Untranslatable(String),
}

pub type Result<T> = std::result::Result<T, Refusal>;

pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Refusal::Untranslatable(reason.into()))
}
