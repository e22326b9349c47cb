//! Outside Kubernetes, a record knows the fields that any of its parts and alternatives declare, and no others.

use serde_json::Value;

use super::{fault::Problem, walk::Walk};
use crate::{
    base::path::Segment,
    model::{Constraint, Dialect, Extra, Model, Object, Schema, Types},
};

impl<'m> Walk<'m> {
    /// `schemas` are all that may speak of the value.
    pub fn close_records(&mut self, schemas: Vec<&'m Schema>, value: &Value) {
        let Some(&first) = schemas.first().filter(|_| value.is_object() || value.is_array()) else { return };
        let (parts, is_open) = parts(self.model, schemas);
        let objects: Vec<&Object> = parts.iter().filter_map(|part| part.inline()).collect();
        let record = objects.iter().copied().max_by_key(|object| object.properties.len());
        let record = record.filter(|record| !is_open && !record.properties.is_empty());
        self.within(first, |walk| {
            for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                let schemas = parts.iter().filter_map(|part| part.items.as_deref()).collect();
                walk.inside(Segment::Index(index), |walk| walk.close_records(schemas, item));
            }
            for (name, inner) in value.as_object().into_iter().flatten() {
                let fields: Vec<&Schema> =
                    objects.iter().filter_map(|one| one.properties.get(name).or(one.values())).collect();
                let is_known = !fields.is_empty() || objects.iter().any(|object| object.required.contains(name));
                walk.inside(name.as_str(), |walk| {
                    if !is_known && record.is_some() {
                        walk.report(Problem::UnknownField(record), None);
                    } else if let Some(notice) = fields.iter().find_map(|field| walk.compiled.deprecation(field)) {
                        walk.report(Problem::Deprecated(notice), None);
                    }
                    walk.close_records(fields, inner);
                });
            }
        });
    }
}

/// The schemas with all that they combine, and whether one of those has its own say on unknown fields.
fn parts<'m>(model: &'m Model, mut pending: Vec<&'m Schema>) -> (Vec<&'m Schema>, bool) {
    let (mut found, mut seen, mut is_open) = (Vec::new(), foldhash::HashSet::default(), false);
    while let Some(schema) = pending.pop() {
        let referred = schema.reference().into_iter().chain(schema.constraints.iter().filter_map(Constraint::target));
        for definition in referred.filter(|id| seen.insert(*id)).filter_map(|id| model.definitions.get(id)) {
            // Kubernetes' own types are closed as they are decoded.
            is_open |= definition.dialect != Dialect::Plain;
            pending.extend((definition.dialect == Dialect::Plain).then_some(&definition.schema));
        }
        for constraint in &schema.constraints {
            let is_free_form = |arm: &Schema| arm.types == Types::OBJECT && arm.members.is_none();
            match constraint {
                Constraint::Not(_) | Constraint::PropertyNames(_) => continue,
                Constraint::AnyOf(arms) | Constraint::OneOf(arms) => is_open |= arms.iter().any(is_free_form),
                other => is_open |= matches!(other, Constraint::Unsupported { .. }),
            }
            pending.extend(constraint.subschemas());
        }
        is_open |= schema.inline().is_some_and(|object| object.extra != Extra::Unstated);
        found.push(schema);
    }
    (found, is_open)
}
