//! What a schema demands of a value beyond its type.

use std::{fmt, sync::Arc};

use serde_json::{Number, Value};

use super::{Schema, Types};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Constraint {
    Enum(Vec<Value>),
    Range {
        bound: Bound,
        limit: Number,
        exclusive: bool,
    },
    MultipleOf(Number),
    Size {
        bound: Bound,
        measure: Measure,
        limit: u64,
    },
    /// In RE2's syntax, unanchored.
    Pattern(String),
    Format(Format),
    UniqueItems,
    /// No two items of a list agree in all of these properties.
    UniqueKeys(Vec<String>),
    PropertyNames(Arc<Schema>),
    AllOf(Vec<Schema>),
    AnyOf(Vec<Schema>),
    OneOf(Vec<Schema>),
    Not(Arc<Schema>),
    Rule(Arc<Rule>),
    /// A keyword that the model cannot hold, kept so that it is reported.
    Unsupported {
        keyword: String,
        reason: &'static str,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bound {
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Measure {
    Characters,
    Bytes,
    Items,
    Properties,
}

/// An entry of `x-kubernetes-validations`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub rule: String,
    pub message: Option<String>,
    pub message_expression: Option<String>,
    pub optional_old_self: Option<bool>,
}

/// A format that somebody validates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Int32,
    Quantity,
    /// What Go decodes into a `[]byte`: unlike `Byte`, it may be empty or hold line breaks.
    GoBytes,
    /// What Go decodes into a `time.Time`.
    GoTime,
    BsonObjectId,
    Byte,
    Cidr,
    CreditCard,
    Date,
    DateTime,
    Duration,
    Email,
    HexColor,
    Hostname,
    Ipv4,
    Ipv6,
    Isbn,
    Isbn10,
    Isbn13,
    Mac,
    RgbColor,
    Ssn,
    Uri,
    Uuid,
    Uuid3,
    Uuid4,
    Uuid5,
}

impl Format {
    const NAMES: [(Self, &str); 27] = [
        (Self::BsonObjectId, "bsonobjectid"),
        (Self::Byte, "byte"),
        (Self::Cidr, "cidr"),
        (Self::CreditCard, "creditcard"),
        (Self::Date, "date"),
        (Self::DateTime, "date-time"),
        (Self::Duration, "duration"),
        (Self::Email, "email"),
        (Self::HexColor, "hexcolor"),
        (Self::Hostname, "hostname"),
        (Self::Ipv4, "ipv4"),
        (Self::Ipv6, "ipv6"),
        (Self::Isbn, "isbn"),
        (Self::Isbn10, "isbn10"),
        (Self::Isbn13, "isbn13"),
        (Self::Mac, "mac"),
        (Self::RgbColor, "rgbcolor"),
        (Self::Ssn, "ssn"),
        (Self::Uri, "uri"),
        (Self::Uuid, "uuid"),
        (Self::Uuid3, "uuid3"),
        (Self::Uuid4, "uuid4"),
        (Self::Uuid5, "uuid5"),
        (Self::Int32, "int32"),
        (Self::Quantity, "quantity"),
        (Self::GoBytes, "byte"),
        (Self::GoTime, "date-time"),
    ];

    /// The API server ignores dashes in a format's name.
    pub fn named(name: &str) -> Option<Self> {
        let undashed = |text| str::chars(text).filter(|c| *c != '-');
        Self::NAMES.iter().find(|(_, known)| undashed(known).eq(undashed(name))).map(|(format, _)| *format)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(format, _)| *format == self).map_or("", |(_, name)| name)
    }
}

impl Constraint {
    /// The types of value that it speaks of. All others pass.
    pub fn applies_to(&self) -> Types {
        match self {
            Self::Format(Format::Int32) => Types::INTEGER,
            Self::Range { .. } | Self::MultipleOf(_) => Types::NUMBER,
            Self::Size { measure: Measure::Items, .. } | Self::UniqueItems | Self::UniqueKeys(_) => Types::ARRAY,
            Self::Size { measure: Measure::Properties, .. } | Self::PropertyNames(_) => Types::OBJECT,
            Self::Size { .. } | Self::Pattern(_) | Self::Format(_) => Types::STRING,
            _ => Types::ALL,
        }
    }

    /// Whether it is a bound that is at least as tight as the other.
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Range { bound, limit, .. }, Self::Range { bound: side, limit: other, exclusive: false }) => {
                bound == side
                    && if *bound == Bound::Min {
                        limit.as_f64() >= other.as_f64()
                    } else {
                        limit.as_f64() <= other.as_f64()
                    }
            }
            _ => self == other,
        }
    }

    pub fn subschemas(&self) -> &[Schema] {
        match self {
            Self::AllOf(all) | Self::AnyOf(all) | Self::OneOf(all) => all,
            Self::Not(one) | Self::PropertyNames(one) => std::slice::from_ref(one),
            _ => &[],
        }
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
            Self::AllOf(_) => "allOf",
            Self::AnyOf(_) => "anyOf",
            Self::OneOf(_) => "oneOf",
            Self::Not(_) => "not",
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
            Self::Rule(rule) => write!(f, "rule {}", crate::text::one_line(&rule.rule)),
            _ => f.write_str(keyword),
        }
    }
}
