//! What the environment's schemas say about an expression's value, before any object is at hand.

use super::view::{Container, Property};
use crate::model::{Model, Schema};

/// The static type of an expression.
///
/// A type points at its schema rather than summarising it, so the schema's formats and size limits stay in reach.
#[derive(Debug, Clone, Copy)]
pub enum Type<'m> {
    /// CEL's `dyn`: no schema describes the value. So it is with literals and with the results of calls.
    Dynamic,
    /// A value of this schema. The model resolves the schema's references.
    Declared(&'m Model, &'m Schema),
    /// An optional that may hold a value of this schema, such as `self.?name`.
    Optional(&'m Model, &'m Schema),
}

impl<'m> Type<'m> {
    /// The type of an optional that holds this type.
    pub fn optional(self) -> Self {
        match self {
            Self::Declared(model, schema) => Self::Optional(model, schema),
            Self::Optional(..) | Self::Dynamic => self,
        }
    }

    /// The type of the value in an optional.
    pub(super) fn unwrapped(self) -> Self {
        match self {
            Self::Optional(model, schema) => Self::Declared(model, schema),
            Self::Declared(..) | Self::Dynamic => self,
        }
    }

    pub(super) fn container(self) -> Option<Container<'m>> {
        match self {
            Self::Declared(_, schema) | Self::Optional(_, schema) => Container::of(schema),
            Self::Dynamic => None,
        }
    }

    /// The property with this unescaped name, if the type is a record that declares it.
    pub(super) fn property(self, name: &str) -> Option<Property<'m>> {
        match (self, self.container()?) {
            (Self::Declared(model, record) | Self::Optional(model, record), Container::Record) => {
                Property::find(model, record, name)
            }
            _ => None,
        }
    }

    /// The type of a list's items or a map's values.
    pub(super) fn element(self) -> Self {
        match self.container() {
            Some(Container::List(Some(schema)) | Container::Map(schema)) => self.part(schema),
            Some(Container::List(None) | Container::Record) | None => Self::Dynamic,
        }
    }

    /// The type of a value inside this one. What is selected from an optional is optional too.
    pub(super) fn part(self, schema: &'m Schema) -> Self {
        match self {
            Self::Declared(model, _) => Self::Declared(model, schema),
            Self::Optional(model, _) => Self::Optional(model, schema),
            Self::Dynamic => Self::Dynamic,
        }
    }
}
