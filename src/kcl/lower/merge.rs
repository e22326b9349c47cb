//! Folds `allOf`, `anyOf`, `oneOf` and `if` into one structure, keeping the rest as constraints.
//!
//! KCL has neither multiple inheritance nor unions that backtrack, so a value needs a single
//! schema that declares every field that it may have.

use std::sync::Arc;

use indexmap::{IndexMap, map::Entry};

use crate::{
    base::{error::Result, limits},
    model::{Constraint, DefinitionId, Dialect, Extra, Members, Object, Schema, Types},
};

/// The definitions around the schema being folded.
pub trait Records {
    /// A record's own schema, or `None` while that record is still being folded.
    fn expand(&mut self, id: &DefinitionId) -> Result<Option<Schema>>;
}

/// Records that refer to each other through alternatives would copy each other without end. Past this many, a copied
/// field has no type of its own.
const MOST_COPIED_RECORDS: usize = 32;

/// The bases' fields come first; the description and default of `own` win.
pub fn all_of(own: Schema, parts: Vec<Schema>, records: &mut dyn Records) -> Result<Schema> {
    let mut merger = Merger { records, steps: limits::EXPANDED_SCHEMAS };
    parts.into_iter().rev().try_fold(own, |later, base| merger.merge(base, later, 0))
}

pub fn alternatives(
    mut schema: Schema,
    mut arms: Vec<Schema>,
    wrap: fn(Vec<Schema>) -> Constraint,
    dialect: Dialect,
    records: &mut dyn Records,
) -> Result<Schema> {
    let nullable = schema.nullable || dialect != Dialect::Custom && arms.iter().any(|arm| arm.nullable);
    arms.retain(|arm| arm.types != Types::NONE);
    if let Some(union) = union_by_type(&arms) {
        return Ok(Schema { nullable, ..all_of(schema, vec![union], records)? });
    }
    schema.nullable = nullable;
    if dialect != Dialect::Custom {
        schema.types &= arms.iter().fold(Types::NONE, |types, arm| types | arm.types);
        declare_fields_of(&arms, &mut schema, records)?;
    }
    Ok(schema.with(wrap(arms)))
}

pub fn conditional(
    mut schema: Schema,
    [condition, then, otherwise]: [Schema; 3],
    records: &mut dyn Records,
) -> Result<Schema> {
    let branches = [then, otherwise];
    declare_fields_of(&branches, &mut schema, records)?;
    let [then, otherwise] = branches;
    let both = |a, b| Schema::of(Types::ALL).with(Constraint::AllOf(vec![a, b]));
    let unmet = Schema::of(Types::ALL).with(Constraint::Not(condition.clone().into()));
    Ok(schema.with(Constraint::AnyOf(vec![both(condition, then), both(unmet, otherwise)])))
}

/// One schema for arms that a value's type alone chooses between.
fn union_by_type(arms: &[Schema]) -> Option<Schema> {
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
        union.members = union.members.or(arm.members.clone().filter(|_| arm.types.contains(Types::OBJECT)));
        union.items = union.items.or(arm.items.clone().filter(|_| arm.types.contains(Types::ARRAY)));
        union.constraints.extend(arm.constraints.iter().cloned());
    }
    Some(union)
}

/// Adds the fields that only the arms name, as optional ones.
fn declare_fields_of(arms: &[Schema], schema: &mut Schema, records: &mut dyn Records) -> Result<()> {
    let mut fields: IndexMap<String, Schema> = IndexMap::new();
    let (mut is_open, mut room) = (false, MOST_COPIED_RECORDS);
    for arm in arms.iter().filter(|arm| arm.types.contains(Types::OBJECT)) {
        let is_named = arm.reference().is_some();
        let arm = expanded(arm.clone(), records)?;
        let object = arm.inline();
        is_open |= object.map_or(arm.types == Types::OBJECT, |o| matches!(o.extra, Extra::Anything | Extra::Values(_)));
        for (name, field) in object.iter().flat_map(|object| &object.properties) {
            let mut field = Schema { default: None, ..field.clone() };
            if is_named && !is_within(&field, &mut room) {
                (field.members, field.items) = (None, None);
            }
            match fields.entry(name.clone()) {
                Entry::Vacant(slot) => drop(slot.insert(field)),
                Entry::Occupied(mut slot) => widen(slot.get_mut(), &field),
            }
        }
    }
    let is_map = schema.inline().is_some_and(|object| !object.is_record() && object.extra != Extra::Unstated);
    if fields.is_empty() || is_map {
        return Ok(());
    }
    *schema = expanded(schema.clone(), records)?;
    schema.edit_object(|object| {
        let is_bare = object.properties.is_empty();
        for (name, mut field) in fields {
            // One arm's demands do not bind a value that another arm takes.
            field.constraints.clear();
            object.properties.entry(name).or_insert(field);
        }
        for name in &object.required {
            object.properties.entry(name.clone()).or_insert(Schema::of(Types::ALL));
        }
        if is_open && is_bare {
            object.extra = Extra::Anything;
        }
    });
    Ok(())
}

/// Counts the records that are written out in the schema against `room`.
fn is_within(schema: &Schema, room: &mut usize) -> bool {
    if schema.inline().is_some_and(Object::is_record) {
        let Some(rest) = room.checked_sub(1) else { return false };
        *room = rest;
    }
    let fields = schema.inline().into_iter().flat_map(|object| object.properties.values().chain(object.values()));
    fields.chain(schema.items.as_deref()).all(|part| is_within(part, room))
}

fn widen(field: &mut Schema, other: &Schema) {
    field.types |= other.types;
    field.nullable |= other.nullable;
    field.members = field.members.take().filter(|members| Some(members) == other.members.as_ref());
    field.items = field.items.take().filter(|items| Some(items) == other.items.as_ref());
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
        None => Ok(opened(schema)),
    }
}

fn opened(schema: Schema) -> Schema {
    let members = Some(Object { extra: Extra::Anything, ..Object::default() }.into());
    let reason = "a definition is combined with itself, so the inner copy takes any fields";
    Schema { members, ..schema }.with(Constraint::Unsupported { keyword: "allOf".into(), reason: reason.into() })
}

struct Merger<'r> {
    records: &'r mut dyn Records,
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
                later = opened(later);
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
        let nullable = later.nullable || base.nullable && later.types == Types::ALL;
        let mut constraints = base.constraints;
        for constraint in later.constraints {
            if !constraints.contains(&constraint) {
                constraints.push(constraint);
            }
        }
        Ok(Schema {
            description: later.description.or(base.description),
            deprecated: later.deprecated || base.deprecated,
            secret: later.secret || base.secret,
            unchecked: later.unchecked || base.unchecked,
            default_is_implicit: later.default_is_implicit || later.default.is_none() && base.default_is_implicit,
            embedded: later.embedded || base.embedded,
            types: base.types & later.types,
            nullable: nullable || base.nullable && base.types == Types::ALL,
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

    fn merge_objects(&mut self, mut base: Object, later: Object, depth: usize) -> Result<Object> {
        for (name, field) in later.properties {
            let merged = match base.properties.get(&name) {
                Some(first) => self.merge(first.clone(), field, depth + 1)?,
                None => field,
            };
            base.properties.insert(name, merged);
        }
        base.required.extend(later.required);
        if !base.properties.is_empty() {
            for name in &base.required {
                base.properties.entry(name.clone()).or_insert(Schema::of(Types::ALL));
            }
        }
        base.extra = match (base.extra, later.extra) {
            (Extra::Forbidden, _) | (_, Extra::Forbidden) => Extra::Forbidden,
            (Extra::Values(a), Extra::Values(b)) => {
                self.merge_shared(Some(a), Some(b), depth + 1)?.map_or(Extra::Anything, Extra::Values)
            }
            (values @ Extra::Values(_), _) | (values, Extra::Unstated | Extra::Pruned) | (_, values) => values,
        };
        Ok(base)
    }
}
