//! One check, and a list of them with notes on what they leave out.

use crate::{
    base::path::FieldPath,
    kcl::{
        expr::{Callee, Expr, Loop, Node},
        runtime::Helper,
    },
};

#[derive(Debug, Clone)]
pub struct Check {
    pub condition: Expr,
    pub guard: Expr,
    pub message: Expr,
    /// The message without its path and the offending value, which a rule table adds itself.
    pub demand: String,
    /// For a rule with a `messageExpression`: its text, and when that can be used.
    pub computed: Option<(Expr, Expr)>,
    /// For a rule with a `fieldPath`, the way from its subject to the blamed field.
    pub blamed: FieldPath<'static>,
    /// The loops, outermost first, that lead to the offending values, if the message names their variables.
    pub search: Vec<Loop>,
    /// What it enforces, for reports.
    pub subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    /// From the schema that holds the check. Empty for that schema itself.
    pub path: FieldPath<'static>,
    pub what: What,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum What {
    Keyword(String),
    /// A CEL rule, and whether an overlay added it.
    Rule {
        text: String,
        is_added: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    Unenforced(Subject, String),
    /// A rule that compares with the stored object.
    OnUpdate(Subject),
}

#[derive(Debug, Default)]
pub struct CheckList {
    pub checks: Vec<Check>,
    pub notes: Vec<Note>,
}

impl Check {
    pub fn new(condition: Expr, subject: Subject, demand: String, message: Expr) -> Self {
        let blamed = FieldPath::default();
        Self { condition, guard: true.into(), message, demand, computed: None, blamed, search: Vec::new(), subject }
    }

    /// The check as one expression.
    pub fn holds(&self) -> Expr {
        (!self.guard.clone()).or(self.condition.clone())
    }

    pub fn mentions_this(&self) -> bool {
        [&self.condition, &self.guard, &self.message].into_iter().any(Expr::mentions_this)
    }

    /// The check for all the values of a loop. A message that names the loop's variables keeps its own way to them.
    pub fn within(&mut self, mut each: Loop, quantified: Expr) {
        if !matches!(self.message.node(), Node::Str(_)) {
            if self.search.is_empty() {
                each.filter = each.filter.and(!self.condition.clone());
            }
            self.search.insert(0, each);
        }
        self.condition = quantified;
    }

    /// KCL evaluates a message whenever the guard holds. So where finding the offender takes a loop, the guard is
    /// the failure itself.
    pub fn with_lazy_message(self) -> Self {
        let message = match self.message.node() {
            _ if !self.search.is_empty() => Expr::from(Node::Collect(self.search, self.message)).index(0),
            Node::Method(_, _, shown) if shown.iter().any(|one| matches!(one.node(), Node::Collect(..))) => {
                self.message
            }
            Node::Call(Callee::Support(Helper::Fault), _) => self.message,
            _ => return self,
        };
        Self { condition: false.into(), guard: self.guard.and(!self.condition), message, search: Vec::new(), ..self }
    }
}

impl CheckList {
    pub fn of(check: Check) -> Self {
        if check.condition.size() > crate::base::limits::CHECK_SIZE {
            return Self::unenforced(check.subject, "its check would be too large");
        }
        let can_fail = !check.condition.is(true) || matches!(check.subject.what, What::Rule { .. });
        Self { checks: can_fail.then_some(check).into_iter().collect(), notes: Vec::new() }
    }

    pub fn unenforced(subject: Subject, reason: impl Into<String>) -> Self {
        Self { checks: Vec::new(), notes: vec![Note::Unenforced(subject, reason.into())] }
    }

    pub fn add(&mut self, other: Self) {
        self.checks.extend(other.checks);
        self.notes.extend(other.notes);
    }

    pub fn guarded(mut self, guard: &Expr) -> Self {
        self.checks.iter_mut().for_each(|check| check.guard = guard.and(check.guard.clone()));
        self.checks.retain(|check| !check.guard.is(false));
        self
    }

    /// Turns the checks into notes, where they have no schema to stand in.
    pub fn given_up(mut self, reason: &str) -> Self {
        self.notes.extend(self.checks.drain(..).map(|check| Note::Unenforced(check.subject, reason.to_owned())));
        self
    }
}

impl FromIterator<Self> for CheckList {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.add(part));
        all
    }
}
