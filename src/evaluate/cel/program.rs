//! A rule that is ready to run: its tree, with its constant patterns compiled.

use foldhash::HashMap;
use regex::Regex;

use super::library;
use crate::{
    cel::{self, Environment, Expression, Function, Kind, OLD_SELF, SELF, Tree, Type},
    evaluate::re2,
};

pub struct Program {
    pub(super) tree: Tree<'static>,
    /// By their text.
    pub(super) patterns: HashMap<String, Regex>,
}

impl Program {
    /// The error says why the rule cannot be run.
    pub fn compile(text: &str) -> Result<Self, String> {
        // A value brings its schema along when it is read. So the variables need no static type, and one program
        // serves every schema that repeats the rule.
        Self::with_variables(text, &[SELF, OLD_SELF])
    }

    /// For a [`Scope`](super::Scope) that has the values of these variables.
    pub fn with_variables(text: &str, names: &[&'static str]) -> Result<Self, String> {
        let tree =
            cel::compile(text, &names.iter().fold(Environment::default(), |all, name| all.with(name, Type::Dynamic)))?;
        let mut patterns = HashMap::default();
        prepare(&tree.root, &mut patterns, tree.reads("authorizer"))?;
        Ok(Self { tree, patterns })
    }

    pub fn reads_old_self(&self) -> bool {
        self.tree.reads(OLD_SELF)
    }
}

/// Compiles the constant patterns, and fails at the first invalid part, even if no evaluation would reach it.
fn prepare(expression: &Expression, patterns: &mut HashMap<String, Regex>, takes_invalid: bool) -> Result<(), String> {
    if let Kind::Invalid(reason, _) = &expression.kind
        && !takes_invalid
    {
        return Err(reason.to_string());
    }
    for child in expression.children() {
        prepare(child, patterns, takes_invalid)?;
    }
    if let Kind::Call(call) = &expression.kind
        && let Some(pattern) = call.constant_pattern()
        && !patterns.contains_key(pattern)
    {
        patterns.insert(pattern.to_owned(), re2::compile(pattern)?);
    }
    Ok(())
}

/// Why the server would not compile a call with this constant.
pub fn literal_fault(function: Function, text: &str) -> Option<String> {
    match function {
        Function::Matches | Function::Find | Function::FindAll => {
            re2::syntax_fault(text).map(|why| format!("{text:?} is no pattern: {why}"))
        }
        Function::Duration
        | Function::Timestamp
        | Function::Int
        | Function::Uint
        | Function::Double
        | Function::Bool => {
            library::convert(function, &text.into()).err().map(|_| format!("{text:?} is no {function}"))
        }
        _ => None,
    }
}
