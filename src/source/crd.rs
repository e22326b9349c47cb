//! CustomResourceDefinitions, v1 and v1beta1.

use std::sync::Arc;

use serde_json::Value;

use super::{
    keywords::{Reader, References},
    kubernetes,
};
use crate::{
    error::{Error, Result},
    model::{Definition, DefinitionId, Dialect, Extra, Gvk, Home, Notation, Schema, Types},
};

pub fn is_crd(document: &Value) -> bool {
    match document["kind"].as_str() {
        // A patch or a reference in a kustomization has the kind too, but no names of its own.
        Some(kind) => kind == "CustomResourceDefinition" && !is_patch(&document["spec"]),
        // The server leaves the kind off the items of a list.
        None => document["spec"]["names"]["kind"].is_string() && document["spec"]["versions"].is_array(),
    }
}

fn is_patch(spec: &Value) -> bool {
    ["group", "names", "versions", "version"].iter().all(|key| spec[key].is_null())
}

/// One definition for each served version.
pub fn read(origin: &Arc<str>, crd: &Value) -> Result<Vec<Definition>> {
    let name = crd["metadata"]["name"].as_str().unwrap_or("a CRD");
    let text = |value: &Value, path: &str| match value.as_str() {
        Some(text) if !text.is_empty() => Ok(text.to_owned()),
        _ => Err(Error::new(
            format!("{origin}: {name}"),
            format!("{path} is missing or is no string"),
            "add it to the CRD",
        )),
    };
    let spec = &crd["spec"];
    let (group, kind) = (text(&spec["group"], "spec.group")?, text(&spec["names"]["kind"], "spec.names.kind")?);
    let is_v1beta1 = crd["apiVersion"] == "apiextensions.k8s.io/v1beta1";
    let only = [serde_json::json!({"name": spec["version"]})];
    let versions = spec["versions"].as_array().filter(|all| !all.is_empty()).map_or(&only[..], Vec::as_slice);

    let mut definitions = Vec::new();
    for (index, version) in versions.iter().enumerate().filter(|(_, version)| version["served"] != false) {
        let gvk =
            Gvk { group: group.clone(), version: text(&version["name"], "spec.versions[].name")?, kind: kind.clone() };
        let (pointer, stated) = match &version["schema"]["openAPIV3Schema"] {
            Value::Null => ("spec/validation".to_owned(), &spec["validation"]["openAPIV3Schema"]),
            stated => (format!("spec/versions/{index}/schema"), stated),
        };
        let keeps_unknown = spec["preserveUnknownFields"].as_bool().unwrap_or(is_v1beta1);
        let mut reader = Reader {
            origin,
            pointer: format!("{name}: {pointer}/openAPIV3Schema"),
            dialect: Dialect::Custom,
            notation: Notation::Crd,
            keeps_unknown,
            references: &mut NoReferences,
        };
        let mut schema = reader.schema(stated)?;
        schema.deprecated |= version["deprecated"] == true;
        if let Some(warning) = version["deprecationWarning"].as_str() {
            let description = schema.description.as_deref().unwrap_or_default();
            schema.description = Some(format!("{description}\n\n{warning}").trim_start().into());
        }
        make_custom_kind(&mut schema, &gvk);
        definitions.push(Definition {
            id: gvk.custom_id().into(),
            origin: origin.clone(),
            home: Home::Group,
            dialect: Dialect::Custom,
            notation: Notation::Crd,
            gvk: Some(gvk),
            scope: serde::Deserialize::deserialize(&spec["scope"]).ok(),
            is_record: true,
            schema,
        });
    }
    Ok(definitions)
}

pub fn make_custom_kind(schema: &mut Schema, gvk: &Gvk) {
    if schema.members.is_none() {
        schema.edit_object(|object| object.extra = Extra::Anything);
    }
    schema.types = Types::OBJECT;
    kubernetes::make_kind(schema, gvk);
    schema.edit_object(kubernetes::type_metadata);
}

struct NoReferences;

impl References for NoReferences {
    fn resolve(&mut self, _: &str, place: &dyn Fn() -> String) -> Result<Schema> {
        Err(Error::new(place(), "the API server allows no $ref in a CRD", "write the schema out in its place"))
    }

    fn expand(&mut self, _: &DefinitionId) -> Result<Option<Schema>> {
        Ok(None)
    }
}
