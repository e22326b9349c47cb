//! Which difference is to blame for a fault in an object.

use serde_json::Value;

use super::{
    change::{Category, Impact, Trigger},
    graph::{Entry, Graph},
};
use crate::{
    base::path::{FieldPath, Segment},
    evaluate::{Fault, Problem},
};

/// A place in an object that a difference is about.
pub struct Use<'g, 'm> {
    pub entry: &'g Entry<'m>,
    pub path: FieldPath<'static>,
    pub is_set: bool,
}

pub fn uses<'g, 'm>(graph: &'g Graph<'m>, root: usize, object: &Value) -> Vec<Use<'g, 'm>> {
    let (mut pending, mut found) = (vec![(root, object, FieldPath::default())], Vec::new());
    while let Some((node, value, at)) = pending.pop() {
        for entry in &graph.nodes[node].entries {
            select(value, &entry.path.0, at.clone(), &mut |value, path| {
                found.push(Use { entry, path, is_set: !value.is_null() })
            });
        }
        for (path, child) in &graph.nodes[node].links {
            select(value, &path.0, at.clone(), &mut |value, path| {
                pending.extend(value.is_object().then_some((*child, value, path)))
            });
        }
    }
    found
}

/// Visits the values at a path. A missing last field is visited as null.
fn select<'v>(
    value: &'v Value,
    path: &[Segment],
    at: FieldPath<'static>,
    visit: &mut dyn FnMut(&'v Value, FieldPath<'static>),
) {
    match (path, value) {
        ([], _) => visit(value, at),
        ([Segment::Field(name), rest @ ..], Value::Object(_)) => {
            select(&value[&**name], rest, at.child(name.to_string()), visit)
        }
        ([Segment::Items, rest @ ..], Value::Array(items)) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| select(item, rest, at.child(Segment::Index(index)), visit));
        }
        ([Segment::Values, rest @ ..], Value::Object(entries)) => {
            entries.iter().for_each(|(key, value)| select(value, rest, at.child(key.clone()), visit));
        }
        _ => {}
    }
}

/// The difference that the fault is about, or else the nearest one above or below it that may have led to it.
pub fn cause<'u, 'g, 'm>(fault: &Fault, uses: &'u [Use<'g, 'm>]) -> Option<&'u Use<'g, 'm>> {
    let is_related = |one: &&Use| fault.path.0.starts_with(&one.path.0) || one.path.0.starts_with(&fault.path.0);
    let related = || uses.iter().filter(is_related);
    let distance = |one: &&Use| one.path.0.len().abs_diff(fault.path.0.len());
    let may_refuse = |one: &&Use| {
        let difference = &one.entry.difference;
        fault.refuses()
            && difference.impact != Impact::Safe
            && !matches!(difference.category, Category::Deprecated | Category::Renamed)
    };
    related()
        .filter(|one| is_about(one, fault))
        .min_by_key(distance)
        .or_else(|| related().filter(may_refuse).min_by_key(distance))
}

fn is_about(one: &Use, fault: &Fault) -> bool {
    let difference = &one.entry.difference;
    match (difference.trigger, &fault.problem) {
        (Trigger::Breaks(_), Problem::Unjudged { .. }) => one.path == fault.path,
        (Trigger::Breaks(constraint), _) => fault.constraint() == Some(constraint),
        _ if one.path != fault.path => false,
        (_, Problem::Deprecated(_)) => difference.category == Category::Deprecated,
        (_, Problem::UnknownField(_)) => difference.category == Category::Removed,
        (Trigger::Unset, problem) => matches!(problem, Problem::Missing) && difference.category == Category::Required,
        (Trigger::NotOfType, problem) => matches!(problem, Problem::Type { .. }),
        _ => false,
    }
}
