//! The code for a value, before it is laid out in lines.

use serde_json::Value;

/// The place of a statement in its stanza.
pub type StatementId = usize;

pub enum Term<'d> {
    Scalar(&'d Value),
    Variable(StatementId),
    List(Block<'d>),
    Dict(Block<'d>),
}

#[derive(Default)]
pub struct Block<'d> {
    pub entries: Vec<Entry<'d>>,
    /// The comments after its last entry.
    pub closing: Vec<&'d str>,
}

pub struct Entry<'d> {
    /// The comments on the lines before it.
    pub above: Vec<&'d str>,
    pub key: Key<'d>,
    pub term: Term<'d>,
    /// The comments on the lines of its value. There is seldom more than one.
    pub beside: Vec<&'d str>,
}

#[derive(Clone, Copy)]
pub enum Key<'d> {
    /// It is an item of a list.
    None,
    /// `**`.
    Unpacked,
    Field(&'d str),
    /// A field that must replace what `**` brings. A dotted key would be blended with that instead.
    Replacing(&'d str),
}

impl<'d> Entry<'d> {
    pub fn new(key: Key<'d>, term: Term<'d>) -> Self {
        Self { above: Vec::new(), key, term, beside: Vec::new() }
    }
}
