//! A node as `walk.k` reads it. It names other nodes by their keys, and lambdas by their names.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Row {
    /// For a schema whose check starts a walk, the attributes that the check hands over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub kind: bool,
    /// Values of other types have no parts that this node knows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Container>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// The table that has the nodes of `also`, if this one does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Further nodes for the same value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Conditions>,
    /// These wait until the object's types and formats are sound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Conditions>,
    /// The field's default, which needs no visit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<Value>,
    /// The arguments of both.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<String>,
    /// For the values under all keys but those of `fields`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<String>,
}

/// As KCL's `typeof` names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Container {
    Dict,
    List,
}

/// What holds for a value and for all inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Secret,
    Decoded,
}

/// A lambda that gives a list of conditions, and what is said of each. They are written as one list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Conditions {
    pub lambda: String,
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Failure {
    pub says: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub blames: String,
    /// A lambda that gives a better message, or the index of the faulty item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub structural: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub decoded: bool,
}

impl Serialize for Conditions {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Item<'c> {
            Text(&'c str),
            Failure(&'c Failure),
        }
        let failures = self.failures.iter().map(|failure| {
            let is_plain = failure.blames.is_empty() && failure.detail.is_none() && !failure.structural;
            if is_plain { Item::Text(&failure.says) } else { Item::Failure(failure) }
        });
        serializer.collect_seq([Item::Text(&self.lambda)].into_iter().chain(failures))
    }
}
