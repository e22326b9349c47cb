//! When each kind came and went, across several sources.

use std::collections::BTreeSet;

use serde::Serialize;

use super::side::Side;

#[derive(Debug, Serialize)]
pub struct Timeline {
    pub releases: Vec<String>,
    pub kinds: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub kind: String,
    /// One for each release.
    pub states: Vec<State>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Absent,
    Present,
    Deprecated,
}

impl Timeline {
    pub fn new(sides: &[Side]) -> Self {
        let names: BTreeSet<&String> = sides.iter().flat_map(|side| side.subjects.keys()).collect();
        let state = |side: &Side, name: &String| match side.subjects.get(name) {
            None => State::Absent,
            Some(one) if one.schema.deprecation().is_some() => State::Deprecated,
            Some(_) => State::Present,
        };
        let row =
            |name: &String| Row { kind: name.clone(), states: sides.iter().map(|side| state(side, name)).collect() };
        let mut kinds: Vec<Row> = names.into_iter().map(row).collect();
        // The versions of one kind stand together, in the order in which they came.
        kinds.sort_by_cached_key(|row| {
            let gvk = sides.iter().find_map(|side| side.subjects.get(&row.kind)?.kind());
            let first = row.states.iter().position(|state| *state != State::Absent);
            (gvk.map_or(("", row.kind.clone()), |gvk| (&gvk.group, gvk.kind.clone())), first)
        });
        Self { releases: sides.iter().map(|side| side.label.clone()).collect(), kinds }
    }

    pub fn legend(&self, rows_shown: usize) -> String {
        let [present, deprecated, absent] = [State::Present, State::Deprecated, State::Absent].map(State::sign);
        let steady = self.kinds.len() - rows_shown;
        let rest = if steady > 0 { format!("; {steady} more are the same in every release") } else { String::new() };
        format!("{present} present, {deprecated} deprecated, {absent} absent{rest}")
    }
}

impl Row {
    pub fn changes(&self) -> bool {
        self.states.iter().any(|state| *state != self.states[0])
    }
}

impl State {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Absent => "·",
            Self::Present => "●",
            Self::Deprecated => "◐",
        }
    }
}
