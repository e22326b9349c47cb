//! What keywords mean to whoever validates.

use serde_json::Number;

/// Who validates objects of a definition, which decides what some keywords mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    /// Go types compiled into an API server.
    BuiltIn,
    /// The API server's validation of custom resources.
    Custom,
    /// Any JSON Schema validator.
    Plain,
}

impl Dialect {
    /// Whether a field that the schema does not declare is dropped, and refused by a strict request.
    pub fn prunes(self) -> bool {
        self != Self::Plain
    }

    /// Whether a default is filled in before the value is judged. Elsewhere it is a hint.
    pub fn fills_in_defaults(self) -> bool {
        self != Self::Plain
    }

    /// Whether every default passes its own schema. The server refuses a CRD in which one does not.
    pub fn has_valid_defaults(self) -> bool {
        self == Self::Custom
    }

    /// Go cannot tell an empty string from an absent one, and decodes a null item as a zero value.
    pub fn has_zero_values(self) -> bool {
        self == Self::BuiltIn
    }

    /// The server refuses null wherever a CRD has an enum, even one that lists it.
    pub fn enum_refuses_null(self) -> bool {
        self == Self::Custom
    }

    /// The server cuts the fraction off a CRD's bound before it compares an integer with it.
    pub fn limit_for_integers(self, limit: &Number) -> Option<i64> {
        limit.as_f64().filter(|limit| self == Self::Custom && limit.fract() != 0.0).map(|limit| limit as i64)
    }
}
