//! One object on its way into a cluster.

use std::cell::OnceCell;

use serde_json::Value;

use super::{stored::stored, updates::Update};
use crate::{
    base::placeholder::Placeholders,
    model::{Definition, Gvk, Model},
};

pub struct Request<'r> {
    pub model: &'r Model,
    pub definition: &'r Definition,
    pub gvk: &'r Gvk,
    /// It has been decoded, and has the types that the definition gives.
    pub object: &'r Value,
    /// The manifest that it replaces, decoded too.
    pub old: Option<&'r Value>,
    pub placeholders: Placeholders,
    /// Whether no value may be shown.
    pub conceals: bool,
    pub stored: OnceCell<Update>,
}

impl Request<'_> {
    /// On a create, the old one is null.
    pub fn stored(&self) -> &Update {
        self.stored.get_or_init(|| {
            let created = || Update { old: Value::Null, new: stored(self.model, self.definition, self.object) };
            let mut update =
                self.old.map_or_else(created, |old| Update::of(self.model, self.definition, old, self.object));
            for metadata in [&mut update.old, &mut update.new]
                .into_iter()
                .filter_map(|object| object.get_mut("metadata")?.as_object_mut())
            {
                metadata.shift_remove("namespace");
                metadata.extend(self.namespace().map(|name| ("namespace".to_owned(), name.into())));
            }
            update
        })
    }

    /// The same without what stays from the old object.
    pub fn stored_anew(&self) -> Value {
        stored(self.model, self.definition, self.object)
    }

    /// `None` for an object outside all namespaces.
    pub fn namespace(&self) -> Option<&str> {
        let stated = self.object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty());
        self.definition
            .is_namespaced()
            .map_or(stated, |is_namespaced| is_namespaced.then(|| stated.unwrap_or("default")))
    }

    pub fn name(&self) -> &str {
        self.object["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub(super) fn operation(&self) -> &'static str {
        if self.old.is_some() { "UPDATE" } else { "CREATE" }
    }
}
