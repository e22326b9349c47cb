//! A cache of parsed rules. CRDs repeat a rule many times, often under different schemas.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::{
    compiler::resolve,
    environment::Environment,
    syntax::{Syntax, parse},
    tree::Tree,
};

type Entry = Arc<OnceLock<Result<Syntax, String>>>;

/// Parses each distinct text once, for all threads.
#[derive(Default)]
pub struct Parser(Mutex<HashMap<String, Entry>>);

impl Parser {
    /// The same as [`super::compile`], but a text that has been seen is only resolved against the environment.
    pub fn compile<'m>(&self, text: &str, environment: &Environment<'m>) -> Result<Tree<'m>, String> {
        // The lock is released before parsing, so that threads wait for each other only over the same text.
        let entry = match self.0.lock() {
            Ok(mut entries) => entries.entry(text.to_owned()).or_default().clone(),
            Err(_) => Entry::default(),
        };
        match entry.get_or_init(|| parse(text)) {
            Ok(syntax) => Ok(resolve(syntax, environment)),
            Err(reason) => Err(reason.clone()),
        }
    }
}
