//! Swagger 2.0, OpenAPI 3 and bare `definitions` documents.

mod placement;
mod resolver;

use std::sync::Arc;

use serde_json::{Map, Value};

use super::document::Input;
use crate::{
    error::Result,
    model::{Definition, Gvk, Notation, RootStatus, upstream_path},
};

/// Where documents keep their definitions.
const SECTIONS: [&str; 3] = ["/definitions", "/components/schemas", "/$defs"];

#[derive(Debug)]
pub struct Spec {
    input: Input,
    root: Value,
    /// It carries Kubernetes' own definitions, so an API server's generator wrote it.
    is_kubernetes: bool,
    defers: bool,
}

impl Spec {
    pub fn new(input: Input, root: Value) -> Self {
        let is_kubernetes = sections(&root).any(|(_, all)| all.keys().any(|name| upstream_path(name).is_some()));
        Self { input, root, is_kubernetes, defers: false }
    }

    pub fn has_definitions(document: &Value) -> bool {
        let is_spec = document.get("swagger").or(document.get("openapi")).is_some();
        let is_object = document.get("kind").is_some();
        sections(document)
            .any(|(_, all)| !all.is_empty() && (is_spec || !is_object && all.values().any(Value::is_object)))
    }

    /// An aggregated API serves its own, often older, copies of the shared types.
    pub fn defer_to_earlier_copies(&mut self) {
        self.defers = true;
    }

    pub fn info(&self, key: &str) -> Option<String> {
        match &self.root["info"][key] {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// A server lists a path for each subresource.
    fn status_of(&self, gvk: &Gvk) -> RootStatus {
        let paths = self.root["paths"].as_object().into_iter().flatten();
        let own = paths.filter(|(_, item)| placement::gvk(&item["get"]).as_ref() == Some(gvk));
        match own.map(|(path, _)| path.ends_with("/status")).max() {
            Some(true) => RootStatus::Dropped,
            Some(false) => RootStatus::Stored,
            None => RootStatus::Unknown,
        }
    }

    fn notation(&self, definition: &Value) -> Notation {
        if self.root.get("components").is_some() {
            Notation::OpenApi3
        } else if definition.get("x-kcl-type").is_some() {
            Notation::Annotated
        } else {
            Notation::Swagger
        }
    }
}

fn sections(root: &Value) -> impl Iterator<Item = (&'static str, &Map<String, Value>)> {
    SECTIONS.into_iter().filter_map(|section| Some((section, root.pointer(section)?.as_object()?)))
}

/// The definitions of all the documents, which may refer to one another.
pub fn read(specs: Vec<Spec>) -> Result<Vec<Definition>> {
    let specs: Vec<Arc<Spec>> = specs.into_iter().map(Arc::new).collect();
    let definitions = resolver::Resolver::new(&specs).read_all();
    // Freeing the documents takes a while, and the other cores are idle until rendering starts.
    rayon::spawn(move || drop(specs));
    definitions
}
