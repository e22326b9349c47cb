//! From the schema of merged values to that of what the user gives.

use serde_json::Value;

use super::infer::MARK;
use crate::{
    model::{ANY, Constraint, DefinitionId, Extra, Schema, Types},
    read::references::Definitions,
};

pub struct Relaxer<'d> {
    pub definitions: &'d Definitions,
    /// Set for a subchart that may be switched off, which can demand nothing.
    pub is_optional: bool,
}

impl Relaxer<'_> {
    /// `supplied` is what `values.yaml` has there.
    pub fn relax(&self, schema: &Schema, supplied: &Value) -> Schema {
        self.relax_within(schema, supplied, &[])
    }

    /// `around` are the definitions that have been written out for this same value.
    fn relax_within(&self, schema: &Schema, supplied: &Value, around: &[&DefinitionId]) -> Schema {
        let mut own = schema.clone();
        let Some(entries) = supplied.as_object().filter(|entries| !entries.is_empty() || self.is_optional) else {
            own.default = Some(supplied.clone().into()).filter(|_| !supplied.is_null() && !supplied.is_object());
            return own;
        };
        own.default = None;
        let mut on_the_whole = Vec::new();
        for constraint in std::mem::take(&mut own.constraints) {
            match &constraint {
                Constraint::Reference(id)
                    if let Some(target) = self.definitions.get(id).filter(|_| !around.contains(&id)) =>
                {
                    own.description = own.description.or(target.schema.description.clone());
                    own.constraints.push(Constraint::AllOf(vec![self.relax_within(
                        &target.schema,
                        supplied,
                        &[around, &[id]].concat(),
                    )]));
                }
                Constraint::AllOf(parts) => own.constraints.push(Constraint::AllOf(
                    parts.iter().map(|part| self.relax_within(part, supplied, around)).collect(),
                )),
                Constraint::Unsupported { .. } | Constraint::PropertyNames(_) => own.constraints.push(constraint),
                _ => on_the_whole.push(constraint),
            }
        }
        if !on_the_whole.is_empty() && !self.is_optional {
            let whole = Schema { constraints: on_the_whole, ..ANY.clone() };
            own.constraints.push(Constraint::Merged { under: supplied.clone().into(), whole: whole.into() });
        }
        if own.inline().is_some() {
            own.edit_object(|object| {
                let is_record = !object.properties.is_empty();
                for (name, value) in entries {
                    let stated = object.properties.get(name).or(object.values());
                    let unknown = Schema { description: Some(MARK.into()), ..ANY.clone() };
                    let is_admitted = is_record
                        && object.extra == Extra::Unstated
                        && around.is_empty()
                        && schema.constraints.is_empty();
                    let Some(field) =
                        stated.filter(|_| is_record || value.is_object()).or(is_admitted.then_some(&unknown))
                    else {
                        object.required.remove(name);
                        continue;
                    };
                    let (field, is_required) = (self.relax(field, value), object.required.remove(name));
                    if demands(&field) && value.is_object() {
                        object.required.insert(name.clone());
                    }
                    // A null takes away what the chart supplies.
                    object
                        .properties
                        .insert(name.clone(), if is_required && !self.is_optional { field } else { or_null(field) });
                }
                if self.is_optional {
                    object.required.clear();
                }
            });
        }
        own
    }
}

/// Whether an object is not valid as the chart supplies it.
pub fn demands(schema: &Schema) -> bool {
    let mut parts =
        schema.constraints.iter().filter(|one| matches!(one, Constraint::AllOf(_))).flat_map(Constraint::subschemas);
    schema.inline().is_some_and(|object| !object.required.is_empty()) || parts.any(demands)
}

pub fn or_null(schema: Schema) -> Schema {
    if schema.constraints.iter().all(|one| one.applies_to() != Types::ALL) {
        return Schema { nullable: true, ..schema };
    }
    let (description, default, deprecated) = (schema.description.clone(), schema.default.clone(), schema.deprecated);
    Schema { description, default, deprecated, ..ANY.clone() }.with(Constraint::AnyOf(vec![schema, Schema::null()]))
}
