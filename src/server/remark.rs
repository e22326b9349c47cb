//! What the server has to say about an object.

use serde_json::Value;

use crate::base::path::{FieldPath, Segment};

#[derive(Debug, Clone, PartialEq)]
pub struct Remark {
    pub level: Level,
    /// Its sort, as a finding names it.
    pub check: &'static str,
    pub path: FieldPath<'static>,
    /// What completes a sentence that starts with the path.
    pub message: String,
    pub advice: Option<String>,
    /// What tells it from others of its sort at the same path, such as the name of a policy.
    pub mark: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Refusal,
    Warning,
    /// Only the server can tell. The message is the reason.
    Unjudged,
}

/// A value with the way to it.
#[derive(Clone)]
pub struct At<'v> {
    pub value: &'v Value,
    pub path: FieldPath<'static>,
}

impl Remark {
    pub fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub fn marked(self, mark: impl Into<String>) -> Self {
        Self { mark: Some(mark.into()), ..self }
    }
}

impl<'v> At<'v> {
    pub fn top(value: &'v Value) -> Self {
        Self { value, path: FieldPath::default() }
    }

    /// Its value is null if there is no such field.
    pub fn field(&self, name: &str) -> Self {
        Self { value: &self.value[name], path: self.path.child(name.to_owned()) }
    }

    /// `None` unless all the fields are there. A path is only made then, which keeps the usual case cheap.
    pub fn get(&self, names: &[&str]) -> Option<Self> {
        let value =
            names.iter().try_fold(self.value, |value, name| value.get(name)).filter(|value| !value.is_null())?;
        Some(Self {
            value,
            path: FieldPath(
                self.path.0.iter().cloned().chain(names.iter().map(|name| name.to_string().into())).collect(),
            ),
        })
    }

    /// The items of the list at these fields.
    pub fn items(&self, names: &[&str]) -> impl Iterator<Item = Self> + use<'v> {
        self.get(names).into_iter().flat_map(|list| {
            let items = list.value.as_array().into_iter().flatten().enumerate();
            items.map(move |(index, value)| Self { value, path: list.path.child(Segment::Index(index)) })
        })
    }

    /// The entries of the map at these fields.
    pub fn entries(&self, names: &[&str]) -> impl Iterator<Item = (&'v str, Self)> + use<'v> {
        self.get(names).into_iter().flat_map(|map| {
            map.value.as_object().into_iter().flatten().map(move |(key, _)| (key.as_str(), map.field(key)))
        })
    }

    /// Empty if it is no string.
    pub fn text(&self) -> &'v str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn remark(&self, level: Level, check: &'static str, message: impl Into<String>) -> Remark {
        Remark { level, check, path: self.path.clone(), message: message.into(), advice: None, mark: None }
    }

    pub fn unjudged(&self, reason: impl Into<String>) -> Remark {
        self.remark(Level::Unjudged, "not-judged", reason)
    }
}

/// The items of a value that should be a list.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
