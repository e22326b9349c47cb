//! The names that one document gives to its parts.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;
use url::Url;

use crate::read::{draft::Draft, openapi::Spec};

const SCHEMA_MAPS: [&str; 6] =
    ["properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"];
const PLAIN_DATA: [&str; 4] = ["const", "default", "enum", "examples"];

/// `$recursiveAnchor` is a dynamic anchor with this name.
pub const RECURSIVE_ANCHOR: &str = "";

pub struct Index {
    pub spec: Arc<Spec>,
    /// The document first, and each after those around it.
    pub resources: Vec<Resource>,
    /// The pointer of the schema that holds each reference, by the address of its value.
    pub references: HashMap<usize, String>,
}

/// The document, or a schema in it that has an `$id`.
pub struct Resource {
    pub pointer: String,
    pub uri: Url,
    pub draft: Draft,
    /// Pointers, by name.
    pub anchors: HashMap<String, String>,
    pub dynamic_anchors: HashMap<String, String>,
}

impl Index {
    /// `uri` and `draft` hold unless the document states its own.
    pub fn new(spec: Spec, uri: Url, draft: Draft) -> Self {
        let spec = Arc::new(spec);
        let mut index = Self { spec: spec.clone(), resources: Vec::new(), references: HashMap::default() };
        index.open(String::new(), uri, Draft::of(&spec.root).unwrap_or(draft));
        index.visit(&spec.root, &mut String::new(), 0);
        index
    }

    /// The resources that hold a place, the outermost first.
    pub fn around(&self, pointer: &str) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |one| {
            pointer.strip_prefix(&one.pointer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    pub fn resource_of(&self, pointer: &str) -> &Resource {
        self.around(pointer).last().unwrap_or(&self.resources[0])
    }

    fn open(&mut self, pointer: String, uri: Url, draft: Draft) -> usize {
        self.resources.push(Resource {
            pointer,
            uri,
            draft,
            anchors: HashMap::default(),
            dynamic_anchors: HashMap::default(),
        });
        self.resources.len() - 1
    }

    fn visit(&mut self, value: &Value, pointer: &mut String, mut resource: usize) {
        let children: Vec<(String, &Value)> = match value {
            Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
            Value::Object(keywords) => {
                resource = self.identify(value, pointer, resource);
                let mut children = Vec::new();
                for (keyword, inner) in keywords.iter().filter(|(keyword, _)| !PLAIN_DATA.contains(&keyword.as_str())) {
                    match inner {
                        Value::String(_) if keyword.starts_with('$') => {
                            drop(self.references.insert(std::ptr::from_ref(inner).addr(), pointer.clone()))
                        }
                        Value::Object(all) if SCHEMA_MAPS.contains(&keyword.as_str()) => {
                            children
                                .extend(all.iter().map(|(name, one)| (format!("{keyword}/{}", escaped(name)), one)));
                        }
                        Value::Object(_) | Value::Array(_) => children.push((escaped(keyword), inner)),
                        _ => {}
                    }
                }
                children
            }
            _ => return,
        };
        for (step, child) in children {
            let end = pointer.len();
            pointer.extend(["/", &step]);
            self.visit(child, pointer, resource);
            pointer.truncate(end);
        }
    }

    /// Returns the resource that the schema belongs to.
    fn identify(&mut self, schema: &Value, pointer: &str, mut resource: usize) -> usize {
        let Resource { ref uri, draft, .. } = self.resources[resource];
        let id = schema["$id"]
            .as_str()
            .filter(|_| draft != Draft::V4)
            .or(schema["id"].as_str().filter(|_| matches!(draft, Draft::V4 | Draft::Unstated)));
        let (address, fragment) = id.map_or(("", ""), |id| id.split_once('#').unwrap_or((id, "")));
        let counts = draft > Draft::V7 || schema.get("$ref").is_none() || pointer.is_empty();
        if let Some(uri) = uri.join(address).ok().filter(|_| counts && !address.is_empty()) {
            resource = self.open(pointer.to_owned(), uri, Draft::of(schema).unwrap_or(draft));
        }
        let dynamic =
            schema["$dynamicAnchor"].as_str().or((schema["$recursiveAnchor"] == true).then_some(RECURSIVE_ANCHOR));
        let names = [Some(fragment).filter(|_| counts), schema["$anchor"].as_str(), dynamic];
        let (own, entry) = (&mut self.resources[resource], |name: &str| (name.to_owned(), pointer.to_owned()));
        own.anchors.extend(names.into_iter().flatten().filter(|name| !name.is_empty()).map(entry));
        own.dynamic_anchors.extend(dynamic.map(entry));
        resource
    }
}

pub fn escaped(step: &str) -> String {
    step.replace('~', "~0").replace('/', "~1")
}
