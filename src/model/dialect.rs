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

/// Other code asks these questions, and does not compare dialects, so that each difference is explained once.
impl Dialect {
    /// Outside Kubernetes, where keywords mean what JSON Schema says, and patterns are ECMA-262's.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Plain | Self::JsonSchema)
    }

    /// Whether its kinds are defined by CRDs.
    pub fn is_custom_resource(self) -> bool {
        self == Self::Custom
    }

    /// Whether its kinds are Go types, which the server decodes before it validates them.
    pub fn is_built_in(self) -> bool {
        self == Self::BuiltIn
    }

    /// Whether a definition's name means the same in every source, as Kubernetes' names do.
    pub fn has_global_names(self) -> bool {
        !self.is_plain()
    }

    /// Whether patterns are in ECMA-262's syntax. Kubernetes uses RE2's.
    pub fn has_ecma_patterns(self) -> bool {
        self.is_plain()
    }

    /// Whether it has JSON Schema's keywords for tuples, patterned keys, dependencies and what is unevaluated.
    pub fn has_applicators(self) -> bool {
        self.is_plain()
    }

    /// A CRD's schema is structural: it states every type and field outside `allOf`, `anyOf` and `oneOf`,
    /// whose parts only add constraints.
    pub fn is_structural(self) -> bool {
        self == Self::Custom
    }

    /// Whether a schema means only what the JSON Schema standard says. No type is implied, each part of an `allOf`
    /// closes its own object, and a default never stands in for a required field.
    pub fn follows_the_standard(self) -> bool {
        self == Self::JsonSchema
    }

    /// Whether OpenAPI's habits apply: `type: object` is often left out, `nullable` overrides the other keywords,
    /// and a discriminator chooses among alternatives.
    pub fn has_openapi_conventions(self) -> bool {
        self == Self::Plain
    }

    /// Whether null is a value like any other. Elsewhere a null field counts as absent.
    pub fn null_is_a_value(self) -> bool {
        self == Self::JsonSchema
    }

    /// Whether a CEL rule that runs past the cost limit refuses the object. Other validators have no such limit.
    pub fn limits_the_cost_of_rules(self) -> bool {
        self == Self::Custom
    }

    /// Whether `x-kubernetes-list-type` forbids duplicates. On built-in kinds it only steers merging.
    pub fn enforces_list_types(self) -> bool {
        self != Self::BuiltIn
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
