//! Text that stands in for a value: one that SOPS has encrypted, or one with a variable that Flux will replace.

use serde_json::Value;

use crate::{
    base::path::{FieldPath, Segment},
    evaluate::{Fault, Problem},
    manifests::is_encrypted,
    model::Constraint,
    render::holds_variable,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Placeholders {
    pub are_encrypted: bool,
    pub are_variables: bool,
}

/// Takes away what SOPS adds to a document, as decrypting does. Returns whether there was any.
pub fn strip_sops(document: &mut Value) -> bool {
    let is_sops = document["sops"]["mac"].is_string();
    document.as_object_mut().filter(|_| is_sops).and_then(|fields| fields.shift_remove("sops")).is_some()
}

impl Placeholders {
    /// Whether the fault may be gone once the real values are there.
    pub fn may_explain(self, fault: &Fault, object: &Value) -> bool {
        if !self.are_encrypted && !self.are_variables || !fault.refuses() {
            return false;
        }
        if fault.is_in_key {
            return fault.path.0.last().and_then(Segment::name).is_some_and(|key| self.is_one(key));
        }
        let Some(judged) = fault.judged_path().find(object) else { return false };
        let holders = || {
            FieldPath::leaves(judged)
                .into_iter()
                .filter(|(_, leaf)| leaf.as_str().is_some_and(|text| self.is_one(text)))
        };
        match (judged, &fault.problem, fault.constraint()) {
            (Value::String(text), ..) => self.is_one(text),
            (_, Problem::Type { .. }, _) => false,
            // A rule can only depend on the fields that it names.
            (.., Some(Constraint::Rule(rule))) => holders().any(|(path, _)| {
                let has_fields = judged.is_object() && rule.rule.contains("self.");
                !has_fields || rule.rule.contains("self[") || may_read(&rule.rule, &path)
            }),
            (.., Some(constraint)) => !constraint.subschemas().is_empty() && holders().next().is_some(),
            _ => false,
        }
    }

    pub fn is_one(self, text: &str) -> bool {
        self.are_encrypted && is_encrypted(text) || self.are_variables && holds_variable(text)
    }
}

/// A rule reads a value if it names its field, or the map that it is in. It may also compare a whole field of `self`.
fn may_read(rule: &str, path: &FieldPath) -> bool {
    let is_named = |step: &Segment| step.name().is_some_and(|field| names(rule, field));
    let [first, inner @ ..] = &path.0[..] else { return true };
    let mut around = path.0.iter().rev().skip_while(|step| step.name().is_none());
    let is_reached = around.next().is_some_and(is_named) || around.next().is_some_and(is_named);
    is_named(first) && (is_reached || !inner.iter().any(is_named))
}

/// A field that is no identifier is escaped in a rule, and so may be any of those that have `__`.
fn names(rule: &str, field: &str) -> bool {
    let mut words = rule.split(|one: char| one != '_' && !one.is_ascii_alphanumeric());
    words.any(|word| word == field || word.contains("__"))
}
