//! Decides what one object needs, and whether that can be done safely.

use foldhash::HashMap;
use indexmap::IndexSet;
use serde_json::Value;

use super::{
    actions::{Draft, UNKNOWN, is_unknown},
    defaults::Differences,
    outcome::Obstacle,
    steps::{Action, Recipe, Recipes, Step},
};
use crate::{
    base::{path::FieldPath, text},
    edit::{Edit, at_path},
    evaluate::{Compiled, Evaluator, Fault, Problem},
    model::{Definition, Gvk, Model, Notation},
};

pub struct Mover<'m> {
    old: Side<'m>,
    new: Side<'m>,
    recipes: &'m Recipes,
}

struct Side<'m> {
    model: &'m Model,
    compiled: Compiled,
    kinds: HashMap<&'m Gvk, &'m Definition>,
}

/// How much of an object is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It is a kustomize patch.
    Patch,
    /// It is what can be read of a KCL literal.
    Code,
}

impl Extent {
    /// For an object inside another. One without a name is most likely a template, which something else completes.
    pub fn of_part(self, object: &Value) -> Self {
        if object["metadata"]["name"].is_string() { self } else { Self::Patch }
    }
}

pub enum Verdict {
    /// Neither side has its API.
    Unknown,
    Planned(Plan),
    Left(Obstacle),
}

pub struct Plan {
    pub to: Gvk,
    /// None at all, if the object can stay as it is. Those of `apiVersion` and `kind` come last.
    pub edits: Vec<Edit>,
    /// The absent fields that now get a default, with that default.
    pub new_defaults: Vec<(FieldPath<'static>, Value)>,
    /// The places of a patch that may no longer fit its object, each with what completes a sentence about it.
    pub doubts: Vec<(FieldPath<'static>, String)>,
}

/// Where the objects of a kind go.
pub struct Route<'m> {
    pub to: &'m Gvk,
    pub definition: &'m Definition,
    recipe: Option<&'m Recipe>,
}

impl<'m> Side<'m> {
    fn new(model: &'m Model) -> Self {
        Self { model, compiled: Compiled::of(model), kinds: model.kinds().into_iter().collect() }
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { model: self.model, compiled: &self.compiled }
    }

    fn refusals(&self, definition: &'m Definition, value: &Value) -> Vec<Fault<'_>> {
        let mut faults = self.evaluator().judge(definition, &mut value.clone());
        faults.retain(Fault::refuses);
        faults
    }

    /// With its defaults, and without the fields that the definition lacks.
    fn stored(&self, definition: &'m Definition, mut value: Value) -> Value {
        self.evaluator().judge(definition, &mut value);
        value
    }
}

impl<'m> Mover<'m> {
    pub fn new(old: &'m Model, new: &'m Model, recipes: &'m Recipes) -> Self {
        let (old, new) = rayon::join(|| Side::new(old), || Side::new(new));
        Self { old, new, recipes }
    }

    /// `None` if neither side has the kind's API.
    pub fn route(&self, from: &Gvk) -> Option<Result<Route<'m>, Obstacle>> {
        let (recipes, before) = (self.recipes.starting_at(from), self.old.kinds.get(from));
        let route = |to: &Gvk| {
            let (&to, &definition) = self.new.kinds.get_key_value(to)?;
            let recipe = recipes.iter().copied().find(|recipe| recipe.targets(from).contains(to));
            Some(Route { to, definition, recipe })
        };
        if let Some(same) = route(from) {
            return Some(Ok(same));
        }
        let named = recipes.iter().flat_map(|recipe| recipe.targets(from)).find_map(|to| route(&to));
        let replacement = before.and_then(|gone| self.new.model.replacement(gone)?.kind());
        // Steps to another version count only if the best one has none.
        match (replacement.and_then(route), named) {
            (Some(best), named) if best.recipe.is_some() || named.is_none() => Some(Ok(best)),
            (_, Some(named)) => Some(Ok(named)),
            _ => {
                let has_sibling =
                    || self.new.kinds.keys().any(|one| (&one.group, &one.kind) == (&from.group, &from.kind));
                let is_gone = match before {
                    Some(gone) => self.new.model.speaks_of(gone, self.old.model),
                    None => has_sibling() || !recipes.is_empty() && self.new.model.covers(from),
                };
                is_gone.then(|| Err(self.dead_end(&recipes, from)))
            }
        }
    }

    pub fn old_kinds(&self) -> impl Iterator<Item = &'m Gvk> {
        self.old.kinds.keys().copied()
    }

    fn dead_end(&self, recipes: &[&Recipe], from: &Gvk) -> Obstacle {
        let last_words =
            recipes.iter().filter(|recipe| recipe.targets(from).is_empty()).flat_map(|recipe| &recipe.steps);
        let (reason, advice) = match last_words.map(|step| &step.action).next() {
            Some(Action::Leave { reason, advice }) => (reason.as_str(), advice.as_str()),
            _ if self.old.kinds.contains_key(from) => (
                "was removed, and no other of its name is left",
                "delete it, or name its successor in a file of --steps",
            ),
            _ => (
                "is in neither the old API nor the new one",
                "name a source that has it in --from, or check its spelling",
            ),
        };
        Obstacle::new(FieldPath::default(), reason, advice)
    }

    pub fn plan(&self, from: &Gvk, value: &Value, extent: Extent) -> Verdict {
        match self.route(from).map(|route| self.follow(&route?, from, value, extent)) {
            None => Verdict::Unknown,
            Some(Ok(plan)) => Verdict::Planned(plan),
            Some(Err(obstacle)) => Verdict::Left(obstacle),
        }
    }

    /// The fields that the new definition lacks, for a value that is no whole object.
    pub fn unknown_field(&self, id: &str, value: &Value) -> Option<Obstacle> {
        let definition = self.new.model.definitions.get(id)?;
        let faults = self.new.evaluator().judge_part(&definition.schema, definition.dialect, &mut value.clone());
        let fault = faults.into_iter().find(|fault| concerns(fault, value, Extent::Code))?;
        Some(Obstacle::new(fault.path.clone(), fault.message(), "rewrite it for the new schema"))
    }

    fn follow(&self, route: &Route<'m>, from: &Gvk, value: &Value, extent: Extent) -> Result<Plan, Obstacle> {
        let mut draft = Draft::new(value.clone(), extent == Extent::Patch);
        draft.run(route.steps())?;
        let before = self.old.kinds.get(from).copied();
        let mut differences = Differences::default();
        if let Some(before) =
            before.filter(|before| extent != Extent::Patch && may_differ_in_defaults(before, route.definition))
        {
            let mut with_old = Draft::new(self.old.stored(before, value.clone()), false);
            // What stops the steps here is a default, and the written object has passed them.
            let _ = with_old.run(route.steps());
            let [with_old, with_new] = [with_old.value, draft.value.clone()].map(|mut value| {
                route.retyping(from).iter().for_each(|edit| edit.apply(&mut value));
                value
            });
            let (known, with_new) =
                (self.new.stored(route.definition, with_old.clone()), self.new.stored(route.definition, with_new));
            differences.gather(&draft.value, &with_old, &with_new, &FieldPath::default());
            for (path, mut value) in differences.old {
                // A field that is gone cannot keep its default.
                if let Some(known) = at_path(&known, &path.0) {
                    keep_known(&mut value, known);
                    if at_path(&with_new, &path.0) != Some(known) {
                        draft.edit(Edit::Set { path, value });
                    }
                }
            }
        }
        route.retyping(from).into_iter().for_each(|edit| draft.edit(edit));

        let mut faults = self.new.refusals(route.definition, &draft.value);
        faults.retain(|fault| concerns(fault, &draft.value, extent));
        if let Some(before) = before.filter(|_| draft.edits.is_empty() && !faults.is_empty()) {
            // What was refused before is a matter for `vet`.
            let known =
                foldhash::HashSet::from_iter(self.old.refusals(before, value).into_iter().map(|fault| fault.path));
            let has_new_rules = self.old.model.release.is_none() && before.dialect.is_built_in();
            faults.retain(|fault| !known.contains(&fault.path) && (!has_new_rules || is_structural(fault)));
        } else if before.is_none() && route.to == from {
            faults.clear();
        }
        match faults.first() {
            None => Ok(Plan {
                to: route.to.clone(),
                edits: draft.edits,
                new_defaults: differences.new,
                doubts: draft.doubts,
            }),
            Some(fault) => {
                let reason = format!("{} in {}", fault.message(), route.to.api_version());
                let advice = "mend it by hand; if a field was renamed or moved, a file of --steps can say so";
                Err(Obstacle::new(fault.path.clone(), reason, advice))
            }
        }
    }
}

impl Plan {
    /// What completes a sentence that starts with the object.
    pub fn summary(&self, from: &Gvk) -> String {
        let changes = self.edits.iter().filter_map(|edit| match edit {
            Edit::Set { path, .. } if is_retyping(path) => None,
            Edit::Set { path, .. } => Some(format!("{} is written out", path.without_indices())),
            Edit::Move { from, to } => {
                let shared = from.0.iter().zip(&to.0).take_while(|(a, b)| a == b).count().min(from.0.len() - 1);
                let [from, to] = [from, to].map(|path| FieldPath(path.0[shared..].to_vec()).without_indices());
                Some(format!("{from} becomes {to}"))
            }
            Edit::Remove { path } => Some(format!("{} is dropped", path.without_indices())),
        });
        let changes = Vec::from_iter(IndexSet::<String>::from_iter(changes));
        let target = if self.to.kind == from.kind { self.to.api_version() } else { self.to.to_string() };
        match (self.to == *from, changes.is_empty()) {
            (true, _) => format!("keeps its version; {}", text::some_of(&changes, 4)),
            (false, true) if self.to.kind == from.kind => format!("moves to {target}; only the apiVersion changes"),
            (false, true) => format!("becomes a {target}"),
            (false, false) => format!("moves to {target}; {}", text::some_of(&changes, 4)),
        }
    }
}

impl Route<'_> {
    fn steps(&self) -> &[Step] {
        self.recipe.map_or(&[], |recipe| &recipe.steps)
    }

    pub fn has_steps(&self) -> bool {
        !self.steps().is_empty()
    }

    /// The names of the fields that its steps take away.
    pub fn moved_fields(&self) -> impl Iterator<Item = &str> {
        self.steps().iter().filter_map(|step| match &step.action {
            Action::Move { from, .. } | Action::Remove(from) => from.0.last()?.name(),
            _ => None,
        })
    }

    /// Those of the moved fields whose name the steps show at no other place.
    pub fn gone_fields(&self) -> impl Iterator<Item = &str> {
        let is_kept = |name: &str| {
            self.steps().iter().any(|step| {
                let to = if let Action::Move { to, .. } = &step.action { Some(to) } else { None };
                step.at.iter().chain(to).flat_map(|path| &path.0).any(|segment| segment.name() == Some(name))
            })
        };
        self.moved_fields().filter(move |name| !is_kept(name))
    }

    /// The edits of `apiVersion` and `kind`.
    pub fn retyping(&self, from: &Gvk) -> Vec<Edit> {
        let fields = [
            ("apiVersion", from.api_version(), self.to.api_version()),
            ("kind", from.kind.clone(), self.to.kind.clone()),
        ];
        let changed = fields.into_iter().filter(|(_, old, new)| old != new);
        changed.map(|(name, _, new)| Edit::Set { path: FieldPath::of([name]), value: new.into() }).collect()
    }
}

/// Whether an edit at this path is one of [`Route::retyping`].
pub fn is_retyping(path: &FieldPath) -> bool {
    matches!(&path.0[..], [only] if matches!(only.name(), Some("apiVersion" | "kind")))
}

/// Built-in kinds keep their defaults in Go, where only the steps know them. Swagger leaves out those of CRDs.
fn may_differ_in_defaults(old: &Definition, new: &Definition) -> bool {
    let states_defaults = |one: &Definition| one.dialect.is_custom_resource() && one.notation != Notation::Swagger;
    states_defaults(old) && states_defaults(new) && old.schema != new.schema
}

/// Drops the fields of an old default that the new version lacks.
fn keep_known(value: &mut Value, known: &Value) {
    match (value, known) {
        (Value::Object(fields), Value::Object(known)) => {
            fields.retain(|name, inner| known.get(name).inspect(|known| keep_known(inner, known)).is_some());
        }
        (Value::Array(items), Value::Array(known)) => {
            items.iter_mut().zip(known).for_each(|(item, known)| keep_known(item, known))
        }
        _ => {}
    }
}

fn is_structural(fault: &Fault) -> bool {
    matches!(fault.problem, Problem::UnknownField(_) | Problem::Type { .. })
}

/// Whether a fault would also be one of the finished object.
fn concerns(fault: &Fault, value: &Value, extent: Extent) -> bool {
    // Such as `$patch: delete`.
    let is_directive =
        fault.path.0.last().and_then(|last| last.name()).is_some_and(|name| name.starts_with('$') || name == UNKNOWN);
    let is_computed = at_path(value, &fault.path.0).is_some_and(is_unknown);
    match (extent, &fault.problem) {
        (Extent::Whole, _) => true,
        (_, Problem::UnknownField(_)) => !is_directive,
        (_, Problem::Type { .. }) => !is_computed,
        _ => false,
    }
}
