//! What a value may be.

use std::{
    collections::BTreeSet,
    fmt,
    hash::{BuildHasher, Hash, Hasher},
    ops::{BitAnd, BitOr},
    sync::Arc,
};

use indexmap::IndexMap;
use serde_json::Value;

use super::{Constraint, DefinitionId};

/// As in JSON Schema, `members`, `items` and each constraint speak only of values of their type.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Schema {
    pub description: Option<Arc<str>>,
    pub deprecated: bool,
    /// Messages must not show the value, or any value inside it.
    pub secret: bool,
    pub types: Types,
    pub nullable: bool,
    pub default: Option<Box<Value>>,
    pub members: Option<Members>,
    pub items: Option<Arc<Schema>>,
    pub constraints: Vec<Constraint>,
}

pub static ANY: Schema = Schema::of(Types::ALL);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Members {
    Inline(Shape),
    /// A definition that has properties. References to all others are written out when read.
    Named(DefinitionId),
}

/// An object with its hash, so that finding equal shapes does not walk each subtree again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    digest: u64,
    object: Arc<Object>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Object {
    pub properties: IndexMap<String, Schema>,
    pub required: BTreeSet<String>,
    pub extra: Extra,
}

/// What may stand under a key that is not among the properties.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Extra {
    /// Nothing where the schema gives a value's structure, anything inside `oneOf` and its like.
    #[default]
    Unstated,
    Forbidden,
    Anything,
    /// A CRD's `additionalProperties: true`: any value, but an object in it has no known field.
    Shallow,
    Values(Arc<Schema>),
}

/// A set of JSON types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const BOOLEAN: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    /// Includes the integers.
    pub const NUMBER: Self = Self(2 | 4);
    pub const STRING: Self = Self(8);
    pub const ARRAY: Self = Self(16);
    pub const OBJECT: Self = Self(32);
    pub const INT_OR_STRING: Self = Self(2 | 8);
    pub const ALL: Self = Self(63);

    const NAMES: [(Self, &str); 6] = [
        (Self::OBJECT, "object"),
        (Self::ARRAY, "array"),
        (Self::BOOLEAN, "boolean"),
        (Self::NUMBER, "number"),
        (Self::INTEGER, "integer"),
        (Self::STRING, "string"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| *known == name).map(|(types, _)| *types)
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NONE,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.as_f64().is_some_and(|n| n.fract() == 0.0) => Self::INTEGER,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    /// The single types in the set. `NUMBER` stands in for `INTEGER`.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let listed = move |one: &Self| self.contains(*one) && !(*one == Self::INTEGER && self.contains(Self::NUMBER));
        Self::NAMES.iter().map(|(one, _)| *one).filter(listed)
    }
}

impl BitOr for Types {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |one| Self::NAMES.iter().find(|(types, _)| *types == one).map(|(_, name)| *name);
        match *self {
            Self::ALL => f.write_str("any"),
            Self::NONE => f.write_str("null"),
            _ => f.write_str(&self.each().filter_map(name).collect::<Vec<_>>().join(" or ")),
        }
    }
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

impl From<Object> for Members {
    fn from(mut object: Object) -> Self {
        object.properties.shrink_to_fit();
        let hasher = foldhash::quality::FixedState::default();
        let rest = hasher.hash_one((&object.required, &object.extra));
        // A sum, because equality ignores the order of properties.
        let digest = object.properties.iter().map(|entry| hasher.hash_one(entry)).fold(rest, u64::wrapping_add);
        Self::Inline(Shape { digest, object: Arc::new(object) })
    }
}

impl Object {
    /// Whether it is a record of known fields, as opposed to a map or a free-form object.
    pub fn is_record(&self) -> bool {
        !self.properties.is_empty() || self.is_closed()
    }

    /// Whether, as a value's structure, it refuses unknown keys. A bare `required` list does not.
    pub fn is_closed(&self) -> bool {
        match self.extra {
            Extra::Unstated => !self.properties.is_empty() || self.required.is_empty(),
            Extra::Forbidden => true,
            Extra::Anything | Extra::Shallow | Extra::Values(_) => false,
        }
    }

    pub fn values(&self) -> Option<&Schema> {
        match &self.extra {
            Extra::Values(values) => Some(values),
            _ => None,
        }
    }
}

impl Schema {
    pub const fn of(types: Types) -> Self {
        Self {
            description: None,
            deprecated: false,
            secret: false,
            types,
            nullable: false,
            default: None,
            members: None,
            items: None,
            constraints: Vec::new(),
        }
    }

    pub fn object(object: Object) -> Self {
        Self { members: Some(object.into()), ..Self::of(Types::OBJECT) }
    }

    pub fn named(id: DefinitionId) -> Self {
        Self { members: Some(Members::Named(id)), ..Self::of(Types::OBJECT) }
    }

    pub fn list(items: Self) -> Self {
        Self { items: Some(Arc::new(items)), ..Self::of(Types::ARRAY) }
    }

    pub fn map(values: Self) -> Self {
        Self::object(Object { extra: Extra::Values(Arc::new(values)), ..Object::default() })
    }

    pub fn with(mut self, constraint: Constraint) -> Self {
        self.constraints.push(constraint);
        self
    }

    pub fn inline(&self) -> Option<&Object> {
        match &self.members {
            Some(Members::Inline(shape)) => Some(&shape.object),
            _ => None,
        }
    }

    pub fn reference(&self) -> Option<&DefinitionId> {
        match &self.members {
            Some(Members::Named(id)) => Some(id),
            _ => None,
        }
    }

    /// Changes the inline object, making one if there is none.
    pub fn edit_object(&mut self, edit: impl FnOnce(&mut Object)) {
        let mut object = match self.members.take() {
            Some(Members::Inline(shape)) => Arc::unwrap_or_clone(shape.object),
            _ => Object::default(),
        };
        edit(&mut object);
        self.members = Some(object.into());
    }

    pub fn enumeration(&self) -> Option<&[Value]> {
        self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Enum(values) => Some(values.as_slice()),
            _ => None,
        })
    }

    /// The schemas directly inside this one. References are not followed.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let object = self.inline().into_iter();
        object
            .flat_map(|object| object.properties.values().chain(object.values()))
            .chain(self.items.as_deref())
            .chain(self.constraints.iter().flat_map(Constraint::subschemas))
    }

    /// Changes the schemas that give the structure of the values directly inside this one.
    pub fn edit_parts(&mut self, edit: &mut impl FnMut(&mut Self)) {
        self.items.iter_mut().for_each(|items| edit(Arc::make_mut(items)));
        if self.inline().is_some() {
            self.edit_object(|object| {
                object.properties.values_mut().for_each(&mut *edit);
                if let Extra::Values(values) = &mut object.extra {
                    edit(Arc::make_mut(values));
                }
            });
        }
    }

    /// Calls `visit` with every definition that this schema refers to directly.
    pub fn visit_references<'s>(&'s self, visit: &mut impl FnMut(&'s DefinitionId)) {
        self.reference().into_iter().for_each(&mut *visit);
        self.children().for_each(|child| child.visit_references(visit));
    }
}
