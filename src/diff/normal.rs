//! Rewrites a model so that what `allOf` says stands where it would have stood without it.

use std::sync::Arc;

use crate::model::{Constraint, Extra, Model, Schema};

pub fn normalise(model: &mut Model) {
    model.definitions.values_mut().for_each(|definition| spread(&mut definition.schema));
}

fn is_conjunction(constraint: &Constraint) -> bool {
    matches!(constraint, Constraint::AllOf(_) | Constraint::Amended(_))
}

fn has_work(schema: &Schema) -> bool {
    schema.constraints.iter().any(is_conjunction) || schema.parts().any(has_work)
}

fn spread(schema: &mut Schema) {
    if !has_work(schema) {
        return;
    }
    let mut pending = std::mem::take(&mut schema.constraints);
    pending.reverse();
    while let Some(constraint) = pending.pop() {
        if !is_conjunction(&constraint) || !constraint.subschemas().iter().all(|part| fits(part, schema)) {
            schema.constraints.extend((!schema.constraints.contains(&constraint)).then_some(constraint));
            continue;
        }
        for part in constraint.subschemas() {
            pending.extend(part.constraints.iter().rev().cloned());
            let demand = |inner: &Schema| Constraint::AllOf(vec![inner.clone()]);
            if let Some((items, inner)) = schema.items.as_mut().zip(part.items.as_deref()) {
                Arc::make_mut(items).constraints.push(demand(inner));
            }
            if let Some(more) = part.inline() {
                schema.edit_object(|object| {
                    object.required.extend(more.required.iter().cloned());
                    more.properties
                        .iter()
                        .for_each(|(name, inner)| object.properties[name].constraints.push(demand(inner)));
                });
            }
        }
    }
    schema.edit_parts(&mut spread);
}

/// Whether the schema has a place for all that the part says.
fn fits(part: &Schema, schema: &Schema) -> bool {
    let has_places = match (part.inline(), schema.inline()) {
        (Some(more), Some(object)) => {
            more.extra == Extra::Unstated && more.properties.keys().all(|name| object.properties.contains_key(name))
        }
        _ => part.members.is_none(),
    };
    has_places && part.types.contains(schema.types) && (part.items.is_none() || schema.items.is_some())
}
