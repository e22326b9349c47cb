//! The values of `type`.

use std::fmt;

use serde_json::Value;

bitflags::bitflags! {
    /// A set of JSON types.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Types: u8 {
        const BOOLEAN = 1;
        const INTEGER = 1 << 1;
        /// Includes the integers.
        const NUMBER = Self::INTEGER.bits() | 1 << 2;
        const STRING = 1 << 3;
        const ARRAY = 1 << 4;
        const OBJECT = 1 << 5;
    }
}

impl Types {
    pub const NONE: Self = Self::empty();
    pub const ALL: Self = Self::all();
    pub const INT_OR_STRING: Self = Self::INTEGER.union(Self::STRING);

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

    /// The single types in the set. `NUMBER` stands in for `INTEGER`.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let listed = move |one: &Self| self.contains(*one) && !(*one == Self::INTEGER && self.contains(Self::NUMBER));
        Self::NAMES.iter().map(|(one, _)| *one).filter(listed)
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Types;

    #[test]
    fn a_whole_number_is_an_integer_and_an_integer_is_a_number() {
        assert_eq!([json!(1.0), json!(1.5)].map(|n| Types::of(&n)), [Types::INTEGER, Types::NUMBER]);
        assert!(Types::NUMBER.contains(Types::INTEGER) && !Types::INTEGER.contains(Types::NUMBER));
        assert_eq!((Types::NUMBER | Types::INT_OR_STRING).to_string(), "number or string");
    }
}
