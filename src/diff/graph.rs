//! Each pair of definitions is compared once. The paths that lead to it are found afterwards, and only
//! towards differences, so shared and recursive definitions cost no more than others.

use foldhash::{HashMap, HashSet};

use super::{
    change::{Category, Difference},
    shapes::{Comparer, Pair, Scope},
    side::Side,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        text, threads,
    },
    model::Schema,
};

/// Past this many paths from one kind, each definition is reported at its first path only.
const MOST_PATHS: usize = 10_000;

pub struct Node<'m> {
    pub pair: Pair<'m>,
    pub entries: Vec<Entry<'m>>,
    pub links: Vec<(FieldPath<'m>, usize)>,
}

pub struct Entry<'m> {
    pub id: String,
    pub path: FieldPath<'m>,
    pub difference: Difference<'m>,
}

/// The roots come first, in the order given.
pub struct Graph<'m> {
    pub nodes: Vec<Node<'m>>,
}

/// A node as reached along one path.
struct Visit<'g, 'm> {
    node: usize,
    from: Option<(usize, &'g FieldPath<'m>)>,
}

impl<'m> Graph<'m> {
    /// With `by_name`, a definition that has a root of its own is not compared again where it is used.
    pub fn new(old: &'m Side<'m>, new: &'m Side<'m>, scope: Scope, roots: Vec<Pair<'m>>, by_name: bool) -> Self {
        let mut indices: HashMap<(*const Schema, *const Schema), usize> = HashMap::default();
        let (mut nodes, mut count, mut pending) = (Vec::new(), roots.len(), roots);
        while !pending.is_empty() {
            let compare = |pair: Pair<'m>| (pair, Comparer::run(old, new, scope, pair));
            for (pair, found) in threads::map(std::mem::take(&mut pending), compare) {
                let followed =
                    found.links.into_iter().filter(|(_, next)| !by_name || next.old.owner.id != next.new.owner.id);
                let links = followed.map(|(path, next)| {
                    let index = *indices.entry((next.old.schema, next.new.schema)).or_insert_with(|| {
                        pending.push(next);
                        count += 1;
                        count - 1
                    });
                    (path, index)
                });
                let links = links.collect();
                let entries = found.differences.into_iter().map(|(path, difference)| Entry {
                    id: id(&pair, &path, &difference),
                    path,
                    difference,
                });
                nodes.push(Node { pair, entries: entries.collect(), links });
            }
        }
        Self { nodes }.pruned()
    }

    /// Drops the links that lead to no difference.
    fn pruned(mut self) -> Self {
        let mut parents = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            node.links.iter().for_each(|(_, child)| parents[*child].push(index));
        }
        let mut pending: Vec<usize> =
            (0..self.nodes.len()).filter(|index| !self.nodes[*index].entries.is_empty()).collect();
        let mut matters = vec![false; self.nodes.len()];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut matters[index], true) {
                pending.append(&mut parents[index]);
            }
        }
        self.nodes.iter_mut().for_each(|node| node.links.retain(|(_, child)| matters[*child]));
        self
    }

    /// Calls `found` for each path from a root to a difference. Returns whether that was all of them.
    pub fn walk<'g>(&'g self, root: usize, mut found: impl FnMut(&'g Node<'m>, &'g Entry<'m>, FieldPath<'m>)) -> bool {
        let mut visits = vec![Visit { node: root, from: None }];
        let (mut seen, mut is_complete, mut next) = (HashSet::default(), true, 0);
        while let Some(node) = visits.get(next).map(|visit| &self.nodes[visit.node]) {
            for entry in &node.entries {
                let mut parts: Vec<&FieldPath> =
                    ancestors(&visits, next).filter_map(|visit| Some(visit.from?.1)).collect();
                parts.reverse();
                found(
                    node,
                    entry,
                    FieldPath(parts.into_iter().chain([&entry.path]).flat_map(|part| part.0.iter().cloned()).collect()),
                );
            }
            for (path, child) in &node.links {
                let is_first = seen.insert(*child);
                if !is_first && visits.len() >= MOST_PATHS {
                    is_complete = false;
                } else if !self.is_recursion(*child, is_first, root, ancestors(&visits, next)) {
                    visits.push(Visit { node: *child, from: Some((next, path)) });
                }
            }
            next += 1;
        }
        is_complete
    }

    fn is_recursion<'v>(
        &self,
        child: usize,
        is_first: bool,
        root: usize,
        mut above: impl Iterator<Item = &'v Visit<'v, 'm>>,
    ) -> bool
    where
        'm: 'v,
    {
        let [child_pair, root_pair] = [child, root].map(|index| self.nodes[index].pair);
        std::ptr::eq(child_pair.old.schema, root_pair.old.schema)
            && std::ptr::eq(child_pair.new.schema, root_pair.new.schema)
            || !is_first && above.any(|visit| visit.node == child)
    }
}

fn ancestors<'v, 'g, 'm>(visits: &'v [Visit<'g, 'm>], index: usize) -> impl Iterator<Item = &'v Visit<'g, 'm>> {
    std::iter::successors(visits.get(index), |visit| visits.get(visit.from?.0))
}

/// Ids stand in users' ignore files, so how they are made must not change.
///
/// A CRD writes a shared type out wherever it is used, so there a change is known by its group and
/// its last two fields, or by one for a rule, whose text says enough. Elsewhere it is known by its definition.
fn id(pair: &Pair, path: &FieldPath, difference: &Difference) -> String {
    let owner = pair.new.owner;
    let place = match &owner.gvk {
        Some(gvk) if owner.dialect.is_custom_resource() => {
            let fields = path.0.iter().enumerate().filter(|(_, segment)| matches!(segment, Segment::Field(_)));
            let start =
                fields.rev().nth(usize::from(difference.category != Category::Rule)).map_or(0, |(index, _)| index);
            format!("{}/{}", gvk.group, FieldPath(path.0[start..].to_vec()))
        }
        _ => format!("{}.{path}", owner.id),
    };
    let mark = match (&difference.old, &difference.new) {
        (None, None) => String::new(),
        (old, new) => format!(
            "~{}",
            text::fingerprint(&format!(
                "{}\n{}",
                old.as_deref().unwrap_or_default(),
                new.as_deref().unwrap_or_default()
            ))
        ),
    };
    text::one_word(&format!("{}:{}{mark}", difference.category, place.trim_end_matches('.')))
}
