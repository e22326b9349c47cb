//! The defaults of built-in kinds. They are those of `pkg/apis/*/v1/defaults.go` in Kubernetes.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::remark::items;
use crate::document;

/// Tests compare it with a real server, and so show that it parses.
static CONSTANTS: LazyLock<Value> =
    LazyLock::new(|| document::parse_first(&"defaults.yaml".into(), include_str!("defaults.yaml")).unwrap_or_default());

/// `definition` is an id without its `io.k8s.api.`.
pub fn constant_defaults(definition: &str) -> &'static Value {
    &CONSTANTS[definition]
}

pub fn pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    // The server finds no tag in a name that it cannot parse.
    let path = name.split_once('/').map_or(name, |(_, path)| path).split(':').next().unwrap_or_default();
    let is_name = !path.is_empty()
        && !path.contains(char::is_uppercase)
        && name.chars().all(|one| one.is_ascii_alphanumeric() || "._-/:".contains(one));
    if is_name && (tag == Some("latest") || tag.is_none() && digest.is_none()) { "Always" } else { "IfNotPresent" }
}

/// Fills in the absent fields of one record. Those of the records inside it come after.
pub(super) fn fill(definition: &str, record: &mut Value) {
    add(record, constant_defaults(definition));
    let dependent = dependent(definition, record);
    add(record, &dependent);
    match definition {
        "core.v1.Pod" => fill_pod(&mut record["spec"]),
        "core.v1.Secret" => {
            let texts = record.as_object_mut().and_then(|fields| fields.shift_remove("stringData")).unwrap_or_default();
            for (key, text) in texts.as_object().into_iter().flatten() {
                record["data"][key] = BASE64_STANDARD.encode(text.as_str().unwrap_or_default()).into();
            }
        }
        "core.v1.ServicePort" if record["targetPort"] == 0 => record["targetPort"] = record["port"].clone(),
        "core.v1.ServiceSpec" if record["sessionAffinity"] == "None" => record["sessionAffinityConfig"] = Value::Null,
        "core.v1.PodSpec" => record["serviceAccount"] = record["serviceAccountName"].clone(),
        _ => {}
    }
}

/// A null among the defaults stands for none.
fn add(record: &mut Value, defaults: &Value) {
    for (name, default) in defaults.as_object().into_iter().flatten().filter(|(_, default)| !default.is_null()) {
        match record.as_object_mut().map(|fields| fields.entry(name).or_insert(Value::Null)) {
            Some(absent @ Value::Null) => *absent = default.clone(),
            Some(present) => add(present, default),
            None => {}
        }
    }
}

fn dependent(definition: &str, record: &Value) -> Value {
    let is_rolling = record["type"].is_null() || record["type"] == "RollingUpdate";
    let spec = &record["spec"];
    match definition {
        "apps.v1.DeploymentStrategy" | "apps.v1.DaemonSetUpdateStrategy" if is_rolling => {
            json!({"type": "RollingUpdate", "rollingUpdate": {}})
        }
        "apps.v1.StatefulSetUpdateStrategy" if record["type"].is_null() => {
            json!({"type": "RollingUpdate", "rollingUpdate": {}})
        }
        "batch.v1.Job" => json!({
            "metadata": {"labels": record["metadata"]["labels"].is_null().then_some(&spec["template"]["metadata"]["labels"])},
            "spec": {
                "completions": spec["parallelism"].is_null().then_some(1),
                "parallelism": 1,
                "backoffLimit": if spec["backoffLimitPerIndex"].is_null() { 6 } else { i32::MAX },
                "completionMode": "NonIndexed", "suspend": false, "manualSelector": false,
                "podReplacementPolicy": if spec["podFailurePolicy"].is_null() { "TerminatingOrFailed" } else { "Failed" },
            },
        }),
        "core.v1.Container" => json!({"imagePullPolicy": pull_policy(record["image"].as_str().unwrap_or_default())}),
        "core.v1.HTTPGetAction" => json!({"path": "/"}),
        "core.v1.ImageVolumeSource" => json!({"pullPolicy": record["reference"].as_str().map(pull_policy)}),
        "core.v1.LimitRangeItem" if record["type"] == "Container" => {
            let mut request = json!({});
            ["default", "max", "min"].iter().for_each(|key| add(&mut request, &record[key]));
            json!({"default": record["max"], "defaultRequest": request})
        }
        "core.v1.Namespace" => {
            json!({"metadata": {"labels": {"kubernetes.io/metadata.name": record["metadata"]["name"]}}})
        }
        "core.v1.PersistentVolumeClaim" => {
            let source = &spec["dataSourceRef"];
            json!({"spec": {"dataSourceRef": spec["dataSource"], "dataSource": source["namespace"].is_null().then_some(source)}, "status": {"phase": "Pending"}})
        }
        "core.v1.PodSpec" => json!({"serviceAccountName": record["serviceAccount"]}),
        "core.v1.ReplicationControllerSpec" if record["selector"].is_null() => {
            json!({"selector": record["template"]["metadata"]["labels"]})
        }
        "core.v1.ServicePort" => json!({"targetPort": record["port"]}),
        "core.v1.ServiceSpec" => {
            let is_exposed = ["NodePort", "LoadBalancer"].iter().any(|one| record["type"] == *one)
                || record["type"] == "ClusterIP" && record["externalIPs"].is_array();
            json!({
                "clusterIP": record["clusterIPs"][0],
                "clusterIPs": record["clusterIP"].is_string().then_some([&record["clusterIP"]]),
                "externalTrafficPolicy": is_exposed.then_some("Cluster"),
                "internalTrafficPolicy": (record["type"] != "ExternalName").then_some("Cluster"),
                "allocateLoadBalancerNodePorts": (record["type"] == "LoadBalancer").then_some(true),
                "sessionAffinityConfig": (record["sessionAffinity"] == "ClientIP").then(|| json!({"clientIP": {"timeoutSeconds": 10800}})),
            })
        }
        "core.v1.Volume" if record.as_object().is_some_and(|fields| fields.len() == 1) => json!({"emptyDir": {}}),
        "networking.v1.NetworkPolicySpec" => {
            json!({"policyTypes": if items(&record["egress"]).is_empty() { json!(["Ingress"]) } else { json!(["Ingress", "Egress"]) }})
        }
        "rbac.v1.RoleRef" => json!({"apiGroup": "rbac.authorization.k8s.io"}),
        "rbac.v1.Subject" if record["kind"] != "ServiceAccount" => json!({"apiGroup": "rbac.authorization.k8s.io"}),
        "resource.v1.ExactDeviceRequest" | "resource.v1.DeviceSubRequest" if record["allocationMode"] != "All" => {
            json!({"allocationMode": "ExactCount", "count": 1})
        }
        _ => Value::Null,
    }
}

/// A template gets none of these.
fn fill_pod(spec: &mut Value) {
    add(spec, &json!({"enableServiceLinks": true}));
    let is_on_host = spec["hostNetwork"] == true;
    for list in ["containers", "initContainers"] {
        for container in spec.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            add(container, &json!({"resources": {"requests": container["resources"]["limits"]}}));
            for port in
                container.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten().filter(|_| is_on_host)
            {
                add(port, &json!({"hostPort": port["containerPort"]}));
            }
        }
    }
}
