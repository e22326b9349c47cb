//! A fault in a schema, and the typed reading of a keyword's value that finds one.

use serde_json::{Number, Value};

use crate::base::{
    error::{Error, ErrorKind, Position},
    path::{FieldPath, Segment},
    text,
};

#[derive(Debug)]
pub enum Fault {
    /// The path grows at its front as the fault is passed up, so that reading a sound schema keeps none.
    Here { path: FieldPath<'static>, cause: String, advice: String },
    /// In a file that the schema refers to.
    Elsewhere(Error),
}

pub type Result<T> = std::result::Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Elsewhere(error)
    }
}

impl Fault {
    pub fn new(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::Here { path: FieldPath::default(), cause: cause.into(), advice: advice.into() }
    }

    pub fn wrong(found: &Value, expected: &str) -> Self {
        Self::new(format!("{} is not valid here", text::shortened(&found.to_string(), 60)), format!("write {expected}"))
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        if let Self::Here { path, .. } = &mut self {
            path.0.insert(0, Segment::from(key.to_string()));
        }
        self
    }

    /// `schema` leads from the top of the document to the schema that was being read.
    pub fn into_error(self, document: &str, schema: &FieldPath, locate: impl Fn(&FieldPath) -> Position) -> Error {
        match self {
            Self::Elsewhere(error) => error,
            Self::Here { path, cause, advice } => {
                let path = schema.join(&path);
                ErrorKind::Definition
                    .error(format!("{document}: #{}", path.pointer()), cause, advice)
                    .found_at(locate(&path))
            }
        }
    }
}

/// `1.0` and `1` are the same bound.
pub fn number(value: &Value) -> Result<Number> {
    let number = value.as_number().ok_or_else(|| Fault::wrong(value, "a number"))?;
    let whole = number.as_f64().filter(|n| number.is_f64() && n.fract() == 0.0 && n.abs() < 9e18);
    Ok(whole.map_or_else(|| number.clone(), |n| Number::from(n as i64)))
}

pub fn whole(value: &Value) -> Result<u64> {
    number(value)?.as_u64().ok_or_else(|| Fault::wrong(value, "a whole number, zero or more"))
}

/// YAML 1.1's words too, which can mean nothing else here.
pub fn flag(value: &Value) -> Result<bool> {
    let is_among =
        |words: [&str; 2]| value.as_str().is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)));
    value
        .as_bool()
        .or(is_among(["yes", "on"]).then_some(true))
        .or(is_among(["no", "off"]).then_some(false))
        .ok_or_else(|| Fault::wrong(value, "true or false"))
}

pub fn string(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| Fault::wrong(value, "a string"))
}

pub fn list(value: &Value) -> Result<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| Fault::wrong(value, "a list"))
}

pub fn names(value: &Value) -> Result<Vec<String>> {
    let name = |one: &Value| one.as_str().map(str::to_owned).ok_or_else(|| Fault::wrong(one, "a name, in quotes"));
    list(value)?.iter().map(name).collect()
}
