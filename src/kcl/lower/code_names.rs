//! `x-kcl-name` on a property: the attribute gets that name in KCL.

use crate::model::{Object, Schema};

/// The name that a property has in KCL.
pub fn of<'s>(name: &'s str, object: &'s Object) -> &'s str {
    object.properties.get(name).and_then(|field| field.annotations.code_name()).unwrap_or(name)
}

/// Whether one of the schema's own properties has another name in KCL.
pub fn has_any(schema: &Schema) -> bool {
    schema
        .inline()
        .is_some_and(|object| object.properties.values().any(|field| field.annotations.code_name().is_some()))
}

/// Renames the schema's own properties.
pub fn apply(schema: &mut Schema) {
    if !has_any(schema) {
        return;
    }
    schema.edit_object(|object| {
        object.required = object.required.iter().map(|name| of(name, object).to_owned()).collect();
        for (name, mut field) in std::mem::take(&mut object.properties) {
            let name = field.annotations.edit().code_name.take().unwrap_or(name);
            object.properties.insert(name, field);
        }
    });
}
