//! Why a text could not be read as YAML.

use std::{borrow::Cow, fmt};

/// Its message never quotes the text, which may hold a secret.
#[derive(Debug)]
pub struct Fault {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub problem: Problem,
}

#[derive(Debug)]
pub enum Problem {
    Syntax(Cow<'static, str>),
    UnknownAnchor,
    /// One of the limits in `base/limits.rs`.
    Limit(&'static str),
}

impl Fault {
    pub fn syntax(offset: usize, message: impl Into<Cow<'static, str>>) -> Self {
        Self { offset, problem: Problem::Syntax(message.into()) }
    }

    pub fn limit(offset: usize, message: &'static str) -> Self {
        Self { offset, problem: Problem::Limit(message) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.problem {
            Problem::Syntax(message) => message,
            Problem::UnknownAnchor => "this alias names no anchor that is defined before it",
            Problem::Limit(message) => message,
        })
    }
}

impl std::error::Error for Fault {}
