//! What a later API says about the kinds of an earlier one.

use super::{Definition, Gvk, Model};

impl Model {
    /// Whether a kind of the old model that is not here was removed. A cluster holds more than any one source describes.
    pub fn speaks_of(&self, gone: &Definition, old: &Self) -> bool {
        let kinds = || self.definitions.values().filter(|one| one.kind().is_some());
        let has_group = gone.gvk.as_ref().is_some_and(|gone| {
            kinds().filter_map(|one| one.gvk.as_ref()).any(|gvk| gvk.group == gone.group)
                || self.unserved_groups.contains(&gone.group)
        });
        match self.has_built_in_kinds() {
            _ if has_group || !old.has_built_in_kinds() => true,
            has_built_in if gone.is_built_in_kind() => has_built_in,
            has_built_in => {
                self.is_cluster || !old.is_cluster && has_built_in && kinds().any(|one| !one.is_built_in_kind())
            }
        }
    }

    /// Whether a kind would be here if its API still had it.
    pub fn covers(&self, gvk: &Gvk) -> bool {
        let mut kinds = self.definitions.values().filter_map(|one| Some((one.kind()?, one.dialect)));
        kinds.any(|(known, dialect)| {
            known.group == gvk.group || dialect.is_built_in() && known.group.is_empty() && gvk.was_built_in()
        })
    }

    /// What to write in place of a kind that is gone: its best version, in its group or where Kubernetes moved it.
    pub fn replacement(&self, gone: &Definition) -> Option<&Definition> {
        let old = gone.kind()?;
        let is_built_in = |one: &Definition| one.dialect.is_built_in();
        let namesakes =
            self.definitions.values().filter(|one| one.gvk.as_ref().is_some_and(|gvk| gvk.kind == old.kind));
        let kinds = namesakes.filter_map(|one| Some((one.kind()?, one)));
        let candidates = kinds.filter(|(gvk, one)| gvk.group == old.group || is_built_in(gone) && is_built_in(one));
        candidates.max_by_key(|(gvk, _)| (gvk.group == old.group, gvk.priority())).map(|(_, one)| one)
    }
}
