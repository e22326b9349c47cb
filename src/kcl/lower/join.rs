//! The narrowest structure that takes all that either of two takes. It gives types, and judges nothing else.

use std::sync::Arc;

use crate::model::{ANY, Constraint, Extra, Members, Object, Schema, Types};

/// The structure alone, with its enums. A named record keeps its checks.
pub fn loosened(mut schema: Schema) -> Schema {
    (schema.default, schema.default_is_implicit) = (None, false);
    schema
        .constraints
        .retain(|one| matches!(one, Constraint::Enum(values) if values.iter().all(|value| value.is_string())));
    schema.edit_parts(&mut |part| *part = loosened(std::mem::replace(part, ANY.clone())));
    if schema.inline().is_some() {
        schema.edit_object(|object| object.required.clear());
    }
    schema
}

/// Takes any value, and still has the documentation of a field.
pub fn anything(like: Option<&Schema>) -> Schema {
    Schema { nullable: true, description: like.and_then(|field| field.description.clone()), ..ANY.clone() }
}

/// Both are loosened. Unless they `are_open`, a record does not take the fields that only the other has.
pub fn join(a: Schema, b: Schema, are_open: bool) -> Schema {
    if a.types == Types::NONE || b.types == Types::NONE {
        return Schema { nullable: a.nullable || b.nullable, ..if a.types == Types::NONE { b } else { a } };
    }
    let items = match (a.items.as_deref(), b.items.as_deref()) {
        _ if !a.types.contains(Types::ARRAY) => b.items.clone(),
        _ if !b.types.contains(Types::ARRAY) => a.items.clone(),
        (ours, theirs) => ours.zip(theirs).map(|(ours, theirs)| Arc::new(join_parts(ours, theirs, are_open))),
    };
    let free_form = Object { extra: Extra::Anything, ..Object::default() };
    let members = match (&a.members, &b.members) {
        _ if !a.types.contains(Types::OBJECT) => b.members.clone(),
        _ if !b.types.contains(Types::OBJECT) || a.members == b.members => a.members.clone(),
        (Some(Members::Named(_)), _) | (_, Some(Members::Named(_))) => None,
        _ => Some(join_objects(a.inline().unwrap_or(&free_form), b.inline().unwrap_or(&free_form), are_open).into()),
    };
    let listed = a.enumeration().zip(b.enumeration()).map(|(ours, theirs)| {
        Constraint::Enum(ours.iter().chain(theirs.iter().filter(|one| !ours.contains(one))).cloned().collect())
    });
    Schema {
        types: a.types | b.types,
        nullable: a.nullable || b.nullable,
        secret: a.secret || b.secret,
        deprecated: a.deprecated && b.deprecated,
        description: a.description.or(b.description),
        constraints: Vec::from_iter(listed),
        members,
        items,
        ..ANY.clone()
    }
}

/// A joined schema as the type of an item or a field. If it takes every type it is `any`, and not a union of all.
pub fn as_part(mut joined: Schema) -> Schema {
    if joined.types == Types::ALL && (joined.reference().is_some() || joined.inline().is_some_and(Object::is_record)) {
        joined.members = None;
    }
    joined
}

fn join_parts(a: &Schema, b: &Schema, are_open: bool) -> Schema {
    as_part(join(a.clone(), b.clone(), are_open))
}

fn join_objects(a: &Object, b: &Object, are_open: bool) -> Object {
    let beside = |name: &str, field: &Schema, other: &Object| match (other.properties.get(name), &other.extra) {
        (Some(theirs), _) => join_parts(field, theirs, are_open),
        (_, Extra::Values(values)) => join_parts(field, values, are_open),
        _ if other.is_closed() || !are_open && other.extra == Extra::Unstated && other.is_record() => field.clone(),
        _ => anything(Some(field)),
    };
    let ours = a.properties.iter().map(|(name, field)| (name.clone(), beside(name, field, b)));
    let theirs = b.properties.iter().filter(|(name, _)| !a.properties.contains_key(*name));
    let extra = match (&a.extra, &b.extra) {
        (Extra::Values(ours), Extra::Values(theirs)) => Extra::Values(join_parts(ours, theirs, are_open).into()),
        (Extra::Forbidden | Extra::Pruned, other) | (other, Extra::Forbidden | Extra::Pruned) => other.clone(),
        (Extra::Unstated, Extra::Unstated) => Extra::Unstated,
        _ => Extra::Anything,
    };
    Object {
        properties: ours.chain(theirs.map(|(name, field)| (name.clone(), beside(name, field, a)))).collect(),
        extra,
        ..Object::default()
    }
}
