//! The state of a walk that gathers checks.

use std::cell::{Cell, RefCell};

use super::{check::CheckList, place::Place};
use crate::{
    cel::Parser,
    kcl::{options::Checks, runtime::table::Unlowered},
    model::{Definition, Dialect, Model, Schema},
};

/// Schemas that the checks of one attribute may visit. References can multiply them without end.
pub const MOST_STEPS: usize = 4_000;

pub struct Checker<'m> {
    pub(super) model: &'m Model,
    pub(super) stated: &'m Unlowered<'m>,
    pub(super) rules: &'m Parser,
    pub(super) dialect: Dialect,
    pub(super) level: Checks,
    /// Set while the root of a kind is checked.
    pub(super) kind: Option<&'m Definition>,
    /// How many `anyOf`, `oneOf` and `not` are being walked.
    pub(super) alternatives: Cell<usize>,
    /// The named definitions being walked.
    pub(super) inside: RefCell<Vec<&'m str>>,
    pub(super) steps: Cell<usize>,
    /// Set inside what an overlay demands.
    pub(super) is_amending: Cell<bool>,
}

impl<'m> Checker<'m> {
    pub fn new(
        model: &'m Model,
        stated: &'m Unlowered<'m>,
        rules: &'m Parser,
        dialect: Dialect,
        level: Checks,
        kind: Option<&'m Definition>,
    ) -> Self {
        let (alternatives, inside, steps) = (Cell::new(0), RefCell::default(), Cell::new(MOST_STEPS));
        Self { model, stated, rules, dialect, level, kind, alternatives, inside, steps, is_amending: Cell::new(false) }
    }

    /// The instance whose check block is being written.
    pub(super) fn this(&self, declared: &'m Schema) -> Place<'m> {
        Place::this(declared, self.model, self.dialect, self.kind.is_some())
    }

    /// Walks into a named definition, unless that would never end.
    pub(super) fn enter(&self, id: Option<&'m str>, at: &Place, walk: impl FnOnce() -> CheckList) -> CheckList {
        let Some(id) = id else { return walk() };
        self.steps.set(self.steps.get().saturating_sub(1));
        let inside = self.inside.borrow().clone();
        if self.steps.get() == 0 || inside.contains(&id) || inside.len() > 32 {
            // One gap loses all the alternatives around it, so the rest of their arms is not worth walking.
            if self.alternatives.get() > 0 {
                self.steps.set(0);
            }
            return CheckList::unenforced(at.subject("$ref"), RECURSIVE);
        }
        self.inside.borrow_mut().push(id);
        let list = walk();
        self.inside.replace(inside);
        list
    }
}

pub const RECURSIVE: &str = "checks that are written out in place cannot follow references this far";
