//! One document that holds definitions.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::extensions;
use crate::{
    document::{Document, Excerpt, Location},
    model::{Gvk, Notation, Release, RootStatus, upstream_path},
};

/// Where documents keep their definitions.
pub const SECTIONS: [&str; 3] = ["/definitions", "/components/schemas", "/$defs"];

#[derive(Debug)]
pub struct Spec {
    pub name: Arc<str>,
    pub location: Option<Location>,
    pub root: Value,
    pub excerpt: Excerpt,
    /// It carries Kubernetes' own definitions, so an API server's generator wrote it.
    pub is_kubernetes: bool,
    /// An aggregated API serves its own, often older, copies of the shared types. The first copy then counts.
    pub defers: bool,
}

impl Spec {
    pub fn new(name: Arc<str>, location: Option<Location>, document: Document) -> Self {
        let (excerpt, root) = (document.excerpt(), document.value);
        let is_kubernetes = sections(&root).any(|(_, all)| all.keys().any(|name| upstream_path(name).is_some()));
        Self { name, location, root, excerpt, is_kubernetes, defers: false }
    }

    pub fn has_definitions(document: &Value) -> bool {
        let is_spec = document.get("swagger").or(document.get("openapi")).is_some();
        let is_object = document.get("kind").is_some();
        sections(document)
            .any(|(_, all)| !all.is_empty() && (is_spec || !is_object && all.values().any(Value::is_object)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        sections(&self.root).flat_map(|(_, all)| all.keys().map(String::as_str))
    }

    pub fn info(&self, key: &str) -> Option<String> {
        match &self.root["info"][key] {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// Other APIs embed Kubernetes' types too, and have versions of their own.
    pub fn release(&self) -> Option<Release> {
        (self.is_kubernetes && self.info("title")? == "Kubernetes").then(|| self.info("version")?.parse().ok())?
    }

    /// A server lists a path for each subresource.
    pub fn status_of(&self, gvk: &Gvk) -> RootStatus {
        let paths = self.root["paths"].as_object().into_iter().flatten();
        let own = paths.filter(|(_, item)| extensions::gvk(&item["get"]).as_ref() == Some(gvk));
        match own.map(|(path, _)| path.ends_with("/status")).max() {
            Some(true) => RootStatus::Dropped,
            Some(false) => RootStatus::Stored,
            None => RootStatus::Unknown,
        }
    }

    pub fn notation(&self, definition: &Value) -> Notation {
        if self.root.get("components").is_some() {
            Notation::OpenApi3
        } else if definition.get("x-kcl-type").is_some() {
            Notation::Annotated
        } else {
            Notation::Swagger
        }
    }
}

pub fn sections(root: &Value) -> impl Iterator<Item = (&'static str, &Map<String, Value>)> {
    SECTIONS.into_iter().filter_map(|section| Some((section, root.pointer(section)?.as_object()?)))
}
