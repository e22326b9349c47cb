//! Which faults may be gone once a document's placeholders have their real values.

use serde_json::Value;

use crate::{
    base::{path::Segment, placeholder::Placeholders},
    evaluate::{Fault, Problem},
    model::Constraint,
};

/// Takes away what SOPS adds to a document, as decrypting does. Returns whether there was any.
pub fn strip_sops(document: &mut Value) -> bool {
    let is_sops = document["sops"]["mac"].is_string();
    document.as_object_mut().filter(|_| is_sops).and_then(|fields| fields.shift_remove("sops")).is_some()
}

pub fn may_explain(placeholders: Placeholders, fault: &Fault, object: &Value) -> bool {
    if !placeholders.are_encrypted && !placeholders.are_variables || !fault.refuses() {
        return false;
    }
    if fault.is_in_key {
        return fault.path.0.last().and_then(Segment::name).is_some_and(|key| placeholders.is_one(key));
    }
    let Some(judged) = fault.judged_path().find(object) else { return false };
    match (judged, &fault.problem, fault.constraint()) {
        (Value::String(text), ..) => placeholders.is_one(text),
        (_, Problem::Type { .. }, _) => false,
        (.., Some(Constraint::Rule(_))) => fault.depends_on_placeholder,
        (.., Some(constraint)) => !constraint.subschemas().is_empty() && placeholders.are_in(judged),
        _ => false,
    }
}
