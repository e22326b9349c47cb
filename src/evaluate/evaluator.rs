//! The verdict on an object, in the server's order.

use serde_json::Value;

use super::{
    compiled::Compiled,
    fault::{Fault, Problem},
    walk::Walk,
};
use crate::base::{path::FieldPath, placeholder::Placeholders};
use crate::model::{Definition, Dialect, Gvk, Model, Release, RootStatus, Schema};

const FIRST_TO_RATCHET: Release = Release(30);

#[derive(Clone, Copy)]
pub struct Evaluator<'m> {
    pub model: &'m Model,
    pub compiled: &'m Compiled,
}

impl<'m> Evaluator<'m> {
    /// Every fault of a strict create. The value is left as the server would validate it.
    pub fn judge(self, definition: &'m Definition, value: &mut Value) -> Vec<Fault<'m>> {
        self.judge_update(definition, value, None, Placeholders::default())
    }

    /// The same for an update, if there is an old value. That must have been through [`decode`](Self::decode).
    /// A rule that fails is marked if its outcome depends on one of the `placeholders`.
    pub fn judge_update(
        self,
        definition: &'m Definition,
        value: &mut Value,
        old: Option<&'m Value>,
        placeholders: Placeholders,
    ) -> Vec<Fault<'m>> {
        let mut walk = self.decoding(definition, value);
        let is_nameless = definition.is_stored() && !give_name(value);
        walk.old = old;
        walk.placeholders = placeholders;
        walk.ratchets = definition.dialect.is_custom_resource()
            && self.model.release.is_none_or(|release| release >= FIRST_TO_RATCHET);
        walk.validate(&definition.schema, value);
        if is_nameless {
            let name = FieldPath::of(["metadata", "name"]);
            walk.faults.retain(|fault| {
                !(name.0.starts_with(&fault.path.0) && matches!(fault.problem, Problem::Missing) || fault.path == name)
            });
            walk.faults.push(Fault::new(name, Problem::Nameless, None));
        }
        // A source and an overlay may demand the same.
        let mut seen = foldhash::HashSet::default();
        walk.faults.retain(|fault| {
            seen.insert((fault.path.clone(), if fault.keyword() == "enum" { String::new() } else { fault.message() }))
        });
        if definition.gvk.as_ref().is_some_and(Gvk::is_secret) {
            walk.faults.iter_mut().for_each(Fault::conceal);
        }
        walk.faults
    }

    /// Drops what the server would drop, and fills in the defaults that the definition states.
    pub fn decode(self, definition: &'m Definition, value: &mut Value) {
        self.decoding(definition, value);
    }

    fn decoding(self, definition: &'m Definition, value: &mut Value) -> Walk<'m> {
        let mut walk = Walk::new(self.model, self.compiled, definition.dialect);
        if let Some(notice) = definition.kind().and_then(|_| self.compiled.deprecation(&definition.schema)) {
            walk.inside("apiVersion", |walk| walk.report(Problem::Deprecated(notice), None));
        }
        if !definition.dialect.prunes() {
            let subtypes = definition.subtypes.iter().filter_map(|id| Some(&self.model.definitions.get(id)?.schema));
            walk.close_records([&definition.schema].into_iter().chain(subtypes).collect(), value, definition.is_open);
        }
        walk.decode(&definition.schema, value);
        let is_dropped = definition.dialect.is_custom_resource() && definition.status != RootStatus::Stored;
        value.as_object_mut().filter(|_| is_dropped).map(|entries| entries.shift_remove("status"));
        walk
    }

    /// Those of a decoded value that keep Go from reading it at all.
    pub fn type_faults(self, definition: &'m Definition, value: &Value) -> Vec<Fault<'m>> {
        let mut walk = Walk::new(self.model, self.compiled, definition.dialect);
        walk.only_decodes = true;
        walk.validate(&definition.schema, value);
        walk.faults
    }

    /// Every fault of a schema's own default. The defaults of its fields are not filled in first.
    pub fn judge_default(self, schema: &'m Schema, dialect: Dialect, default: &'m Value) -> Vec<Fault<'m>> {
        let mut walk = Walk::new(self.model, self.compiled, dialect);
        walk.decode(schema, &mut default.clone());
        walk.old = Some(default);
        walk.validate(schema, default);
        walk.faults
    }

    /// Every fault of a part of an object.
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
