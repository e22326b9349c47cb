//! Moves schemas that imports cannot reach into a shared package. Their public addresses stay, as aliases.
//!
//! KCL refuses packages that import one another, has no relative import for a module's root, and
//! prefers a standard module to a package of the same name.

use std::collections::BTreeSet;

use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};

use super::placement::{Address, Package, Placements};
use crate::{base::text, kcl::syntax::names};

pub fn untangle(placements: &mut Placements, shared: &str) {
    for (id, address) in moves(placements, shared) {
        placements.get_mut(id.as_str()).into_iter().for_each(|placement| placement.moved = Some(address.clone()));
    }
}

fn moves(placements: &Placements, shared: &str) -> Vec<(String, Address)> {
    let package = |id: &str| &placements[id].public.package;
    let references = |id: &str| {
        let mut found = Vec::new();
        placements[id].definition.schema.visit_references(&mut |next| found.push(&**next));
        found.into_iter().filter(|next| placements.contains_key(next))
    };
    // The importing package, and the definition that it needs.
    let imports: Vec<(&Package, &str)> = placements
        .keys()
        .flat_map(|id| references(id).map(|next| (package(id), next)))
        .filter(|(from, next)| *from != package(next))
        .collect();
    let graph: DiGraphMap<&Package, ()> = imports.iter().map(|(from, next)| (*from, package(next))).collect();

    let mut moves = Vec::new();
    for group in kosaraju_scc(&graph).into_iter().filter(|group| group.len() > 1 || is_out_of_reach(group[0])) {
        let group: BTreeSet<&Package> = group.into_iter().collect();
        let is_blocked = |(from, next): &&(&Package, &str)| group.contains(from) || is_out_of_reach(package(next));
        let mut pending: Vec<&str> = imports.iter().filter(is_blocked).map(|(_, next)| *next).collect();
        let mut moved = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if group.contains(package(id)) && moved.insert(id) {
                pending.extend(references(id));
            }
        }
        let first = group.first().map(|first| first.0.join("_")).filter(|name| !name.is_empty());
        let home = Package::of([shared, &format!("{}_{}", first.as_deref().unwrap_or("root"), group_mark(&group))]);
        let mut taken = BTreeSet::new();
        for id in moved {
            let public = &placements[id].public;
            let is_free = taken.insert(&public.name);
            let name = if is_free { public.name.clone() } else { format!("{}_{}", public.name, text::fingerprint(id)) };
            moves.push((id.to_owned(), Address { package: home.clone(), file: public.file.to_lowercase(), name }));
        }
    }
    moves
}

fn is_out_of_reach(package: &Package) -> bool {
    match package.0.as_slice() {
        [] => true,
        [only] => names::is_standard_module(only),
        _ => false,
    }
}

/// Tells `a.b_c` from `a_b.c`.
fn group_mark(group: &BTreeSet<&Package>) -> String {
    text::fingerprint(&group.first().map(ToString::to_string).unwrap_or_default())
}
