//! Pairs the kinds of two sides, and gathers what differs.

use indexmap::IndexMap;

use super::{
    change::{Category, Impact},
    comparison::{Change, Comparison, KindChange, Location, Replacement},
    graph::Graph,
    manifests::{self, Judged},
    proof,
    shapes::{self, DefinedSchema, Pair, Scope},
    side::Side,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        text,
    },
    model::{Definition, Gvk, Stability},
};

/// `bare` are the sides by which a removed kind is compared with its replacement.
pub fn compare<'m>(
    [old, new]: [&'m Side<'m>; 2],
    bare: [&'m Side<'m>; 2],
    scope: Scope,
    objects: Option<&Judged>,
) -> Comparison {
    let by_definition = old.subjects.values().chain(new.subjects.values()).all(|one| one.kind().is_none());
    let mut comparison =
        Comparison { from: old.label.clone(), to: new.label.clone(), by_definition, ..Comparison::default() };
    let (mut names, mut roots) = (Vec::new(), Vec::new());
    for (name, &before) in &old.subjects {
        let Some(&after) = new.subjects.get(name) else {
            if let Some(gvk) = before.kind().filter(|_| !new.model.speaks_of(before, old.model)) {
                comparison.out_of_scope.push(gvk.group_name().to_owned());
                continue;
            }
            let replacement = bare[0].subjects.get(name).and_then(|gone| replacement(bare[0], bare[1], gone, scope));
            comparison
                .kinds_removed
                .push(KindChange { replacement, ..kind_change("removed", name, before, Impact::Breaking) });
            continue;
        };
        if let Some(notice) = shapes::new_deprecation(&before.schema, &after.schema).filter(|_| !by_definition) {
            comparison
                .kinds_deprecated
                .push(KindChange { notice: Some(notice), ..kind_change("deprecated", name, after, Impact::Warning) });
        }
        names.push(name.as_str());
        roots.push(root_pair(before, after));
    }
    comparison.out_of_scope.sort();
    comparison.out_of_scope.dedup();
    comparison.kinds_removed.sort_by_key(|one| std::cmp::Reverse(one.stability));
    let added = new.subjects.iter().filter(|(name, _)| !old.subjects.contains_key(*name));
    comparison.kinds_added = added.map(|(name, one)| kind_change("added", name, one, Impact::Safe)).collect();

    let graph = Graph::new(old, new, scope, roots, by_definition);
    let (mut changes, is_complete) = gather(&graph, &names, new);
    // The user's own objects are evidence enough.
    if objects.is_none() {
        proof::prove([old, new], &graph, &names, &mut changes, &mut comparison.kinds_removed);
        sort(&mut changes);
    }
    comparison.paths_truncated = !is_complete;
    for change in changes {
        match change.change {
            Category::Renamed => comparison.schemas_renamed.push(change),
            Category::Deprecated => comparison.fields_deprecated.push(change),
            _ => comparison.changes.push(change),
        }
    }
    comparison.manifests = objects.map(|objects| manifests::judge(objects, [old, new], &graph, &names, &comparison));
    comparison
}

fn root_pair<'m>(old: &'m Definition, new: &'m Definition) -> Pair<'m> {
    let [old, new] = [old, new].map(|owner| DefinedSchema { schema: &owner.schema, owner });
    Pair { old, new, is_root: true }
}

fn kind_change(what: &str, name: &str, definition: &Definition, impact: Impact) -> KindChange {
    KindChange {
        id: text::one_word(&format!("kind-{what}:{name}")),
        kind: name.to_owned(),
        impact,
        stability: definition.gvk.as_ref().map_or(Stability::Stable, Gvk::stability),
        notice: None,
        replacement: None,
        witness: None,
    }
}

fn replacement<'m>(old: &'m Side<'m>, new: &'m Side<'m>, gone: &'m Definition, scope: Scope) -> Option<Replacement> {
    let found = new.replacement(gone).filter(|found| found.gvk.is_some() || !old.subjects.contains_key(&*found.id))?;
    let kind = found.kind().map_or_else(|| found.id.to_string(), Gvk::to_string);
    let (mut changes, _) = gather(&Graph::new(old, new, scope, vec![root_pair(gone, found)], false), &[&kind], new);
    changes.retain(|change| change.change != Category::Renamed);
    let api_version = found.kind().map(Gvk::api_version);
    Some(Replacement {
        kind,
        api_version,
        drop_in: changes.iter().all(|change| change.impact != Impact::Breaking),
        changes,
    })
}

/// Each change once, with all the places that it reaches, the gravest first.
fn gather(graph: &Graph, roots: &[&str], new: &Side) -> (Vec<Change>, bool) {
    let (mut changes, mut is_complete) = (IndexMap::<&str, Change>::new(), true);
    for (root, kind) in roots.iter().enumerate() {
        let owner = graph.nodes[root].pair.new.owner;
        let short_kind = owner.kind().map_or_else(|| owner.id.to_string(), |gvk| gvk.kind.clone());
        is_complete &= graph.walk(root, |node, entry, path| {
            let (difference, owner) = (&entry.difference, node.pair.new.owner);
            let change = changes.entry(&entry.id).or_insert_with(|| Change {
                id: entry.id.clone(),
                change: difference.category,
                impact: difference.impact,
                message: difference.message.clone(),
                advice: difference.advice.clone(),
                witness: None,
                old: difference.old.clone(),
                new: difference.new.clone(),
                schema: (!owner.dialect.is_custom_resource()).then(|| (new.name_of)(owner)),
                at: Vec::new(),
            });
            if difference.impact < change.impact {
                (change.impact, change.message) = (difference.impact, difference.message.clone());
            }
            // Advice must hold wherever the change does.
            change.advice.take_if(|advice| Some(&*advice) != difference.advice.as_ref());
            change.at.push(Location {
                kind: (*kind).to_owned(),
                path: path.to_string(),
                short_kind: short_kind.clone(),
                last_field: last_field(&path),
                steps: path.to_static(),
            });
        });
    }
    let mut changes: Vec<Change> = changes.into_values().collect();
    changes.iter_mut().for_each(|change| change.at.sort_by(|a, b| (&a.kind, &a.path).cmp(&(&b.kind, &b.path))));
    sort(&mut changes);
    (changes, is_complete)
}

fn sort(changes: &mut [Change]) {
    changes.sort_by(|a, b| (a.impact, a.change, &a.id).cmp(&(b.impact, b.change, &b.id)));
}

fn last_field(path: &FieldPath) -> String {
    let start = path.0.iter().rposition(|segment| matches!(segment, Segment::Field(_))).unwrap_or(0);
    FieldPath(path.0[start..].to_vec()).to_string()
}
