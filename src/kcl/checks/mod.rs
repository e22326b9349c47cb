//! The checks that a schema needs beyond its types.
//!
//! `declared` walks the structure that KCL's types already enforce, `asserted` the schemas that no
//! type stands behind (`oneOf` arms, free-form values), and `keywords` makes the single tests.

mod asserted;
mod declared;
mod keywords;
mod message;
mod place;
mod rules;

use std::cell::{Cell, RefCell};

pub use place::Place;

use message::Evidence;

use super::{
    Checks,
    cel::Rules,
    expr::{Expr, Loop},
};
use crate::model::{Definition, Dialect, Model};

/// Schemas that the checks of one attribute may visit. References can multiply them without end.
const MOST_STEPS: usize = 4_000;

#[derive(Debug, Clone)]
pub struct Check {
    pub condition: Expr,
    pub guard: Expr,
    pub message: Expr,
    /// The loops, outermost first, that lead to the offending values, if the message names their variables.
    pub search: Vec<Loop>,
    /// What it enforces, for reports.
    pub subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    /// From the schema that holds the check. Empty for that schema itself.
    pub path: String,
    pub what: What,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum What {
    Keyword(String),
    /// The text of a CEL rule.
    Rule(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    Unenforced(Subject, String),
    /// A rule that compares with the stored object.
    OnUpdate(Subject),
}

#[derive(Debug, Default)]
pub struct Demands {
    pub checks: Vec<Check>,
    pub notes: Vec<Note>,
}

pub struct Checker<'m> {
    model: &'m Model,
    rules: &'m Rules,
    dialect: Dialect,
    level: Checks,
    /// Set while the root of a kind is checked.
    kind: Option<&'m Definition>,
    /// How many `anyOf`, `oneOf` and `not` are being walked.
    alternatives: Cell<usize>,
    /// The named definitions being walked.
    inside: RefCell<Vec<&'m str>>,
    steps: Cell<usize>,
}

impl<'m> Checker<'m> {
    pub fn new(
        model: &'m Model,
        rules: &'m Rules,
        dialect: Dialect,
        level: Checks,
        kind: Option<&'m Definition>,
    ) -> Self {
        let (alternatives, inside, steps) = (Cell::new(0), RefCell::default(), Cell::new(MOST_STEPS));
        Self { model, rules, dialect, level, kind, alternatives, inside, steps }
    }

    /// Walks into a named definition, unless that would never end.
    fn enter(&self, id: Option<&'m str>, at: &Place, walk: impl FnOnce() -> Demands) -> Demands {
        let Some(id) = id else { return walk() };
        self.steps.set(self.steps.get().saturating_sub(1));
        let inside = self.inside.borrow().clone();
        if self.steps.get() == 0 || inside.contains(&id) || inside.len() > 32 {
            // One gap loses all the alternatives around it, so the rest of their arms is not worth walking.
            if self.alternatives.get() > 0 {
                self.steps.set(0);
            }
            return Demands::unenforced(at.subject("$ref"), RECURSIVE);
        }
        self.inside.borrow_mut().push(id);
        let demands = walk();
        self.inside.replace(inside);
        demands
    }
}

const RECURSIVE: &str = "checks that are written out in place cannot follow references this far";

impl Check {
    /// The check as one expression.
    pub fn holds(&self) -> Expr {
        (!self.guard.clone()).or(self.condition.clone())
    }

    fn mentions_this(&self) -> bool {
        [&self.condition, &self.guard, &self.message].into_iter().any(Expr::mentions_this)
    }
}

impl Demands {
    fn check(condition: Expr, at: &Place, keyword: &str, text: &str) -> Self {
        Self::showing(Evidence::Nothing, condition, at, keyword, text)
    }

    fn showing(evidence: Evidence, condition: Expr, at: &Place, keyword: &str, text: &str) -> Self {
        if condition.is(true) {
            return Self::default();
        }
        let (message, subject) = (at.message(&format!("{text} ({keyword})"), evidence), at.subject(keyword));
        Self::of(Check { condition, guard: true.into(), message, search: Vec::new(), subject })
    }

    fn of(check: Check) -> Self {
        if check.condition.size() > crate::limits::CHECK_SIZE {
            return Self::unenforced(check.subject, "its check would be too large");
        }
        let can_fail = !check.condition.is(true) || matches!(check.subject.what, What::Rule(_));
        Self { checks: can_fail.then_some(check).into_iter().collect(), notes: Vec::new() }
    }

    fn unenforced(subject: Subject, reason: impl Into<String>) -> Self {
        Self { checks: Vec::new(), notes: vec![Note::Unenforced(subject, reason.into())] }
    }

    pub fn add(&mut self, other: Self) {
        self.checks.extend(other.checks);
        self.notes.extend(other.notes);
    }

    fn guarded(mut self, guard: &Expr) -> Self {
        self.checks.iter_mut().for_each(|check| check.guard = guard.and(check.guard.clone()));
        self.checks.retain(|check| !check.guard.is(false));
        self
    }

    /// Turns the checks into notes, where they have no schema to stand in.
    fn given_up(mut self, reason: &str) -> Self {
        self.notes.extend(self.checks.drain(..).map(|check| Note::Unenforced(check.subject, reason.to_owned())));
        self
    }
}

impl FromIterator<Self> for Demands {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.add(part));
        all
    }
}
