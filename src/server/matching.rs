//! Whether a policy, a binding or a webhook is about a request.

use serde_json::Value;

use super::{remark::items, request::Request};

pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The error says why it cannot be told.
pub type Match = Result<bool, &'static str>;

pub const UNKNOWN_NAMESPACE: &str = "its namespace is not among the files or in --context";

/// A certain no counts for more than a doubt.
pub fn all(parts: impl IntoIterator<Item = Match>) -> Match {
    let mut all = Ok(true);
    for part in parts {
        match part {
            Ok(false) => return part,
            Ok(true) => {}
            Err(_) => all = part,
        }
    }
    all
}

/// `constraints` has the selectors, and `rules` is the name of its list of rules. An empty list matches every resource.
pub fn matches(constraints: &Value, rules: &str, request: &Request, namespace: Option<&Value>) -> Match {
    let is_exact = constraints["matchPolicy"] == "Exact";
    let by_rules = |list: &Value| {
        let versions = Vec::from_iter(
            items(list).iter().filter(|rule| covers(rule, request)).flat_map(|rule| items(&rule["apiVersions"])),
        );
        let has_version = |version: &str| {
            request.model.definitions.values().any(|one| {
                one.gvk.as_ref().is_some_and(|gvk| {
                    (&gvk.group, &*gvk.version, &gvk.kind) == (&request.gvk.group, version, &request.gvk.kind)
                })
            })
        };
        match versions.iter().any(|version| **version == "*" || **version == request.gvk.version) {
            false if !is_exact && versions.iter().filter_map(|version| version.as_str()).any(has_version) => {
                Err("it would first be converted to another version")
            }
            is_listed => Ok(is_listed),
        }
    };
    let included = if items(&constraints[rules]).is_empty() { Ok(true) } else { by_rules(&constraints[rules]) };
    if included == Ok(false) || by_rules(&constraints["excludeResourceRules"]) != Ok(false) {
        return Ok(false);
    }
    let selector = &constraints["objectSelector"];
    let by_labels = selector.as_object().is_none_or(|parts| parts.is_empty()) || {
        let stored = request.stored();
        [&stored.new, &stored.old]
            .iter()
            .any(|object| !object.is_null() && selects(selector, &object["metadata"]["labels"]))
    };
    all([included, Ok(by_labels), by_namespace(&constraints["namespaceSelector"], request, namespace)])
}

fn covers(rule: &Value, request: &Request) -> bool {
    let lists =
        |key: &str, wanted: &str| items(&rule[key]).iter().any(|one| one == "*" || one == "*/*" || one == wanted);
    let other_scope = if request.namespace().is_some() { "Cluster" } else { "Namespaced" };
    lists("apiGroups", &request.gvk.group)
        && lists("operations", request.operation())
        && rule["scope"] != other_scope
        && (lists("resources", &request.definition.resource(request.gvk))
            || lists("resources", &format!("{}/*", request.definition.resource(request.gvk))))
        && (items(&rule["resourceNames"]).is_empty()
            || items(&rule["resourceNames"]).iter().any(|name| name == request.name()))
}

fn by_namespace(selector: &Value, request: &Request, namespace: Option<&Value>) -> Match {
    match (request.namespace(), namespace) {
        (None, _) if request.gvk.group.is_empty() && request.gvk.kind == "Namespace" => {
            Ok(selects(selector, &request.stored().new["metadata"]["labels"]))
        }
        (None, _) => Ok(true),
        (_, Some(namespace)) => Ok(selects(selector, &namespace["metadata"]["labels"])),
        // Its name is a label too, and the only one that we know.
        (Some(name), None) => all(demands(selector)
            .map(|(key, holds)| if key == NAME_LABEL { Ok(holds(Some(name))) } else { Err(UNKNOWN_NAMESPACE) })),
    }
}

pub fn selects(selector: &Value, labels: &Value) -> bool {
    demands(selector).all(|(key, holds)| holds(labels[key].as_str()))
}

type Demand<'s> = Box<dyn Fn(Option<&str>) -> bool + 's>;

/// Each key of a label selector, with the test for its value.
fn demands(selector: &Value) -> impl Iterator<Item = (&str, Demand<'_>)> {
    let labels = selector["matchLabels"].as_object().into_iter().flatten();
    let labels = labels
        .map(|(key, wanted)| (key.as_str(), Box::new(move |value: Option<&str>| value == wanted.as_str()) as Demand));
    labels.chain(items(&selector["matchExpressions"]).iter().map(|expression| {
        let holds = move |value: Option<&str>| {
            let is_listed = value.is_some_and(|value| items(&expression["values"]).iter().any(|one| one == value));
            match expression["operator"].as_str() {
                Some("In") => is_listed,
                Some("NotIn") => !is_listed,
                operator => value.is_some() == (operator == Some("Exists")),
            }
        };
        (expression["key"].as_str().unwrap_or_default(), Box::new(holds) as Demand)
    }))
}
