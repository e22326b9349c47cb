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

impl Definition {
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
