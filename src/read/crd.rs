//! CustomResourceDefinitions, v1 and v1beta1.

use std::sync::Arc;

use serde_json::Value;

use super::{fault::Fault, keywords::Reader, kubernetes};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        path::{FieldPath, Segment},
    },
    document::Document,
    model::{
        Bound, Constraint, Definition, Dialect, Extra, Gvk, NameSource, Notation, Object, RootStatus, Schema, Types,
    },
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

/// A served version of a CRD that could not be read. It stops the run only if its kind is wanted.
#[derive(Debug)]
pub struct Unreadable {
    /// As far as the CRD says.
    pub gvk: Gvk,
    pub error: Error,
}

/// One definition for each served version.
pub fn read(origin: &Arc<str>, crd: &Document) -> Vec<Result<Definition, Box<Unreadable>>> {
    let spec = &crd.value["spec"];
    let only = [serde_json::json!({"name": spec["version"]})];
    let versions = spec["versions"].as_array().filter(|all| !all.is_empty()).map_or(&only[..], Vec::as_slice);
    // The old form with one `version` has no place to say that it is served.
    let served = versions
        .iter()
        .enumerate()
        .filter(|(_, version)| version["served"] == true || **version == only[0] && spec["version"].is_string());
    let read = |(index, version): (usize, &Value)| {
        let [group, name, kind] = [&spec["group"], &version["name"], &spec["names"]["kind"]]
            .map(|part| part.as_str().unwrap_or_default().into());
        let gvk = Gvk { group, version: name, kind };
        read_version(origin, crd, index, version, gvk.clone()).map_err(|error| Box::new(Unreadable { gvk, error }))
    };
    served.map(read).collect()
}

fn read_version(origin: &Arc<str>, document: &Document, index: usize, version: &Value, gvk: Gvk) -> Result<Definition> {
    let crd = &document.value;
    let (name, spec) = (crd["metadata"]["name"].as_str().unwrap_or("a CRD"), &crd["spec"]);
    let parts = [(&gvk.group, "spec.group"), (&gvk.kind, "spec.names.kind"), (&gvk.version, "spec.versions[].name")];
    if let Some((_, path)) = parts.iter().find(|(text, _)| text.is_empty()) {
        let cause = format!("{path} is missing or is no string");
        return Err(ErrorKind::Definition
            .error(format!("{origin}: {name}"), cause, "add it to the CRD")
            .found_at(document.locate(&FieldPath::of(["spec"]))));
    }
    let (path, stated) = match &version["schema"]["openAPIV3Schema"] {
        Value::Null => (FieldPath::of(["spec", "validation"]), &spec["validation"]["openAPIV3Schema"]),
        stated => (FieldPath::of(["spec", "versions"]).child(Segment::Index(index)).child("schema"), stated),
    };
    let is_v1beta1 = crd["apiVersion"] == "apiextensions.k8s.io/v1beta1";
    let resolve = &mut |_: &str, _: &Value| {
        Err(Fault::new("the API server allows no $ref in a CRD", "write the schema out in its place"))
    };
    let keeps_unknown = spec["preserveUnknownFields"].as_bool().unwrap_or(is_v1beta1);
    let mut reader = Reader { keeps_unknown, ..Reader::new(Dialect::Custom, Notation::Crd, resolve) };
    let mut schema = reader.schema(stated).map_err(|fault| {
        fault.into_error(&format!("{origin}: {name}"), &path.child("openAPIV3Schema"), |path| document.locate(path))
    })?;
    if let Ok(names) = serde::Deserialize::deserialize(&spec["names"]["shortNames"]) {
        schema.annotations.edit().short_names = names;
    }
    schema.deprecated |= version["deprecated"] == true;
    if let Some(warning) = version["deprecationWarning"].as_str() {
        let description = schema.description.as_deref().unwrap_or_default();
        schema.description = Some(format!("{description}\n\n{warning}").trim_start().into());
    }
    let subresources = if version["subresources"].is_null() { &spec["subresources"] } else { &version["subresources"] };
    let status = if subresources["status"].is_null() { RootStatus::Stored } else { RootStatus::Dropped };
    make_custom_kind(&mut schema, &gvk, status);
    constrain_scale(&mut schema, &subresources["scale"], status);
    Ok(Definition {
        is_open: false,
        subtypes: Vec::new(),
        id: gvk.custom_id().into(),
        origin: origin.clone(),
        name_source: NameSource::Group,
        dialect: Dialect::Custom,
        notation: Notation::Crd,
        gvk: Some(gvk),
        scope: serde::Deserialize::deserialize(&spec["scope"]).ok(),
        plural: spec["names"]["plural"].as_str().map(str::to_owned),
        status,
        is_record: true,
        schema,
    })
}

/// One schema inside a CRD, if it can be read.
pub fn crd_schema(stated: &Value) -> Option<Schema> {
    let resolve = &mut |_: &str, _: &Value| Err(Fault::new("is a $ref", "write the schema out in its place"));
    Reader::new(Dialect::Custom, Notation::Crd, resolve).schema(stated).ok()
}

pub fn make_custom_kind(schema: &mut Schema, gvk: &Gvk, status: RootStatus) {
    if schema.members.is_none() {
        schema.edit_object(|object| object.extra = Extra::Anything);
    }
    schema.types = Types::OBJECT;
    kubernetes::make_kind(schema, gvk, status);
    schema.edit_object(kubernetes::type_metadata);
}

/// The server validates the fields that a scale subresource names, whatever their schema says.
fn constrain_scale(schema: &mut Schema, scale: &Value, status: RootStatus) {
    let bound = |bound, limit: i32| Constraint::Range { bound, limit: limit.into(), exclusive: false };
    let replicas = Schema::of(Types::INTEGER).with(bound(Bound::Min, 0)).with(bound(Bound::Max, i32::MAX));
    let selector = Schema::of(Types::STRING);
    for (key, demand) in
        [("specReplicasPath", &replicas), ("statusReplicasPath", &replicas), ("labelSelectorPath", &selector)]
    {
        let Some(path) = scale[key].as_str().and_then(|path| path.strip_prefix('.')) else { continue };
        let path: Vec<&str> = path.split('.').collect();
        if path[0] != "status" || status == RootStatus::Stored {
            demand_at(schema, &path, demand);
        }
    }
}

/// Adds a demand to the field at the path, or to the nearest declared object above it.
fn demand_at(schema: &mut Schema, path: &[&str], demand: &Schema) {
    match path {
        [name, rest @ ..] if schema.inline().is_some_and(|object| object.properties.contains_key(*name)) => {
            schema.edit_object(|object| demand_at(&mut object.properties[*name], rest, demand));
        }
        [_, ..] if schema.inline().is_some_and(Object::is_closed) => {}
        [] if schema.types == demand.types => {
            let new = demand.constraints.iter().filter(|new| !schema.constraints.iter().any(|old| old.implies(new)));
            schema.constraints.extend(new.cloned().collect::<Vec<_>>());
        }
        _ => {
            let wrap = |inner, name: &&str| {
                Schema::object(Object { properties: [((*name).to_owned(), inner)].into(), ..Object::default() })
            };
            schema.constraints.push(Constraint::AllOf(vec![path.iter().rev().fold(demand.clone(), wrap)]));
        }
    }
}
