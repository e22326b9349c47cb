//! What a source says about a value for readers and tools, with no effect on which values are valid.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use serde_json::Value;

/// Most schemas have none, so they take the room of one pointer.
#[derive(Debug, Clone, Default)]
pub struct Annotations(Option<Arc<Annotated>>);

#[derive(Debug, Clone, Default)]
pub struct Annotated {
    pub title: Option<String>,
    pub examples: Vec<Value>,
    /// The fields by which the server pairs the items of a built-in kind's list when it merges. Duplicates are allowed.
    pub merge_keys: Vec<String>,
    /// What kubectl also calls a kind that a CRD defines.
    pub short_names: Vec<String>,
    /// The name that the source asks code generators to give this property.
    pub code_name: Option<String>,
}

impl Annotations {
    pub const NONE: Self = Self(None);

    pub fn edit(&mut self) -> &mut Annotated {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    pub fn code_name(&self) -> Option<&str> {
        self.0.as_ref()?.code_name.as_deref()
    }

    pub fn short_names(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |stated| &stated.short_names)
    }

    pub fn merge_keys(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |stated| &stated.merge_keys)
    }

    /// These, or the others if there are none.
    pub fn or(self, others: Self) -> Self {
        Self(self.0.or(others.0))
    }
}

/// Schemas that differ only in a title or an example are the same schema. A name in code does tell them apart.
impl PartialEq for Annotations {
    fn eq(&self, other: &Self) -> bool {
        self.code_name() == other.code_name()
    }
}

impl Eq for Annotations {}

impl Hash for Annotations {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code_name().hash(state);
    }
}
