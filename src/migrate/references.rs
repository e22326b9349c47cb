//! Finds the places inside a document that name a kind, and so must follow that kind when it moves.

use serde_json::Value;

use crate::{
    base::path::{FieldPath, Segment},
    model::Gvk,
};

/// The keys under which kustomize and Flux select objects by `group`, `version` and `kind`.
const SELECTOR_KEYS: [&str; 5] = ["target", "select", "reject", "source", "objref"];
/// The keys under which they take a patch as text.
const PATCH_KEYS: [&str; 2] = ["patch", "patchesStrategicMerge"];

pub enum Mention<'v> {
    /// An `apiVersion` and a `kind` that point at an object, as an autoscaler's target does.
    Reference(Gvk, &'v Value),
    /// A whole object inside another.
    Object(Gvk, &'v Value),
    /// The fields that select objects, and the mapping that holds those beside its patch.
    Selector {
        fields: &'v Value,
        holder: &'v Value,
    },
    PatchText(&'v str),
}

pub fn mentions(document: &Value) -> Vec<(FieldPath<'static>, Mention<'_>)> {
    let mut found = Vec::new();
    gather_inside(document, &mut Vec::new(), &mut found);
    found
}

fn gather_inside<'v>(
    holder: &'v Value,
    path: &mut Vec<Segment<'v>>,
    found: &mut Vec<(FieldPath<'static>, Mention<'v>)>,
) {
    let fields = holder.as_object().into_iter().flatten().map(|(name, value)| (Segment::from(name.as_str()), value));
    let items = holder.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Segment::Index(index), item));
    for (segment, value) in fields.chain(items) {
        // The server writes it.
        if path.is_empty() && segment.name() == Some("status") {
            continue;
        }
        path.push(segment);
        let key = path.iter().rev().find_map(Segment::name).unwrap_or_default();
        let mention = match (value, Gvk::of(value)) {
            (_, Some(gvk)) if value["metadata"].is_object() || value["spec"].is_object() => {
                Some(Mention::Object(gvk, value))
            }
            (_, Some(gvk)) => Some(Mention::Reference(gvk, value)),
            (Value::Object(_), _) if value["kind"].is_string() && SELECTOR_KEYS.contains(&key) => {
                Some(Mention::Selector { fields: value, holder })
            }
            (Value::String(text), _) if PATCH_KEYS.contains(&key) && text.contains("apiVersion") => {
                Some(Mention::PatchText(text))
            }
            _ => None,
        };
        match mention {
            Some(mention) => found.push((FieldPath(path.clone()).to_static(), mention)),
            None => gather_inside(value, path, found),
        }
        path.pop();
    }
}
