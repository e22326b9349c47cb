//! The user's own objects, judged by both sides.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{
    blame::{Use, Uses},
    change::{Category, Impact, Trigger},
    comparison::{Comparison, Manifests, ObjectImpact},
    graph::Graph,
    side::Side,
};
use crate::{
    base::{path::FieldPath, text, threads},
    evaluate::{Fault, Problem},
    manifests::{Manifest, Objects, Unreadable, name_of},
    model::Gvk,
};

/// The user's objects.
pub struct Judged<'j> {
    pub objects: &'j Objects,
    /// Tries an object of a kind that is gone against the replacement.
    pub prospect: &'j (dyn Fn(&Gvk, &Value) -> Option<Prospect> + Sync),
}

/// What it takes to move one object.
pub struct Prospect {
    /// What completes a sentence that starts with the kind.
    pub message: String,
    pub advice: String,
}

/// What one change means for one object.
struct Touch {
    change_id: String,
    impact: Impact,
    path: FieldPath<'static>,
    message: String,
    advice: Option<String>,
}

pub fn judge(
    judged: &Judged,
    [old, new]: [&Side; 2],
    graph: &Graph,
    roots: &[&str],
    comparison: &Comparison,
) -> Manifests {
    let Objects { manifests: objects, unreadable } = judged.objects;
    let root_name = old.model.root().map(|root| root.id.to_string()).unwrap_or_default();
    let kind_of = |object: &Manifest| object.gvk.as_ref().map_or_else(|| root_name.clone(), Gvk::to_string);
    let touches = |object: &Manifest| {
        let kind = kind_of(object);
        let gone = |id: String, message: String| {
            let prospect = object.gvk.as_ref().and_then(|gvk| (judged.prospect)(gvk, &object.value));
            let (message, advice) = prospect.map_or((message, None), |one| (one.message, Some(one.advice)));
            Some(vec![Touch { advice, ..Touch::new(id, Impact::Breaking, &FieldPath::default(), message) }])
        };
        if let Some(removal) = comparison.kinds_removed.iter().find(|removal| removal.kind == kind) {
            return gone(removal.id.clone(), removal.message());
        }
        let verdicts = [old, new].map(|side| side.judge(&kind, &object.value));
        match (roots.binary_search(&kind.as_str()), verdicts, &object.gvk) {
            (Ok(root), [Some(before), Some(after)], _) => {
                let place =
                    object.gvk.as_ref().map_or_else(|| kind.clone(), |gvk| format!("{}/{}", gvk.group, gvk.kind));
                Some(compare([&kind, &place], &before, &after, &Uses::of(graph, root, &object.value)))
            }
            (.., Some(gvk)) if !new.filter.takes(gvk) => Some(Vec::new()),
            (_, [_, None], Some(gvk)) if new.model.covers(gvk) => {
                let message = format!("is not in {}, and was gone before {}", new.label, old.label);
                Some(vec![Touch::new(format!("kind-removed:{kind}"), Impact::Breaking, &FieldPath::default(), message)])
            }
            _ => None,
        }
    };
    let advice: HashMap<&str, &str> =
        comparison.changes.iter().filter_map(|one| Some((&*one.id, one.advice.as_deref()?))).collect();
    let mut unknown = BTreeSet::new();
    let mut findings: Vec<ObjectImpact> = unreadable.iter().map(of_unreadable).collect();
    for (object, touches) in objects.iter().zip(threads::map(objects.iter(), touches)) {
        let kind = kind_of(object);
        // What has no name of its own goes by its file's.
        let (short_kind, name) = object
            .gvk
            .as_ref()
            .map_or_else(|| (&kind, object.file.to_string()), |gvk| (&gvk.kind, name_of(&object.value)));
        if touches.is_none() {
            unknown.insert(kind.clone());
        }
        findings.extend(touches.into_iter().flatten().map(|touch| ObjectImpact {
            id: text::one_word(&format!("{}@{short_kind}/{name}", touch.change_id)),
            advice: touch.advice.or_else(|| Some((*advice.get(touch.change_id.as_str())?).to_owned())),
            change_id: text::one_word(&touch.change_id),
            impact: touch.impact,
            file: object.file.to_string(),
            line: object.line,
            kind: kind.clone(),
            name: name.clone(),
            path: touch.path.to_string(),
            message: touch.message,
        }));
    }
    Manifests { objects: objects.len(), programs: 0, unknown_kinds: unknown.into_iter().collect(), findings }
}

impl Touch {
    fn new(change_id: String, impact: Impact, path: &FieldPath<'static>, message: String) -> Self {
        Self { change_id, impact, path: path.clone(), message, advice: None }
    }
}

/// A document that does not parse may hold any object, so it must not pass. Its id is the one that `vet` gives it.
fn of_unreadable(unreadable: &Unreadable) -> ObjectImpact {
    let change_id = format!("{}:", Unreadable::CHECK);
    let position = &unreadable.position;
    ObjectImpact {
        id: text::one_word(&format!("{change_id}@{}", position.file)),
        change_id,
        impact: Impact::Breaking,
        file: position.file.to_string(),
        line: position.line,
        kind: String::new(),
        name: String::new(),
        path: String::new(),
        message: unreadable.message.clone(),
        advice: Some(unreadable.advice("diff OLD NEW --manifests -")),
    }
}

/// `place` is how the id of a fault that no change explains names the kind.
fn compare([kind, place]: [&str; 2], before: &[Fault], after: &[Fault], uses: &Uses) -> Vec<Touch> {
    let refusal = before.iter().find(|fault| fault.refuses());
    let known = HashSet::from_iter(before.iter().map(|fault| (&fault.path, fault.message())));
    let is_new = |fault: &&Fault| {
        !known.contains(&(&fault.path, fault.message())) || matches!(fault.problem, Problem::Deprecated(_))
    };
    let mut touches = Vec::new();
    for fault in after.iter().filter(is_new) {
        let cause = uses.cause(fault).map(|found| found.entry);
        let own_id = || format!("{}:{place}.{}", fault.keyword(), fault.path.without_indices());
        let (id, message) = cause
            .map_or_else(|| (own_id(), fault.message()), |entry| (entry.id.clone(), entry.difference.message.clone()));
        touches.push(match refusal {
            _ if fault.path == FieldPath::of(["apiVersion"]) && !fault.refuses() => {
                Touch::new(format!("kind-deprecated:{kind}"), Impact::Warning, &FieldPath::default(), fault.message())
            }
            _ if !fault.refuses() => Touch::new(id, Impact::Warning, &fault.path, message),
            None => Touch::new(id, Impact::Breaking, &fault.path, message),
            Some(old) => {
                let message = format!("{message} (the object is refused already: {} {})", old.path, old.message());
                Touch::new(id, Impact::Warning, &fault.path, message)
            }
        });
    }
    // What changes an object's meaning, or its address, without refusing it.
    let mut touched = HashSet::from_iter(touches.iter().map(|touch| touch.path.clone()));
    for Use { entry, path, is_set } in &uses.all {
        let difference = &entry.difference;
        let is_touched = match (difference.category, difference.trigger) {
            (Category::Default, _) => !is_set,
            (_, Trigger::Moves) => *is_set,
            _ => false,
        };
        if is_touched && touched.insert(path.clone()) {
            let impact = if difference.category == Category::Default { Impact::Warning } else { difference.impact };
            touches.push(Touch::new(entry.id.clone(), impact, path, difference.message.clone()));
        }
    }
    touches.sort_by_key(|touch| touch.impact);
    touches
}
