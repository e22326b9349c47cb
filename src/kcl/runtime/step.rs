//! One step of a schema in the table. `library/judge.k` has a function for each test, and reads these keys.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Number, Value};

use crate::model::{Bound, DefinitionId, Types};

/// A schema: a value must pass each of its steps.
pub type Steps = Vec<Step>;

#[derive(Debug, Clone, Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub test: Test,
    /// The message for a failure, unless a step inside this one gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    #[serde(skip_serializing_if = "On::is_all")]
    pub on: On,
}

/// The type of the values that a step tests. Others pass.
#[derive(Debug, Clone, Copy)]
pub struct On(pub Types);

/// 1 for a lower bound, and -1 for an upper one.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Sign(i8);

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "test", rename_all = "lowercase")]
pub enum Test {
    Type {
        names: Vec<String>,
    },
    Has {
        on: On,
        name: String,
    },
    Enum {
        values: Vec<Value>,
    },
    Range {
        sign: Sign,
        limit: Number,
        strict: bool,
    },
    Multiple {
        factor: Number,
    },
    Size {
        sign: Sign,
        limit: u64,
    },
    Pattern {
        pattern: String,
    },
    Format {
        name: &'static str,
    },
    Unique,
    Names {
        rest: Steps,
    },
    All {
        parts: Vec<Steps>,
    },
    Any {
        parts: Vec<Steps>,
    },
    One {
        parts: Vec<Steps>,
    },
    Not {
        parts: Vec<Steps>,
    },
    /// Its parts are `if`, `then` and `else`.
    If {
        parts: Vec<Steps>,
    },
    Items {
        #[serde(skip_serializing_if = "On::is_all")]
        on: On,
        first: Vec<Steps>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rest: Option<Steps>,
    },
    Fields {
        #[serde(skip_serializing_if = "On::is_all")]
        on: On,
        fields: IndexMap<String, Steps>,
        patterns: Vec<(String, Steps)>,
        /// For the keys that are not declared and match no pattern.
        #[serde(skip_serializing_if = "Option::is_none")]
        rest: Option<Steps>,
        /// The fields in which `None` counts as absent.
        #[serde(skip_serializing_if = "Option::is_none")]
        unset: Option<Vec<String>>,
    },
    Contains {
        item: Steps,
        least: u64,
        most: Option<u64>,
        evaluates: bool,
    },
    Unevaluated {
        whole: Steps,
        rest: Steps,
    },
    Merged {
        under: Value,
        whole: Steps,
    },
    Ref {
        id: DefinitionId,
    },
}

impl Test {
    pub fn saying(self, message: impl Into<String>) -> Step {
        Step { says: Some(message.into()), ..self.into() }
    }
}

impl From<Test> for Step {
    fn from(test: Test) -> Self {
        Self { test, says: None, on: On::ALL }
    }
}

impl On {
    pub const ALL: Self = Self(Types::ALL);

    fn is_all(&self) -> bool {
        self.0 == Types::ALL
    }
}

impl Serialize for On {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl From<Bound> for Sign {
    fn from(bound: Bound) -> Self {
        Self(if bound == Bound::Min { 1 } else { -1 })
    }
}
