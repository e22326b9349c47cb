//! Builds values that one side accepts: from the required fields up, mending each level by single edits.

use foldhash::HashMap;
use serde_json::{Map, Value, json};

use super::{hints::Hints, scalars::scalars, view::View};
use crate::{
    base::path::Segment,
    evaluate::{Evaluator, Fault},
    model::{Constraint, Definition, Schema, Types},
};

/// How many values one search may judge. It is no time, so that every run gives the same answer.
const EVALUATIONS: usize = 4_000;
const MOST_MENDS: usize = 16;
const MOST_EDITS: usize = 400;
/// How many edits are tried before one that mends only some faults is taken. A union's other tag may mend them all.
const FEWEST_EDITS: usize = 32;
/// How many fields of one object are edited.
const MOST_FIELDS: usize = 64;
const DEEPEST: usize = 24;
/// The key of a map's one entry.
const KEY: &str = "a";

pub struct Builder<'m> {
    evaluator: Evaluator<'m>,
    root: &'m Definition,
    pub budget: usize,
    /// `None` while it is being built, or if none was found.
    valid: HashMap<*const Schema, Option<Value>>,
    depth: usize,
}

/// A place, and what must stay there: a value, or nothing.
pub type Pin<'p> = (&'p [Segment<'p>], Option<&'p Value>);

impl<'m> Builder<'m> {
    pub fn new(evaluator: Evaluator<'m>, root: &'m Definition) -> Self {
        Self { evaluator, root, budget: EVALUATIONS, valid: HashMap::default(), depth: 0 }
    }

    fn view(&self, schema: &'m Schema) -> View<'m> {
        View::of(self.evaluator.model, schema)
    }

    /// `None` once the budget is spent.
    pub fn refusals(&mut self, schema: &'m Schema, value: &Value) -> Option<Vec<Fault<'m>>> {
        self.budget = self.budget.checked_sub(1)?;
        let faults = self.evaluator.judge_part(schema, self.root.dialect, &mut value.clone());
        Some(faults.into_iter().filter(Fault::refuses).collect())
    }

    pub fn valid(&mut self, schema: &'m Schema) -> Option<Value> {
        if let Some(known) = self.valid.get(&(schema as _)).or((self.depth > DEEPEST).then_some(&None)) {
            return known.clone();
        }
        self.valid.insert(schema, None);
        self.depth += 1;
        let found =
            self.values(schema, &Hints::default()).into_iter().find_map(|value| self.mended(schema, value, None));
        self.depth -= 1;
        if found.is_some() || self.budget > 0 {
            self.valid.insert(schema, found.clone());
        } else {
            self.valid.remove(&(schema as _));
        }
        found
    }

    /// Values of the schema's types that may or may not be valid.
    pub fn values(&mut self, schema: &'m Schema, more: &Hints<'m>) -> Vec<Value> {
        let (view, mut hints) = (self.view(schema), Hints::default());
        view.constraints().for_each(|constraint| hints.add(constraint));
        let (types, is_listed) = (view.types(), view.constraints().any(|one| matches!(one, Constraint::Enum(_))));
        if !is_listed {
            // Its own bounds matter less than a plain value, and the hints of others more.
            let own = std::mem::replace(&mut hints.values, more.values.clone());
            hints.values.extend(types.contains(Types::INTEGER).then(|| json!(1)).into_iter().chain(own));
            hints.sizes.extend(&more.sizes);
            hints.patterns.extend(more.patterns.iter().cloned());
            hints.formats.extend(&more.formats);
        }
        let mut all = scalars(types, &hints);
        if types.contains(Types::OBJECT) {
            let skeleton = self.skeleton(schema);
            let entry = view
                .objects()
                .any(|object| object.values().is_some())
                .then(|| self.valid(view.child(&Segment::Values)))
                .flatten();
            all.push(skeleton.clone().into());
            for size in [1].iter().chain(&hints.sizes) {
                let keys = (0..*size).map(|index| if index == 0 { KEY.to_owned() } else { format!("{KEY}{index}") });
                all.extend(entry.iter().map(|entry| {
                    skeleton.clone().into_iter().chain(keys.clone().map(|key| (key, entry.clone()))).collect::<Value>()
                }));
            }
        }
        if types.contains(Types::ARRAY) {
            let items = view.child(&Segment::Items);
            all.push(json!([]));
            if let Some(item) = self.valid(items) {
                for size in [1, 2].iter().chain(&hints.sizes) {
                    all.push(vec![item.clone(); *size].into());
                    all.extend(
                        (*size > 1)
                            .then(|| (0..*size).map(|index| self.numbered(items, &item, index)).collect::<Value>()),
                    );
                }
            }
        }
        all
    }

    /// The required fields that have no default, and what says which object it is.
    pub fn skeleton(&mut self, schema: &'m Schema) -> Map<String, Value> {
        let (view, mut entries) = (self.view(schema), Map::new());
        if let Some(gvk) = self.root.gvk.as_ref().filter(|_| std::ptr::eq(schema, &self.root.schema)) {
            entries.extend([("apiVersion".into(), gvk.api_version().into()), ("kind".into(), gvk.kind.clone().into())]);
            entries.extend(self.root.is_stored().then(|| ("metadata".into(), json!({"name": "example"}))));
        }
        for name in view.objects().flat_map(|object| &object.required) {
            let field = view.child(&name.as_str().into());
            if !entries.contains_key(name) && (field.default.is_none() || !self.root.dialect.fills_in_defaults()) {
                entries.extend(self.valid(field).map(|value| (name.clone(), value)));
            }
        }
        entries
    }

    /// A copy that differs from the others, as far as its schema lets it.
    fn numbered(&self, schema: &'m Schema, value: &Value, index: usize) -> Value {
        let view = self.view(schema);
        match value {
            _ if index == 0 => value.clone(),
            _ if let Some(listed) = schema.enumeration() => listed.get(index).unwrap_or(value).clone(),
            Value::String(text) => format!("{text}{index}").into(),
            Value::Number(number) => {
                number.as_i64().map_or_else(|| value.clone(), |n| n.saturating_add(index as i64).into())
            }
            Value::Object(entries) => {
                let field = |(name, inner): (&String, &Value)| match view.child(&name.as_str().into()) {
                    field if field.enumeration().is_none() => (name.clone(), self.numbered(field, inner, index)),
                    _ => (name.clone(), inner.clone()),
                };
                entries.iter().map(field).collect()
            }
            _ => value.clone(),
        }
    }

    /// The values that differ from this one in one place, at most `depth` fields down, the shallowest first.
    pub fn edits(&mut self, schema: &'m Schema, value: &Value, hints: &Hints<'m>, depth: usize) -> Vec<Value> {
        let (view, mut all, mut others, mut deeper) = (self.view(schema), Vec::new(), Vec::new(), Vec::new());
        if let Value::Array(items) = value {
            let (each, first) = (view.child(&Segment::Items), items.last().cloned());
            for item in first.or_else(|| self.valid(each)).iter() {
                let others = self.values(each, hints).into_iter().chain(self.edits(each, item, hints, depth));
                all.extend(others.map(|other| {
                    items.iter().take(items.len().saturating_sub(1)).cloned().chain([other]).collect::<Value>()
                }));
            }
            all.push(items.iter().cloned().chain([Value::Null]).collect());
        }
        let Some(entries) = value.as_object().filter(|_| depth > 0) else { return all };
        let declared = view
            .objects()
            .flat_map(|object| object.properties.keys().map(String::as_str))
            .filter(|name| hints.concern(name));
        let is_open = !view.objects().any(|object| object.is_closed());
        let keys = hints.values.iter().filter_map(Value::as_str).chain([KEY, "unknownField"]).filter(|_| is_open);
        for name in declared.take(MOST_FIELDS).chain(keys.take(8)).collect::<indexmap::IndexSet<_>>() {
            let field = view.child(&name.into());
            let (with, plain) =
                (|inner| put(entries.clone(), name, inner), entries.get(name).cloned().or_else(|| self.valid(field)));
            all.push(with(plain.clone().filter(|_| !entries.contains_key(name))));
            others.extend(self.values(field, hints).into_iter().map(Some).map(with));
            deeper
                .extend(plain.iter().flat_map(|inner| self.edits(field, inner, hints, depth - 1)).map(Some).map(with));
            if others.len() + deeper.len() > self.budget {
                break;
            }
        }
        all.into_iter().chain(others).chain(deeper).collect()
    }

    /// The value after the edits that it takes to be accepted, which leave the pin alone.
    pub fn mended(&mut self, schema: &'m Schema, mut value: Value, pin: Option<Pin>) -> Option<Value> {
        let mut faults = self.refusals(schema, &value)?;
        for _ in 0..MOST_MENDS {
            let Some(fault) = faults.first().cloned() else { return Some(value) };
            let mut hints = Hints::default();
            fault.constraint().into_iter().for_each(|constraint| hints.add(constraint));
            let place = View::at(self.evaluator.model, schema, &fault.path.0);
            let own = if fault.path.is_empty() { Vec::new() } else { self.values(place, &hints) };
            let mut others: Vec<Value> =
                own.into_iter().filter_map(|inner| replaced(&value, &fault.path.0, inner)).collect();
            if fault.constraint().is_some_and(|one| {
                matches!(one, Constraint::Rule(_)) || !one.subschemas().is_empty() || fault.path.is_empty()
            }) {
                others.extend(self.edits(schema, &value, &hints, if hints.rules.is_empty() { 2 } else { 3 }));
            }
            // An edit that trades the fault for another is taken only if none does better.
            let mut best: Option<(Value, Vec<Fault>)> = None;
            let keeps_pin = |other: &Value| pin.is_none_or(|(path, pinned)| at(other, path) == pinned);
            for (index, other) in others.into_iter().filter(keeps_pin).take(MOST_EDITS).enumerate() {
                let left = self.refusals(schema, &other)?;
                let is_gone = !left.iter().any(|one| one.path == fault.path && one.constraint() == fault.constraint());
                if is_gone && best.as_ref().is_none_or(|(_, least)| left.len() < least.len()) {
                    best = Some((other, left));
                }
                let is_enough = |left: &[Fault]| left.is_empty() || index >= FEWEST_EDITS && left.len() < faults.len();
                if best.as_ref().is_some_and(|(_, left)| is_enough(left)) {
                    break;
                }
            }
            (value, faults) = best?;
        }
        None
    }

    /// A valid value of the schema that has the pin in it.
    pub fn around(&mut self, schema: &'m Schema, (path, pinned): Pin) -> Option<Value> {
        let (step, rest) = path.split_first()?;
        let inner = if rest.is_empty() {
            pinned.cloned()
        } else {
            Some(self.around(self.view(schema).child(step), (rest, pinned))?)
        };
        let value = match step {
            Segment::Items | Segment::Index(_) => json!([inner?]),
            _ => put(self.skeleton(schema), step.name().unwrap_or(KEY), inner),
        };
        self.mended(schema, value, Some((path, pinned)))
    }
}

fn put(mut entries: Map<String, Value>, name: &str, value: Option<Value>) -> Value {
    match value {
        Some(value) => entries.insert(name.to_owned(), value),
        None => entries.shift_remove(name),
    };
    entries.into()
}

fn at<'v>(value: &'v Value, path: &[Segment]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| {
        if *step == Segment::Items { value.get(0) } else { value.get(step.name().unwrap_or(KEY)) }
    })
}

fn replaced(value: &Value, path: &[Segment], inner: Value) -> Option<Value> {
    match (path, value) {
        ([], _) => Some(inner),
        ([Segment::Field(name), rest @ ..], Value::Object(entries)) => {
            Some(put(entries.clone(), name, Some(replaced(&value[&**name], rest, inner)?)))
        }
        ([Segment::Index(index), rest @ ..], Value::Array(items)) => {
            let mut items = items.clone();
            let item = items.get_mut(*index)?;
            *item = replaced(item, rest, inner)?;
            Some(items.into())
        }
        _ => None,
    }
}
