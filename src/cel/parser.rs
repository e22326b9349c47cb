//! Parses each distinct rule once. CRDs repeat theirs many times.

use std::sync::{Arc, Mutex, OnceLock};

use ::cel::common::ast::IdedExpr;
use foldhash::HashMap;

use crate::base::limits;

/// A rule's tree, or why it has none.
pub type Parsed = Result<Arc<IdedExpr>, String>;

#[derive(Default)]
pub struct Parser(Mutex<HashMap<String, Arc<OnceLock<Parsed>>>>);

impl Parser {
    pub fn parse(&self, text: &str) -> Parsed {
        let entry = self.0.lock().map(|mut all| all.entry(text.to_owned()).or_default().clone()).unwrap_or_default();
        entry.get_or_init(|| parse(text)).clone()
    }
}

pub fn parse(text: &str) -> Parsed {
    if text.len() > limits::RULE_LENGTH {
        return Err(format!("it is longer than {} bytes", limits::RULE_LENGTH));
    }
    // The default parser takes longer over the built-in rules than all the rest of a run.
    let parsed = ::cel::parser::PrattParser::new().enable_optional_syntax(true).parse(text);
    parsed.map(Arc::new).map_err(|_| "it is not valid CEL".to_owned())
}
