//! Text that stands in for a value: one that SOPS has encrypted, or one with a variable that Flux will replace.

use serde_json::Value;

use super::path::FieldPath;

/// Which sorts of placeholder a document may hold. By default it holds none, and all its text is meant as it is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Placeholders {
    pub are_encrypted: bool,
    pub are_variables: bool,
}

impl Placeholders {
    pub fn is_one(self, text: &str) -> bool {
        self.are_encrypted && is_encrypted(text) || self.are_variables && holds_variable(text)
    }

    /// Whether the value is a placeholder, or has one anywhere inside it.
    pub fn are_in(self, value: &Value) -> bool {
        FieldPath::leaves(value).iter().any(|(_, leaf)| leaf.as_str().is_some_and(|text| self.is_one(text)))
    }
}

/// Whether SOPS has put this text in the place of a value.
pub fn is_encrypted(text: &str) -> bool {
    text.starts_with("ENC[AES256_GCM,")
}

pub fn holds_variable(text: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic());
    text.split("${").skip(1).any(starts_name) && text.contains('}')
}
