//! One difference.

use std::fmt;

use serde::Serialize;

use crate::model::Constraint;

/// What a change to an API means for someone who writes configuration. Reports call it the change's severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Impact {
    /// Some objects that were valid no longer are.
    Breaking,
    /// Valid objects may be refused, or may mean something else.
    Warning,
    /// No valid object is affected.
    Safe,
}

/// The sort of a change to an API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Category {
    /// A kind or a field is gone.
    Removed,
    /// A field must now be set.
    Required,
    /// A field has another type.
    Retyped,
    /// The allowed values changed.
    Enum,
    /// A limit on a number, a length or a count changed.
    Bound,
    /// A regular expression changed.
    Pattern,
    /// A format, such as `date-time`, changed.
    Format,
    /// A constraint of no other category changed.
    Constraint,
    /// A CEL rule changed.
    Rule,
    /// A default value changed.
    Default,
    /// A schema has another name in KCL.
    Renamed,
    /// A kind or a field is now deprecated.
    Deprecated,
    /// A field need no longer be set.
    Optional,
    /// A description changed.
    Description,
    /// A kind or a field is new.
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
    pub impact: Impact,
    /// What completes a sentence that starts with the field.
    pub message: String,
    /// What to write instead.
    pub advice: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    pub trigger: Trigger<'m>,
}

impl<'m> Difference<'m> {
    pub fn new(category: Category, impact: Impact, message: impl Into<String>, trigger: Trigger<'m>) -> Self {
        Self { category, impact, message: message.into(), advice: None, old: None, new: None, trigger }
    }

    pub fn between(self, old: Option<impl ToString>, new: Option<impl ToString>) -> Self {
        Self { old: old.map(|old| old.to_string()), new: new.map(|new| new.to_string()), ..self }
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
