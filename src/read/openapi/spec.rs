//! One document that holds definitions.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::extensions;
use crate::{
    base::error::{ErrorKind, Result},
    document::{self, Document, Excerpt, Input, Keep, Loader, Location, Yaml},
    model::{Gvk, Notation, Release, RootStatus, upstream_path},
    read::fault::{self, Fault},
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

    pub fn load(input: &Input, loader: &dyn Loader, version: Yaml) -> Result<Self> {
        let bytes = input.bytes(loader)?;
        let text = document::decode(&input.name, &bytes)?;
        let parts = document::split(&input.name, &text).into_iter().map(|part| part.parse_as(Keep::Lists, version));
        let first = parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().next();
        let first = first.ok_or_else(|| ErrorKind::Definition.error(&input.name, "is empty", "put a schema in it"))?;
        Ok(Self::new(input.name.clone(), input.location.clone(), first))
    }

    /// Where a reference to another file leads, as it is written and in its one spelling.
    pub fn neighbour<'l>(
        &self,
        file: &str,
        loader: Option<&'l dyn Loader>,
    ) -> fault::Result<(Location, Location, &'l dyn Loader)> {
        let unreachable = |why: &str| {
            let advice = "put that file beside the spec and refer to it by a relative path";
            Fault::new(format!("$ref to {file:?} {why}"), advice)
        };
        if let Some(loader) = loader.filter(|loader| loader.reaches_other_hosts())
            && let Some(url) = url::Url::parse(file).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
        {
            return Ok((Location::Url(url.clone()), Location::Url(url), loader));
        }
        let Some((start, loader)) = self.location.as_ref().zip(loader) else {
            return Err(unreachable("has no folder to be relative to"));
        };
        let location = match start {
            Location::File(path) if !file.contains("://") => {
                Location::File(path.with_file_name("").join(&*percent_decode_str(file).decode_utf8_lossy()))
            }
            Location::Url(url)
                if let Ok(next) = url.join(file)
                    && next.origin() == url.origin() =>
            {
                Location::Url(next)
            }
            _ => return Err(unreachable("leaves the place that the spec came from")),
        };
        let key = loader.canonical(&location).ok_or_else(|| unreachable("points to nothing"))?;
        Ok((location, key, loader))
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
