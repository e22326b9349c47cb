//! From the schema of merged values to that of what the user gives.

use serde_json::Value;

use super::infer::MARK;
use crate::{
    evaluate,
    model::{ANY, Constraint, DefinitionId, Dialect, Extra, Model, Object, Schema, Types, values::without_nulls},
};

pub struct Relaxer<'m> {
    pub model: &'m Model,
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
            own.constraints.retain(|one| !self.is_optional || one.applies_to() == Types::ALL);
            return own;
        };
        own.default = None;
        let mut on_the_whole = Vec::new();
        for constraint in std::mem::take(&mut own.constraints) {
            match &constraint {
                Constraint::Reference(id)
                    if let Some(target) = self.model.definitions.get(id).filter(|_| !around.contains(&id)) =>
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
            let is_whole = around.is_empty() && schema.constraints.is_empty();
            own.edit_object(|object| {
                let takes_others = is_whole && !object.properties.is_empty() && object.extra == Extra::Unstated;
                entries.iter().for_each(|(name, value)| self.relax_field(object, name, value, takes_others));
                object.required.retain(|_| !self.is_optional);
            });
        }
        own
    }

    /// A null takes away what the chart supplies, which is right unless it is required.
    fn relax_field(&self, object: &mut Object, name: &str, supplied: &Value, takes_others: bool) {
        let is_required = object.required.remove(name) && !self.is_optional;
        let is_map = object.properties.is_empty() && !supplied.is_object();
        let field = match (object.properties.get(name), &mut object.extra) {
            (Some(stated), _) => stated.clone(),
            (_, Extra::Values(values)) if is_map => {
                if !self.takes_null(values) {
                    *values = or_null(Schema::clone(values)).into();
                }
                return;
            }
            (_, Extra::Values(values)) => Schema::clone(values),
            (_, Extra::Forbidden) => return,
            _ if is_required => ANY.clone().with(Constraint::Not(Schema::null().into())),
            _ if takes_others => Schema { description: Some(MARK.into()), ..ANY.clone() },
            _ => return,
        };
        // An empty string that must not be empty is the usual way to make users set a value.
        if !self.is_optional && !self.takes(&field, supplied) {
            object.required.insert(name.to_owned());
        }
        let takes_null = is_required && self.takes_null(&field) && !supplied.is_null();
        let mut field = self.relax(&field, supplied);
        field.constraints.extend(takes_null.then(|| Constraint::Not(Schema::null().into())));
        object.properties.insert(name.to_owned(), if is_required { field } else { or_null(field) });
    }

    fn takes_null(&self, schema: &Schema) -> bool {
        evaluate::accepts(self.model, schema, Dialect::JsonSchema, &Value::Null)
    }

    /// Releases of Helm differ on whether a chart's own nulls stay.
    fn takes(&self, schema: &Schema, supplied: &Value) -> bool {
        let takes = |value: &Value| evaluate::accepts(self.model, schema, Dialect::JsonSchema, value);
        supplied.is_null() || takes(supplied) || takes(&without_nulls(supplied))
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
