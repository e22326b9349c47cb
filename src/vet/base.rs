//! `--base`: the objects as they were.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::identity::Identity;

/// Whether the file or rendering with this label still has an object.
type StillHolds = Box<dyn Fn(&str, Identity) -> bool + Send + Sync>;

pub struct Base {
    /// Each with the label of its file or rendering. A repository for several clusters has one identity several times.
    objects: HashMap<Identity, Vec<(Arc<str>, Value)>>,
    still_holds: StillHolds,
}

impl Base {
    pub fn new(all: Vec<(Arc<str>, Value)>, still_holds: StillHolds) -> Self {
        let mut objects: HashMap<_, Vec<_>> = HashMap::default();
        for (label, object) in all {
            if let Some(identity) = Identity::of(&object) {
                objects.entry(identity).or_default().push((label, object));
            }
        }
        Self { objects, still_holds }
    }

    /// One from another place counts only if it has moved from there. If it is still there, this one is a new copy.
    pub(super) fn find(&self, object: &Value, label: &str) -> Option<&Value> {
        let identity = Identity::of(object)?;
        let candidates = self.objects.get(&identity)?;
        let shared_end = |other: &str| other.bytes().rev().zip(label.bytes().rev()).take_while(|(a, b)| a == b).count();
        let moved = || {
            candidates
                .iter()
                .filter(|(other, _)| !(self.still_holds)(other, identity))
                .max_by_key(|(other, _)| shared_end(other))
        };
        candidates.iter().rfind(|(other, _)| **other == *label).or_else(moved).map(|(_, old)| old)
    }
}
