//! A rule that is ready to run: its tree, with its constant patterns compiled.

use foldhash::HashMap;
use regex::Regex;

use crate::{
    cel::{self, Environment, Expression, Kind, OLD_SELF, Tree, Type},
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
        let tree = cel::compile(text, &Environment::for_validation(Type::Dynamic, Type::Dynamic))?;
        let mut patterns = HashMap::default();
        prepare(&tree.root, &mut patterns)?;
        Ok(Self { tree, patterns })
    }

    pub fn reads_old_self(&self) -> bool {
        self.tree.reads(OLD_SELF)
    }
}

/// Compiles the constant patterns, and fails at the first invalid part, even if no evaluation would reach it.
fn prepare(expression: &Expression, patterns: &mut HashMap<String, Regex>) -> Result<(), String> {
    if let Kind::Invalid(reason, _) = &expression.kind {
        return Err(reason.to_string());
    }
    for child in expression.children() {
        prepare(child, patterns)?;
    }
    if let Kind::Call(call) = &expression.kind
        && let Some(pattern) = call.constant_pattern()
        && !patterns.contains_key(pattern)
    {
        patterns.insert(pattern.to_owned(), re2::compile(pattern)?);
    }
    Ok(())
}
