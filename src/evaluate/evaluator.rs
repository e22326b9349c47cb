//! The verdict on a new object, in the server's order.

use serde_json::Value;

use super::{
    compiled::Compiled,
    fault::{Fault, Problem},
    walk::Walk,
};
use crate::model::{Definition, Dialect, Gvk, Model, OBJECT_META, RootStatus, Schema};

#[derive(Clone, Copy)]
pub struct Evaluator<'m> {
    pub model: &'m Model,
    pub compiled: &'m Compiled,
}

impl<'m> Evaluator<'m> {
    /// Every fault of a strict create. The value is left as the server would validate it.
    pub fn judge(self, definition: &'m Definition, value: &mut Value) -> Vec<Fault<'m>> {
        let mut walk = Walk::new(self.model, self.compiled, definition.dialect);
        if let Some(notice) = definition.kind().and_then(|_| self.compiled.deprecation(&definition.schema)) {
            walk.inside("apiVersion", |walk| walk.report(Problem::Deprecated(notice), None));
        }
        if definition.dialect == Dialect::Plain {
            walk.close_records(vec![&definition.schema], value);
        }
        walk.decode(&definition.schema, value);
        let is_dropped = definition.dialect == Dialect::Custom && definition.status != RootStatus::Stored;
        value.as_object_mut().filter(|_| is_dropped).map(|entries| entries.shift_remove("status"));
        if needs_name(definition) && !give_name(value) {
            walk.inside("metadata", |walk| walk.inside("name", |walk| walk.report(Problem::Nameless, None)));
        }
        walk.validate(&definition.schema, value);
        if definition.gvk.as_ref().is_some_and(Gvk::is_secret) {
            walk.faults.iter_mut().for_each(Fault::conceal);
        }
        walk.faults
    }

    /// The same for a part of an object.
    pub fn judge_part(self, schema: &'m Schema, dialect: Dialect, value: &mut Value) -> Vec<Fault<'m>> {
        let mut walk = Walk::new(self.model, self.compiled, dialect);
        walk.decode(schema, value);
        walk.validate(schema, value);
        walk.faults
    }
}

/// Whether the value passes all that can be decided of the schema.
pub fn accepts(model: &Model, schema: &Schema, dialect: Dialect, value: &Value) -> bool {
    let evaluator = Evaluator { model, compiled: &Compiled::default() };
    !evaluator.judge_part(schema, dialect, &mut value.clone()).iter().any(Fault::refuses)
}

/// Reviews are answered and not stored, so they need none.
fn needs_name(definition: &Definition) -> bool {
    let metadata = definition.schema.inline().and_then(|object| object.properties.get("metadata")?.reference());
    metadata.is_some_and(|id| **id == *OBJECT_META)
        && definition.kind().is_some_and(|gvk| definition.dialect == Dialect::Custom || !gvk.kind.ends_with("Review"))
}

/// Makes a name from `generateName`, as the server does. Returns whether the object then has one.
fn give_name(object: &mut Value) -> bool {
    let metadata = &object["metadata"];
    let is_unset = |name: &str| metadata[name].is_null() || metadata[name] == "";
    match metadata["generateName"].as_str().filter(|prefix| !prefix.is_empty()) {
        Some(prefix) if is_unset("name") => {
            object["metadata"]["name"] = format!("{}xxxxx", &prefix[..prefix.floor_char_boundary(58)]).into();
            true
        }
        _ => !is_unset("name"),
    }
}
