//! The names and scopes of resources, which only a CRD states.

use super::{Definition, Gvk, ResourceScope};

const CLUSTER_SCOPED: [&str; 31] = [
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "ClusterTrustBundle",
    "ComponentStatus",
    "CustomResourceDefinition",
    "DeviceClass",
    "DeviceTaintRule",
    "FlowSchema",
    "IPAddress",
    "IngressClass",
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PriorityClass",
    "PriorityLevelConfiguration",
    "ResourceSlice",
    "RuntimeClass",
    "ServiceCIDR",
    "StorageClass",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
    "VolumeAttributesClass",
];

const SHORT_NAMES: [(&str, &str); 30] = [
    ("CertificateSigningRequest", "csr"),
    ("ComponentStatus", "cs"),
    ("ConfigMap", "cm"),
    ("CronJob", "cj"),
    ("CustomResourceDefinition", "crd"),
    ("CustomResourceDefinition", "crds"),
    ("DaemonSet", "ds"),
    ("Deployment", "deploy"),
    ("Endpoints", "ep"),
    ("Event", "ev"),
    ("HorizontalPodAutoscaler", "hpa"),
    ("IPAddress", "ip"),
    ("Ingress", "ing"),
    ("LimitRange", "limits"),
    ("Namespace", "ns"),
    ("NetworkPolicy", "netpol"),
    ("Node", "no"),
    ("PersistentVolume", "pv"),
    ("PersistentVolumeClaim", "pvc"),
    ("Pod", "po"),
    ("PodDisruptionBudget", "pdb"),
    ("PriorityClass", "pc"),
    ("ReplicaSet", "rs"),
    ("ReplicationController", "rc"),
    ("ResourceQuota", "quota"),
    ("Service", "svc"),
    ("ServiceAccount", "sa"),
    ("StatefulSet", "sts"),
    ("StorageClass", "sc"),
    ("VolumeAttributesClass", "vac"),
];

impl Definition {
    /// All that kubectl takes for its kind, in lower case.
    pub fn names(&self, gvk: &Gvk) -> Vec<String> {
        let built_in = SHORT_NAMES
            .iter()
            .filter(|(kind, _)| *kind == gvk.kind && self.is_built_in_kind())
            .map(|(_, short)| (*short).to_owned());
        [gvk.kind.to_lowercase(), self.resource(gvk)]
            .into_iter()
            .chain(built_in)
            .chain(self.schema.annotations.short_names().iter().cloned())
            .collect()
    }

    /// As in a URL or an RBAC rule. Where the definition does not say, it follows the rules of English as Kubernetes does.
    pub fn resource(&self, gvk: &Gvk) -> String {
        let kind = gvk.kind.to_lowercase();
        self.plural.clone().unwrap_or_else(|| match kind.strip_suffix('y') {
            _ if kind == "endpoints" => kind,
            Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            _ if kind.ends_with(['s', 'x']) || kind.ends_with("ch") || kind.ends_with("sh") => format!("{kind}es"),
            _ => format!("{kind}s"),
        })
    }

    /// `None` if that is not known.
    pub fn is_namespaced(&self) -> Option<bool> {
        let built_in =
            self.gvk.as_ref().filter(|_| self.is_built_in_kind()).map(|gvk| !CLUSTER_SCOPED.contains(&&*gvk.kind));
        self.scope.map(|scope| scope == ResourceScope::Namespaced).or(built_in)
    }
}
