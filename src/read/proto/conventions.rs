//! What Go's struct tags and Kubernetes' layout say, and the proto files do not.

use heck::ToKebabCase;

use super::options::ProtoOptions;
use crate::model::Object;

/// Go embeds these types wherever a field is named after them.
const ALWAYS_EMBEDDED: [&str; 3] = ["LocalObjectReference", "TypeMeta", "RuleWithOperations"];

/// Other embedded fields of Kubernetes' own types.
const EMBEDDED: [&str; 14] = [
    "Volume.volumeSource",
    "PersistentVolumeSpec.persistentVolumeSource",
    "EphemeralContainer.ephemeralContainerCommon",
    "Probe.handler",
    "IngressRule.ingressRuleValue",
    "RuleWithOperations.rule",
    "DeviceAllocationConfiguration.deviceConfiguration",
    "DeviceClaimConfiguration.deviceConfiguration",
    "DeviceClassConfiguration.deviceConfiguration",
    "DriverAllocationResult.allocationResultModel",
    "NamedResourcesAttribute.attributeValue",
    "ResourceSlice.resourceModel",
    "ResourceRequest.resourceRequestModel",
    "ResourceFilter.resourceFilterModel",
];

/// Fields whose JSON name follows no rule.
const RENAMED: [(&str, &str); 5] = [
    ("JSONSchemaProps.ref", "$ref"),
    ("JSONSchemaProps.schema", "$schema"),
    ("JSONSchemaProps.xEmbeddedResource", "x-kubernetes-embedded-resource"),
    ("DaemonEndpoint.Port", "Port"),
    ("CustomResourceColumnDefinition.JSONPath", "JSONPath"),
];

/// Groups that are not their package's name followed by `.k8s.io`.
const GROUPS: [(&str, &str); 11] = [
    ("core", ""),
    ("apps", "apps"),
    ("autoscaling", "autoscaling"),
    ("batch", "batch"),
    ("extensions", "extensions"),
    ("policy", "policy"),
    ("rbac", "rbac.authorization.k8s.io"),
    ("flowcontrol", "flowcontrol.apiserver.k8s.io"),
    ("apiserverinternal", "internal.apiserver.k8s.io"),
    ("custom_metrics", "custom.metrics.k8s.io"),
    ("external_metrics", "external.metrics.k8s.io"),
];

/// The repositories below `k8s.io` whose groups are known.
const REPOSITORIES: [&str; 6] =
    ["api", "apiextensions_apiserver", "apimachinery", "apiserver", "kube_aggregator", "metrics"];

/// The name that Kubernetes' swagger has for a message, which decides its place in a module.
pub fn definition_id(full_name: &str) -> String {
    match full_name.strip_prefix("k8s.io.").and_then(|rest| rest.split_once('.')) {
        Some((repository, rest)) => format!("io.k8s.{}.{rest}", repository.replace('_', "-")),
        None => full_name.to_owned(),
    }
}

pub fn group(package: &str, options: &ProtoOptions) -> Option<String> {
    let is_within =
        |stated: &str| package.strip_prefix(stated).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    if let Some((_, group)) =
        options.groups.iter().filter(|(stated, _)| is_within(stated)).max_by_key(|(stated, _)| stated.len())
    {
        return Some(group.clone());
    }
    let (_, inside) = package.strip_prefix("k8s.io.")?.split_once('.').filter(|(top, _)| REPOSITORIES.contains(top))?;
    let name = inside.rsplit('.').nth(1)?;
    Some(
        GROUPS
            .iter()
            .find(|(known, _)| *known == name)
            .map_or_else(|| format!("{name}.k8s.io"), |(_, group)| (*group).into()),
    )
}

/// What a webhook is sent and answers: a kind, though it has no `metadata`.
pub fn is_review(message: &str, object: &Object) -> bool {
    message.ends_with("Review") && ["request", "response"].iter().all(|name| object.properties.contains_key(*name))
}

/// Templates have `metadata` too, but only ever stand inside another object.
pub fn is_template(message: &str) -> bool {
    message.ends_with("TemplateSpec") || message == "PersistentVolumeClaimTemplate"
}

pub fn is_embedded(package: &str, message: &str, field: &str, type_name: &str, options: &ProtoOptions) -> bool {
    let (short, type_name) = (format!("{message}.{field}"), type_name.rsplit('.').next().unwrap_or_default());
    let is_stated = |stated: &String| *stated == short || *stated == format!("{package}.{short}");
    options.inlined.iter().any(is_stated)
        || ALWAYS_EMBEDDED.contains(&type_name) && field.eq_ignore_ascii_case(type_name)
        || package.starts_with("k8s.io.") && EMBEDDED.contains(&short.as_str())
}

/// Some of Kubernetes' fields have their Go name, at most with a lower first letter. Elsewhere `mTLS` means `mTLS`.
pub fn json_name(package: &str, message: &str, field: &str) -> String {
    if !package.starts_with("k8s.io.") {
        return field.to_owned();
    }
    if let Some((_, name)) = RENAMED.iter().find(|(known, _)| known.split_once('.') == Some((message, field))) {
        return (*name).to_owned();
    }
    if message == "JSONSchemaProps" && field.starts_with("xKubernetes") {
        return field.to_kebab_case();
    }
    let capitals = 1 + field.bytes().skip(1).take_while(u8::is_ascii_uppercase).count();
    let starts_word = field.as_bytes().get(capitals).is_some_and(u8::is_ascii_lowercase);
    // `aPIGroup` lowers three letters, and `xOffset` stays as it is.
    let lowered = if starts_word && capitals > 1 { capitals - 1 } else { capitals };
    field.split_at_checked(lowered).map_or_else(|| field.to_owned(), |(head, tail)| head.to_ascii_lowercase() + tail)
}
