//! How the server shows an object to a rule.

use crate::model::{Constraint, Format, Schema};

/// Lists of type `set` and `map` are equal in any order.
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
    let reserved = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) =
        reserved.filter(|word| !word.contains('_') && !ESCAPES.iter().any(|(escape, _)| *escape == name))
    {
        return word.to_owned();
    }
    let (mut out, mut rest) = (String::new(), name);
    while let Some(first) = rest.chars().next() {
        let escape = ESCAPES.iter().find(|(escape, _)| rest.starts_with(escape));
        let (length, text) =
            escape.map_or((first.len_utf8(), &rest[..first.len_utf8()]), |(escape, text)| (escape.len(), *text));
        out.push_str(text);
        rest = &rest[length..];
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn escaped_names_are_undone() {
        let names = ["__namespace__", "a__dash__b__dot__c", "__underscores__x", "__dot__"].map(super::unescaped);
        assert_eq!(names, ["namespace", "a-b.c", "__x", "."]);
    }
}
