//! CEL's values. The lists and maps of an object stay where they are, and get their types as they are read.

use std::{borrow::Cow, net::IpAddr, rc::Rc};

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, GeneralPurposeConfig},
};
use ipnet::IpNet;
use serde_json::Value;

use super::{
    machine::{NO_OVERLOAD, PLACEHOLDER, Result, Stop, error},
    time,
};
use crate::{
    base::placeholder::Placeholders,
    cel::{NamedFormat, Order, Text},
    evaluate::quantity::Quantity,
    model::{ANY, Model, Object, Schema, Types},
};

/// Go does not look at the bits after the last byte.
const GO_BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// A value in the object that is being validated, with the schema that gives it its CEL type.
#[derive(Clone, Copy)]
pub struct Subject<'v> {
    pub model: &'v Model,
    pub schema: &'v Schema,
    pub value: &'v Value,
    /// Set for a CRD's own rule, which does not see the fields that the schema preserves without declaring them.
    pub hides_undeclared: bool,
    /// Reading one of these stops the evaluation, unless `&&`, `||`, `all` or `exists` is decided without it.
    pub placeholders: Placeholders,
}

#[derive(Clone)]
pub enum Val<'v> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(Cow<'v, str>),
    Bytes(Rc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    /// In nanoseconds since 1970, with the offset in seconds that it was written with.
    Timestamp(i128, i32),
    /// The sum of no items. It is 0 of whichever type it meets, since only the server's checker knows its own.
    Zero,
    /// A field of a made map that stops whoever reads it.
    Failed(Stop),
    List(List<'v>),
    Map(Map<'v>),
    Optional(Option<Rc<Val<'v>>>),
    Type(&'static str),
    Url(Rc<str>),
    Ip(IpAddr),
    Cidr(IpNet),
    Quantity(Quantity),
    Semver(Rc<semver::Version>),
    Format(NamedFormat),
}

#[derive(Clone)]
pub enum List<'v> {
    Stored(Subject<'v>),
    Made(Rc<[Val<'v>]>, Order),
}

#[derive(Clone)]
pub enum Map<'v> {
    Stored(Subject<'v>),
    Made(Rc<[(Val<'v>, Val<'v>)]>),
}

impl<'v> Subject<'v> {
    pub(super) fn read(self) -> Result<Val<'v>> {
        Ok(match self.value {
            Value::Null => Val::Null,
            Value::Bool(on) => Val::Bool(*on),
            Value::Number(number) => match (number.as_i64(), number.as_f64().unwrap_or_default()) {
                (_, double) if self.schema.types == Types::NUMBER || double.fract() != 0.0 || double.abs() > 9.3e18 => {
                    Val::Double(double)
                }
                (whole, double) => Val::Int(whole.unwrap_or(double as i64)),
            },
            Value::String(text) if self.placeholders.is_one(text) => return Err(PLACEHOLDER),
            Value::String(text) => match Text::of(self.schema) {
                Text::String => text.as_str().into(),
                Text::Bytes => Val::Bytes(GO_BASE64.decode(text).map_err(|_| error("it is not base64"))?.into()),
                Text::Duration => Val::Duration(time::stored_duration(text)?),
                Text::Timestamp => time::instant(text).map(|(at, offset)| Val::Timestamp(at, offset))?,
            },
            Value::Array(_) => Val::List(List::Stored(self)),
            Value::Object(_) => Val::Map(Map::Stored(self)),
        })
    }

    fn object(self) -> Option<&'v Object> {
        self.model.object(self.schema)
    }

    /// To a rule, a null field is absent, but a key of a map is there whatever its value.
    fn field(self, name: &str) -> Option<Self> {
        let (value, object) = (self.value.get(name)?, self.object());
        let declared = object.and_then(|object| object.properties.get(name));
        let schema = declared.or(object.and_then(Object::values));
        let is_hidden =
            schema.is_none() && self.hides_undeclared && self.schema.types == Types::OBJECT && !self.schema.embedded;
        let is_absent = is_hidden || value.is_null() && (declared.is_some() || schema.is_none());
        (!is_absent).then(|| Self { value, schema: schema.unwrap_or(&ANY), ..self })
    }
}

impl<'v> List<'v> {
    pub fn len(&self) -> usize {
        match self {
            Self::Stored(list) => list.value.as_array().map_or(0, Vec::len),
            Self::Made(items, _) => items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Result<Val<'v>>> {
        match self {
            Self::Stored(list) => {
                let schema = list.schema.items.as_deref().unwrap_or(&ANY);
                Some(Subject { value: list.value.get(index)?, schema, ..*list }.read())
            }
            Self::Made(items, _) => items.get(index).cloned().map(Ok),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<Val<'v>>> {
        (0..).map_while(|index| self.get(index))
    }

    pub fn order(&self) -> Order {
        match self {
            Self::Stored(list) => Order::of(list.schema),
            Self::Made(_, order) => *order,
        }
    }
}

impl<'v> Map<'v> {
    pub fn len(&self) -> usize {
        match self {
            Self::Stored(map) => map.value.as_object().map_or(0, serde_json::Map::len),
            Self::Made(entries) => entries.len(),
        }
    }

    /// A map is searched for `key` as the rule spells it, and a record for `field`, which is `key` unescaped.
    pub fn select(&self, key: &str, field: &str) -> Option<Result<Val<'v>>> {
        match self {
            Self::Stored(map) if key != field && map.object().is_none_or(|object| object.values().is_none()) => {
                map.field(field).map(Subject::read)
            }
            Self::Stored(map) => map.field(key).map(Subject::read),
            Self::Made(entries) => entries
                .iter()
                .find(|(known, _)| matches!(known, Val::Str(known) if known == key))
                .map(|(_, value)| if let Val::Failed(stop) = value { Err(stop.clone()) } else { Ok(value.clone()) }),
        }
    }

    /// Whether it has the key, if only with a null.
    pub fn has_null(&self, key: &Val) -> bool {
        matches!((self, key), (Self::Stored(map), Val::Str(key)) if map.value.get(&**key).is_some_and(Value::is_null))
    }

    pub fn entries(&self) -> Result<Vec<(Val<'v>, Val<'v>)>> {
        match self {
            Self::Stored(map) => {
                let entry = |key: &'v String| {
                    Ok((
                        key.as_str().into(),
                        Subject { hides_undeclared: false, ..*map }.field(key).map_or(Ok(Val::Null), Subject::read)?,
                    ))
                };
                map.value.as_object().into_iter().flat_map(serde_json::Map::keys).map(entry).collect()
            }
            Self::Made(entries) => Ok(entries.to_vec()),
        }
    }
}

impl<'v> Val<'v> {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(List::Made(items.into_iter().collect(), Order::Fixed))
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    /// Gives the sum of no items the type of the other value.
    pub fn beside(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Zero, Self::Double(_)) => Self::Double(0.0),
            (Self::Zero, Self::Uint(_)) => Self::Uint(0),
            (Self::Zero, Self::Duration(_) | Self::Timestamp(..)) => Self::Duration(0),
            (Self::Zero, Self::Zero) => Self::Zero,
            (Self::Zero, _) => Self::Int(0),
            _ => self.clone(),
        }
    }

    pub fn truth(&self) -> Result<bool> {
        if let Self::Bool(on) = self { Ok(*on) } else { Err(NO_OVERLOAD) }
    }

    pub fn unwrapped(self) -> Result<Option<Self>> {
        if let Self::Optional(inner) = self { Ok(inner.map(Rc::unwrap_or_clone)) } else { Err(NO_OVERLOAD) }
    }

    /// The number of bytes or items, which is what an operation on the whole value is charged for.
    pub fn weight(&self) -> usize {
        match self {
            Self::Str(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(list) => list.len(),
            Self::Map(map) => map.len(),
            _ => 0,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Zero => "int",
            Self::Failed(_) => "error",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Str(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(..) => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
        }
    }
}

impl<'v> From<&'v str> for Val<'v> {
    fn from(text: &'v str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Val<'_> {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<bool> for Val<'_> {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

impl From<i64> for Val<'_> {
    fn from(whole: i64) -> Self {
        Self::Int(whole)
    }
}
