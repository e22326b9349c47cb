//! One difference.

use std::fmt;

use serde::Serialize;

use crate::model::Constraint;

/// For someone who writes configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Some objects that were valid no longer are.
    Breaking,
    /// They may not be, or may mean something else.
    Warning,
    Safe,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Removed,
    Required,
    Retyped,
    Enum,
    Bound,
    Pattern,
    Format,
    Constraint,
    Rule,
    Default,
    Renamed,
    Deprecated,
    Optional,
    Description,
    Added,
}

/// Which objects a difference touches.
#[derive(Debug, Clone, Copy)]
pub enum Trigger<'m> {
    Never,
    Set,
    Unset,
    /// No schema refuses the value, but it means something else.
    Moves,
    NotOfType,
    Breaks(&'m Constraint),
}

#[derive(Debug, Clone)]
pub struct Difference<'m> {
    pub category: Category,
    pub severity: Severity,
    /// What completes a sentence that starts with the field.
    pub message: String,
    /// What to write instead.
    pub advice: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    pub trigger: Trigger<'m>,
}

impl<'m> Difference<'m> {
    pub fn new(category: Category, severity: Severity, message: impl Into<String>, trigger: Trigger<'m>) -> Self {
        Self { category, severity, message: message.into(), advice: None, old: None, new: None, trigger }
    }

    pub fn between(self, old: Option<impl ToString>, new: Option<impl ToString>) -> Self {
        Self { old: old.map(|old| old.to_string()), new: new.map(|new| new.to_string()), ..self }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
