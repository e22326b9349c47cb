//! How an evaluation ends early, and what it has cost.

use std::{borrow::Cow, cell::Cell};

/// Costs are in tenths of the server's units. We count no more than it does, and allow twice its limits.
pub const STEP: usize = 10;
const RULE_BUDGET: u64 = 2 * 1_000_000 * STEP as u64;
pub const OBJECT_BUDGET: u64 = 10 * RULE_BUDGET;

#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    /// CEL's own error, which `||`, `&&`, `all` and `exists` can absorb.
    Error(Cow<'static, str>),
    Cost,
    Unsupported(&'static str),
}

pub type Result<T> = std::result::Result<T, Stop>;

pub const NO_OVERLOAD: Stop = Stop::Error(Cow::Borrowed("no such overload"));
pub const PLACEHOLDER: Stop = Stop::Unsupported("it reads a value that is encrypted or holds a variable");
pub const OVERFLOW: Stop = Stop::Error(Cow::Borrowed("a number is out of range"));

pub fn error(text: &'static str) -> Stop {
    Stop::Error(text.into())
}

pub struct Meter(Cell<u64>);

impl Meter {
    /// Runs one rule on what is left of an object's budget.
    pub fn run<T>(budget: &mut u64, work: impl FnOnce(&Self) -> T) -> T {
        let allowed = RULE_BUDGET.min(*budget);
        let meter = Self(Cell::new(allowed));
        let result = work(&meter);
        *budget -= allowed - meter.0.get();
        result
    }

    pub fn charge(&self, cost: usize) -> Result<()> {
        let left = self.0.get().checked_sub(cost as u64);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(Stop::Cost)
    }
}
