//! JSON Schema's keywords that depend on their neighbours, each as a constraint that stands alone.

use std::sync::Arc;

use serde_json::Value;

use super::{
    draft::Draft,
    fault::{Fault, Result, names, whole},
    keywords::{Keywords, Reader},
};
use crate::model::{ANY, Constraint, Extra, Keys, Object, Schema, Types};

impl Reader<'_> {
    /// Tuples, `contains` and `patternProperties`. They take over `items` and `additionalProperties`.
    pub(super) fn apply_to_parts(&mut self, all: &Keywords, schema: &mut Schema) -> Result<()> {
        let is_old_tuple = self.given(all, "items").is_some_and(Value::is_array);
        let mut parts = self.subschemas(all, if is_old_tuple { "items" } else { "prefixItems" }, false)?;
        if is_old_tuple || !parts.is_empty() {
            let rest = if is_old_tuple {
                self.part(all, "additionalItems")?
            } else {
                schema.items.take().map(Arc::unwrap_or_clone)
            };
            let has_rest = rest.is_some();
            parts.extend(rest);
            schema.constraints.push(Constraint::Tuple { parts, has_rest });
        }
        if let Some(item) = self.part(all, "contains")? {
            let count = |keyword| self.given(all, keyword).map(whole).transpose().map_err(|fault| fault.under(keyword));
            let (least, most, evaluates) =
                (count("minContains")?.unwrap_or(1), count("maxContains")?, self.draft != Some(Draft::V2019));
            schema.constraints.push(Constraint::Contains { item: item.into(), least, most, evaluates });
        }
        match self.given(all, "patternProperties") {
            Some(Value::Object(patterns)) if !patterns.is_empty() => {
                self.patterned(patterns, schema).map_err(|fault| fault.under("patternProperties"))
            }
            None | Some(Value::Object(_)) => Ok(()),
            Some(other) => Err(Fault::wrong(other, "a map from patterns to schemas").under("patternProperties")),
        }
    }

    fn patterned(&mut self, patterns: &Keywords, schema: &mut Schema) -> Result<()> {
        let read = |(pattern, one): (&String, &Value)| self.schema(one).map_err(|fault| fault.under(pattern));
        let mut parts = patterns.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut keys = Keys { patterns: patterns.keys().cloned().collect(), declared: Vec::new() };
        if schema.inline().is_some() {
            schema.edit_object(|object| {
                keys.declared = object.properties.keys().cloned().collect();
                parts.extend(match std::mem::take(&mut object.extra) {
                    Extra::Values(values) => Some(Arc::unwrap_or_clone(values)),
                    Extra::Forbidden => Some(Schema::never()),
                    Extra::Anything => Some(ANY.clone()),
                    _ => None,
                });
            });
        }
        schema.constraints.push(Constraint::Patterned { keys: keys.into(), parts });
        Ok(())
    }

    /// `unevaluatedItems` and `unevaluatedProperties`, once all else is read.
    pub(super) fn apply_to_rest(&mut self, all: &Keywords, schema: &mut Schema) -> Result<()> {
        for (keyword, of) in [("unevaluatedItems", Types::ARRAY), ("unevaluatedProperties", Types::OBJECT)] {
            if let Some(rest) = self.part(all, keyword)? {
                schema.constraints.push(Constraint::Unevaluated { of, parts: [skeleton(schema), rest].into() });
            }
        }
        Ok(())
    }

    /// For each field, the names or the schema that its presence calls for.
    pub(super) fn dependencies(&mut self, value: &Value) -> Result<Constraint> {
        let requires =
            |names: Vec<String>| Schema::object(Object { required: names.into_iter().collect(), ..Object::default() });
        let entries =
            value.as_object().ok_or_else(|| Fault::wrong(value, "a map from names to lists of names or to schemas"))?;
        let implication = |(name, demand): (&String, &Value)| {
            let then = if demand.is_array() { names(demand).map(requires) } else { self.arm(demand) };
            let parts = [requires(vec![name.clone()]), then.map_err(|fault| fault.under(name))?, ANY.clone()];
            Ok(ANY.clone().with(Constraint::Conditional(parts.into())))
        };
        entries.iter().map(implication).collect::<Result<_>>().map(Constraint::AllOf)
    }

    /// With OpenAPI's discriminator, alternatives may overlap, and a value must fit the one that it names.
    pub(super) fn discriminated(&self, all: &Keywords, keyword: &str, arms: &[Schema]) -> Option<Vec<Constraint>> {
        let discriminator =
            all.get("discriminator").filter(|_| self.dialect.has_openapi_conventions() && !arms.is_empty())?;
        let field = discriminator["propertyName"].as_str()?;
        let last = |reference: &Value| Some(reference.as_str()?.rsplit('/').next()?.to_owned());
        let choice = |(arm, stated): (&Schema, &Value)| {
            let (own, mapping) = (last(&stated["$ref"])?, discriminator["mapping"].as_object().into_iter().flatten());
            let mut names = Vec::from_iter(
                mapping.filter(|(_, to)| last(to).as_ref() == Some(&own)).map(|(name, _)| Value::from(name.as_str())),
            );
            names.extend(names.is_empty().then(|| own.into()));
            let properties = [(field.to_owned(), ANY.clone().with(Constraint::Enum(names)))].into();
            let is_named =
                Schema::object(Object { properties, required: [field.to_owned()].into(), ..Object::default() });
            Some(Constraint::Conditional([is_named, arm.clone(), ANY.clone()].into()))
        };
        Some(arms.iter().zip(all.get(keyword)?.as_array()?).filter_map(choice).collect())
    }

    fn part(&mut self, all: &Keywords, keyword: &str) -> Result<Option<Schema>> {
        self.given(all, keyword).map(|one| self.schema(one).map_err(|fault| fault.under(keyword))).transpose()
    }
}

/// Which parts of a value the schema evaluates, without what it demands of them in any case.
fn skeleton(schema: &Schema) -> Schema {
    let mut bare = Schema { description: None, default: None, ..schema.clone() };
    bare.edit_parts(&mut |part| *part = ANY.clone());
    bare.constraints.retain(|one| one.target().is_some() || !one.subschemas().is_empty());
    for constraint in &mut bare.constraints {
        match constraint {
            Constraint::AllOf(parts) => parts.iter_mut().for_each(|part| *part = skeleton(part)),
            Constraint::Tuple { parts, .. } | Constraint::Patterned { parts, .. } => parts.fill(ANY.clone()),
            _ => {}
        }
    }
    bare
}
