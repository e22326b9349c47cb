//! Which difference is to blame for a fault in an object.

use foldhash::HashMap;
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

/// All such places in one object.
pub struct Uses<'g, 'm> {
    pub all: Vec<Use<'g, 'm>>,
    /// For each path, the indices of the uses that are at it, and of those that are below it.
    by_path: HashMap<FieldPath<'static>, [Vec<usize>; 2]>,
}

impl<'g, 'm> Uses<'g, 'm> {
    pub fn of(graph: &'g Graph<'m>, root: usize, object: &Value) -> Self {
        let (all, mut by_path) = (uses(graph, root, object), HashMap::<_, [Vec<usize>; 2]>::default());
        for (index, one) in all.iter().enumerate() {
            for start in starts(&one.path) {
                let is_below = start.0.len() < one.path.0.len();
                by_path.entry(start).or_default()[usize::from(is_below)].push(index);
            }
        }
        Self { all, by_path }
    }

    /// The difference that the fault is about, or else the nearest one above or below it that may have led to it.
    pub fn cause(&self, fault: &Fault) -> Option<&Use<'g, 'm>> {
        let above = starts(&fault.path).filter_map(|start| self.by_path.get(&start)).flat_map(|[at, _]| at);
        let below = self.by_path.get(&fault.path).into_iter().flat_map(|[_, below]| below);
        let mut related = Vec::from_iter(above.chain(below).copied());
        related.sort_by_key(|index| (self.all[*index].path.0.len().abs_diff(fault.path.0.len()), *index));
        let related = || related.iter().map(|index| &self.all[*index]);
        let may_refuse = |one: &&Use| {
            let difference = &one.entry.difference;
            fault.refuses()
                && difference.impact != Impact::Safe
                && !matches!(difference.category, Category::Deprecated | Category::Renamed)
        };
        related().find(|one| is_about(one, fault)).or_else(|| related().find(may_refuse))
    }
}

/// The path itself, and all that it starts with.
fn starts(path: &FieldPath<'static>) -> impl Iterator<Item = FieldPath<'static>> {
    (0..=path.0.len()).map(|length| FieldPath(path.0[..length].to_vec()))
}

fn uses<'g, 'm>(graph: &'g Graph<'m>, root: usize, object: &Value) -> Vec<Use<'g, 'm>> {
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
