//! Crossplane's CompositeResourceDefinitions, as the CRDs that it makes of them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    base::{
        error::{ErrorKind, Result},
        path::FieldPath,
        text,
        warning::{Warning, WarningKind},
    },
    document::{self, Document, Keep},
};

/// Crossplane puts the name into a label.
const LONGEST_NAME: u64 = 63;
/// All that it takes over from an XRD's `spec` and `status`, besides their properties.
const KEPT: [&str; 5] =
    ["description", "required", "oneOf", "x-kubernetes-validations", "x-kubernetes-preserve-unknown-fields"];

/// A composite's scope, or a claim. Each has its fields in `xrd.yaml`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Role {
    Namespaced,
    Cluster,
    LegacyCluster,
    #[serde(skip_deserializing)]
    Claim,
}

pub fn is_xrd(document: &Value) -> bool {
    document["kind"] == "CompositeResourceDefinition" && document["spec"]["versions"].is_array()
}

/// The composite's CRD, and the claim's if there is one. Paths in them are those of the XRD, for errors.
pub fn crds<'t>(origin: &str, xrd: &Document<'t>) -> Result<Vec<Document<'t>>> {
    let spec = &xrd.value["spec"];
    let scope = match &spec["scope"] {
        Value::Null if xrd.value["apiVersion"] == "apiextensions.crossplane.io/v1" => Role::LegacyCluster,
        Value::Null => Role::Namespaced,
        stated => Role::deserialize(stated).map_err(|_| {
            let error = ErrorKind::Definition.error(
                origin,
                format!("{stated} is no scope of an XRD"),
                "write Namespaced, Cluster or LegacyCluster",
            );
            error.found_at(xrd.locate(&FieldPath::of(["spec", "scope"])))
        })?,
    };
    let name = "Crossplane's fields".into();
    let fields = document::parse_all(&name, include_str!("xrd.yaml"), Keep::Lists)?;
    let has_claim = scope == Role::LegacyCluster && spec["claimNames"].is_object();
    let crd = |role: Role| {
        let added = fields.first().map_or(&Value::Null, |all| &all.value[json!(role).as_str().unwrap_or_default()]);
        let added = with_defaults(added.clone(), role, spec);
        let versions: Vec<Value> =
            spec["versions"].as_array().into_iter().flatten().map(|one| version(one, &added)).collect();
        let spec = json!({
            "group": spec["group"],
            "names": spec[if role == Role::Claim { "claimNames" } else { "names" }],
            "scope": if matches!(role, Role::Namespaced | Role::Claim) { Role::Namespaced } else { Role::Cluster },
            "versions": versions,
        });
        Document { value: json!({"metadata": xrd.value["metadata"], "spec": spec}), path: xrd.path.clone(), ..*xrd }
    };
    Ok([scope].into_iter().chain(has_claim.then_some(Role::Claim)).map(crd).collect())
}

/// The keywords and fields of an XRD that Crossplane leaves out of its CRDs.
pub fn ignored(origin: &str, xrd: &Value) -> Option<Warning> {
    let mut paths = BTreeSet::new();
    for root in xrd["spec"]["versions"].as_array()?.iter().map(|version| &version["schema"]["openAPIV3Schema"]) {
        let keys = |object: &Value| Vec::from_iter(object.as_object().into_iter().flat_map(Map::keys).cloned());
        let is_known = |key: &String| ["apiVersion", "kind", "metadata", "spec", "status"].contains(&key.as_str());
        paths.extend(keys(&root["properties"]).into_iter().filter(|key| !is_known(key)));
        for part in ["spec", "status"] {
            let is_kept = |key: &String| KEPT.iter().chain(&["type", "properties"]).any(|kept| kept == key);
            paths.extend(
                keys(&root["properties"][part])
                    .iter()
                    .filter(|key| !is_kept(key))
                    .map(|key| format!("{key} on {part}")),
            );
        }
    }
    let message = format!("{origin}: Crossplane ignores {}", text::some_of(&Vec::from_iter(&paths), 5));
    (!paths.is_empty()).then(|| WarningKind::Unused.warning(message))
}

fn with_defaults(mut added: Value, role: Role, spec: &Value) -> Value {
    let (field, key) = match role {
        Role::Claim => ("/spec/compositeDeletePolicy", "defaultCompositeDeletePolicy"),
        Role::LegacyCluster => ("/spec/compositionUpdatePolicy", "defaultCompositionUpdatePolicy"),
        _ => ("/spec/crossplane/properties/compositionUpdatePolicy", "defaultCompositionUpdatePolicy"),
    };
    if let Some((field, default)) = added.pointer_mut(field).zip(spec.get(key)) {
        field["default"] = default.clone();
    }
    added
}

fn version(stated: &Value, added: &Value) -> Value {
    let root = &stated["schema"]["openAPIV3Schema"];
    let part = |name: &str| {
        let own = &root["properties"][name];
        let mut part: Map<String, Value> =
            KEPT.iter().filter_map(|key| Some(((*key).into(), own.get(key)?.clone()))).collect();
        let fields = [&own["properties"], &added[name]].into_iter().filter_map(Value::as_object).flatten();
        part.extend([
            ("type".into(), "object".into()),
            ("properties".into(), fields.map(|(key, field)| (key, field.clone())).collect()),
        ]);
        part
    };
    let longest = root.pointer("/properties/metadata/properties/name/maxLength").and_then(Value::as_u64);
    let name = json!({"type": "string", "maxLength": longest.unwrap_or(LONGEST_NAME).min(LONGEST_NAME)});
    let metadata = json!({"type": "object", "properties": {"name": name}});
    let mut schema = json!({"type": "object", "required": ["spec"], "properties": {"metadata": metadata, "spec": part("spec"), "status": part("status")}});
    for key in ["description", "x-kubernetes-validations"].into_iter().filter(|key| !root[key].is_null()) {
        schema[key] = root[key].clone();
    }
    json!({
        "name": stated["name"],
        "served": stated["served"],
        "deprecated": stated["deprecated"],
        "deprecationWarning": stated["deprecationWarning"],
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": schema},
    })
}
