//! One change to a value.

use serde_json::{Map, Value};

use crate::base::path::{FieldPath, Segment};

/// Each path has fields and indices only. What is missing on the way to a new place is made.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    Set { path: FieldPath<'static>, value: Value },
    Move { from: FieldPath<'static>, to: FieldPath<'static> },
    Remove { path: FieldPath<'static> },
}

impl Edit {
    /// The same edit, for a value that stands at `start`.
    pub fn under(&self, start: &FieldPath<'static>) -> Self {
        match self {
            Self::Set { path, value } => Self::Set { path: start.join(path), value: value.clone() },
            Self::Move { from, to } => Self::Move { from: start.join(from), to: start.join(to) },
            Self::Remove { path } => Self::Remove { path: start.join(path) },
        }
    }

    pub fn apply(&self, root: &mut Value) {
        match self {
            Self::Set { path, value } => put(root, &path.0, value.clone()),
            Self::Move { from, to } => take(root, &from.0).into_iter().for_each(|value| put(root, &to.0, value)),
            Self::Remove { path } => drop(take(root, &path.0)),
        }
    }
}

pub fn at_path<'v>(root: &'v Value, path: &[Segment]) -> Option<&'v Value> {
    path.iter().try_fold(root, |value, segment| match segment {
        Segment::Index(index) => value.get(index),
        other => value.get(other.name()?),
    })
}

/// A value that holds nothing but this one, at the path.
pub(super) fn wrapped(path: &[Segment], value: Value) -> Value {
    path.iter().rev().fold(value, |inner, segment| match segment.name() {
        Some(name) => Map::from_iter([(name.to_owned(), inner)]).into(),
        None => vec![inner].into(),
    })
}

fn child<'v>(value: &'v mut Value, segment: &Segment) -> Option<&'v mut Value> {
    match segment {
        Segment::Index(index) => value.get_mut(index),
        other => value.get_mut(other.name()?),
    }
}

fn put(place: &mut Value, path: &[Segment], value: Value) {
    let Some((first, rest)) = path.split_first() else { return *place = value };
    if let Some(inner) = child(place, first) {
        return put(inner, rest, value);
    }
    match (place, first.name()) {
        (Value::Object(fields), Some(name)) => drop(fields.insert(name.to_owned(), wrapped(rest, value))),
        (other, _) => *other = wrapped(path, value),
    }
}

fn take(root: &mut Value, path: &[Segment]) -> Option<Value> {
    let (last, above) = path.split_last()?;
    above.iter().try_fold(root, child)?.as_object_mut()?.shift_remove(last.name()?)
}
