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
    /// A service with an OpenAPI spec.
    Plain,
    /// A validator that keeps to the JSON Schema standard.
    JsonSchema,
}

impl Dialect {
    /// Outside Kubernetes, where keywords mean what JSON Schema says, and patterns are ECMA-262's.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Plain | Self::JsonSchema)
    }

    /// Whether a field that the schema does not declare is dropped, and refused by a strict request.
    pub fn prunes(self) -> bool {
        !self.is_plain()
    }

    /// Whether a default is filled in before the value is judged. Elsewhere it is a hint.
    pub fn fills_in_defaults(self) -> bool {
        !self.is_plain()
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
