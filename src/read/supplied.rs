//! Our own ObjectMeta and its companions, for sources that refer to them without defining them.

use super::openapi::{self, Spec};
use crate::{
    base::error::Result,
    document::{self, Keep},
    model::{Definition, Model, NameSource},
};

pub fn add_missing(model: &mut Model) -> Result<()> {
    let mut missing = Vec::new();
    for definition in model.definitions.values() {
        definition.schema.visit_references(&mut |id| {
            if !model.definitions.contains_key(id) && !missing.contains(id) {
                missing.push(id.clone());
            }
        });
    }
    if missing.is_empty() {
        return Ok(());
    }
    let supplied = definitions()?;
    while let Some(id) = missing.pop() {
        if let Some(found) = supplied.iter().find(|one| one.id == id && !model.definitions.contains_key(&id)) {
            found.schema.visit_references(&mut |next| missing.push(next.clone()));
            model.definitions.insert(id, Definition { name_source: NameSource::Supplied, ..found.clone() });
        }
    }
    Ok(())
}

pub fn definitions() -> Result<Vec<Definition>> {
    let name = "kcl-export's own ObjectMeta".into();
    let documents = document::parse_all(&name, include_str!("object_meta.yaml"), Keep::Definitions)?;
    openapi::read(documents.into_iter().map(|document| Spec::new(name.clone(), None, document)).collect(), None)
}
