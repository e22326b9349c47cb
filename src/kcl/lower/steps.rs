//! The third stage of a model, and the only way to it.

use std::ops::{Deref, DerefMut};

use super::{fold::Folder, hints};
use crate::{
    base::error::Result,
    model::{Definition, Extra, Model, NameSource, Object, Schema},
    overlay::Amended,
};

/// A model in the shape that KCL's types can hold.
#[derive(Debug)]
pub struct Lowered<'a> {
    model: Model,
    /// What it was made from. Checks that no type can make are written from this.
    pub amended: &'a Amended,
}

impl Deref for Lowered<'_> {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl DerefMut for Lowered<'_> {
    fn deref_mut(&mut self) -> &mut Model {
        &mut self.model
    }
}

pub fn lower(model: &Amended) -> Result<Lowered<'_>> {
    let mut folder = Folder::new(model);
    let mut lowered = Model::clone(model);
    lowered.definitions.retain(|_, definition| definition.name_source != NameSource::Anonymous);
    for definition in model.definitions.values().filter(|one| one.name_source != NameSource::Anonymous) {
        if let Some((mut schema, is_record)) = folder.folded(definition)? {
            if !definition.is_open {
                close(&mut schema);
            }
            lowered.definitions.insert(definition.id.clone(), Definition { schema, is_record, ..definition.clone() });
        }
    }
    hints::omit_defaults_that_affect_validation(&mut lowered, model);
    Ok(Lowered { model: lowered, amended: model })
}

/// A KCL schema catches a misspelt field only if it is closed, so records are, as Kubernetes' are.
fn close(schema: &mut Schema) {
    if is_left_open(schema) {
        schema.edit_parts(&mut close);
        if schema.inline().is_some_and(Object::can_be_pruned) {
            schema.edit_object(|object| object.extra = Extra::Pruned);
        }
    }
}

fn is_left_open(schema: &Schema) -> bool {
    schema.inline().is_some_and(Object::can_be_pruned) || schema.parts().any(is_left_open)
}
