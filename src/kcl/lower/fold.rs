//! Writes out references to what is no record, renames properties, and hands combinators to `merge`.

use foldhash::HashMap;

use super::merge::{self, Records};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        limits,
    },
    model::{Constraint, Definition, DefinitionId, Dialect, Extra, Model, NameSource, Notation, Object, Schema, Types},
};

pub struct Folder<'m> {
    model: &'m Model,
    /// `None` while the definition is being folded.
    schemas: HashMap<&'m str, Option<Schema>>,
    records: HashMap<&'m str, bool>,
    depth: usize,
}

impl<'m> Folder<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, schemas: HashMap::default(), records: HashMap::default(), depth: 0 }
    }

    /// Its schema and whether it is a record, or `None` if it is fine as it is.
    pub fn folded(&mut self, definition: &'m Definition) -> Result<Option<(Schema, bool)>> {
        if definition.notation == Notation::Proto || !has_work(&definition.schema, definition.dialect) {
            return Ok(None);
        }
        let is_record = self.is_record(definition)?;
        Ok(self.definition(definition)?.map(|schema| (schema, is_record)))
    }

    /// `None` if the schema is needed in order to fold itself.
    fn definition(&mut self, definition: &'m Definition) -> Result<Option<Schema>> {
        if let Some(known) = self.schemas.get(&*definition.id) {
            return Ok(known.clone());
        }
        self.schemas.insert(&definition.id, None);
        let is_record = self.is_record(definition)?;
        let mut schema = self.deeper(definition, |folder| {
            let schema = folder.fold(&definition.schema, definition.dialect)?;
            if is_record { merge::expanded(schema, folder) } else { Ok(schema) }
        })?;
        if is_record {
            schema.types = Types::OBJECT;
            schema.members.get_or_insert_with(|| Object { extra: Extra::Anything, ..Object::default() }.into());
        }
        if !fits(&schema, 0, &mut limits::EXPANDED_SCHEMAS.clone()) {
            return Err(too_deep(definition));
        }
        self.schemas.insert(&definition.id, Some(schema.clone()));
        Ok(Some(schema))
    }

    fn fold(&mut self, schema: &Schema, dialect: Dialect) -> Result<Schema> {
        let mut own = schema.clone();
        if !has_work(schema, dialect) {
            return Ok(own);
        }
        let mut outcome = Ok(());
        own.edit_parts(&mut |part| {
            if outcome.is_ok() {
                outcome = self.fold(part, dialect).map(|folded| *part = folded);
            }
        });
        outcome?;
        settle(&mut own, dialect);
        for mut constraint in std::mem::take(&mut own.constraints) {
            for inner in constraint.subschemas_mut() {
                *inner = self.fold(inner, dialect)?;
            }
            own = match constraint {
                Constraint::Reference(id) => merge::all_of(own, vec![self.written_out(&id)?], self)?,
                // A CRD states its structure outside `allOf`, whose parts only assert.
                Constraint::AllOf(parts) if dialect != Dialect::Custom => merge::all_of(own, parts, self)?,
                Constraint::AnyOf(arms) => merge::alternatives(own, arms, Constraint::AnyOf, dialect, self)?,
                Constraint::OneOf(arms) => merge::alternatives(own, arms, Constraint::OneOf, dialect, self)?,
                Constraint::Conditional(parts) => merge::conditional(own, (*parts).clone(), self)?,
                format @ Constraint::Format(_) if own.constraints.contains(&format) => own,
                other => own.with(other),
            };
        }
        Ok(own)
    }

    fn written_out(&mut self, id: &DefinitionId) -> Result<Schema> {
        let Some(target) = self.model.definitions.get(id) else { return Ok(Schema::of(Types::ALL)) };
        if self.is_record(target)? {
            let Schema { nullable, types, ref default, .. } = target.schema;
            let types = if types == Types::ALL { Types::OBJECT } else { types | Types::OBJECT };
            return Ok(Schema { nullable, types, default: default.clone(), ..Schema::named(id.clone()) });
        }
        let reason = "a list or map that contains itself has no KCL type, so the inner copy takes anything";
        let cut =
            || Schema::of(Types::ALL).with(Constraint::Unsupported { keyword: "$ref".into(), reason: reason.into() });
        Ok(self.definition(target)?.unwrap_or_else(cut))
    }

    /// Whether it gets a KCL schema. Decided before it is folded, so that recursion is no special case.
    fn is_record(&mut self, definition: &'m Definition) -> Result<bool> {
        if let Some(known) = self.records.get(&*definition.id).or(definition.is_record.then_some(&true)) {
            return Ok(*known);
        }
        self.records.insert(&definition.id, false);
        // A bare alias of a record is that record, unless x-kcl-type asks for one of its own.
        let is_record = match definition.name_source {
            NameSource::Anonymous => false,
            NameSource::Dotted { .. } if is_alias(&definition.schema) => false,
            _ => self.deeper(definition, |folder| folder.has_fields(&definition.schema))?,
        };
        self.records.insert(&definition.id, is_record);
        Ok(is_record)
    }

    fn has_fields(&mut self, schema: &Schema) -> Result<bool> {
        let mut found = schema.reference().is_some() || schema.inline().is_some_and(|one| !one.properties.is_empty());
        for constraint in &schema.constraints {
            let mut parts =
                || constraint.subschemas().iter().map(|part| self.has_fields(part)).collect::<Result<Vec<_>>>();
            found |= match constraint {
                Constraint::AllOf(_) => parts()?.contains(&true),
                Constraint::AnyOf(arms) | Constraint::OneOf(arms) => arms.len() > 1 && !parts()?.contains(&false),
                Constraint::Reference(id) if let Some(target) = self.model.definitions.get(id) => {
                    self.is_record(target)?
                }
                _ => false,
            };
        }
        Ok(found)
    }

    fn deeper<T>(&mut self, definition: &Definition, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::DEPTH {
            return Err(too_deep(definition));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}

impl Records for Folder<'_> {
    fn expand(&mut self, id: &DefinitionId) -> Result<Option<Schema>> {
        self.model.definitions.get(id).map_or(Ok(None), |record| self.definition(record))
    }
}

fn has_work(schema: &Schema, dialect: Dialect) -> bool {
    let is_folded = |constraint: &Constraint| match constraint {
        Constraint::AllOf(_) => dialect != Dialect::Custom,
        Constraint::Reference(_) | Constraint::AnyOf(_) | Constraint::OneOf(_) | Constraint::Conditional(_) => true,
        _ => false,
    };
    dialect == Dialect::Plain
        || schema.constraints.iter().any(is_folded)
        || schema.inline().is_some_and(|object| !object.aliases.is_empty())
        || schema.children().any(|child| has_work(child, dialect))
}

/// Gives a schema the type that its author meant, and each of its fields a property under its name in code.
fn settle(schema: &mut Schema, dialect: Dialect) {
    if dialect == Dialect::Plain {
        schema.types = schema.implied_types(schema.inline());
    }
    if schema.inline().is_some_and(|object| !object.properties.is_empty()) {
        schema.edit_object(|object| {
            if dialect == Dialect::Plain {
                object.declare_required();
            }
            let aliases = std::mem::take(&mut object.aliases);
            if !aliases.is_empty() {
                let renamed = |name: String| aliases.get(&name).cloned().unwrap_or(name);
                object.properties = object.properties.drain(..).map(|(name, field)| (renamed(name), field)).collect();
                object.required = std::mem::take(&mut object.required).into_iter().map(renamed).collect();
            }
        });
    }
}

fn is_alias(schema: &Schema) -> bool {
    let refers = |constraint: &Constraint| match constraint {
        Constraint::AllOf(parts) => matches!(&parts[..], [only] if is_alias(only)),
        other => other.target().is_some(),
    };
    schema.reference().is_some() || schema.constraints.iter().any(refers)
}

/// Aliases are written out where they are used, so a few lines can stand for a huge schema.
fn fits(schema: &Schema, depth: usize, budget: &mut usize) -> bool {
    *budget = budget.saturating_sub(1 + schema.constraints.len());
    *budget > 0 && depth <= limits::DEPTH && schema.children().all(|child| fits(child, depth + 1, budget))
}

fn too_deep(definition: &Definition) -> Error {
    let (depth, size) = (limits::DEPTH, limits::EXPANDED_SCHEMAS);
    let cause = format!("its references expand past the limit of {depth} levels or {size} schemas");
    let advice = "give the definitions that it uses properties of their own, or shorten the chain";
    ErrorKind::Limit.error(format!("{}: {}", definition.origin, definition.id), cause, advice)
}
