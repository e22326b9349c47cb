//! Runs the steps of a recipe on one object, and records the edits that they make.

use serde_json::{Map, Value};

use super::{
    outcome::Obstacle,
    steps::{Action, Condition, Step},
};
use crate::{
    base::path::{FieldPath, Segment},
    edit::{Edit, at_path},
    evaluate::{Compiled, Evaluator, Problem},
    model::{Dialect, Model},
};

/// In what is read of a KCL program, a string that starts with this stands for code whose value is not known.
/// A dict with this key may have more entries than are seen.
pub const UNKNOWN: &str = "\0";

/// An object on its way to the new version.
pub struct Draft {
    pub value: Value,
    pub edits: Vec<Edit>,
    /// The places of a patch that bear on what the steps write into its object.
    pub doubts: Vec<(FieldPath<'static>, String)>,
    /// A patch holds only some fields, so an absent one says nothing.
    is_patch: bool,
}

impl Draft {
    pub fn new(value: Value, is_patch: bool) -> Self {
        Self { value, edits: Vec::new(), doubts: Vec::new(), is_patch }
    }

    pub fn edit(&mut self, edit: Edit) {
        edit.apply(&mut self.value);
        self.edits.push(edit);
    }

    pub fn run(&mut self, steps: &[Step]) -> Result<(), Obstacle> {
        for step in steps {
            let is_about_absence = matches!(
                step.action,
                Action::Copy { .. } | Action::Default { is_for_patches: false, .. } | Action::Leave { .. }
            );
            let mut places = Vec::new();
            let found = step.at.iter().try_for_each(|at| gather(&self.value, &at.0, FieldPath::default(), &mut places));
            if self.is_patch && is_about_absence {
                places.iter().for_each(|place| self.doubt(step, place));
                continue;
            }
            match found.and_then(|()| places.iter().try_for_each(|place| self.apply(step, place))) {
                // Such a step mends a rare value, and would otherwise stop every program that computes that value.
                Err(obstacle) if obstacle.is_undecided && matches!(step.action, Action::Set { .. }) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// A patch that changes what a step reads may not fit what that step writes into the patched object.
    fn doubt(&mut self, Step { condition, action, .. }: &Step, place: &FieldPath<'static>) {
        let holds = |draft: &Self, place| condition.as_ref().is_none_or(|one| draft.holds(one, place).unwrap_or(true));
        let (empty, top) = (Self::new(Value::Object(Map::new()), true), FieldPath::default());
        let (path, effect) = match action {
            Action::Copy { from, to } if at_path(&self.value, &place.join(from).0).is_some() && holds(self, place) => (
                place.join(from),
                format!("does not reach {}, which the patched object may now spell out", place.join(to)),
            ),
            Action::Default { path, .. } if holds(&empty, &top) && !holds(self, place) => {
                (place.clone(), format!("rules out {path}, which the patched object may now spell out"))
            }
            _ => return,
        };
        if self.doubts.iter().all(|(known, _)| *known != path) {
            self.doubts.push((path, effect));
        }
    }

    fn apply(&mut self, Step { condition, action, .. }: &Step, place: &FieldPath<'static>) -> Result<(), Obstacle> {
        let has_work = match action {
            Action::Move { from, .. } | Action::Remove(from) => self.get(&place.join(from))?.is_some(),
            Action::Default { path, .. } => self.get(&place.join(path))?.is_none_or(Value::is_null),
            Action::Copy { .. } | Action::Set { .. } | Action::Leave { .. } => true,
        };
        if !has_work || !condition.as_ref().map_or(Ok(true), |condition| self.holds(condition, place))? {
            return Ok(());
        }
        match action {
            Action::Move { from, to } => self.transfer(place.join(from), &place.join(to), true)?,
            Action::Copy { from, to } => self.transfer(place.join(from), &place.join(to), false)?,
            Action::Set { path, value } | Action::Default { path, value, .. } => {
                let path = place.join(path);
                if self.get(&path)? != Some(value) {
                    self.edit(Edit::Set { path, value: value.clone() });
                }
            }
            Action::Remove(path) => self.edit(Edit::Remove { path: place.join(path) }),
            Action::Leave { reason, advice } => return Err(Obstacle::new(place.clone(), reason, advice)),
        }
        Ok(())
    }

    /// `[]` in `to` stands for each item of a list, or for the one item of a new list.
    fn transfer(&mut self, from: FieldPath<'static>, to: &FieldPath<'static>, is_move: bool) -> Result<(), Obstacle> {
        let Some(value) = self.get(&from)?.cloned() else { return Ok(()) };
        let mut targets = vec![FieldPath::default()];
        for segment in &to.0 {
            let grow = |start: &FieldPath<'static>| match segment {
                Segment::Items => {
                    let count =
                        at_path(&self.value, &start.0).and_then(Value::as_array).map_or(1, |all| all.len().max(1));
                    Vec::from_iter((0..count).map(|index| start.child(Segment::Index(index))))
                }
                other => vec![start.child(other.clone())],
            };
            targets = targets.iter().flat_map(grow).collect();
        }
        for (index, to) in targets.into_iter().enumerate() {
            if !to.0.starts_with(&from.0) && self.get(&to)?.is_some_and(|there| !there.is_null()) {
                return Err(Obstacle::new(from, format!("belongs in {to}, which is set too"), "keep one of the two"));
            }
            let edit = if is_move && index == 0 {
                Edit::Move { from: from.clone(), to }
            } else {
                Edit::Set { path: to, value: value.clone() }
            };
            self.edit(edit);
        }
        Ok(())
    }

    fn get(&self, path: &FieldPath<'static>) -> Result<Option<&Value>, Obstacle> {
        let mut value = &self.value;
        for (depth, segment) in path.0.iter().enumerate() {
            match at_path(value, std::slice::from_ref(segment)) {
                Some(inner) => value = inner,
                None if is_unknown(value) => return Err(Obstacle::undecided(FieldPath(path.0[..depth].to_vec()))),
                None => return Ok(None),
            }
        }
        Ok(Some(value))
    }

    fn holds(&self, condition: &Condition, place: &FieldPath<'static>) -> Result<bool, Obstacle> {
        let mut value = at_path(&self.value, &place.0).cloned().unwrap_or_default();
        if is_unknown(&value) || reads_unknown(&condition.text, &value) {
            return Err(Obstacle::undecided(place.clone()));
        }
        drop_nulls(&mut value);
        let evaluator = Evaluator { model: &Model::default(), compiled: &Compiled::default() };
        match evaluator.judge_part(&condition.schema, Dialect::Custom, &mut value).first() {
            None => Ok(true),
            Some(fault) if matches!(fault.problem, Problem::Breaks(_)) => Ok(false),
            Some(fault) => {
                let reason = format!("does not fit the condition of a step: {}", fault.message());
                Err(Obstacle::new(place.clone(), reason, "check the types of its fields"))
            }
        }
    }
}

pub fn is_unknown(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with(UNKNOWN)) || value.get(UNKNOWN).is_some()
}

/// Adds the path of each mapping that the pattern leads to.
fn gather(
    value: &Value,
    pattern: &[Segment],
    at: FieldPath<'static>,
    found: &mut Vec<FieldPath<'static>>,
) -> Result<(), Obstacle> {
    match (pattern, value) {
        ([], Value::Object(_)) => found.push(at),
        ([Segment::Field(name), rest @ ..], _) if let Some(inner) = value.get(&**name) => {
            gather(inner, rest, at.child(name.to_string()), found)?;
        }
        _ if is_unknown(value) => return Err(Obstacle::undecided(at)),
        ([Segment::Items, rest @ ..], Value::Array(items)) => {
            let mut items = items.iter().enumerate();
            items.try_for_each(|(index, item)| gather(item, rest, at.child(Segment::Index(index)), found))?;
        }
        ([Segment::Values, rest @ ..], Value::Object(entries)) => {
            entries.iter().try_for_each(|(key, inner)| gather(inner, rest, at.child(key.clone()), found))?;
        }
        _ => {}
    }
    Ok(())
}

/// Whether a condition names a field whose value is not known. Asking only whether the field is there does not count.
fn reads_unknown(condition: &str, value: &Value) -> bool {
    let is_read = |name: &str| {
        let uses = [format!(".{name}"), format!(".?{name}")].into_iter().flat_map(|spelling| {
            Vec::from_iter(
                condition.match_indices(&spelling).map(|(at, _)| (&condition[..at], &condition[at + spelling.len()..])),
            )
        });
        let in_has = |before: &str| before.rsplit_once('(').is_some_and(|(call, _)| call.ends_with("has"));
        uses.into_iter().any(|(before, after)| {
            let asks_presence = after.starts_with(".hasValue()") || after.starts_with(')') && in_has(before);
            !after.starts_with(char::is_alphanumeric) && !asks_presence
        })
    };
    match value {
        Value::Object(fields) => {
            fields.iter().any(|(name, inner)| is_read(name) && (is_unknown(inner) || reads_unknown(condition, inner)))
        }
        Value::Array(items) => items.iter().any(|item| is_unknown(item) || reads_unknown(condition, item)),
        _ => false,
    }
}

/// To the server, a null field is an absent one.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, inner| !inner.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
