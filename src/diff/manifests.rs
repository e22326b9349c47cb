//! The user's own objects, judged by both sides.

use std::collections::BTreeSet;

use super::{
    blame::{self, Use},
    change::{Category, Impact, Trigger},
    comparison::{Comparison, Manifests, ObjectImpact},
    graph::Graph,
    side::Side,
};
use crate::{
    base::{path::FieldPath, text, threads},
    evaluate::{Fault, Problem},
    manifests::{Manifest, Objects, Unreadable, name_of},
};

/// A change's id, how grave it is for one object, where, and the message.
type Touch = (String, Impact, FieldPath<'static>, String);

pub fn judge(
    Objects { manifests: objects, unreadable }: &Objects,
    [old, new]: [&Side; 2],
    graph: &Graph,
    roots: &[&str],
    comparison: &Comparison,
) -> Manifests {
    let touches = |object: &Manifest| {
        let (kind, top) = (object.gvk.to_string(), FieldPath::default());
        if let Some(removal) = comparison.kinds_removed.iter().find(|removal| removal.kind == kind) {
            return Some(vec![(removal.id.clone(), Impact::Breaking, top, removal.message())]);
        }
        match (roots.binary_search(&kind.as_str()), old.judge(&kind, &object.value), new.judge(&kind, &object.value)) {
            (Ok(root), Some(before), Some(after)) => {
                Some(compare(object, &before, &after, &blame::uses(graph, root, &object.value)))
            }
            _ if !new.filter.takes(&object.gvk) => Some(Vec::new()),
            (_, _, None) if new.covers(&object.gvk) => {
                let message = format!("is not in {}, and was gone before {}", new.label, old.label);
                Some(vec![(format!("kind-removed:{kind}"), Impact::Breaking, top, message)])
            }
            _ => None,
        }
    };
    let advice: foldhash::HashMap<&str, &str> =
        comparison.changes.iter().filter_map(|one| Some((&*one.id, one.advice.as_deref()?))).collect();
    let mut unknown = BTreeSet::new();
    let mut findings: Vec<ObjectImpact> = unreadable.iter().map(of_unreadable).collect();
    for (object, touches) in objects.iter().zip(threads::map(objects.iter(), touches)) {
        let (kind, name) = (object.gvk.to_string(), name_of(&object.value));
        if touches.is_none() {
            unknown.insert(kind.clone());
        }
        findings.extend(touches.into_iter().flatten().map(|(change_id, impact, path, message)| ObjectImpact {
            id: text::one_word(&format!("{change_id}@{}/{name}", object.gvk.kind)),
            advice: advice.get(change_id.as_str()).map(|advice| (*advice).to_owned()),
            change_id: text::one_word(&change_id),
            impact,
            file: object.file.to_string(),
            line: object.line,
            kind: kind.clone(),
            name: name.clone(),
            path: path.to_string(),
            message,
        }));
    }
    Manifests { objects: objects.len(), unknown_kinds: unknown.into_iter().collect(), findings }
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

fn compare(object: &Manifest, before: &[Fault], after: &[Fault], uses: &[Use]) -> Vec<Touch> {
    let refusal = before.iter().find(|fault| fault.refuses());
    let is_known = |fault: &Fault| before.iter().any(|old| old.path == fault.path && old.message() == fault.message());
    let mut touches = Vec::new();
    for fault in after.iter().filter(|fault| !is_known(fault) || matches!(fault.problem, Problem::Deprecated(_))) {
        let cause = blame::cause(fault, uses).map(|found| found.entry);
        let own_id =
            || format!("{}:{}/{}.{}", fault.keyword(), object.gvk.group, object.gvk.kind, fault.path.without_indices());
        let (id, message) = cause
            .map_or_else(|| (own_id(), fault.message()), |entry| (entry.id.clone(), entry.difference.message.clone()));
        touches.push(match refusal {
            _ if fault.path == FieldPath::of(["apiVersion"]) && !fault.refuses() => {
                (format!("kind-deprecated:{}", object.gvk), Impact::Warning, FieldPath::default(), fault.message())
            }
            _ if !fault.refuses() => (id, Impact::Warning, fault.path.clone(), message),
            None => (id, Impact::Breaking, fault.path.clone(), message),
            Some(old) => {
                let message = format!("{message} (the object is refused already: {} {})", old.path, old.message());
                (id, Impact::Warning, fault.path.clone(), message)
            }
        });
    }
    // What changes an object's meaning, or its address, without refusing it.
    for Use { entry, path, is_set } in uses {
        let difference = &entry.difference;
        let is_touched = match (difference.category, difference.trigger) {
            (Category::Default, _) => !is_set,
            (_, Trigger::Moves) => *is_set,
            _ => false,
        };
        if is_touched && !touches.iter().any(|(_, _, known, _)| known == path) {
            let impact = if difference.category == Category::Default { Impact::Warning } else { difference.impact };
            touches.push((entry.id.clone(), impact, path.clone(), difference.message.clone()));
        }
    }
    touches.sort_by_key(|(_, impact, ..)| *impact);
    touches
}
