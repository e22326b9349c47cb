//! Goes through a value beside its schema, and stops at each object.

use serde_json::{Map, Value};

use crate::model::{Model, Object, Schema};

/// An object in a value, and what its schema says of it.
pub struct Record<'m, 'v> {
    /// The id of its definition, if it has one of its own.
    pub id: Option<&'m str>,
    pub object: &'m Object,
    pub fields: &'v mut Map<String, Value>,
}

/// An object comes before those inside it, so `visit` may take those away.
pub fn each<'m>(model: &'m Model, schema: &'m Schema, value: &mut Value, visit: &mut impl FnMut(Record<'m, '_>)) {
    match value {
        Value::Object(fields) => {
            let Some(object) = model.object(schema) else { return };
            visit(Record { id: schema.reference().map(|id| &**id), object, fields });
            for (name, inner) in fields.iter_mut().filter(|(_, inner)| inner.is_object() || inner.is_array()) {
                if let Some(field) = object.field(name) {
                    each(model, field, inner, visit);
                }
            }
        }
        Value::Array(items) => {
            if let Some(item) = &model.resolve(schema).items {
                items.iter_mut().for_each(|inner| each(model, item, inner, visit));
            }
        }
        _ => {}
    }
}
