//! A catalog's JSON Schema for one kind, read as the schema of a CRD.
//!
//! Catalogs such as <https://github.com/datreeio/CRDs-catalog> convert a CRD's schema for other validators. This file
//! undoes that.

use std::sync::Arc;

use serde_json::{Value, json};

use super::crd;
use crate::{
    base::{
        error::{ErrorKind, Result},
        limits,
    },
    document::{self, Keep},
    model::{Definition, Dialect, Gvk},
};

/// References can make a very large schema of a small file.
const MOST_REFERENCES: usize = 20_000;

/// A built-in kind is decoded by Go, which takes more than a CRD would: any name, nulls in lists, and line breaks in bytes.
pub fn catalog_entry(name: &Arc<str>, bytes: &[u8], gvk: &Gvk, is_built_in: bool) -> Result<Definition> {
    let text = document::decode(name, bytes)?;
    let unusable =
        || ErrorKind::Definition.error(name, "holds no JSON Schema of a kind", "check the catalog's address");
    let mut document = document::parse_all(name, &text, Keep::Lists)?.into_iter().next().ok_or_else(unusable)?;
    if !["type", "properties", "$ref"].iter().any(|key| document.value.get(key).is_some()) {
        return Err(unusable());
    }
    let mut schema = Restorer {
        root: &document.value,
        is_ours: document.value["$comment"].as_str().is_some_and(|comment| comment.contains("kcl-export")),
        is_built_in,
        entered: Vec::new(),
        budget: MOST_REFERENCES,
    }
    .schema(&document.value);
    // The server validates metadata by its own rules.
    if let Some(fields) = schema["properties"].as_object_mut() {
        fields.insert("metadata".into(), json!({"type": "object"}));
    }
    // A catalog does not say whether the status is a subresource. It nearly always is, and that refuses less.
    let version = json!({"name": gvk.version, "served": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": schema}});
    document.value = json!({"spec": {"group": gvk.group_name(), "names": {"kind": gvk.kind}, "versions": [version]}});
    let mut definition =
        crd::read(name, &document).pop().ok_or_else(unusable)?.map_err(|unreadable| unreadable.error)?;
    if gvk.group.is_empty() {
        definition.schema.edit_object(|object| object.properties["apiVersion"].constraints.clear());
    }
    let dialect = if is_built_in { Dialect::BuiltIn } else { definition.dialect };
    Ok(Definition { gvk: Some(gvk.clone()), dialect, ..definition })
}

struct Restorer<'r> {
    root: &'r Value,
    is_ours: bool,
    is_built_in: bool,
    /// The references that are being written out.
    entered: Vec<&'r str>,
    /// How many more references may be written out.
    budget: usize,
}

impl<'r> Restorer<'r> {
    fn schema(&mut self, schema: &'r Value) -> Value {
        let Some(keywords) = schema.as_object() else { return schema.clone() };
        let mut restored = schema["$ref"]
            .as_str()
            .or(schema["allOf"][0]["$ref"].as_str())
            .map_or_else(|| json!({}), |reference| self.referred(reference));
        for (keyword, value) in keywords {
            restored[keyword] = match (keyword.as_str(), value) {
                ("$schema" | "$id" | "$ref" | "definitions" | "$defs", _) => continue,
                ("properties", Value::Object(fields)) => {
                    fields.iter().map(|(name, field)| (name, self.schema(field))).collect()
                }
                // `kcl-export schemas` writes these in place of a `$ref` with other keywords beside it, a format and a plain alternative.
                ("allOf", Value::Array(arms)) if arms.first().is_some_and(|first| first["$ref"].is_string()) => {
                    let own = restored["allOf"].as_array().cloned().unwrap_or_default();
                    own.into_iter().chain(arms[1..].iter().map(|arm| self.schema(arm))).collect()
                }
                ("format" | "x-kubernetes-format", _) if self.is_built_in && value == "byte" => continue,
                ("x-kubernetes-format", _) => {
                    restored["format"] = value.clone();
                    continue;
                }
                ("else", _) if schema["if"] == json!({"type": "null"}) => {
                    self.schema(value)
                        .as_object()
                        .into_iter()
                        .flatten()
                        .for_each(|(keyword, inner)| restored[keyword] = inner.clone());
                    continue;
                }
                ("if" | "patternErrorMessage" | "deprecationMessage" | "writeOnly", _) => continue,
                ("allOf" | "anyOf" | "oneOf", Value::Array(arms)) => arms.iter().map(|arm| self.schema(arm)).collect(),
                ("additionalProperties", Value::Bool(false)) => continue,
                ("items" | "additionalProperties" | "not", _) => self.schema(value),
                ("type", Value::Array(types)) => {
                    // Our own schemas take a null wherever the server drops it.
                    restored["nullable"] =
                        (types.contains(&"null".into()) && (!self.is_ours || schema["nullable"] == true)).into();
                    match Vec::from_iter(types.iter().filter(|one| **one != "null"))[..] {
                        [only] => only.clone(),
                        ref several => several.iter().copied().cloned().collect(),
                    }
                }
                _ => value.clone(),
            };
        }
        restored
    }

    /// A CRD has no references. What holds itself takes anything from its second level on.
    fn referred(&mut self, reference: &'r str) -> Value {
        let target =
            reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer)).filter(|one| one.is_object());
        let may_enter = self.budget > 0 && self.entered.len() < limits::DEPTH / 4 && !self.entered.contains(&reference);
        let Some(target) = target.filter(|_| may_enter) else {
            return json!({"x-kubernetes-preserve-unknown-fields": true});
        };
        self.budget -= 1;
        self.entered.push(reference);
        let restored = self.schema(target);
        self.entered.pop();
        restored
    }
}
