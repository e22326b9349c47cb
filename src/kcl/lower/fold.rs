//! Writes out references to what is no record, renames properties, and hands combinators to `merge`.

use foldhash::HashMap;

use super::{
    code_names,
    merge::{self, Records},
    reach::Reach,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        limits,
    },
    model::{Constraint, Definition, DefinitionId, Dialect, Extra, Model, NameSource, Notation, Object, Schema, Types},
};

pub struct Folder<'m> {
    pub(super) model: &'m Model,
    pub(super) reach: Reach<'m>,
    /// Set while a record's fields are copied to an alternative that names it.
    pub(super) is_copying: bool,
    /// Set once a merge has let go of something.
    pub(super) is_lossy: bool,
    /// By id and `is_copying`. `None` while the definition is being folded.
    schemas: HashMap<(&'m str, bool), Option<Schema>>,
    records: HashMap<&'m str, bool>,
    depth: usize,
}

impl<'m> Folder<'m> {
    pub fn new(model: &'m Model) -> Self {
        let (schemas, records) = (HashMap::default(), HashMap::default());
        Self { model, reach: Reach::new(model), is_copying: false, is_lossy: false, schemas, records, depth: 0 }
    }

    /// Its schema and whether it is a record, or `None` if it is fine as it is.
    pub fn folded(&mut self, definition: &'m Definition) -> Result<Option<(Schema, bool)>> {
        if definition.notation == Notation::Proto || !has_work(&definition.schema, definition.dialect) {
            return Ok(None);
        }
        let is_record = self.is_record(definition)?;
        let Some(mut schema) = self.definition(definition)? else { return Ok(None) };
        if is_record && !definition.subtypes.is_empty() {
            schema = self.with_subtypes(schema, definition)?;
        }
        Ok(Some((schema, is_record)))
    }

    /// `None` if the schema is needed in order to fold itself.
    fn definition(&mut self, definition: &'m Definition) -> Result<Option<Schema>> {
        let key = (&*definition.id, self.is_copying);
        if let Some(known) = self.schemas.get(&key) {
            return Ok(known.clone());
        }
        self.schemas.insert(key, None);
        let (is_record, was_lossy) = (self.is_record(definition)?, self.is_lossy);
        let mut schema = self.deeper(definition, |folder| {
            let schema = folder.fold(&definition.schema, definition)?;
            folder.is_lossy = false;
            if is_record { merge::expanded(schema, folder) } else { Ok(schema) }
        })?;
        if std::mem::replace(&mut self.is_lossy, was_lossy) {
            schema.constraints.push(Constraint::AllOf(vec![definition.schema.clone()]));
        }
        if is_record && definition.dialect.follows_the_standard() && !schema.types.contains(Types::OBJECT) {
            schema.constraints = Schema::never().constraints;
        }
        if is_record {
            schema.types = Types::OBJECT;
            schema.members.get_or_insert_with(|| Object { extra: Extra::Anything, ..Object::default() }.into());
        }
        if !fits(&schema, 0, &mut limits::EXPANDED_SCHEMAS.clone()) {
            return Err(too_deep(definition));
        }
        self.schemas.insert(key, Some(schema.clone()));
        Ok(Some(schema))
    }

    fn fold(&mut self, schema: &Schema, owner: &Definition) -> Result<Schema> {
        let dialect = owner.dialect;
        if dialect.is_plain() {
            return self.fold_plain(schema, owner);
        } else if !has_work(schema, dialect) {
            return Ok(schema.clone());
        }
        let mut own = schema.clone();
        code_names::apply(&mut own);
        own = self.fold_parts(own, owner)?;
        for mut constraint in std::mem::take(&mut own.constraints) {
            for inner in constraint.subschemas_mut() {
                *inner = self.fold(inner, owner)?;
            }
            own = match constraint {
                Constraint::Reference(id) if let Some(target) = self.written_out(&id)? => {
                    merge::all_of(own, vec![target], dialect, self)?
                }
                Constraint::AllOf(parts) if !dialect.is_structural() => merge::all_of(own, parts, dialect, self)?,
                Constraint::AnyOf(arms) => merge::alternatives(own, arms, Constraint::AnyOf, dialect, self)?,
                Constraint::OneOf(arms) => merge::alternatives(own, arms, Constraint::OneOf, dialect, self)?,
                format @ Constraint::Format(_) if own.constraints.contains(&format) => own,
                other => own.with(other),
            };
        }
        Ok(own)
    }

    pub(super) fn fold_parts(&mut self, mut schema: Schema, owner: &Definition) -> Result<Schema> {
        let mut outcome = Ok(());
        schema.edit_parts(&mut |part| {
            if outcome.is_ok() {
                outcome = self.fold(part, owner).map(|folded| *part = folded);
            }
        });
        outcome.map(|()| schema)
    }

    /// `None` for a list or map that is reached from inside itself, and so has no KCL type.
    pub(super) fn written_out(&mut self, id: &DefinitionId) -> Result<Option<Schema>> {
        let Some(target) = self.model.definitions.get(id) else { return Ok(Some(Schema::of(Types::ALL))) };
        if !self.is_record(target)? {
            return self.definition(target);
        }
        let Schema { nullable, ref default, default_is_implicit, .. } = target.schema;
        let types = match self.reach.types(&target.schema, target.dialect, 0) {
            Types::ALL if !target.dialect.follows_the_standard() => Types::OBJECT,
            types => types,
        };
        Ok(Some(Schema { nullable, types, default: default.clone(), default_is_implicit, ..Schema::named(id.clone()) }))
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
            // Users need something to write.
            NameSource::Root => self.reach.types(&definition.schema, definition.dialect, 0).contains(Types::OBJECT),
            NameSource::Dotted { .. } | NameSource::Inner { .. } if is_alias(&definition.schema) => false,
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

    fn note_loss(&mut self) {
        self.is_lossy = true;
    }
}

fn has_work(schema: &Schema, dialect: Dialect) -> bool {
    let is_folded = |constraint: &Constraint| match constraint {
        Constraint::AllOf(_) => !dialect.is_structural(),
        Constraint::Reference(_) | Constraint::AnyOf(_) | Constraint::OneOf(_) => true,
        _ => false,
    };
    dialect.is_plain()
        || schema.constraints.iter().any(is_folded)
        || code_names::has_any(schema)
        || schema.children().any(|child| has_work(child, dialect))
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
