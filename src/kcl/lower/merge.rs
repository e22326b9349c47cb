//! Folds `allOf`, and Kubernetes' `anyOf` and `oneOf`, into one structure, keeping the rest as constraints.
//!
//! KCL has neither multiple inheritance nor unions that backtrack, so a value needs a single
//! schema that declares every field that it may have.

use std::sync::Arc;

use super::join::{join, loosened};
use crate::{
    base::{error::Result, limits},
    model::{Constraint, DefinitionId, Dialect, Extra, Members, Object, Schema, Types},
};

/// The definitions around the schema being folded.
pub trait Records {
    /// A record's own schema, or `None` while that record is still being folded.
    fn expand(&mut self, id: &DefinitionId) -> Result<Option<Schema>>;
    /// What came out takes more than its parts do.
    fn note_loss(&mut self);
}

/// The bases' fields come first; the description and default of `own` win.
pub fn all_of(own: Schema, parts: Vec<Schema>, dialect: Dialect, records: &mut dyn Records) -> Result<Schema> {
    let mut merger = Merger { records, dialect, steps: limits::EXPANDED_SCHEMAS };
    parts.into_iter().rev().try_fold(own, |later, base| merger.merge(base, later, 0))
}

pub fn alternatives(
    mut schema: Schema,
    mut arms: Vec<Schema>,
    wrap: fn(Vec<Schema>) -> Constraint,
    dialect: Dialect,
    records: &mut dyn Records,
) -> Result<Schema> {
    let nullable = schema.nullable || !dialect.is_structural() && arms.iter().any(|arm| arm.nullable);
    arms.retain(|arm| arm.types != Types::NONE);
    if let Some(union) = union_by_type(&arms) {
        return Ok(Schema { nullable, ..all_of(schema, vec![union], dialect, records)? });
    }
    schema.nullable = nullable;
    if !dialect.is_structural() {
        schema.types &= arms.iter().fold(Types::NONE, |types, arm| types | arm.types);
        let mut joined = Schema::of(Types::NONE);
        for arm in &arms {
            joined = join(joined, loosened(expanded(arm.clone(), records)?), false);
        }
        let is_map = schema.inline().is_some_and(|object| !object.is_record() && object.extra != Extra::Unstated);
        if let Some(more) = joined.inline().filter(|more| !more.properties.is_empty() && !is_map) {
            schema = expanded(schema, records)?;
            schema.edit_object(|object| {
                for (name, field) in &more.properties {
                    object.properties.entry(name.clone()).or_insert(field.clone());
                }
            });
        }
    }
    Ok(schema.with(wrap(arms)))
}

/// One schema for arms that a value's type alone chooses between.
pub fn union_by_type(arms: &[Schema]) -> Option<Schema> {
    if let [only] = arms {
        return (only.types != Types::ALL).then(|| only.clone());
    }
    let mut union = Schema::of(Types::NONE);
    for arm in arms {
        let keeps_to_its_type = |constraint: &Constraint| {
            let others = arms.iter().filter(|other| !std::ptr::eq(*other, arm));
            others.into_iter().all(|other| !constraint.applies_to().intersects(other.types))
        };
        if union.types.intersects(arm.types) || !arm.constraints.iter().all(keeps_to_its_type) {
            return None;
        }
        union.types |= arm.types;
        union.secret |= arm.secret;
        union.members = union.members.or(arm.members.clone().filter(|_| arm.types.contains(Types::OBJECT)));
        union.items = union.items.or(arm.items.clone().filter(|_| arm.types.contains(Types::ARRAY)));
        union.constraints.extend(arm.constraints.iter().cloned());
    }
    Some(union)
}

/// The schema with a named record written out in its place.
pub fn expanded(mut schema: Schema, records: &mut dyn Records) -> Result<Schema> {
    let Some(id) = schema.reference() else { return Ok(schema) };
    match records.expand(id)? {
        Some(record) => {
            schema.members = record.members;
            schema.constraints.splice(0..0, record.constraints);
            Ok(schema)
        }
        None => Ok(opened(schema, records)),
    }
}

fn opened(schema: Schema, records: &mut dyn Records) -> Schema {
    records.note_loss();
    Schema { members: Some(Object { extra: Extra::Anything, ..Object::default() }.into()), ..schema }
}

struct Merger<'r> {
    records: &'r mut dyn Records,
    dialect: Dialect,
    /// Two recursive records could be merged for ever.
    steps: usize,
}

impl Merger<'_> {
    fn merge(&mut self, mut base: Schema, mut later: Schema, depth: usize) -> Result<Schema> {
        self.steps = self.steps.saturating_sub(1);
        let only_requires = |schema: &Schema| {
            schema.inline().is_some_and(|object| object.properties.is_empty() && object.extra == Extra::Unstated)
        };
        let members = match (&base.members, &later.members) {
            (None, _) => later.members.take(),
            (Some(ours), theirs) if theirs.as_ref().is_none_or(|theirs| theirs == ours) => base.members.take(),
            (Some(Members::Named(_)), _) if only_requires(&later) => {
                let required = Schema { members: later.members.take(), ..Schema::of(Types::ALL) };
                later.constraints.push(Constraint::AllOf(vec![required]));
                base.members.take()
            }
            _ if depth > limits::DEPTH / 16 || self.steps == 0 => {
                later = opened(later, self.records);
                later.members.take()
            }
            _ => {
                (base, later) = (expanded(base, self.records)?, expanded(later, self.records)?);
                let own = |schema: &Schema| schema.inline().cloned().unwrap_or_default();
                Some(self.merge_objects(own(&base), own(&later), depth)?.into())
            }
        };
        let items = self.merge_shared(base.items, later.items, depth)?;
        // A part that names no type has no opinion on null.
        let nullable = match self.dialect {
            Dialect::JsonSchema => later.nullable && base.nullable,
            Dialect::Plain => {
                later.nullable && later.types != Types::ALL
                    || base.nullable && (later.nullable || later.types == Types::ALL)
            }
            Dialect::BuiltIn | Dialect::Custom => {
                later.nullable || base.nullable && (later.types == Types::ALL || base.types == Types::ALL)
            }
        };
        let mut constraints = base.constraints;
        for constraint in later.constraints {
            if !constraints.contains(&constraint) {
                constraints.push(constraint);
            }
        }
        Ok(Schema {
            description: later.description.or(base.description),
            annotations: later.annotations.or(base.annotations),
            deprecated: later.deprecated || base.deprecated,
            secret: later.secret || base.secret,
            unchecked: later.unchecked || base.unchecked,
            default_is_implicit: later.default_is_implicit || later.default.is_none() && base.default_is_implicit,
            embedded: later.embedded || base.embedded,
            types: base.types & later.types,
            nullable,
            default: later.default.or(base.default),
            members,
            items,
            constraints,
        })
    }

    fn merge_shared(
        &mut self,
        a: Option<Arc<Schema>>,
        b: Option<Arc<Schema>>,
        depth: usize,
    ) -> Result<Option<Arc<Schema>>> {
        Ok(match (a, b) {
            (Some(a), Some(b)) => Some(self.merge(Arc::unwrap_or_clone(a), Arc::unwrap_or_clone(b), depth)?.into()),
            (a, b) => a.or(b),
        })
    }

    fn merge_objects(&mut self, mut base: Object, mut later: Object, depth: usize) -> Result<Object> {
        if self.dialect.follows_the_standard() {
            self.hold_to_the_rest(&mut base, &later, depth)?;
            self.hold_to_the_rest(&mut later, &base, depth)?;
        }
        for (name, field) in later.properties {
            let merged = match base.properties.get(&name) {
                Some(first) => self.merge(first.clone(), field, depth + 1)?,
                None => field,
            };
            base.properties.insert(name, merged);
        }
        base.required.extend(later.required);
        base.extra = match (base.extra, later.extra) {
            (Extra::Forbidden, _) | (_, Extra::Forbidden) => Extra::Forbidden,
            (Extra::Values(a), Extra::Values(b)) => {
                self.merge_shared(Some(a), Some(b), depth + 1)?.map_or(Extra::Anything, Extra::Values)
            }
            (values @ Extra::Values(_), _) | (values, Extra::Unstated | Extra::Pruned) | (_, values) => values,
        };
        let is_closed = base.extra == Extra::Forbidden && self.dialect.follows_the_standard();
        if !base.properties.is_empty() && !is_closed {
            let field = base
                .values()
                .cloned()
                .unwrap_or(Schema { nullable: self.dialect.is_plain(), ..Schema::of(Types::ALL) });
            for name in &base.required {
                base.properties.entry(name.clone()).or_insert(field.clone());
            }
        }
        Ok(base)
    }

    /// To a JSON Schema, the fields that only another part declares are additional ones.
    fn hold_to_the_rest(&mut self, object: &mut Object, other: &Object, depth: usize) -> Result<()> {
        object.properties.retain(|name, _| other.extra != Extra::Forbidden || other.properties.contains_key(name));
        for (_, field) in object.properties.iter_mut().filter(|(name, _)| !other.properties.contains_key(*name)) {
            if let Some(values) = other.values() {
                *field = self.merge(values.clone(), field.clone(), depth + 1)?;
            }
        }
        Ok(())
    }
}
