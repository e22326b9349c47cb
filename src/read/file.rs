//! Recognises what one file holds, by its content.

use std::{path::Path, sync::Arc};

use serde_json::Value;

use super::{
    crd, helm,
    inventory::Inventory,
    openapi::Spec,
    proto::{self, ProtoFile},
};
use crate::{
    base::error::Result,
    document::{self, Document, Input, Keep, Part},
};

pub fn read(input: &Input, bytes: &[u8]) -> Result<Inventory> {
    let text = document::decode(&input.name, bytes)?;
    if document::has_extension(Path::new(&*input.name), &["proto"]) || proto::looks_like(&text) {
        return Ok(Inventory { protos: vec![ProtoFile::parse(&input.name, &text)?], ..Inventory::default() });
    }
    let read = |part: Part, count: usize| {
        let origin = if count > 1 { format!("{}:{}", input.name, part.line).into() } else { input.name.clone() };
        let documents = part.parse(Keep::Definitions)?.into_iter();
        Inventory::gather(documents.map(|document| Ok(recognise(input, &origin, document))).collect())
    };
    Inventory::gather(document::read_parts(&document::split(&input.name, &text), document::is_list_kind, read))
        .map_err(|error| helm::explain(error, &input.name, &text))
}

fn recognise(input: &Input, origin: &Arc<str>, document: Document) -> Inventory {
    let mut found = Inventory::default();
    if Spec::has_definitions(&document.value) && !crd::is_crd(&document.value) {
        found.specs.push(Spec::new(origin.clone(), input.location.clone(), document));
        return found;
    }
    if !crd::is_crd(&document.value) {
        return Inventory::skipping(sort_of(&document.value));
    }
    let versions = crd::read(origin, &document);
    if versions.is_empty() {
        return Inventory::skipping("CRD with no served version");
    }
    for version in versions {
        match version {
            Ok(definition) => found.custom.push(definition),
            Err(unreadable) => found.unreadable.push(*unreadable),
        }
    }
    found
}

fn sort_of(document: &Value) -> &str {
    match (document["kind"].as_str(), document) {
        (Some(kind), _) => kind,
        (_, Value::Object(map)) if map.contains_key("swagger") || map.contains_key("openapi") => {
            "OpenAPI document without definitions"
        }
        (_, Value::Object(_)) => "document of another sort",
        _ => "text that is not a JSON or YAML object",
    }
}
