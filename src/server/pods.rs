//! The pod inside a built-in object.

use serde_json::{Value, json};

use super::remark::{At, items};
use crate::model::Gvk;

/// A Pod, or the template of a workload.
pub struct Pod<'v> {
    pub top: At<'v>,
    pub spec: At<'v>,
    pub containers: Vec<At<'v>>,
}

impl<'v> Pod<'v> {
    pub fn inside(gvk: &Gvk, object: &At<'v>) -> Option<Self> {
        let top = object.get(path_to_pod(gvk)?)?;
        let spec = top.get(&["spec"])?;
        let containers = ["initContainers", "containers", "ephemeralContainers"]
            .iter()
            .flat_map(|list| spec.items(&[list]))
            .collect();
        Some(Self { top, spec, containers })
    }

    pub fn is_template(&self) -> bool {
        !self.top.path.is_empty()
    }

    pub fn annotations(&self) -> impl Iterator<Item = (&'v str, At<'v>)> {
        self.top.entries(&["metadata", "annotations"])
    }

    /// This setting of the pod's `securityContext`, and of each container's that has it.
    pub fn security(&self, names: &[&str]) -> Vec<At<'v>> {
        let names = [&["securityContext"], names].concat();
        [&self.spec].into_iter().chain(&self.containers).filter_map(|holder| holder.get(&names)).collect()
    }
}

/// A workload without the parts of its template that the server does not validate, or `None` if it has no such part.
pub fn as_validated(gvk: &Gvk, object: &Value) -> Option<Value> {
    let names = path_to_pod(gvk).filter(|names| !names.is_empty())?;
    let template = names.iter().try_fold(object, |value, name| value.get(name))?;
    let mut ignored = vec![("metadata", "ownerReferences")];
    let mut replaced_volumes = Vec::new();
    // Its controller sets these in each pod.
    if gvk.is_stateful_set() {
        ignored.extend([("spec", "hostname"), ("spec", "subdomain")]);
        let claims = items(&object["spec"]["volumeClaimTemplates"]);
        let is_claimed = |volume: &Value| claims.iter().any(|claim| claim["metadata"]["name"] == volume["name"]);
        let volumes = items(&template["spec"]["volumes"]);
        replaced_volumes.extend((0..volumes.len()).filter(|index| is_claimed(&volumes[*index])));
    }
    ignored.retain(|(part, name)| template[part].get(name).is_some());
    if ignored.is_empty() && replaced_volumes.is_empty() {
        return None;
    }

    let mut copy = object.clone();
    let template = names.iter().try_fold(&mut copy, |value, name| value.get_mut(name))?;
    for (part, name) in ignored {
        template.get_mut(part)?.as_object_mut()?.shift_remove(name);
    }
    for index in replaced_volumes {
        // A valid volume takes its place, so that the others keep their indices.
        *template.pointer_mut(&format!("/spec/volumes/{index}"))? = json!({"name": format!("claimed-volume-{index}")});
    }
    Some(copy)
}

fn path_to_pod(gvk: &Gvk) -> Option<&'static [&'static str]> {
    Some(match (&*gvk.group, &*gvk.kind) {
        ("", "Pod") => &[],
        ("", "PodTemplate") => &["template"],
        ("", "ReplicationController")
        | ("apps", "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet")
        | ("batch", "Job") => &["spec", "template"],
        ("batch", "CronJob") => &["spec", "jobTemplate", "spec", "template"],
        _ => return None,
    })
}
