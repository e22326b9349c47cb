//! A model's patterns and rules, each compiled once, when it is first needed.

use std::sync::OnceLock;

use foldhash::HashMap;
use regex::Regex;

use super::{
    cel::Program,
    re2::{self, Refusal},
};
use crate::model::{Constraint, Dialect, Model, Schema};

/// The keys are gathered beforehand, so that threads share it without a lock. What it lacks is compiled on each use.
#[derive(Default)]
pub struct Compiled {
    patterns: HashMap<String, Pattern>,
    programs: HashMap<String, OnceLock<Result<Program, String>>>,
    /// By the address of a description, which is too long to search for each object.
    notices: HashMap<usize, OnceLock<Option<String>>>,
}

#[derive(Default)]
struct Pattern {
    re2: OnceLock<Result<Regex, Refusal>>,
    ecma: OnceLock<Result<fancy_regex::Regex, Refusal>>,
}

impl Compiled {
    pub fn of(model: &Model) -> Self {
        let mut compiled = Self::default();
        model.definitions.values().for_each(|definition| compiled.gather(&definition.schema));
        compiled
    }

    fn gather(&mut self, schema: &Schema) {
        for constraint in &schema.constraints {
            match constraint {
                Constraint::Pattern(pattern) => drop(self.patterns.entry(pattern.clone()).or_default()),
                Constraint::Patterned { keys, .. } => {
                    self.patterns.extend(keys.patterns.iter().map(|one| (one.clone(), Pattern::default())))
                }
                Constraint::Rule(rule) => {
                    let texts = [&rule.rule].into_iter().chain(&rule.message_expression);
                    self.programs.extend(texts.map(|text| (text.clone(), OnceLock::new())));
                }
                _ => {}
            }
        }
        self.notices.extend(schema.description.iter().map(|text| (text.as_ptr().addr(), OnceLock::new())));
        schema.children().for_each(|child| self.gather(child));
    }

    pub(super) fn matches(&self, pattern: &str, text: &str, dialect: Dialect) -> Result<bool, Refusal> {
        let once = Pattern::default();
        let Pattern { re2, ecma } = self.patterns.get(pattern).unwrap_or(&once);
        if dialect.has_ecma_patterns() {
            let compiled = ecma.get_or_init(|| re2::compile_ecma(pattern)).as_ref().map_err(|refusal| *refusal)?;
            return compiled.is_match(text).map_err(|_| "the pattern backtracks past the limit");
        }
        re2.get_or_init(|| re2::compile(pattern)).as_ref().map(|regex| regex.is_match(text)).map_err(|refusal| *refusal)
    }

    pub(super) fn with_program<T>(&self, text: &str, run: impl FnOnce(&Program) -> T) -> Result<T, String> {
        let once = OnceLock::new();
        self.programs
            .get(text)
            .unwrap_or(&once)
            .get_or_init(|| Program::compile(text))
            .as_ref()
            .map(run)
            .map_err(Clone::clone)
    }

    pub(super) fn deprecation(&self, schema: &Schema) -> Option<String> {
        match schema.description.as_ref().and_then(|text| self.notices.get(&text.as_ptr().addr())) {
            Some(known) if !schema.deprecated => known.get_or_init(|| schema.deprecation()).clone(),
            _ => schema.deprecation(),
        }
    }
}
