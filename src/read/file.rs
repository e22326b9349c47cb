//! Recognises what one file holds, by its content.

use std::{path::Path, sync::Arc};

use serde_json::Value;

use super::{
    crd, helm,
    inventory::Inventory,
    json_schema,
    openapi::Spec,
    proto::{self, ProtoFile},
    xrd,
};
use crate::{
    base::{error::Result, warning::WarningKind},
    document::{self, Document, Input, Keep, Part, Yaml},
};

pub fn read(input: &Input, bytes: &[u8]) -> Result<Inventory> {
    let text = document::decode(&input.name, bytes)?;
    if is_lfs_pointer(&text) {
        let cause =
            format!("{}: is a Git LFS pointer, and not the file itself; pass a clone after `git lfs pull`", input.name);
        return Ok(Inventory {
            warnings: vec![WarningKind::LeftOut.warning(cause)],
            ..Inventory::skipping("Git LFS pointer")
        });
    }
    if document::has_extension(Path::new(&*input.name), &["proto"]) || proto::looks_like(&text) {
        return Ok(Inventory { protos: vec![ProtoFile::parse(&input.name, &text)?], ..Inventory::default() });
    }
    let read = |part: Part, count: usize| {
        let origin = if count > 1 { format!("{}:{}", input.name, part.line).into() } else { input.name.clone() };
        let read_as = |version| {
            let documents = part.parse_as(Keep::Definitions, version)?.into_iter();
            Inventory::gather(documents.map(|document| recognise(input, &origin, document)).collect())
        };
        // A CRD reaches its server through kubectl.
        let found = read_as(if part.text.contains("openAPIV3Schema") { Yaml::Kubectl } else { Yaml::V1_1 })?;
        let is_plain = !found.schemas.is_empty() || found.specs.iter().any(|spec| !spec.is_kubernetes);
        if is_plain && !document::has_extension(Path::new(&*input.name), &["json"]) {
            read_as(Yaml::V1_2)
        } else {
            Ok(found)
        }
    };
    Inventory::gather(document::read_parts(&document::split(&input.name, &text), document::is_list_kind, read))
        .map_err(|error| helm::explain(error, &input.name, &text))
}

pub fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/")
}

fn recognise(input: &Input, origin: &Arc<str>, document: Document) -> Result<Inventory> {
    Ok(match &document.value {
        value if crd::is_crd(value) => custom(origin, &[document]),
        value if xrd::is_xrd(value) => Inventory {
            warnings: Vec::from_iter(xrd::ignored(origin, value)),
            ..custom(origin, &xrd::crds(origin, &document)?)
        },
        value if json_schema::is_one(value) => Inventory {
            schemas: vec![Spec::new(origin.clone(), input.location.clone(), document)],
            ..Inventory::default()
        },
        value if Spec::has_definitions(value) => Inventory {
            specs: vec![Spec::new(origin.clone(), input.location.clone(), document)],
            ..Inventory::default()
        },
        value => Inventory::skipping(sort_of(value)),
    })
}

fn custom(origin: &Arc<str>, crds: &[Document]) -> Inventory {
    let (mut found, versions) =
        (Inventory::default(), Vec::from_iter(crds.iter().flat_map(|crd| crd::read(origin, crd))));
    if versions.is_empty() {
        let unserved_groups =
            crds.iter().filter_map(|crd| Some(crd.value["spec"]["group"].as_str()?.to_owned())).collect();
        return Inventory { unserved_groups, ..Inventory::skipping("CRD with no served version") };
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
