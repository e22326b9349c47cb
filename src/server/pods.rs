//! The pod inside a built-in object.

use serde_json::Value;

use super::remark::{At, items};
use crate::{base::path::FieldPath, model::Gvk};

/// A Pod, or the template of a workload.
pub struct Pod<'v> {
    pub top: At<'v>,
    pub spec: At<'v>,
    pub containers: Vec<At<'v>>,
}

impl<'v> Pod<'v> {
    pub fn inside(gvk: &Gvk, object: &At<'v>) -> Option<Self> {
        let top = object.get(match (&*gvk.group, &*gvk.kind) {
            ("", "Pod") => &[],
            ("", "PodTemplate") => &["template"],
            ("", "ReplicationController")
            | ("apps", "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet")
            | ("batch", "Job") => &["spec", "template"],
            ("batch", "CronJob") => &["spec", "jobTemplate", "spec", "template"],
            _ => return None,
        })?;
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

/// Whether the path is in a volume of a StatefulSet that a claim template replaces, which the server does not validate.
pub fn is_in_replaced_volume(gvk: &Gvk, object: &Value, path: &FieldPath) -> bool {
    let is_claimed = |volume: &Value| {
        items(&object["spec"]["volumeClaimTemplates"]).iter().any(|claim| claim["metadata"]["name"] == volume["name"])
    };
    gvk.kind == "StatefulSet"
        && path.prefix(5).without_indices().to_string() == "spec.template.spec.volumes[]"
        && path.prefix(5).find(object).is_some_and(is_claimed)
}
