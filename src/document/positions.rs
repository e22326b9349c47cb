//! Where each value of a part is written. Values keep no position, since only faults need one.

use std::borrow::Cow;

use serde_saphyr::granit_parser::{Event, Parser};

use super::stream::Part;
use crate::base::{
    error::Position,
    path::{FieldPath, Segment},
};

pub struct Positions<'t> {
    part: Part<'t>,
    /// Its children are the part's documents.
    root: Node<'t>,
}

#[derive(Default)]
struct Node<'t> {
    line: usize,
    column: usize,
    /// A scalar's.
    text: Cow<'t, str>,
    /// A mapping's keys and values take turns.
    children: Vec<Node<'t>>,
    is_mapping: bool,
}

impl<'t> Positions<'t> {
    /// JSON is read as the YAML that it is. What follows a syntax error has no position.
    pub fn of(part: Part<'t>) -> Self {
        let mut open = vec![Node::default()];
        for (event, span) in Parser::new_from_str(part.text).map_while(Result::ok) {
            let node = Node { line: span.start.line(), column: span.start.col() + 1, ..Node::default() };
            let finished = match event {
                Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                    open.push(Node { is_mapping: matches!(event, Event::MappingStart { .. }), ..node });
                    continue;
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => open.pop(),
                Event::Scalar { value, .. } => Some(Node { text: value, ..node }),
                Event::Alias { .. } => Some(node),
                _ => continue,
            };
            open.last_mut().into_iter().zip(finished).for_each(|(parent, child)| parent.children.push(child));
        }
        Self { part, root: open.into_iter().next().unwrap_or_default() }
    }

    /// The position of the value, or of the nearest one around it that is written out.
    pub fn of_value(&self, path: &FieldPath) -> Position {
        let mut node = &self.root;
        for segment in &path.0 {
            let Some(child) = node.child(segment) else { break };
            node = child;
        }
        self.part.position(node.line, node.column)
    }
}

impl Node<'_> {
    fn child(&self, segment: &Segment) -> Option<&Self> {
        match segment {
            Segment::Field(name) if self.is_mapping => {
                self.children.chunks_exact(2).rfind(|entry| entry[0].text == *name).map(|entry| &entry[1])
            }
            Segment::Field(name) => self.children.get(name.parse::<usize>().ok()?),
            Segment::Index(index) if !self.is_mapping => self.children.get(*index),
            _ => None,
        }
    }
}
