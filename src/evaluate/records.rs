//! Outside Kubernetes, a closed record knows the fields that any of its parts and alternatives declare, and no others.

use serde_json::Value;

use super::{fault::Problem, walk::Walk};
use crate::{
    base::path::Segment,
    model::{Constraint, Extra, Model, Object, Outline, Schema, Types},
};

impl<'m> Walk<'m> {
    /// `schemas` are all that may speak of the value. If they `are_open`, only deprecated fields are reported.
    pub fn close_records(&mut self, schemas: Vec<&'m Schema>, value: &Value, are_open: bool) {
        let Some(&first) = schemas.first().filter(|_| value.is_object() || value.is_array()) else { return };
        let (parts, is_open) = parts(self.model, schemas);
        let objects: Vec<&Object> = parts.iter().filter_map(|part| part.inline()).collect();
        let record = objects.iter().copied().max_by_key(|object| object.properties.len());
        let record = record.filter(|record| !is_open && !are_open && !record.properties.is_empty());
        self.within(first, |walk| {
            for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                let schemas = Outline(parts.clone()).items();
                walk.inside(Segment::Index(index), |walk| walk.close_records(schemas, item, are_open));
            }
            for (name, inner) in value.as_object().into_iter().flatten() {
                let fields: Vec<&Schema> = objects.iter().filter_map(|one| one.field(name)).collect();
                let is_known = !fields.is_empty() || objects.iter().any(|object| object.required.contains(name));
                walk.inside(name.as_str(), |walk| {
                    if !is_known && record.is_some() {
                        walk.report(Problem::UnknownField(record), None);
                    } else if let Some(notice) = fields.iter().find_map(|field| walk.compiled.deprecation(field)) {
                        walk.report(Problem::Deprecated(notice), None);
                    }
                    walk.close_records(fields, inner, are_open);
                });
            }
        });
    }
}

/// The schemas with all that they combine, and whether one of those has its own say on unknown fields.
fn parts<'m>(model: &'m Model, schemas: Vec<&'m Schema>) -> (Vec<&'m Schema>, bool) {
    let named = |schema: &'m Schema| {
        schema
            .reference()
            .into_iter()
            .chain(schema.constraints.iter().filter_map(Constraint::target))
            .filter_map(|id| model.definitions.get(id))
    };
    let subtypes = schemas
        .iter()
        .flat_map(|schema| named(schema))
        .flat_map(|base| &base.subtypes)
        .filter_map(|id| Some(&model.definitions.get(id)?.schema));
    let outline = model.outline(schemas.iter().copied().chain(subtypes));
    let has_own_say = |schema: &&'m Schema| {
        let alternatives =
            schema.constraints.iter().filter(|one| matches!(one, Constraint::AnyOf(_) | Constraint::OneOf(_)));
        let is_free_form = |arm: &Schema| arm.types == Types::OBJECT && arm.members.is_none();
        // Kubernetes' own types are closed as they are decoded.
        named(schema).any(|definition| definition.dialect.prunes())
            || alternatives.flat_map(Constraint::subschemas).any(is_free_form)
            || schema.inline().is_some_and(|object| object.extra != Extra::Unstated)
    };
    // What a branch says of a free-form field does not make it a record.
    let is_free_form = |schema: &&Schema| {
        schema.members.is_none() && schema.constraints.is_empty() && schema.types.contains(Types::OBJECT)
    };
    let is_open = schemas.iter().any(is_free_form) || outline.admits_others() || outline.0.iter().any(has_own_say);
    (outline.0, is_open)
}
