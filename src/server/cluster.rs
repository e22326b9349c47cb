//! The objects that decide what a cluster admits, and its answer to a request.

use foldhash::HashMap;
use serde_json::Value;

use super::{
    matching::{self, NAME_LABEL, matches, selects},
    pod_security::{self, PodSecurity},
    pods::Pod,
    policy::{self, Policy, Verdict},
    remark::{At, Level, Remark, items},
    request::Request,
    stored::stored,
    updates::has_update_rules,
    warnings,
};
use crate::{
    base::{path::FieldPath, text},
    evaluate::Evaluator,
    model::{Definition, Gvk, Stability},
};

const ADMISSION: &str = "admissionregistration.k8s.io";

/// A document that has none of these is no part of admission.
pub const WORDS: [&str; 4] = ["Namespace", ADMISSION, "ResourceQuota", "LimitRange"];

pub fn is_part_of_admission(gvk: &Gvk) -> bool {
    gvk.group == ADMISSION || gvk.group.is_empty() && WORDS.contains(&&*gvk.kind)
}

/// The kinds that the policies among the objects take as parameters.
pub fn parameter_kinds<'v>(objects: impl Iterator<Item = &'v Value>) -> Vec<Gvk> {
    objects
        .filter(|object| object["kind"] == "ValidatingAdmissionPolicy")
        .filter_map(|policy| Gvk::of(&policy["spec"]["paramKind"]))
        .collect()
}

#[derive(Default)]
pub struct Cluster {
    namespaces: HashMap<String, Value>,
    /// The labels of a namespace that is not among them.
    other_labels: Value,
    /// Each with the specs of its bindings.
    policies: Vec<(Policy, Vec<Value>)>,
    /// All that is not a namespace, a policy or a binding.
    others: Vec<(Gvk, Value)>,
    /// What we cannot run: its name, its constraints, and the name of their list of rules.
    hooks: Vec<(String, Value, &'static str)>,
}

impl Cluster {
    pub fn new<'m>(
        objects: &[&Value],
        pod_security: Option<PodSecurity>,
        evaluator: Evaluator<'m>,
        definition_of: &dyn Fn(&Gvk) -> Option<&'m Definition>,
    ) -> Self {
        let mut cluster =
            Self { other_labels: pod_security.map(pod_security::enforcing).unwrap_or_default(), ..Self::default() };
        for (gvk, object) in objects.iter().filter_map(|object| Some((Gvk::of(object)?, *object))) {
            let name = object["metadata"]["name"].as_str().unwrap_or_default();
            let bindings = || {
                let is_binding =
                    |one: &&&Value| one["kind"] == format!("{}Binding", gvk.kind) && one["spec"]["policyName"] == name;
                Vec::from_iter(objects.iter().filter(is_binding).map(|binding| binding["spec"].clone()))
            };
            match (&*gvk.group, &*gvk.kind) {
                (ADMISSION, "ValidatingAdmissionPolicy") => cluster.policies.push((Policy::new(object), bindings())),
                (ADMISSION, "MutatingAdmissionPolicy") if !bindings().is_empty() => {
                    cluster.hooks.push((
                        format!("the policy {name}"),
                        object["spec"]["matchConstraints"].clone(),
                        "resourceRules",
                    ));
                }
                (ADMISSION, _) => {
                    let hooks = items(&object["webhooks"]).iter().filter(|hook| !items(&hook["rules"]).is_empty());
                    cluster.hooks.extend(hooks.map(|hook| {
                        (format!("the webhook {}", hook["name"].as_str().unwrap_or(name)), hook.clone(), "rules")
                    }));
                }
                _ => {
                    let mut object = object.clone();
                    if let Some(definition) = definition_of(&gvk) {
                        let is_sound =
                            !evaluator.judge(definition, &mut object).iter().any(|fault| fault.keyword() == "type");
                        object = if is_sound { stored(evaluator.model, definition, &object) } else { object };
                    }
                    if gvk.group.is_empty() && gvk.kind == "Namespace" && !name.is_empty() {
                        let mut labels = object["metadata"]["labels"].as_object().cloned().unwrap_or_default();
                        labels.insert(NAME_LABEL.into(), name.into());
                        object["metadata"]["labels"] = labels.into();
                        cluster.namespaces.insert(name.to_owned(), object);
                    } else {
                        cluster.others.push((gvk, object));
                    }
                }
            }
        }
        cluster
    }

    /// All that the server says beyond the object's schema, apart from the checks on CRDs.
    pub fn answer(&self, request: &Request) -> Vec<Remark> {
        let (gvk, model, object) = (request.gvk, request.model, At::top(request.object));
        let namespace = request.namespace().and_then(|name| self.namespaces.get(name));
        let mut remarks = Vec::from_iter(warnings::of_size(&object));
        // Without a release, a built-in kind's fields are judged by their schemas alone.
        let has_rules = model.release.is_some() || !request.definition.dialect.is_built_in();
        if let Some(name) = request
            .namespace()
            .filter(|name| has_rules && !is_label(name) && request.definition.is_namespaced().is_some())
        {
            let shown = if request.conceals { String::new() } else { format!(", got {name:?}") };
            let message = format!("must be up to 63 lower-case letters, digits and inner dashes{shown}");
            remarks.push(object.field("metadata").field("namespace").remark(Level::Refusal, "pattern", message));
        }
        if request.definition.is_built_in_kind() {
            if request.old.is_some_and(|old| old != request.object) && has_update_rules(gvk) {
                remarks.extend(request.stored().remarks(model, gvk, request.conceals, request.placeholders));
            }
            let pod = Pod::inside(gvk, &object);
            remarks.extend(warnings::of_built_in(gvk, &object, pod.as_ref()));
            let labels = namespace.map_or(&self.other_labels, |namespace| &namespace["metadata"]["labels"]);
            if let Some(pod) = pod.filter(|pod| labels.is_object() && (pod.is_template() || changes_images(request))) {
                remarks.extend(pod_security::of_pod(&pod, labels, model.release));
            }
            match gvk.stability() {
                _ if gvk.group == ADMISSION && !gvk.kind.starts_with("MutatingAdmission") => remarks
                    .extend(has_rules.then(|| policy::of_expressions(&object, model.release)).into_iter().flatten()),
                Stability::Alpha | Stability::Beta => {
                    remarks.push(object.unjudged("we have no rules for a version that is not stable"))
                }
                _ => remarks
                    .extend(self.limits(request).map(|what| object.unjudged(format!("its namespace has the {what}")))),
            }
        }
        // No policy or webhook can stand in the way of its own repair.
        if gvk.group != ADMISSION || gvk.kind.contains("Webhook") {
            self.policies
                .iter()
                .for_each(|(policy, bindings)| self.enforce(policy, bindings, request, namespace, &mut remarks));
        }
        let hooks = self.hooks.iter().filter(|(_, constraints, rules)| {
            gvk.group != ADMISSION && matches(constraints, rules, request, namespace) != Ok(false)
        });
        remarks.extend(hooks.map(|(name, ..)| object.unjudged(format!("{name} will see it"))));
        remarks
    }

    /// The quotas and limit ranges that may refuse the object, by what the namespace already holds.
    fn limits(&self, request: &Request) -> impl Iterator<Item = String> {
        let is_limited = ["Pod", "PersistentVolumeClaim"].contains(&&*request.gvk.kind);
        let limits = self.others.iter().filter(move |(gvk, one)| {
            is_limited && is_part_of_admission(gvk) && Some(namespace_of(one)) == request.namespace()
        });
        limits.map(|(gvk, one)| format!("{} {}", gvk.kind, one["metadata"]["name"].as_str().unwrap_or_default()))
    }

    fn enforce(
        &self,
        policy: &Policy,
        bindings: &[Value],
        request: &Request,
        namespace: Option<&Value>,
        remarks: &mut Vec<Remark>,
    ) {
        let of_policy = matches(&policy.spec["matchConstraints"], "resourceRules", request, namespace);
        let (name, object) = (&policy.name, At::top(request.object));
        for binding in bindings.iter().filter(|_| of_policy != Ok(false)) {
            let applies =
                matching::all([of_policy, matches(&binding["matchResources"], "resourceRules", request, namespace)]);
            let has = |action: &str| items(&binding["validationActions"]).iter().any(|one| one == action);
            let (level, verdicts) = match self.parameters(policy, &binding["paramRef"], request) {
                _ if applies == Ok(false) => continue,
                Err(fault) if !policy.ignores_failures() => {
                    (Level::Refusal, vec![Verdict::Fails(fault, FieldPath::default())])
                }
                Ok(all) if has("Deny") || has("Warn") => {
                    let verdicts = all.into_iter().flat_map(|params| policy.run(request, params, namespace)).collect();
                    (if has("Deny") { Level::Refusal } else { Level::Warning }, verdicts)
                }
                _ => continue,
            };
            for verdict in verdicts {
                let remark = match (verdict, applies) {
                    (Verdict::Unknown(reason), _) | (_, Err(reason)) => {
                        object.unjudged(format!("the policy {name} may refuse it, but {reason}"))
                    }
                    (Verdict::Fails(message, path), _) => Remark {
                        path,
                        ..object.remark(
                            level,
                            "policy",
                            format!("breaks the policy {name}: {}", text::shortened(&message, 400)),
                        )
                    },
                };
                let remark = remark.marked(name);
                remarks.extend((!remarks.contains(&remark)).then_some(remark));
            }
        }
    }

    /// The policy runs once for each. The error is a fault in its configuration.
    fn parameters(&self, policy: &Policy, reference: &Value, request: &Request) -> Result<Vec<&Value>, String> {
        let Some(kind) = Gvk::of(&policy.spec["paramKind"]).filter(|_| reference.is_object()) else {
            return Ok(vec![&Value::Null]);
        };
        let is_namespaced = request
            .model
            .definitions
            .values()
            .find(|one| one.gvk.as_ref() == Some(&kind))
            .and_then(Definition::is_namespaced);
        let namespace = reference["namespace"].as_str().filter(|name| !name.is_empty()).or(request.namespace());
        if is_namespaced == Some(true) && namespace.is_none() {
            return Err("its parameters are looked for in the namespace of an object that has none".to_owned());
        }
        let is_there = |one: &Value| {
            !is_namespaced.unwrap_or(one["metadata"]["namespace"].is_string()) || Some(namespace_of(one)) == namespace
        };
        let is_meant = |one: &Value| match reference["name"].as_str().filter(|name| !name.is_empty()) {
            Some(name) => one["metadata"]["name"] == name,
            None => selects(&reference["selector"], &one["metadata"]["labels"]),
        };
        let candidates = self.others.iter().map(|(_, one)| one).chain(self.namespaces.values());
        let found = Vec::from_iter(candidates.filter(|one| {
            one["kind"] == kind.kind
                && Gvk::of(one).is_some_and(|gvk| gvk.group == kind.group)
                && is_there(one)
                && is_meant(one)
        }));
        if found.is_empty() && reference["parameterNotFoundAction"] == "Deny" {
            return Err(format!("its binding demands a {} that is not among the files or in --context", kind.kind));
        }
        Ok(found)
    }
}

fn is_label(name: &str) -> bool {
    let is_allowed = |one: char| one == '-' || one.is_ascii_lowercase() || one.is_ascii_digit();
    name.len() < 64 && name.chars().all(is_allowed) && name.trim_matches('-') == name
}

fn namespace_of(object: &Value) -> &str {
    object["metadata"]["namespace"].as_str().unwrap_or("default")
}

/// Pod Security looks at an update of a Pod only if that runs other code.
fn changes_images(request: &Request) -> bool {
    let images = |pod: &Value| {
        ["containers", "initContainers"]
            .map(|list| Vec::from_iter(items(&pod["spec"][list]).iter().map(|one| one["image"].clone())))
    };
    request.old.is_none_or(|old| images(old) != images(request.object))
}
