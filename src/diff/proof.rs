//! Gives changes their witnesses. One that could not be decided breaks if it has one.

use super::{
    change::{Category, Impact},
    comparison::{Change, KindChange, Location},
    graph::Graph,
    side::Side,
    witness,
};
use crate::base::threads;

/// So many of each impact are searched, so that the time stays linear in the size of the sources.
const MOST_CHANGES: usize = 400;
/// At so many of the places that a change reaches, the nearest first.
const MOST_PLACES: usize = 3;

pub fn prove(sides: [&Side; 2], graph: &Graph, kinds: &[&str], changes: &mut [Change], removed: &mut [KindChange]) {
    threads::map(removed.iter_mut().take(MOST_CHANGES), |one| one.witness = witness::of_kind(sides[0], &one.kind));
    let may_break = |one: &&mut Change| {
        one.impact != Impact::Safe && !matches!(one.change, Category::Renamed | Category::Deprecated)
    };
    let (breaking, undecided): (Vec<_>, Vec<_>) =
        changes.iter_mut().filter(may_break).partition(|one| one.impact == Impact::Breaking);
    let chosen: Vec<&mut Change> =
        [breaking, undecided].into_iter().flat_map(|all| all.into_iter().take(MOST_CHANGES)).collect();
    threads::map(chosen, |change| {
        let mut places: Vec<&Location> = change.at.iter().collect();
        places.sort_by_key(|at| at.steps.0.len());
        let search = |at: &Location| {
            witness::of_change(
                sides,
                graph,
                (kinds.binary_search(&at.kind.as_str()).ok()?, &at.kind),
                &change.id,
                &at.steps,
            )
        };
        change.witness = places.into_iter().take(MOST_PLACES).find_map(search);
        if change.witness.is_some() {
            change.impact = Impact::Breaking;
        }
    });
}
