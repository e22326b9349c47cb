//! The drafts of JSON Schema, and which keywords each has.

use serde_json::{Map, Value};

/// Keywords that say nothing about which values are valid.
pub const ANNOTATIONS: &[&str] = &[
    "title",
    "example",
    "examples",
    "externalDocs",
    "readOnly",
    "writeOnly",
    "xml",
    "discriminator",
    "id",
    "$id",
    "$schema",
    "$comment",
    "$anchor",
    "$defs",
    "definitions",
    "contentEncoding",
    "contentMediaType",
    "summary",
    "collectionFormat",
    "allowEmptyValue",
    "contentSchema",
    "$dynamicAnchor",
    "$recursiveAnchor",
    "$vocabulary",
    // These are for editors and other generators.
    "markdownDescription",
    "markdownEnumDescriptions",
    "markdownDeprecationMessage",
    "enumDescriptions",
    "enumNames",
    "deprecationMessage",
    "defaultSnippets",
    "doNotSuggest",
    "errorMessage",
    "patternErrorMessage",
    "tsType",
];

/// What `format` means in a JSON Schema.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Formats {
    #[default]
    Annotations,
    /// Constraints, in a schema that names draft 7 or an earlier one.
    AsInHelm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
    /// The latest, with those forms of earlier drafts that can mean nothing else.
    Unstated,
}

impl Draft {
    /// What `$schema` names.
    pub fn of(schema: &Value) -> Option<Self> {
        let (_, path) = schema["$schema"].as_str()?.split_once("json-schema.org/")?;
        let all = [
            ("draft-04", Self::V4),
            ("draft-06", Self::V6),
            ("draft-07", Self::V7),
            ("2019-09", Self::V2019),
            ("2020-12", Self::V2020),
        ];
        Some(all.into_iter().find(|(name, _)| path.contains(name)).map_or(Self::Unstated, |(_, draft)| draft))
    }

    /// Up to draft 7, nothing beside `$ref` counts.
    pub fn means(self, keyword: &str, is_beside_reference: bool) -> bool {
        let is_there = match keyword {
            "$ref" | "description" | "default" | "deprecated" | "title" | "examples" => return true,
            "type" | "enum" | "format" | "pattern" | "minLength" | "maxLength" => true,
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => true,
            "items" | "minItems" | "maxItems" | "uniqueItems" | "allOf" | "anyOf" | "oneOf" | "not" => true,
            "properties"
            | "patternProperties"
            | "additionalProperties"
            | "required"
            | "minProperties"
            | "maxProperties" => true,
            "additionalItems" => self != Self::V2020,
            "dependencies" => self <= Self::V7 || self == Self::Unstated,
            "const" | "contains" | "propertyNames" => self >= Self::V6,
            "if" | "then" | "else" => self >= Self::V7,
            "dependentRequired" | "dependentSchemas" | "minContains" | "maxContains" => self >= Self::V2019,
            "unevaluatedItems" | "unevaluatedProperties" => self >= Self::V2019,
            "$recursiveRef" => self == Self::V2019,
            "prefixItems" | "$dynamicRef" => self >= Self::V2020,
            _ => false,
        };
        is_there && !(is_beside_reference && self <= Self::V7)
    }
}

/// Whether the keyword is read together with its neighbours, in `applicators.rs`.
pub fn is_applicator(keyword: &str, all: &Map<String, Value>) -> bool {
    match keyword {
        "items" => all[keyword].is_array(),
        "prefixItems" | "additionalItems" | "contains" | "minContains" | "maxContains" => true,
        "patternProperties" | "unevaluatedItems" | "unevaluatedProperties" => true,
        _ => false,
    }
}
