//! The way from the top of an object or a schema to something inside it.

use std::{borrow::Cow, fmt};

use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Segment<'a> {
    Field(Cow<'a, str>),
    Index(usize),
    /// Each item of a list.
    Items,
    /// Each value of a map.
    Values,
    /// Each key of a map.
    Keys,
}

/// Spelled `spec.ports[].name`, with `{}` for a map's values. The alternate form, `{:#}`, has `[*]` for both.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct FieldPath<'a>(pub Vec<Segment<'a>>);

impl<'a> From<&'a str> for Segment<'a> {
    fn from(name: &'a str) -> Self {
        Self::Field(name.into())
    }
}

impl From<String> for Segment<'_> {
    fn from(name: String) -> Self {
        Self::Field(name.into())
    }
}

impl Segment<'_> {
    pub fn name(&self) -> Option<&str> {
        if let Self::Field(name) = self { Some(name) } else { None }
    }

    pub fn find<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        if let Self::Index(index) = self { value.get(index) } else { value.get(self.name()?) }
    }
}

impl FieldPath<'static> {
    /// Each value inside this one that is no list or object, with the way to it.
    pub fn leaves(value: &Value) -> Vec<(Self, &Value)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(Self::default(), value)]);
        while let Some((path, value)) = pending.pop() {
            match value {
                Value::Object(fields) => {
                    pending.extend(fields.iter().rev().map(|(key, one)| (path.child(key.clone()), one)))
                }
                Value::Array(items) => {
                    pending.extend(
                        items.iter().enumerate().rev().map(|(index, one)| (path.child(Segment::Index(index)), one)),
                    );
                }
                _ => leaves.push((path, value)),
            }
        }
        leaves
    }

    /// `a.b[]`, `a{}.b` or `a['b.c']`, with or without a dot in front.
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut path = Self::default();
        while !text.is_empty() && text != "." {
            let (segment, rest) = match (text.strip_prefix("[]"), text.strip_prefix("{}"), text.strip_prefix("['")) {
                (Some(rest), ..) => (Segment::Items, rest),
                (_, Some(rest), _) => (Segment::Values, rest),
                (.., Some(rest)) => rest.split_once("']").map(|(name, rest)| (name.to_owned().into(), rest))?,
                _ => {
                    let text = text.strip_prefix('.').unwrap_or(text);
                    let (name, rest) =
                        text.split_at(Some(text.find(['.', '[', '{']).unwrap_or(text.len())).filter(|end| *end > 0)?);
                    (name.to_owned().into(), rest)
                }
            };
            path.0.push(segment);
            text = rest;
        }
        Some(path)
    }
}

impl<'a> FieldPath<'a> {
    /// The same for any item of each list.
    pub fn without_indices(&self) -> Self {
        Self(
            self.0
                .iter()
                .map(|one| if matches!(one, Segment::Index(_)) { Segment::Items } else { one.clone() })
                .collect(),
        )
    }

    pub fn of<S: Into<Segment<'a>>>(segments: impl IntoIterator<Item = S>) -> Self {
        Self(segments.into_iter().map(Into::into).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn child(&self, segment: impl Into<Segment<'a>>) -> Self {
        Self(self.0.iter().cloned().chain([segment.into()]).collect())
    }

    pub fn join(&self, rest: &Self) -> Self {
        Self([&self.0[..], &rest.0].concat())
    }

    /// Its first steps.
    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length).cloned().collect())
    }

    /// What it leads to in a value.
    pub fn find<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(value, |value, step| step.find(value))
    }

    pub fn find_mut<'v>(&self, value: &'v mut Value) -> Option<&'v mut Value> {
        self.0.iter().try_fold(value, |value, step| match step {
            Segment::Index(index) => value.get_mut(index),
            _ => value.get_mut(step.name()?),
        })
    }

    pub fn to_static(&self) -> FieldPath<'static> {
        let owned = |segment: &Segment| match segment {
            Segment::Field(name) => name.to_string().into(),
            Segment::Index(index) => Segment::Index(*index),
            Segment::Items => Segment::Items,
            Segment::Values => Segment::Values,
            Segment::Keys => Segment::Keys,
        };
        FieldPath(self.0.iter().map(owned).collect())
    }

    /// The same as a JSON pointer, for people: nothing is escaped.
    pub fn pointer(&self) -> String {
        let step = |segment: &Segment| match segment {
            Segment::Field(name) => format!("/{name}"),
            Segment::Index(index) => format!("/{index}"),
            Segment::Items | Segment::Values | Segment::Keys => "/*".to_owned(),
        };
        self.0.iter().map(step).collect()
    }
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, segment)| match segment {
            Segment::Field(name) => f.write_str(if at > 0 { "." } else { "" }).and(f.write_str(name)),
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Items | Segment::Values if f.alternate() => f.write_str("[*]"),
            Segment::Items => f.write_str("[]"),
            Segment::Values => f.write_str("{}"),
            Segment::Keys => f.write_str(if at > 0 { " keys" } else { "keys" }),
        })
    }
}
