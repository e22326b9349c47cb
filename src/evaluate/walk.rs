//! The state of judging one value.

use serde_json::Value;

use super::{
    cel::OBJECT_BUDGET,
    compiled::Compiled,
    fault::{Fault, Problem},
};
use crate::{
    base::{
        limits,
        path::{FieldPath, Segment},
        placeholder::Placeholders,
    },
    model::{Definition, DefinitionId, Dialect, Model, Schema},
};

pub struct Walk<'m> {
    pub model: &'m Model,
    pub compiled: &'m Compiled,
    pub dialect: Dialect,
    /// Their paths grow at the front on the way back up, so that a sound value costs no path.
    pub faults: Vec<Fault<'m>>,
    /// Set in a built-in kind's status, which Go decodes and then discards.
    pub only_decodes: bool,
    /// What its rules may still cost.
    pub budget: u64,
    /// Set inside what an overlay demands.
    pub is_amending: bool,
    /// The addresses of the definitions that are being judged through a reference, each with that of its value.
    pub entered: Vec<(usize, usize)>,
    /// On an update, what stood in the place of the value at hand, if that can be told.
    pub old: Option<&'m Value>,
    /// Whether a fault is forgiven in a value that an update leaves as it is.
    pub ratchets: bool,
    pub placeholders: Placeholders,
    steps: usize,
    depth: usize,
}

impl<'m> Walk<'m> {
    pub fn new(model: &'m Model, compiled: &'m Compiled, dialect: Dialect) -> Self {
        let (budget, steps) = (OBJECT_BUDGET, limits::EVALUATION_STEPS);
        Self {
            model,
            compiled,
            dialect,
            faults: Vec::new(),
            only_decodes: false,
            is_amending: false,
            entered: Vec::new(),
            old: None,
            ratchets: false,
            placeholders: Placeholders::default(),
            budget,
            steps,
            depth: 0,
        }
    }

    pub fn report(&mut self, problem: Problem<'m>, value: Option<&Value>) {
        let value = value.filter(|value| !value.is_object() && !value.is_array()).cloned();
        self.faults.push(Fault::new(FieldPath::default(), problem, value));
    }

    pub fn give_up(&mut self, keyword: &'m str, reason: impl Into<String>) {
        self.report(Problem::Unjudged { keyword, reason: reason.into() }, None);
    }

    pub fn inside<'s>(&mut self, segment: impl Into<Segment<'s>>, work: impl FnOnce(&mut Self)) {
        let start = self.faults.len();
        work(self);
        if self.faults.len() > start {
            let outer = FieldPath::of([segment]).to_static();
            self.faults[start..].iter_mut().for_each(|fault| fault.path = outer.join(&fault.path));
        }
    }

    pub fn with_old(&mut self, old: Option<&'m Value>, work: impl FnOnce(&mut Self)) {
        let around = std::mem::replace(&mut self.old, old);
        work(self);
        self.old = around;
    }

    /// Works on one schema, within the limits.
    pub fn within(&mut self, schema: &Schema, work: impl FnOnce(&mut Self)) {
        if self.steps == 0 || self.depth >= limits::EVALUATION_DEPTH {
            return self.give_up("$ref", "its schemas nest or branch past the limit");
        }
        let start = self.faults.len();
        (self.steps, self.depth) = (self.steps - 1, self.depth + 1);
        work(self);
        self.depth -= 1;
        if schema.secret {
            self.faults[start..].iter_mut().for_each(Fault::conceal);
        }
    }

    /// A definition that is reached again for the same value, as a subtype reaches its base, has no more to say.
    pub fn follow(&mut self, id: &DefinitionId, value: &Value, work: impl FnOnce(&mut Self, &'m Schema)) {
        let Some(definition) = self.model.definitions.get(id) else { return };
        let key = (std::ptr::from_ref(definition).addr(), std::ptr::from_ref(value).addr());
        if !self.entered.iter().rev().take_while(|(_, judged)| *judged == key.1).any(|one| *one == key) {
            self.entered.push(key);
            self.enter(definition, |walk| work(walk, &definition.schema));
            self.entered.pop();
        }
    }

    pub fn enter(&mut self, definition: &Definition, work: impl FnOnce(&mut Self)) {
        let around = std::mem::replace(&mut self.dialect, definition.dialect);
        work(self);
        self.dialect = around;
    }
}
