//! What a table demands of one value, and of the values inside it.

use indexmap::IndexMap;
use serde_json::Value;

use super::test::Test;
use crate::{kcl::layout::catalog::ClassId, model::DefinitionId};

/// A node that is written once, under the name of its KCL schema.
#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    /// A schema of the same package.
    Class(ClassId),
    /// A definition of another package.
    Definition(DefinitionId),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    /// The value is of this schema, and must meet its node too.
    pub link: Option<Link>,
    pub fields: IndexMap<String, Node>,
    /// For the values under all other keys.
    pub values: Option<Box<Node>>,
    pub keys: Option<Box<Node>>,
    pub items: Option<Box<Node>>,
    pub tests: Vec<Test>,
    /// Further nodes for the same value.
    pub also: Vec<Node>,
    /// A value that is known to pass.
    pub passes: Option<Value>,
    /// The message if the value is null. The walk passes over a null, so the node around this one takes it as a test.
    pub if_null: Option<String>,
    /// Its KCL type is a string, a number or a boolean, with no format. So its rules need not wait for
    /// other tests.
    pub is_plain_scalar: bool,
    /// No KCL type ensures that the value is an object, or a list.
    pub is_untyped: bool,
    /// Messages must not show the value, or any value inside it.
    pub is_secret: bool,
    /// The server decodes the value and does not validate it.
    pub only_decodes: bool,
}

/// The nodes of one KCL schema.
#[derive(Debug, Default)]
pub struct ClassRules {
    /// For where it is a part of another object.
    pub inner: Option<Node>,
    pub entry: Option<Entry>,
    /// How many CEL rules of the sources these enforce.
    pub source_rules: usize,
}

/// The node for a schema's own check.
#[derive(Debug)]
pub struct Entry {
    pub key: String,
    pub node: Node,
    /// The attributes that the check hands over, in order.
    pub attributes: Vec<String>,
}

impl Node {
    /// Whether every value passes it.
    pub fn is_empty(&self) -> bool {
        !self.has_parts() && self.tests.is_empty() && self.keys.is_none() && self.if_null.is_none()
    }

    pub fn has_parts(&self) -> bool {
        self.link.is_some()
            || !self.fields.is_empty()
            || self.values.is_some()
            || self.items.is_some()
            || !self.also.is_empty()
    }

    /// `None` if it is empty.
    pub fn boxed(self) -> Option<Box<Self>> {
        (!self.is_empty()).then(|| self.into())
    }

    /// Adds the demands of another node for the same value.
    pub fn absorb(&mut self, mut other: Self) {
        self.passes = None;
        for test in std::mem::take(&mut other.tests) {
            if !self.tests.contains(&test) {
                self.tests.push(test);
            }
        }
        absorb_into(&mut self.keys, other.keys.take());
        self.if_null = self.if_null.take().or(other.if_null.take());
        self.is_secret |= other.is_secret;
        self.is_untyped |= other.is_untyped;
        if !other.has_parts() {
            return;
        }
        // `values` leaves out the node's own `fields`, so two nodes that differ in those cannot be one.
        let differ_in_rest =
            self.values.is_some() && !other.fields.is_empty() || other.values.is_some() && !self.fields.is_empty();
        if self.link.is_some() && other.link.is_some() || differ_in_rest {
            return self.also.push(other);
        }
        self.link = self.link.take().or(other.link);
        for (name, field) in other.fields {
            self.fields.entry(name).or_default().absorb(field);
        }
        absorb_into(&mut self.values, other.values);
        absorb_into(&mut self.items, other.items);
        self.also.extend(other.also);
    }
}

fn absorb_into(slot: &mut Option<Box<Node>>, other: Option<Box<Node>>) {
    match (slot.as_mut(), other) {
        (Some(own), Some(other)) => own.absorb(*other),
        (None, other) => *slot = other,
        (Some(_), None) => {}
    }
}
