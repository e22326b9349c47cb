//! What all constraints have in common: the values that they apply to, the schemas inside them, and their keyword.

use std::fmt;

use serde_json::Value;

use super::{Bound, Constraint, DefinitionId, Format, Measure, Schema, Types};

/// The constraints that hold no schema. Matches here name them and have no `_` arm, so that a new keyword does not
/// compile until each has decided about it.
macro_rules! without_subschemas {
    () => {
        Self::Enum(_)
            | Self::Range { .. }
            | Self::MultipleOf(_)
            | Self::Size { .. }
            | Self::Pattern(_)
            | Self::Format(_)
            | Self::UniqueItems
            | Self::UniqueKeys(_)
            | Self::Reference(_)
            | Self::Rule(_)
            | Self::Unsupported { .. }
    };
}

/// The constraints whose schemas are all about the constrained value itself.
macro_rules! combinators {
    () => {
        Self::AllOf(_)
            | Self::Amended(_)
            | Self::AnyOf(_)
            | Self::OneOf(_)
            | Self::Not(_)
            | Self::Conditional(_)
            | Self::Merged { .. }
    };
}

impl Constraint {
    /// The types of value that it constrains. All others pass.
    pub fn applies_to(&self) -> Types {
        match self {
            Self::Format(Format::Int32) => Types::INTEGER,
            Self::Range { .. } | Self::MultipleOf(_) => Types::NUMBER,
            Self::Size { measure: Measure::Items, .. } | Self::UniqueItems | Self::UniqueKeys(_) => Types::ARRAY,
            Self::Size { measure: Measure::Properties, .. } | Self::PropertyNames(_) => Types::OBJECT,
            Self::Size { .. } | Self::Pattern(_) | Self::Format(_) => Types::STRING,
            Self::Tuple { .. } | Self::Contains { .. } => Types::ARRAY,
            Self::Patterned { .. } => Types::OBJECT,
            Self::Unevaluated { of, .. } => *of,
            combinators!() | Self::Enum(_) | Self::Reference(_) | Self::Rule(_) | Self::Unsupported { .. } => {
                Types::ALL
            }
        }
    }

    /// Whether it is a bound that is at least as tight as the other.
    pub fn implies(&self, other: &Self) -> bool {
        let (
            Self::Range { bound, limit, .. },
            Self::Range { bound: other_bound, limit: other_limit, exclusive: false },
        ) = (self, other)
        else {
            return self == other;
        };
        match bound {
            Bound::Min => bound == other_bound && limit.as_f64() >= other_limit.as_f64(),
            Bound::Max => bound == other_bound && limit.as_f64() <= other_limit.as_f64(),
        }
    }

    pub fn subschemas(&self) -> &[Schema] {
        match self {
            Self::AllOf(all) | Self::AnyOf(all) | Self::OneOf(all) => all,
            Self::Tuple { parts, .. } | Self::Patterned { parts, .. } => parts,
            Self::Not(one) | Self::PropertyNames(one) | Self::Amended(one) => std::slice::from_ref(one),
            Self::Contains { item: one, .. } | Self::Merged { whole: one, .. } => std::slice::from_ref(one),
            Self::Conditional(parts) => &parts[..],
            Self::Unevaluated { parts, .. } => &parts[..],
            without_subschemas!() => &[],
        }
    }

    pub fn subschemas_mut(&mut self) -> &mut [Schema] {
        match self {
            Self::AllOf(all) | Self::AnyOf(all) | Self::OneOf(all) => all,
            Self::Tuple { parts, .. } | Self::Patterned { parts, .. } => parts,
            Self::Not(one)
            | Self::PropertyNames(one)
            | Self::Amended(one)
            | Self::Contains { item: one, .. }
            | Self::Merged { whole: one, .. } => std::slice::from_mut(std::sync::Arc::make_mut(one)),
            Self::Conditional(parts) => &mut std::sync::Arc::make_mut(parts)[..],
            Self::Unevaluated { parts, .. } => &mut std::sync::Arc::make_mut(parts)[..],
            without_subschemas!() => &mut [],
        }
    }

    /// The schemas inside it that apply to the constrained value itself, and not to that value's items or fields.
    pub fn in_place(&self) -> &[Schema] {
        match self {
            Self::PropertyNames(_) | Self::Tuple { .. } | Self::Patterned { .. } | Self::Contains { .. } => &[],
            Self::Unevaluated { parts, .. } => &parts[..1],
            combinators!() => self.subschemas(),
            without_subschemas!() => &[],
        }
    }

    /// Whether it may allow fields that no schema names.
    pub fn admits_fields(&self) -> bool {
        if let Self::Unevaluated { of, parts } = self {
            return *of == Types::OBJECT && !parts[1].is_never();
        }
        matches!(self, Self::Patterned { .. } | Self::Unsupported { .. })
    }

    /// Whether any field of an object can change its verdict.
    pub fn sees_all_fields(&self) -> bool {
        if let Self::Enum(values) = self {
            return values.iter().any(Value::is_object);
        }
        self.applies_to() == Types::OBJECT
    }

    /// The definition that it refers to.
    pub fn target(&self) -> Option<&DefinitionId> {
        if let Self::Reference(id) = self { Some(id) } else { None }
    }

    /// The keyword that states it.
    pub fn keyword(&self) -> &str {
        match self {
            Self::Enum(_) => "enum",
            Self::Range { bound: Bound::Min, .. } => "minimum",
            Self::Range { bound: Bound::Max, .. } => "maximum",
            Self::MultipleOf(_) => "multipleOf",
            Self::Size { bound, measure, .. } => match (bound, measure) {
                (Bound::Min, Measure::Characters) => "minLength",
                (Bound::Max, Measure::Characters) => "maxLength",
                (Bound::Min, Measure::Bytes) => "minBytes",
                (Bound::Max, Measure::Bytes) => "maxBytes",
                (Bound::Min, Measure::Items) => "minItems",
                (Bound::Max, Measure::Items) => "maxItems",
                (Bound::Min, Measure::Properties) => "minProperties",
                (Bound::Max, Measure::Properties) => "maxProperties",
            },
            Self::Pattern(_) => "pattern",
            Self::Format(_) => "format",
            Self::UniqueItems => "uniqueItems",
            Self::UniqueKeys(_) => "x-kubernetes-list-map-keys",
            Self::PropertyNames(_) => "propertyNames",
            Self::AllOf(_) | Self::Amended(_) => "allOf",
            Self::AnyOf(_) => "anyOf",
            Self::OneOf(_) => "oneOf",
            Self::Not(_) => "not",
            Self::Conditional(_) => "if",
            Self::Tuple { .. } => "prefixItems",
            Self::Patterned { .. } => "patternProperties",
            Self::Contains { .. } => "contains",
            Self::Unevaluated { of: Types::ARRAY, .. } => "unevaluatedItems",
            Self::Unevaluated { .. } => "unevaluatedProperties",
            Self::Merged { .. } => "schema",
            Self::Reference(_) => "$ref",
            Self::Rule(_) => "x-kubernetes-validations",
            Self::Unsupported { keyword, .. } => keyword,
        }
    }
}

/// The keyword and its value, for people.
impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keyword = self.keyword();
        match self {
            Self::Enum(values) => f.write_str(&values.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ")),
            Self::Range { limit, exclusive: true, .. } => write!(f, "exclusive {keyword} {limit}"),
            Self::Range { limit, .. } | Self::MultipleOf(limit) => write!(f, "{keyword} {limit}"),
            Self::Size { limit, .. } => write!(f, "{keyword} {limit}"),
            Self::Pattern(pattern) => write!(f, "{keyword} {pattern}"),
            Self::Format(format) => write!(f, "{keyword} {}", format.name()),
            Self::UniqueKeys(keys) => write!(f, "unique {}", keys.join(" and ")),
            Self::Rule(rule) => write!(f, "rule {}", crate::base::text::one_line(&rule.rule)),
            combinators!()
            | Self::UniqueItems
            | Self::PropertyNames(_)
            | Self::Tuple { .. }
            | Self::Patterned { .. }
            | Self::Contains { .. }
            | Self::Unevaluated { .. }
            | Self::Reference(_)
            | Self::Unsupported { .. } => f.write_str(keyword),
        }
    }
}
