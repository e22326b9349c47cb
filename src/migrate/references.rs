//! Finds the places inside a document that name a kind, and so must follow that kind when it moves.

use serde_json::Value;

use crate::{
    base::path::{FieldPath, Segment},
    model::Gvk,
};

/// The keys under which kustomize and Flux select objects by `group`, `version` and `kind`.
const SELECTOR_KEYS: [&str; 5] = ["target", "select", "reject", "source", "objref"];
/// The keys under which they take a patch as text.
const PATCH_KEYS: [&str; 2] = ["patch", "patchesStrategicMerge"];

pub enum Mention<'v> {
    /// An `apiVersion` and a `kind` that point at an object, as an autoscaler's target does.
    Reference(Gvk, &'v Value),
    /// A whole object inside another.
    Object(Gvk, &'v Value),
    /// The fields that select objects, and the mapping that holds those beside its patch.
    Selector {
        fields: &'v Value,
        holder: &'v Value,
    },
    PatchText(&'v str),
    /// The `apiGroups` and `resources` of a role, a webhook or a policy.
    Rule(&'v Value),
}

pub fn mentions(document: &Value) -> Vec<(FieldPath<'static>, Mention<'_>)> {
    let mut found = Vec::new();
    gather_inside(document, &mut Vec::new(), &mut found);
    found
}

fn gather_inside<'v>(
    holder: &'v Value,
    path: &mut Vec<Segment<'v>>,
    found: &mut Vec<(FieldPath<'static>, Mention<'v>)>,
) {
    let fields = holder.as_object().into_iter().flatten().map(|(name, value)| (Segment::from(name.as_str()), value));
    let items = holder.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Segment::Index(index), item));
    for (segment, value) in fields.chain(items) {
        // The server writes it.
        if path.is_empty() && segment.name() == Some("status") {
            continue;
        }
        path.push(segment);
        let key = path.iter().rev().find_map(Segment::name).unwrap_or_default();
        let mention = match (value, Gvk::of(value)) {
            (_, Some(gvk)) if value["metadata"].is_object() || value["spec"].is_object() => {
                Some(Mention::Object(gvk, value))
            }
            (_, Some(gvk)) => Some(Mention::Reference(gvk, value)),
            (Value::Object(_), _) if SELECTOR_KEYS.contains(&key) && is_selector(value, holder) => {
                Some(Mention::Selector { fields: value, holder })
            }
            (Value::Object(_), _) if value["apiGroups"].is_array() && value["resources"].is_array() => {
                Some(Mention::Rule(value))
            }
            (Value::String(text), _) if PATCH_KEYS.contains(&key) && text.contains("apiVersion") => {
                Some(Mention::PatchText(text))
            }
            _ => None,
        };
        match mention {
            Some(mention) => found.push((FieldPath(path.clone()).to_static(), mention)),
            None => gather_inside(value, path, found),
        }
        path.pop();
    }
}

/// Without a kind, only what stands beside a patch or a replacement's paths is sure to select objects.
fn is_selector(fields: &Value, holder: &Value) -> bool {
    let has_any = |value: &Value, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    fields["kind"].is_string()
        || has_any(fields, &["group", "version"]) && has_any(holder, &["patch", "path", "fieldPaths"])
}

/// The paths of a replacement or a variable, as JSON pointers.
pub fn pointers(fields: &Value, holder: &Value) -> Vec<String> {
    let listed = holder["fieldPaths"].as_array().into_iter().flatten();
    let paths = listed.chain([&fields["fieldPath"], &holder["fieldref"]["fieldpath"]]).filter_map(Value::as_str);
    paths.map(|path| format!("/{}", path.replace('.', "/"))).collect()
}

/// Whether a text has a JSON pointer that goes through a field of this name.
pub fn points_at(text: &str, field: &str) -> bool {
    let step = format!("/{field}");
    text.match_indices(&step).any(|(at, _)| !text[at + step.len()..].starts_with(char::is_alphanumeric))
}

/// Whether a text of YAML or JSON has a key of this name.
pub fn has_key(text: &str, field: &str) -> bool {
    text.match_indices(field).any(|(at, _)| {
        let after = text[at + field.len()..].trim_start_matches(['"', '\'', ' ']);
        !text[..at].ends_with(char::is_alphanumeric) && after.starts_with(':')
    })
}

/// Whether a rule matches the requests for a kind, or for one of its subresources.
pub fn rule_covers(rule: &Value, gvk: &Gvk) -> bool {
    let lists = |key: &str, test: &dyn Fn(&str) -> bool| {
        let listed = rule[key].as_array();
        listed.is_none_or(|all| all.iter().filter_map(Value::as_str).any(|one| one == "*" || test(one)))
    };
    let is_plural = |resource: &str| {
        let kind = gvk.kind.to_lowercase();
        let ending = resource.split('/').next().and_then(|name| name.strip_prefix(kind.trim_end_matches('y')));
        matches!(ending, Some("s" | "es" | "ies" | "ys"))
    };
    lists("apiGroups", &|group| group == gvk.group)
        && lists("apiVersions", &|version| version == gvk.version)
        && lists("resources", &is_plural)
}
