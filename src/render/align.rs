//! Follows a path of a finished object through a base or a patch, whose lists may be in another order.

use serde_json::Value;

use crate::base::path::{FieldPath, Segment};

/// What tells the items of Kubernetes' lists apart, in the order of how often it does.
const MERGE_KEYS: [&str; 5] = ["mountPath", "containerPort", "name", "port", "ip"];

/// How far a path leads in a source.
pub struct Trace<'s> {
    /// In the source's own indices.
    pub path: FieldPath<'static>,
    /// How many steps of the path the source has.
    pub depth: usize,
    pub value: &'s Value,
}

pub fn trace<'s>(source: &'s Value, finished: &Value, steps: &[Segment]) -> Trace<'s> {
    let (mut trace, mut finished) = (Trace { path: FieldPath::default(), depth: 0, value: source }, Some(finished));
    for step in steps {
        finished = finished.and_then(|value| step.find(value));
        let own = match (step, trace.value, finished) {
            (Segment::Index(index), Value::Array(items), Some(item)) => {
                counterpart(items, item, *index).map(Segment::Index)
            }
            _ => step.name().map(|name| name.to_owned().into()),
        };
        let Some((value, own)) = own.and_then(|own| Some((own.find(trace.value)?, own))) else { break };
        trace.path.0.push(own);
        (trace.value, trace.depth) = (value, trace.depth + 1);
    }
    trace
}

/// The same for one operation of a JSON patch. The path that it returns is within the operation.
pub fn trace_operation<'s>(operation: &'s Value, finished: &Value, steps: &[Segment]) -> Option<Trace<'s>> {
    let tokens = Vec::from_iter(
        operation["path"].as_str()?.split('/').skip(1).map(|one| one.replace("~1", "/").replace("~0", "~")),
    );
    let is_same = |(token, step): &(&String, &Segment)| match step {
        Segment::Index(index) => *token == "-" || token.parse() == Ok(*index),
        _ => step.name() == Some(token),
    };
    let shared = tokens.iter().zip(steps).take_while(is_same).count();
    let in_path = Trace { path: FieldPath::of(["path"]), depth: shared, value: &operation["path"] };
    let inside = FieldPath(steps[..shared].to_vec()).find(finished);
    match (operation.get("value"), inside) {
        _ if operation["op"] == "test" => None,
        (Some(value), Some(inside)) if shared == tokens.len() => {
            let is_other_item = tokens.last().is_some_and(|last| last == "-") && likeness(value, inside) == 0;
            let Trace { path, depth, value } = trace(value, inside, &steps[shared..]);
            (!is_other_item).then(|| Trace { path: FieldPath::of(["value"]).join(&path), depth: shared + depth, value })
        }
        _ => Some(in_path),
    }
}

fn counterpart(items: &[Value], item: &Value, index: usize) -> Option<usize> {
    if items.get(index) == Some(item) {
        return Some(index);
    }
    let ranked = items.iter().enumerate().map(|(own, one)| (likeness(one, item), own == index, own));
    let (likeness, _, best) = ranked.max()?;
    // An item without a key can only be told by its place.
    let is_keyless = |one: &Value| !MERGE_KEYS.iter().any(|key| one.get(key).is_some());
    (likeness > 0 || best == index && is_keyless(item)).then_some(best)
}

/// 0 if they are not the same item.
fn likeness(source: &Value, finished: &Value) -> usize {
    let (Value::Object(ours), Value::Object(theirs)) = (source, finished) else {
        return usize::from(source == finished);
    };
    let equal_fields = ours.iter().filter(|(key, value)| theirs.get(*key) == Some(value)).count();
    match MERGE_KEYS.iter().find_map(|key| ours.get(*key).zip(theirs.get(*key))) {
        Some((ours, theirs)) if ours == theirs => 100 + equal_fields,
        Some(_) => 0,
        None => equal_fields,
    }
}
