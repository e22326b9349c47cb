//! How the API server shows an object to a rule: which schemas are lists, maps and records, which strings are
//! parsed, and how property names are escaped.

use crate::model::{Constraint, Format, Model, Schema, Types};

/// A value that holds other values.
#[derive(Debug, Clone, Copy)]
pub enum Container<'m> {
    /// With the schema of its items, if there is one.
    List(Option<&'m Schema>),
    /// An object with arbitrary keys, and the schema of its values.
    Map(&'m Schema),
    /// An object with fixed properties.
    Record,
}

/// A property of a record.
#[derive(Debug, Clone, Copy)]
pub struct Property<'m> {
    pub schema: &'m Schema,
    pub is_required: bool,
}

/// A list's `x-kubernetes-list-type`. Lists of type `set` and `map` are equal in any order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Fixed,
    Set,
    Keyed,
}

/// What a string is to a rule, by its format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Text {
    String,
    Bytes,
    Duration,
    Timestamp,
}

impl<'m> Container<'m> {
    /// `None` for a scalar, and for a schema that allows several types.
    pub fn of(schema: &'m Schema) -> Option<Self> {
        match schema.types {
            Types::ARRAY => Some(Self::List(schema.items.as_deref())),
            Types::OBJECT => match schema.inline() {
                Some(object) if !object.is_record() => Some(object.values().map_or(Self::Record, Self::Map)),
                _ => Some(Self::Record),
            },
            _ => None,
        }
    }
}

impl<'m> Property<'m> {
    /// Looks for the property in the record itself, and then in its `allOf`. `name` is unescaped.
    pub fn find(model: &'m Model, record: &'m Schema, name: &str) -> Option<Self> {
        static STRING: Schema = Schema::of(Types::STRING);

        let all_of = record.constraints.iter().filter(|constraint| matches!(constraint, Constraint::AllOf(_)));
        let parts = all_of.flat_map(Constraint::subschemas).filter_map(Schema::inline);
        for object in model.object(record).into_iter().chain(parts) {
            if let Some(schema) = object.properties.get(name) {
                return Some(Self { schema, is_required: object.required.contains(name) });
            }
        }
        // A resource's `metadata` is usually a bare `type: object`, and a rule can still read these two fields.
        let is_metadata_name = record.members.is_none() && matches!(name, "name" | "generateName");
        is_metadata_name.then_some(Self { schema: &STRING, is_required: false })
    }
}

impl Order {
    pub fn of(list: &Schema) -> Order {
        let of = |constraint: &Constraint| match constraint {
            Constraint::UniqueItems => Some(Order::Set),
            Constraint::UniqueKeys(_) => Some(Order::Keyed),
            _ => None,
        };
        list.constraints.iter().find_map(of).unwrap_or(Order::Fixed)
    }
}

impl Text {
    pub fn of(string: &Schema) -> Self {
        let of = |constraint: &Constraint| match constraint {
            Constraint::Format(Format::Byte) => Some(Self::Bytes),
            Constraint::Format(Format::Duration) => Some(Self::Duration),
            Constraint::Format(Format::Date | Format::DateTime) => Some(Self::Timestamp),
            _ => None,
        };
        string.constraints.iter().find_map(of).unwrap_or(Self::String)
    }
}

/// A property's name as a rule writes it.
pub fn escaped(name: &str) -> String {
    match name {
        "true" | "false" | "null" | "in" | "namespace" => format!("__{name}__"),
        _ => name
            .replace("__", "__underscores__")
            .replace('.', "__dot__")
            .replace('-', "__dash__")
            .replace('/', "__slash__"),
    }
}

/// Undoes Kubernetes' escaping of property names.
pub fn unescaped(name: &str) -> String {
    const ESCAPES: [(&str, &str); 4] =
        [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    if !name.contains("__") {
        return name.to_owned();
    }
    // A reserved word is escaped as a whole, as in `__namespace__`.
    if let Some(word) = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"))
        && !word.contains('_')
        && !ESCAPES.iter().any(|(escape, _)| *escape == name)
    {
        return word.to_owned();
    }
    let mut plain = String::new();
    let mut rest = name;
    while let Some(character) = rest.chars().next() {
        if let Some((escape, meaning)) = ESCAPES.iter().find(|(escape, _)| rest.starts_with(escape)) {
            plain.push_str(meaning);
            rest = &rest[escape.len()..];
        } else {
            plain.push(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    #[test]
    fn escaped_names_are_undone() {
        let names = ["__namespace__", "a__dash__b__dot__c", "__underscores__x", "__dot__"].map(super::unescaped);
        assert_eq!(names, ["namespace", "a-b.c", "__x", "."]);
    }
}
