//! What the server does before it validates: it refuses unknown fields, drops nulls and fills in defaults.

use serde_json::{Map, Value};

use super::{fault::Problem, walk::Walk};
use crate::{
    base::path::Segment,
    model::{Constraint, Definition, Extra, OBJECT_META, Object, Schema, Types},
};

impl<'m> Walk<'m> {
    pub fn decode(&mut self, schema: &'m Schema, value: &mut Value) {
        if !value.is_object() && !value.is_array() {
            return;
        }
        self.within(schema, |walk| {
            let referred =
                schema.reference().into_iter().chain(schema.constraints.iter().filter_map(Constraint::target));
            let definitions = referred.filter_map(|id| walk.model.definitions.get(id));
            for definition in definitions.filter(|one| !one.dialect.follows_the_standard()) {
                forget_inner_kind(definition, value);
                walk.enter(definition, |walk| walk.decode(&definition.schema, value));
            }
            match (value, schema.inline(), &schema.items) {
                (Value::Object(entries), Some(object), _) => walk.decode_object(object, entries),
                (Value::Object(entries), None, _) if schema.embedded => walk.decode_metadata(entries),
                (Value::Array(items), _, Some(each)) => {
                    for (index, item) in items.iter_mut().enumerate() {
                        walk.inside(Segment::Index(index), |walk| walk.decode_element(each, item));
                    }
                }
                _ => {}
            }
        });
    }

    fn decode_object(&mut self, object: &'m Object, entries: &mut Map<String, Value>) {
        entries.retain(|name, value| {
            let mut stays = true;
            self.inside(name.as_str(), |walk| stays = walk.decode_entry(object, name, value));
            stays
        });
        let fills_in = self.dialect.fills_in_defaults();
        for (name, field) in object.properties.iter().filter(|_| fills_in) {
            if let Some(default) = field.default.as_deref().filter(|_| !entries.contains_key(name)) {
                // What a default holds is not the user's doing.
                let (mut default, known) = (default.clone(), self.faults.len());
                self.decode(field, &mut default);
                self.faults.truncate(known);
                entries.insert(name.clone(), default);
            }
        }
    }

    /// Returns whether the entry stays.
    fn decode_entry(&mut self, object: &'m Object, name: &str, value: &mut Value) -> bool {
        let prunes = self.dialect.prunes();
        match (object.properties.get(name), &object.extra) {
            (Some(field), _) => {
                let is_unset = match value {
                    Value::Null => !field.nullable,
                    Value::String(text) => text.is_empty() && self.dialect.has_zero_values() && field.default.is_some(),
                    _ => false,
                };
                if is_unset && prunes {
                    // The server turns an embedded resource's null metadata into an empty one, unless the CRD declares it.
                    *value = Value::Object(Map::new());
                    return field.reference().is_some_and(|id| **id == *OBJECT_META) && field.constraints.is_empty();
                }
                if let Some(notice) = self.compiled.deprecation(field).filter(|_| prunes) {
                    self.report(Problem::Deprecated(notice), None);
                }
                self.decode(field, value);
            }
            (None, Extra::Values(values)) => {
                self.decode_element(values, value);
                return !(prunes && value.is_null() && !values.nullable);
            }
            (None, Extra::Pruned | Extra::Forbidden) if prunes => {
                self.report(Problem::UnknownField(Some(object)), None);
                return false;
            }
            (None, Extra::Shallow) => self.prune_all(value),
            (None, _) => {}
        }
        true
    }

    /// An item of a list or a value of a map.
    fn decode_element(&mut self, schema: &'m Schema, value: &mut Value) {
        if value.is_null() && !schema.nullable {
            *value = match &schema.default {
                _ if self.dialect.has_zero_values() => zero(schema.types),
                Some(default) if self.dialect.fills_in_defaults() => Value::clone(default),
                _ => Value::Null,
            };
        }
        self.decode(schema, value);
    }

    /// The metadata of an embedded resource that is otherwise free-form.
    fn decode_metadata(&mut self, resource: &mut Map<String, Value>) {
        if let Some((metadata, definition)) = resource.get_mut("metadata").zip(self.model.definitions.get(OBJECT_META))
        {
            if metadata.is_null() {
                *metadata = Value::Object(Map::new());
            }
            self.inside("metadata", |walk| walk.enter(definition, |walk| walk.decode(&definition.schema, metadata)));
        }
    }

    fn prune_all(&mut self, value: &mut Value) {
        match value {
            Value::Object(entries) => {
                for (name, _) in std::mem::take(entries) {
                    self.inside(name, |walk| walk.report(Problem::UnknownField(None), None));
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.inside(Segment::Index(index), |walk| walk.prune_all(item));
                }
            }
            _ => {}
        }
    }
}

/// Go takes any `apiVersion` and `kind` on an object inside another.
fn forget_inner_kind(definition: &Definition, value: &mut Value) {
    if let Value::Object(entries) = value
        && definition.gvk.is_some()
        && definition.dialect.is_built_in()
    {
        entries.retain(|name, value| !(value.is_string() && ["apiVersion", "kind"].contains(&name.as_str())));
    }
}

/// What Go makes of a null.
fn zero(types: Types) -> Value {
    match types {
        Types::ALL => Value::Null,
        Types::STRING => "".into(),
        Types::BOOLEAN => false.into(),
        Types::ARRAY => Value::Array(Vec::new()),
        _ if types.contains(Types::OBJECT) => Value::Object(Map::new()),
        _ => 0.into(),
    }
}
