//! Looks for a witness, and confirms it on both sides.

use serde_json::Value;

use super::{builder::Builder, hints::Hints, view::View};
use crate::{
    base::path::FieldPath,
    diff::{blame::Uses, graph::Graph, side::Side},
    evaluate::Fault,
    model::{Constraint, Schema},
};

/// How many values that break the changed part are tried inside a whole object.
const MOST_ATTEMPTS: usize = 24;

/// An object of a kind that is gone.
pub fn of_kind(old: &Side, kind: &str) -> Option<Value> {
    let definition = old.stated(kind)?;
    Builder::new(old.evaluator(), definition).valid(&definition.schema).filter(|object| is_accepted(old, kind, object))
}

fn is_accepted(side: &Side, kind: &str, object: &Value) -> bool {
    side.judge(kind, object).is_some_and(|faults| !faults.iter().any(Fault::refuses))
}

/// An object of the kind that is refused because of the change with this id, which is at the path.
pub fn of_change(
    [old, new]: [&Side; 2],
    graph: &Graph,
    (root, kind): (usize, &str),
    id: &str,
    path: &FieldPath,
) -> Option<Value> {
    let (before, after) = (old.stated(kind)?, new.stated(kind)?);
    let (site, new_site) = (
        View::at(old.evaluator().model, &before.schema, &path.0),
        View::at(new.evaluator().model, &after.schema, &path.0),
    );
    let confirmed = |object: &Value| {
        let faults = new
            .judge(kind, object)
            .filter(|faults| faults.iter().any(Fault::refuses) && is_accepted(old, kind, object));
        faults.is_some_and(|faults| {
            let uses = Uses::of(graph, root, object);
            faults.iter().any(|fault| fault.refuses() && uses.cause(fault).is_some_and(|cause| cause.entry.id == id))
        })
    };
    let mut search =
        Search { builder: Builder::new(old.evaluator(), before), root: &before.schema, path, confirmed: &confirmed };

    // A field may break by being absent, there or null, whatever its own schema says.
    let plain = search.builder.valid(site);
    if let Some(found) =
        [None, plain.as_ref(), Some(&Value::Null)].into_iter().find_map(|pinned| search.attempt(pinned))
    {
        return Some(found);
    }
    let mut hints = Hints::default();
    let is_new = |constraint: &&Constraint| !site.constraints.contains(constraint);
    View::of(new.evaluator().model, new_site).constraints().filter(is_new).for_each(|constraint| hints.add(constraint));
    let values = search.builder.values(site, &hints);
    let starts = plain.iter().chain(values.iter().take(4));
    let edited: Vec<Value> = starts.flat_map(|value| search.builder.edits(site, value, &hints, 2)).collect();
    let is_refused = |value: &Value| {
        new.evaluator().judge_part(new_site, after.dialect, &mut value.clone()).iter().any(Fault::refuses)
    };
    let mut attempts = 0..MOST_ATTEMPTS;
    // Some take two edits, such as one field for another.
    for round in 0..=edited.len().min(16) {
        let twice = round.checked_sub(1).map(|index| search.builder.edits(site, &edited[index], &hints, 1));
        for value in twice.as_ref().map_or_else(|| values.iter().chain(&edited).collect(), Vec::from_iter) {
            if search.builder.refusals(site, value)?.is_empty() && is_refused(value) {
                attempts.next()?;
                if let Some(found) = search.attempt(Some(value)) {
                    return Some(found);
                }
            }
        }
    }
    None
}

struct Search<'s, 'm> {
    builder: Builder<'m>,
    root: &'m Schema,
    path: &'s FieldPath<'s>,
    confirmed: &'s dyn Fn(&Value) -> bool,
}

impl Search<'_, '_> {
    /// With this value, or none, at the path. A hopeless one gets only a part of the budget.
    fn attempt(&mut self, pinned: Option<&Value>) -> Option<Value> {
        let kept = self.builder.budget * 3 / 4;
        self.builder.budget -= kept;
        let object =
            if self.path.is_empty() { pinned.cloned() } else { self.builder.around(self.root, (&self.path.0, pinned)) };
        self.builder.budget += kept;
        object.filter(self.confirmed)
    }
}
