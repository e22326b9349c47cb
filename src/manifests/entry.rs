//! Decides which values of a file are Kubernetes objects.

use std::sync::Arc;

use serde_json::Value;

use crate::{document::Document, model::Gvk};

/// An object, or a document that holds no object.
pub struct Entry<'t> {
    pub document: Document<'t>,
    pub role: Role,
}

/// What a value is to Kubernetes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Role {
    Object(Gvk),
    /// It has `metadata`, but only one of `apiVersion` and `kind`.
    IncompleteObject,
    /// It is meant for kustomize, and never reaches a server.
    Kustomization,
    /// Such as a chart's values.
    Other,
}

/// An object that is kept after the text of its file is gone.
#[derive(Debug)]
pub struct Manifest {
    pub file: Arc<str>,
    /// Where its document, or its item of a List, starts.
    pub line: usize,
    /// `None` for a document of a schema without kinds, such as a chart's values.
    pub gvk: Option<Gvk>,
    pub value: Value,
}

impl Role {
    pub fn of(value: &Value) -> Self {
        let has_type_field = value.get("apiVersion").is_some() || value.get("kind").is_some();
        match Gvk::of(value) {
            Some(gvk) if gvk.group == "kustomize.config.k8s.io" => Self::Kustomization,
            Some(gvk) => Self::Object(gvk),
            None if has_type_field && value["metadata"].is_object() => Self::IncompleteObject,
            None => Self::Other,
        }
    }

    /// The role of a value inside a document. There, `apiVersion` and `kind` may only point at an object, as in
    /// `scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}`.
    fn of_nested(value: &Value) -> Self {
        let is_reference = value.as_object().is_some_and(|fields| {
            !fields.contains_key("metadata") && (fields.contains_key("name") || fields.len() == 2)
        });
        match Self::of(value) {
            Self::Object(_) if is_reference => Self::Other,
            role => role,
        }
    }
}

/// Adds a document or, if it only holds objects, those objects: `kcl run` prints each under its variable's name.
pub(super) fn add_entries<'t>(document: Document<'t>, entries: &mut Vec<Entry<'t>>) {
    match Role::of(&document.value) {
        Role::Other if holds_object(&document.value) => add_nested_entries(document, entries),
        role => entries.push(Entry { document, role }),
    }
}

fn add_nested_entries<'t>(holder: Document<'t>, entries: &mut Vec<Entry<'t>>) {
    for document in holder.into_fields() {
        match Role::of_nested(&document.value) {
            Role::Other => add_nested_entries(document, entries),
            role => entries.push(Entry { document, role }),
        }
    }
}

fn holds_object(value: &Value) -> bool {
    match (Role::of_nested(value), value) {
        (Role::Object(_), _) => true,
        (Role::Other, Value::Object(fields)) => fields.values().any(holds_object),
        (Role::Other, Value::Array(items)) => items.iter().any(holds_object),
        _ => false,
    }
}

/// `namespace/name`, or the name alone.
pub fn name_of(object: &Value) -> String {
    let text = |key: &str| object["metadata"][key].as_str();
    let name = text("name").or(text("generateName")).unwrap_or("unnamed");
    text("namespace").map_or_else(|| name.to_owned(), |namespace| format!("{namespace}/{name}"))
}
