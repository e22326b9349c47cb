//! Walks a decoded value along its schema.

use serde_json::{Map, Value};

use super::{
    fault::{Fault, Problem},
    pairing::{OldItems, is_unchanged},
    walk::Walk,
};
use crate::{
    base::path::Segment,
    model::{Constraint, Definition, Dialect, Extra, OBJECT_META, Object, Schema, Types, values::merged},
};

/// What one alternative makes of a value.
pub struct Attempt<'m>(pub Vec<Fault<'m>>);

impl Attempt<'_> {
    pub fn fails(&self) -> bool {
        self.0.iter().any(Fault::refuses)
    }

    /// It neither fails nor holds anything that was not judged.
    pub fn passes(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the value is at least of the sort that the alternative is about.
    fn is_relevant(&self) -> bool {
        !self.0.iter().any(|fault| fault.path.is_empty() && matches!(fault.problem, Problem::Type { .. }))
    }
}

impl<'m> Walk<'m> {
    pub fn validate(&mut self, schema: &'m Schema, value: &Value) {
        self.within(schema, |walk| {
            let start = walk.faults.len();
            if !walk.has_type(schema, value) {
                return walk.report(Problem::Type { expected: schema.types, found: Types::of(value) }, Some(value));
            }
            let around = walk.only_decodes;
            walk.only_decodes |= schema.unchecked;
            walk.parts(schema, value);
            // Of a null, Kubernetes checks only the type and the enum.
            let is_exempt = |one: &Constraint| value.is_null() && !matches!(one, Constraint::Enum(_));
            // OpenAPI's `nullable` does the same.
            let (prunes, only_decodes) =
                (walk.dialect.prunes() || walk.dialect.has_openapi_conventions() && schema.nullable, walk.only_decodes);
            let applies = |one: &&Constraint| {
                !(prunes && is_exempt(one))
                    && (!only_decodes || matches!(one, Constraint::Format(format) if format.is_decoded()))
            };
            schema.constraints.iter().filter(applies).for_each(|constraint| walk.meet(constraint, value));
            walk.rules(schema, schema.constraints.iter().filter(applies), value, start);
            walk.only_decodes = around;
            if walk.ratchets
                && walk.faults.len() > start
                && walk.old.is_some_and(|old| is_unchanged(walk.model, schema, old, value))
            {
                walk.faults[start..].iter_mut().for_each(Fault::ratchet);
            }
        });
    }

    pub fn validate_as(&mut self, definition: &'m Definition, value: &Value) {
        self.enter(definition, |walk| walk.validate(&definition.schema, value));
    }

    fn has_type(&self, schema: &Schema, value: &Value) -> bool {
        match value {
            Value::Null => schema.nullable || schema.types == Types::ALL,
            // Kubernetes' integers have 64 bits.
            Value::Number(number)
                if self.dialect.prunes() && !number.is_i64() && number.as_f64().is_some_and(|n| n.abs() > 9.2e18) =>
            {
                schema.types.contains(Types::NUMBER)
            }
            _ => schema.types.contains(Types::of(value)),
        }
    }

    fn parts(&mut self, schema: &'m Schema, value: &Value) {
        match (value, schema.inline(), &schema.items) {
            (Value::Object(entries), Some(object), _) => self.members(object, entries),
            (Value::Object(_), None, _) if let Some(record) = self.model.referred(schema) => {
                self.validate_as(record, value)
            }
            (Value::Object(entries), None, _) if schema.embedded => {
                let metadata = entries.get("metadata").filter(|metadata| metadata.is_object());
                if let Some((metadata, definition)) = metadata.zip(self.model.definitions.get(OBJECT_META)) {
                    self.inside("metadata", |walk| walk.with_old(None, |walk| walk.validate_as(definition, metadata)));
                }
            }
            (Value::Array(items), _, Some(each)) => {
                let old_items = OldItems::of(schema, self.old);
                for (index, item) in items.iter().enumerate() {
                    self.inside(Segment::Index(index), |walk| {
                        walk.with_old(old_items.find(item), |walk| walk.validate(each, item))
                    });
                }
            }
            _ => {}
        }
    }

    fn members(&mut self, object: &'m Object, entries: &Map<String, Value>) {
        let (around, is_built_in) = (self.only_decodes, self.dialect.is_built_in());
        let old = self.old;
        for (name, value) in entries {
            self.old = old.and_then(|old| old.get(name)).filter(|old| !old.is_null());
            self.only_decodes =
                around || is_built_in && name == "status" && object.properties.contains_key("apiVersion");
            self.inside(name.as_str(), |walk| match (object.properties.get(name), &object.extra) {
                // Go cannot tell an empty string from an absent one, unless the field is a pointer. Only an overlay knows.
                (Some(field), _)
                    if is_built_in
                        && value == ""
                        && field.enumeration().is_some()
                        && !object.required.contains(name) =>
                {
                    let amended =
                        field.constraints.iter().filter(|one| matches!(one, Constraint::Amended(_)) && !around);
                    amended.for_each(|constraint| walk.meet(constraint, value));
                }
                (Some(field), _) => walk.validate(field, value),
                (None, Extra::Values(values)) => walk.validate(values, value),
                (None, Extra::Forbidden) => walk.report(Problem::UnknownField(Some(object)), None),
                (None, _) => {}
            });
        }
        (self.only_decodes, self.old) = (around, old);
        for name in object.required.iter().filter(|name| !around && !entries.contains_key(*name)) {
            self.inside(name.as_str(), |walk| walk.report(Problem::Missing, None));
        }
    }

    fn meet(&mut self, constraint: &'m Constraint, value: &Value) {
        match constraint {
            Constraint::AllOf(parts) => {
                self.with_old(None, |walk| parts.iter().for_each(|part| walk.validate(part, value)))
            }
            Constraint::Amended(part) => {
                let around = (self.dialect, self.is_amending);
                (self.dialect, self.is_amending) = (Dialect::Plain, true);
                self.validate(part, value);
                (self.dialect, self.is_amending) = around;
            }
            Constraint::AnyOf(_) | Constraint::OneOf(_) | Constraint::Not(_) => self.choose(constraint, value),
            Constraint::Conditional(parts) => match self.attempt(&parts[0], value) {
                condition if condition.fails() => self.validate(&parts[2], value),
                condition if condition.passes() => self.validate(&parts[1], value),
                Attempt(unjudged) => self.faults.extend(unjudged),
            },
            Constraint::Reference(id) => self.follow(id, value, |walk, schema| walk.validate(schema, value)),
            Constraint::Merged { under, whole } => self.validate(whole, &merged(under, value)),
            Constraint::Tuple { .. } | Constraint::Patterned { .. } | Constraint::Unevaluated { .. } => {
                self.apply(constraint, value)
            }
            Constraint::Contains { .. } => self.count(constraint, value),
            Constraint::PropertyNames(names) => {
                let start = self.faults.len();
                for name in value.as_object().into_iter().flat_map(Map::keys) {
                    self.inside(name.as_str(), |walk| walk.validate(names, &name.as_str().into()));
                }
                self.faults[start..].iter_mut().for_each(|fault| fault.is_in_key = true);
            }
            _ => self.check(constraint, value),
        }
    }

    pub fn attempt(&mut self, schema: &'m Schema, value: &Value) -> Attempt<'m> {
        let start = self.faults.len();
        self.with_old(None, |walk| walk.validate(schema, value));
        Attempt(self.faults.split_off(start))
    }

    /// `anyOf`, `oneOf` and `not`. An alternative that was not judged never leads to a refusal.
    fn choose(&mut self, constraint: &'m Constraint, value: &Value) {
        let mut attempts = Vec::new();
        for arm in constraint.subschemas() {
            attempts.push(self.attempt(arm, value));
            if matches!(constraint, Constraint::AnyOf(_)) && attempts.last().is_some_and(Attempt::passes) {
                return;
            }
        }
        let (surely, at_most) =
            (attempts.iter().filter(|one| one.passes()).count(), attempts.iter().filter(|one| !one.fails()).count());
        let is_broken = if matches!(constraint, Constraint::Not(_)) { surely > 0 } else { at_most == 0 || surely > 1 };
        attempts.retain(|one| if is_broken { at_most == 0 && one.is_relevant() } else { !one.fails() });
        if is_broken && attempts.len() != 1 {
            self.report(Problem::Breaks(constraint), Some(value));
        } else {
            self.faults.extend(attempts.into_iter().take(2).flat_map(|one| one.0));
        }
    }
}
