//! `--clean`: takes from a stored object what the server added to it.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::records::{self, Record};
use crate::{
    document,
    evaluate::Evaluator,
    model::{Definition, OBJECT_META, upstream_path},
    server::{constant_defaults, pull_policy},
};

const METADATA: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

const ANNOTATIONS: [&str; 3] = [
    "kubectl.kubernetes.io/last-applied-configuration",
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
];

/// The server refuses a new Job whose labels name the uid of an old one.
const JOB_LABELS: [&str; 4] =
    ["batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name", "controller-uid", "job-name"];

/// A test compares it with a real server, and so shows that it parses.
static SERVER_DEFAULTS: LazyLock<Value> = LazyLock::new(|| {
    document::parse_first(&"server_defaults.yaml".into(), include_str!("server_defaults.yaml")).unwrap_or_default()
});

/// What needs no definition. A kind may require its `status`, if that is no subresource.
pub fn drop_bookkeeping(object: &mut Value, definition: Option<&Definition>) {
    let needs_status =
        definition.and_then(|one| one.schema.inline()).is_some_and(|one| one.required.contains("status"));
    remove(object, "", if needs_status { &[] } else { &["status"] });
    if object["apiVersion"] == "v1" && object["kind"] == "Service" && has_allocated_address(object) {
        remove(object, "/spec", &["clusterIP", "clusterIPs"]);
    }
    remove(object, "/metadata", &METADATA);
    remove(object, "/metadata/annotations", &ANNOTATIONS);
    if object["apiVersion"] == "batch/v1" && object["kind"] == "Job" && object["spec"]["manualSelector"] != true {
        remove(object, "/spec", &["selector"]);
        remove(object, "/metadata/labels", &JOB_LABELS);
        remove(object, "/spec/template/metadata/labels", &JOB_LABELS);
    } else if object["apiVersion"] == "v1" && object["kind"] == "Namespace" {
        remove(object, "/metadata/labels", &["kubernetes.io/metadata.name"]);
    }
}

/// A Service's address is of use only in its own cluster. The records of what was applied show if someone chose it.
fn has_allocated_address(service: &Value) -> bool {
    let metadata = &service["metadata"];
    let records = format!("{}{}", metadata["managedFields"], metadata["annotations"][ANNOTATIONS[0]]);
    service["spec"]["clusterIP"] != "None" && !records.contains("clusterIP")
}

/// Drops each value that the server would fill in again.
pub fn drop_defaults(object: &mut Value, definition: &Definition, evaluator: Evaluator) {
    let visit = &mut |Record { id, object, fields }: Record| {
        let is_root = definition.schema.inline().is_some_and(|root| std::ptr::eq(root, object));
        let id = if is_root { Some(&*definition.id) } else { id };
        if id == Some(OBJECT_META) {
            // Go prints it in every template.
            fields.retain(|name, value| name != "creationTimestamp" || !value.is_null());
        }
        let built_in = id.and_then(upstream_path).and_then(|path| path.strip_prefix("api.")).unwrap_or_default();
        let dependent = dependent_defaults(built_in, fields);
        fields.retain(|name, value| {
            let is_constant = ["apiVersion", "kind"].contains(&name.as_str()) && is_root;
            let stated = object.properties.get(name).filter(|_| !is_constant).and_then(|field| {
                // The server has also filled in the defaults inside this one.
                let mut default = field.default.as_deref()?.clone();
                evaluator.judge_part(field, definition.dialect, &mut default);
                Some(default)
            });
            let defaults = [
                stated.as_ref(),
                constant_defaults(built_in).get(name),
                SERVER_DEFAULTS[built_in].get(name),
                dependent.get(name),
            ];
            object.required.contains(name) || !defaults.contains(&Some(value))
        });
    };
    records::each(evaluator.model, &definition.schema, object, visit);
    // Go's structs cannot tell these from absent ones.
    if definition.dialect.is_built_in() {
        let visit = &mut |Record { object, fields, .. }: Record| {
            let may_go = |name: &String| {
                ["metadata", "spec", "status"].contains(&name.as_str()) && !object.required.contains(name)
            };
            fields.retain(|name, value| !(may_go(name) && value.as_object().is_some_and(Map::is_empty)));
        };
        records::each(evaluator.model, &definition.schema, object, visit);
    }
}

/// The defaults of a built-in definition that follow from its other fields.
fn dependent_defaults(definition: &str, fields: &Map<String, Value>) -> Value {
    let field = |name: &str| fields.get(name).unwrap_or(&Value::Null);
    match definition {
        "core.v1.Container" => json!({"imagePullPolicy": field("image").as_str().map(pull_policy)}),
        "core.v1.PodSpec" => json!({"serviceAccount": field("serviceAccountName")}),
        "core.v1.ServicePort" => json!({"targetPort": field("port")}),
        // A headless Service without a selector asks for both families by default.
        "core.v1.ServiceSpec" if field("ipFamilyPolicy") == "SingleStack" && field("selector").is_object() => {
            json!({"ipFamilyPolicy": "SingleStack", "ipFamilies": ["IPv4"], "clusterIPs": [field("clusterIP")]})
        }
        "batch.v1.JobSpec" => {
            let is_single = field("completions") == 1 && field("parallelism") == 1;
            json!({
                "completions": is_single.then_some(1).filter(|_| field("completionMode") != "Indexed"),
                "parallelism": field("completions").is_number().then_some(1),
                "backoffLimit": field("backoffLimitPerIndex").is_null().then_some(6),
            })
        }
        _ => Value::Null,
    }
}

/// Removes fields of the mapping at a JSON pointer, and then the mapping if nothing else was in it.
fn remove(object: &mut Value, pointer: &str, names: &[&str]) {
    let Some(fields) = object.pointer_mut(pointer).and_then(Value::as_object_mut) else { return };
    let before = fields.len();
    fields.retain(|name, _| !names.contains(&name.as_str()));
    if let Some((parent, name)) = pointer.rsplit_once('/').filter(|_| before > 0 && fields.is_empty()) {
        remove(object, parent, &[name]);
    }
}
