//! The statements for the documents that were parsed together. Their variables get names only later, since a name
//! must be unique in its package.

use std::collections::BTreeSet;

use super::{modules::Constructor, term::StatementId};

#[derive(Default)]
pub struct Stanza<'c> {
    pub statements: Vec<Statement<'c>>,
    /// The comments of a text that has no statement.
    pub loose_comments: Vec<String>,
    /// Inside a dict, a key hides a variable of its name. These keys start with `_`, as the variables of values do.
    pub private_keys: BTreeSet<String>,
}

/// `NAME = CODE`.
pub struct Statement<'c> {
    pub comments: Vec<String>,
    pub subject: Subject,
    pub constructor: Option<&'c Constructor>,
    pub code: Code,
}

/// What a variable stands for, and is named after.
pub enum Subject {
    /// A part of an object, such as one that has a YAML anchor.
    Value { name: String },
    /// What the program prints.
    Object { kind: String, namespace: String, name: String },
}

/// Text that lacks the names of the variables that it uses.
#[derive(Default)]
pub struct Code {
    pub text: String,
    /// The offset at which each name belongs, in order.
    pub variables: Vec<(usize, StatementId)>,
}

impl Code {
    /// `names` has one for each statement of the stanza.
    pub fn write(&self, names: &[String], out: &mut String) {
        let mut start = 0;
        for &(offset, id) in &self.variables {
            out.extend([&self.text[start..offset], &names[id]]);
            start = offset;
        }
        out.push_str(&self.text[start..]);
    }
}
