//! CEL's static types, and when one fits another.

use std::{collections::BTreeMap, fmt, sync::Arc};

#[derive(Debug, Clone)]
pub enum Static {
    /// Known only when the expression runs.
    Dyn,
    /// That of the items of `[]`, which becomes whatever it is used as.
    Open,
    /// A type without parts, by its name in CEL.
    Named(&'static str),
    List(Arc<Static>),
    Map(Arc<Static>, Arc<Static>),
    Optional(Arc<Static>),
    /// Two are the same type only if they are the same allocation.
    Object(Arc<BTreeMap<String, Static>>),
    /// In a signature, `A` or `B`.
    Parameter(usize),
}

/// What the parameters of a signature stand for in one call.
pub type Bindings = [Option<Static>; 2];

impl Static {
    pub const BOOL: Self = Self::Named("bool");
    pub const INT: Self = Self::Named("int");
    pub const STRING: Self = Self::Named("string");

    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Named(own) if *own == name)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Dyn | Self::Open)
    }

    /// Whether all its values have the size 1.
    pub(super) fn is_scalar(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_scalar(),
            _ => ["bool", "int", "uint", "double", "duration", "timestamp"].iter().any(|name| self.is(name)),
        }
    }

    fn takes_null(&self) -> bool {
        match self {
            Self::Named(name) => !["bool", "int", "uint", "double", "string", "bytes", "type"].contains(name),
            other => matches!(other, Self::Object(_) | Self::Optional(_)),
        }
    }

    /// The type that has the values of both. `None` if they cannot stand in each other's place.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Open, known) | (known, Self::Open) => known.clone(),
            (Self::Dyn, _) | (_, Self::Dyn) => Self::Dyn,
            (Self::Named(a), Self::Named(b)) if a == b => self.clone(),
            (Self::Named("null"), known) | (known, Self::Named("null")) if known.takes_null() => known.clone(),
            (Self::List(a), Self::List(b)) => Self::List(a.join(b)?.into()),
            (Self::Optional(a), Self::Optional(b)) => Self::Optional(a.join(b)?.into()),
            (Self::Map(a, x), Self::Map(b, y)) => Self::Map(a.join(b)?.into(), x.join(y)?.into()),
            (Self::Object(a), Self::Object(b)) if Arc::ptr_eq(a, b) => self.clone(),
            _ => return None,
        })
    }

    /// As the items of one list must be.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Open, _) | (_, Self::Open) | (Self::Dyn, Self::Dyn) => true,
            (Self::Named(a), Self::Named(b)) => a == b,
            (Self::List(a), Self::List(b)) | (Self::Optional(a), Self::Optional(b)) => a.is_same_as(b),
            (Self::Map(a, x), Self::Map(b, y)) => a.is_same_as(b) && x.is_same_as(y),
            (Self::Object(a), Self::Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Whether an argument fits this parameter of a signature.
    pub(super) fn takes(&self, argument: &Self, bindings: &mut Bindings) -> bool {
        match (self, argument) {
            (Self::Parameter(index), _) => {
                let joined = bindings[*index].as_ref().map_or(Some(argument.clone()), |bound| bound.join(argument));
                joined.map(|joined| bindings[*index] = Some(joined)).is_some()
            }
            (Self::List(a), Self::List(b)) | (Self::Optional(a), Self::Optional(b)) => a.takes(b, bindings),
            (Self::Map(a, x), Self::Map(b, y)) => a.takes(b, bindings) && x.takes(y, bindings),
            _ => self.join(argument).is_some(),
        }
    }

    pub(super) fn bound(&self, bindings: &Bindings) -> Self {
        match self {
            Self::Parameter(index) => bindings[*index].clone().unwrap_or(Self::Open),
            Self::List(item) => Self::List(item.bound(bindings).into()),
            Self::Optional(inner) => Self::Optional(inner.bound(bindings).into()),
            Self::Map(key, value) => Self::Map(key.bound(bindings).into(), value.bound(bindings).into()),
            other => other.clone(),
        }
    }
}

impl fmt::Display for Static {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dyn | Self::Open | Self::Parameter(_) => f.write_str("dyn"),
            Self::Named(name) => f.write_str(name),
            Self::List(item) => write!(f, "list({item})"),
            Self::Map(key, value) => write!(f, "map({key}, {value})"),
            Self::Optional(inner) => write!(f, "optional({inner})"),
            Self::Object(_) => f.write_str("object"),
        }
    }
}
