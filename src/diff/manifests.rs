//! Which differences touch the user's own objects.

use serde_json::Value;

use super::{
    change::{Severity, Trigger},
    graph::{Entry, Graph},
};
use crate::{
    base::path::{FieldPath, Segment},
    evaluate,
    model::Types,
};

/// Calls `found` with each difference that the value runs into, its severity there and its concrete path.
pub fn touched<'g, 'm>(
    graph: &'g Graph<'m>,
    node: usize,
    value: &Value,
    at: &FieldPath<'static>,
    found: &mut dyn FnMut(&'g Entry<'m>, Severity, &FieldPath),
) {
    for entry in &graph.nodes[node].entries {
        let stated = entry.difference.severity;
        select(value, &entry.path.0, at, &mut |value, path| match (entry.difference.trigger, value.is_null()) {
            (Trigger::Unset, true) | (Trigger::Set, false) => found(entry, stated, path),
            (Trigger::NotOfType(types), false) if !types.contains(Types::of(value)) => found(entry, stated, path),
            (Trigger::Breaks(constraint), false) => match evaluate::holds(constraint, value) {
                Some(false) => found(entry, Severity::Breaking, path),
                Some(true) => {}
                None => found(entry, Severity::Warning, path),
            },
            _ => {}
        });
    }
    for (path, child) in &graph.nodes[node].links {
        select(value, &path.0, at, &mut |value, path| {
            if value.is_object() {
                touched(graph, *child, value, path, found);
            }
        });
    }
}

/// Visits the values at a path. A missing last field is visited as null.
fn select(
    value: &Value,
    path: &[Segment],
    at: &FieldPath<'static>,
    visit: &mut dyn FnMut(&Value, &FieldPath<'static>),
) {
    let joined = |name: &str| at.child(name.to_owned());
    match (path, value) {
        ([], _) => visit(value, at),
        ([Segment::Field(name), rest @ ..], Value::Object(_)) => select(&value[&**name], rest, &joined(name), visit),
        ([Segment::Items, rest @ ..], Value::Array(items)) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| select(item, rest, &at.child(Segment::Index(index)), visit));
        }
        ([Segment::Values, rest @ ..], Value::Object(entries)) => {
            entries.iter().for_each(|(key, value)| select(value, rest, &joined(key), visit))
        }
        _ => {}
    }
}
