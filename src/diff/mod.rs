//! Compares two models, down to the field and to the user's own objects.

mod change;
mod constraints;
mod graph;
mod manifests;
pub mod report;
mod shapes;
mod step;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

pub use shapes::Scope;
pub use step::{Step, Summary};
pub use timeline::Timeline;

use change::{Category, Severity};
use graph::Graph;
use shapes::{Owned, Pair};
use step::{Change, Finding, KindChange, Location, Manifests, Replacement};

use crate::{
    kcl::Root,
    model::{Definition, Dialect, Filter, Gvk, Manifest, Model, Stability},
    text,
};

/// One operand.
pub struct Side<'m> {
    label: String,
    model: &'m Model,
    root: Root,
    /// The chosen kinds by their names, or the definitions of a spec without kinds.
    subjects: BTreeMap<String, &'m Definition>,
}

impl<'m> Side<'m> {
    pub fn new(label: String, model: &'m Model, filter: &Filter) -> Self {
        let subjects =
            filter.chosen(model).map(|one| (one.kind().map_or_else(|| one.id.to_string(), Gvk::to_string), one));
        Self { label, model, root: Root::of(model), subjects: subjects.collect() }
    }

    fn kcl_name(&self, definition: &Definition) -> String {
        self.root.qualified_name(definition)
    }

    /// What to write in place of a kind that is gone: its best version, in its group or where Kubernetes moved it.
    fn replacement(&self, gone: &Definition) -> Option<&'m Definition> {
        let Some(old) = gone.kind() else {
            return self
                .subjects
                .values()
                .copied()
                .find(|one| one.is_record && one.schema.members == gone.schema.members);
        };
        let is_built_in = |one: &Definition| one.dialect == Dialect::BuiltIn;
        let all = self
            .model
            .definitions
            .values()
            .filter_map(|one| Some((one.kind().filter(|gvk| gvk.kind == old.kind)?, one)));
        let candidates = all.filter(|(gvk, one)| gvk.group == old.group || is_built_in(gone) && is_built_in(one));
        candidates.max_by_key(|(gvk, _)| (gvk.group == old.group, gvk.priority())).map(|(_, one)| one)
    }
}

pub fn compare<'m>(old: &'m Side<'m>, new: &'m Side<'m>, scope: Scope, objects: Option<&[Manifest]>) -> Step {
    let by_definition = old.subjects.values().chain(new.subjects.values()).all(|one| one.kind().is_none());
    let mut step = Step { from: old.label.clone(), to: new.label.clone(), by_definition, ..Step::default() };
    let (mut names, mut roots) = (Vec::new(), Vec::new());
    for (name, &before) in &old.subjects {
        let Some(&after) = new.subjects.get(name) else {
            let replacement = replacement(old, new, before, scope);
            step.kinds_removed
                .push(KindChange { replacement, ..kind_change("removed", name, before, Severity::Breaking) });
            continue;
        };
        if let Some(notice) = shapes::new_deprecation(&before.schema, &after.schema).filter(|_| !by_definition) {
            step.kinds_deprecated
                .push(KindChange { notice: Some(notice), ..kind_change("deprecated", name, after, Severity::Warning) });
        }
        names.push(name.as_str());
        roots.push(root_pair(before, after));
    }
    step.kinds_removed.sort_by_key(|one| std::cmp::Reverse(one.stability));
    let added = new.subjects.iter().filter(|(name, _)| !old.subjects.contains_key(*name));
    step.kinds_added = added.map(|(name, one)| kind_change("added", name, one, Severity::Safe)).collect();

    let graph = Graph::new(old, new, scope, roots, by_definition);
    let (changes, is_complete) = gather(&graph, &names, new);
    step.paths_truncated = !is_complete;
    for change in changes {
        match change.change {
            Category::Renamed => step.schemas_renamed.push(change),
            Category::Deprecated => step.fields_deprecated.push(change),
            _ => step.changes.push(change),
        }
    }
    step.manifests = objects.map(|objects| judge(objects, &graph, &names, &step, old.model));
    step
}

fn root_pair<'m>(old: &'m Definition, new: &'m Definition) -> Pair<'m> {
    let [old, new] = [old, new].map(|owner| Owned { schema: &owner.schema, owner });
    Pair { old, new, is_root: true }
}

fn kind_change(what: &str, name: &str, definition: &Definition, severity: Severity) -> KindChange {
    KindChange {
        id: text::one_word(&format!("kind-{what}:{name}")),
        kind: name.to_owned(),
        severity,
        stability: definition.gvk.as_ref().map_or(Stability::Stable, Gvk::stability),
        notice: None,
        replacement: None,
    }
}

fn replacement<'m>(old: &'m Side<'m>, new: &'m Side<'m>, gone: &'m Definition, scope: Scope) -> Option<Replacement> {
    let found = new.replacement(gone).filter(|found| found.gvk.is_some() || !old.subjects.contains_key(&*found.id))?;
    let kind = found.kind().map_or_else(|| found.id.to_string(), Gvk::to_string);
    let (mut changes, _) = gather(&Graph::new(old, new, scope, vec![root_pair(gone, found)], false), &[&kind], new);
    changes.retain(|change| change.change != Category::Renamed);
    Some(Replacement { kind, drop_in: changes.iter().all(|change| change.severity != Severity::Breaking), changes })
}

/// Each change once, with all the places that it reaches, the gravest first.
fn gather(graph: &Graph, roots: &[&str], new: &Side) -> (Vec<Change>, bool) {
    let (mut changes, mut is_complete) = (IndexMap::<&str, Change>::new(), true);
    for (root, kind) in roots.iter().enumerate() {
        is_complete &= graph.walk(root, |node, entry, path| {
            let (difference, owner) = (&entry.difference, node.pair.new.owner);
            let change = changes.entry(&entry.id).or_insert_with(|| Change {
                id: entry.id.clone(),
                change: difference.category,
                severity: difference.severity,
                message: difference.message.clone(),
                old: difference.old.clone(),
                new: difference.new.clone(),
                schema: (owner.dialect != Dialect::Custom).then(|| new.kcl_name(owner)),
                at: Vec::new(),
            });
            if difference.severity < change.severity {
                (change.severity, change.message) = (difference.severity, difference.message.clone());
            }
            // Advice follows a semicolon, and must hold wherever the change does.
            if difference.category == Category::Removed && difference.message != change.message {
                change.message.truncate(change.message.find(';').unwrap_or(change.message.len()));
            }
            change.at.push(Location { kind: (*kind).to_owned(), path: path.to_string() });
        });
    }
    let mut changes: Vec<Change> = changes.into_values().collect();
    changes.iter_mut().for_each(|change| change.at.sort());
    changes.sort_by(|a, b| (a.severity, a.change, &a.id).cmp(&(b.severity, b.change, &b.id)));
    (changes, is_complete)
}

fn judge(objects: &[Manifest], graph: &Graph, roots: &[&str], step: &Step, old: &Model) -> Manifests {
    let (known, mut unknown, mut findings) = (old.kinds(), BTreeSet::new(), Vec::new());
    for object in objects {
        let (kind, name) = (object.gvk.to_string(), object.name());
        let mut found = |change_id: &str, severity, path: &str, message: String| {
            findings.push(Finding {
                id: text::one_word(&format!("{change_id}@{}/{name}", object.gvk.kind)),
                change_id: change_id.to_owned(),
                severity,
                file: object.file.to_string(),
                line: object.line,
                kind: kind.clone(),
                name: name.clone(),
                path: path.to_owned(),
                message,
            });
        };
        for change in step.kinds_removed.iter().chain(&step.kinds_deprecated).filter(|change| change.kind == kind) {
            found(&change.id, change.severity, "", change.message());
        }
        if let Ok(root) = roots.binary_search(&kind.as_str()) {
            manifests::touched(graph, root, &object.value, "", &mut |entry, severity, path| {
                found(&entry.id, severity, path, entry.difference.message.clone());
            });
        }
        unknown.extend((!known.contains_key(&object.gvk)).then_some(kind));
    }
    Manifests { objects: objects.len(), unknown_kinds: unknown.into_iter().collect(), findings }
}
