//! What is wrong with a value, or worth a remark.

use serde_json::Value;

use crate::{
    base::{path::FieldPath, text},
    model::{Constraint, Object, Types},
};

/// What to do about a change that the server refuses.
pub const REPLACE: &str = "undo the change, or else the object must be replaced: deleted, and created again";

#[derive(Debug, Clone)]
pub struct Fault<'m> {
    pub path: FieldPath<'static>,
    pub problem: Problem<'m>,
    /// The value, if it is no list or object and no secret.
    pub value: Option<Value>,
    /// Whether the fault is in the last key of the path, and not in the value there.
    pub is_in_key: bool,
    /// How many of the path's last steps a rule's `fieldPath` added to the place of the rule.
    pub steps_below_rule: usize,
    pub update: InUpdate,
    /// Whether a rule failed that might hold once the placeholders that it read have their values.
    pub depends_on_placeholder: bool,
}

/// What a fault has to do with the object that is replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InUpdate {
    Nothing,
    /// The value was like this before, and so the server lets it stay.
    Forgiven,
    /// It comes from a default that the server gave the old object, and that an apply leaves in place.
    Leftover,
    /// A rule forbids the change. It holds the old value, unless that is a secret or was not there.
    Transition(Option<Value>),
}

#[derive(Debug, Clone)]
pub enum Problem<'m> {
    /// With the object that does not know it.
    UnknownField(Option<&'m Object>),
    Missing,
    Nameless,
    Type {
        expected: Types,
        found: Types,
    },
    Breaks(&'m Constraint),
    /// A rule with a message that it computed, or that says why it could not be evaluated.
    Says(&'m Constraint, String),
    Deprecated(String),
    Unjudged {
        keyword: &'m str,
        reason: String,
    },
}

impl<'m> Fault<'m> {
    pub fn new(path: FieldPath<'static>, problem: Problem<'m>, value: Option<Value>) -> Self {
        let is_in_key = matches!(problem, Problem::UnknownField(_) | Problem::Deprecated(_));
        Self {
            path,
            problem,
            value,
            is_in_key,
            steps_below_rule: 0,
            update: InUpdate::Nothing,
            depends_on_placeholder: false,
        }
    }

    /// The path of the value that was judged. A rule may blame a field below it.
    pub fn judged_path(&self) -> FieldPath<'static> {
        FieldPath(self.path.0[..self.path.0.len().saturating_sub(self.steps_below_rule)].to_vec())
    }

    pub fn refuses(&self) -> bool {
        !matches!(self.problem, Problem::Deprecated(_) | Problem::Unjudged { .. }) && self.update != InUpdate::Forgiven
    }

    /// For a fault in a value that is as it was. An apply cannot even be merged if a type is wrong or a key is repeated,
    /// and an overlay's rule stands for Go code.
    pub(super) fn ratchet(&mut self) {
        let is_firm = matches!(self.problem, Problem::Type { .. })
            || self.keyword() == "duplicate"
            || matches!(self.constraint(), Some(Constraint::Rule(rule)) if rule.is_added);
        if self.refuses() && !is_firm && self.update == InUpdate::Nothing {
            self.update = InUpdate::Forgiven;
        }
    }

    pub fn constraint(&self) -> Option<&'m Constraint> {
        match self.problem {
            Problem::Breaks(constraint) | Problem::Says(constraint, _) => Some(constraint),
            _ => None,
        }
    }

    pub fn keyword(&self) -> &'m str {
        match self.problem {
            Problem::UnknownField(_) => "unknown-field",
            Problem::Missing | Problem::Nameless => "required",
            Problem::Type { .. } => "type",
            Problem::Breaks(Constraint::Rule(_)) | Problem::Says(..) => "rule",
            Problem::Breaks(Constraint::UniqueItems | Constraint::UniqueKeys(_)) => "duplicate",
            Problem::Breaks(constraint) => constraint.keyword(),
            Problem::Deprecated(_) => "deprecated",
            Problem::Unjudged { .. } => "not-judged",
        }
    }

    /// What completes a sentence that starts with the field.
    pub fn message(&self) -> String {
        let demand = match &self.problem {
            Problem::UnknownField(_) => "is no known field".to_owned(),
            Problem::Missing => "must be set".to_owned(),
            Problem::Nameless => "must be set, unless generateName is".to_owned(),
            Problem::Type { expected, found } if self.value.is_none() => {
                format!("must be of type {expected}, got {found}")
            }
            Problem::Type { expected, .. } => format!("must be of type {expected}"),
            Problem::Breaks(constraint) => constraint.demand(),
            Problem::Says(_, message) => message.clone(),
            Problem::Deprecated(notice) => format!("is deprecated: {notice}"),
            Problem::Unjudged { keyword, reason } => format!("{keyword} was not judged: {reason}"),
        };
        let shown = self.value.iter().map(|value| format!(", got {}", text::shortened(&value.to_string(), 80)));
        let before = if let InUpdate::Transition(Some(old)) = &self.update {
            Some(format!(", was {}", text::shortened(&old.to_string(), 80)))
        } else {
            None
        };
        [demand].into_iter().chain(shown).chain(before).collect()
    }

    /// What the user may have meant.
    pub fn suggestion(&self) -> Option<String> {
        let meant = match (&self.problem, &self.value) {
            _ if self.update == InUpdate::Forgiven => {
                return Some("the server takes it only as long as it stays as it is".to_owned());
            }
            _ if self.update == InUpdate::Leftover => {
                return Some("the old object's default stays, since no manifest has stated it; state it once and then remove it, or replace the object".to_owned());
            }
            _ if self.update != InUpdate::Nothing => return Some(REPLACE.to_owned()),
            (Problem::UnknownField(_), _) if let Some(word @ ("true" | "false")) = self.path.0.last()?.name() => {
                let like = if word == "true" { "on, yes or y" } else { "off, no or n" };
                return Some(format!("kubectl reads a key such as {like} as {word}, so put it in quotes"));
            }
            (Problem::UnknownField(Some(object)), _) => {
                text::nearest(self.path.0.last()?.name()?, object.properties.keys().map(String::as_str))?
            }
            (Problem::Breaks(Constraint::Enum(values)), Some(Value::String(given))) => {
                text::nearest(given, values.iter().filter_map(Value::as_str))?
            }
            (Problem::Type { expected, .. }, Some(Value::Bool(_) | Value::Number(_)))
                if expected.contains(Types::STRING) =>
            {
                return Some("put it in quotes".to_owned());
            }
            _ => return None,
        };
        Some(format!("did you mean {meant}?"))
    }

    /// Takes out all that came from the value.
    pub fn conceal(&mut self) {
        self.value = None;
        if let InUpdate::Transition(old) = &mut self.update {
            *old = None;
        }
        if let Problem::Says(rule, _) = self.problem {
            self.problem = Problem::Breaks(rule);
        }
    }
}
