//! The steps, in their order.

use super::{fold::Folder, hints};
use crate::{
    base::error::Result,
    model::{Definition, Extra, Model, NameSource, Object, Schema},
};

pub fn lower(model: &Model) -> Result<Model> {
    let (mut folder, mut lowered) = (Folder::new(model), model.clone());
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
    Ok(lowered)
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
