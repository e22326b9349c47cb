//! The stored form of a model. Released modules hold it, so a name here never changes; new ones may be added.

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::model::{
    Bound, DefinitionId, Dialect, Format, Keys, Measure, NameSource, Notation, ResourceScope, RootStatus, Rule,
};

/// A place in [`Table::schemas`].
pub type Index = usize;

#[derive(Serialize, Deserialize)]
pub struct Table {
    /// The minor number of Kubernetes' release.
    pub release: Option<u32>,
    pub is_cluster: bool,
    /// Each distinct schema once, after those that it holds.
    pub schemas: Vec<Node>,
    pub definitions: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub id: DefinitionId,
    /// `apiVersion` and `kind`.
    pub gvk: Option<(String, String)>,
    pub name: NameSource,
    pub dialect: Dialect,
    pub notation: Notation,
    pub scope: Option<ResourceScope>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plural: Option<String>,
    pub status: RootStatus,
    pub is_record: bool,
    pub is_amended: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_open: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtypes: Vec<DefinitionId>,
    pub schema: Index,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    /// The bits of `Types`.
    pub types: u8,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// What its description says of deprecation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    /// In a list, since it may be null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<[Value; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named: Option<DefinitionId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Fields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Index>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<Keyword>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flag {
    Deprecated,
    Secret,
    Embedded,
    Unchecked,
    Nullable,
    ImplicitDefault,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fields {
    pub properties: Vec<(String, Index)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    pub extra: Rest,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<(String, String)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rest {
    Unstated,
    Pruned,
    Forbidden,
    Anything,
    Shallow,
    Values(Index),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keyword {
    Enum(Vec<Value>),
    /// The last says whether it is exclusive.
    Range(Bound, Number, bool),
    MultipleOf(Number),
    Size(Bound, Measure, u64),
    Pattern(String),
    Format(Format),
    UniqueItems,
    UniqueKeys(Vec<String>),
    PropertyNames(Index),
    AllOf(Vec<Index>),
    Amended(Index),
    AnyOf(Vec<Index>),
    OneOf(Vec<Index>),
    Not(Index),
    Conditional([Index; 3]),
    /// The last says whether the last schema is for all later items.
    Tuple(Vec<Index>, bool),
    Patterned(Keys, Vec<Index>),
    /// At least, at most, and whether those items count as evaluated.
    Contains(Index, u64, Option<u64>, bool),
    /// For these types.
    Unevaluated(u8, [Index; 2]),
    Merged(Value, Index),
    Reference(DefinitionId),
    Rule(Rule),
    /// A keyword, and why it is not enforced.
    Unsupported(String, String),
}
