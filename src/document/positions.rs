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

/// Where something is written, and how many characters of that line it takes.
#[derive(Debug, Clone)]
pub struct Span {
    pub start: Position,
    pub width: usize,
}

#[derive(Default)]
struct Node<'t> {
    line: usize,
    column: usize,
    /// These two are a scalar's.
    width: usize,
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
                Event::Scalar { value, .. } => {
                    Some(Node { text: value, width: span.end.col().saturating_sub(span.start.col()), ..node })
                }
                Event::Alias { .. } => Some(node),
                _ => continue,
            };
            open.last_mut().into_iter().zip(finished).for_each(|(parent, child)| parent.children.push(child));
        }
        Self { part, root: open.into_iter().next().unwrap_or_default() }
    }

    /// The position of the value, or of the nearest one around it that is written out.
    pub fn of_value(&self, path: &FieldPath) -> Position {
        self.span(self.follow(path).1).start
    }

    /// What to point at for a fault: a scalar itself, and otherwise its key or the nearest key above it.
    pub fn blamed(&self, path: &FieldPath, prefers_key: bool) -> Span {
        let (key, value, is_exact) = self.follow(path);
        let shows_value = is_exact && value.width > 0 && !prefers_key;
        self.span(key.or(value.children.first()).filter(|_| !shows_value).unwrap_or(value))
    }

    /// Each key below the path that its mapping has had before, with its own path from there.
    pub fn repeated_keys(&self, path: &FieldPath) -> Vec<(FieldPath<'static>, Span)> {
        let (mut pending, mut found) = (vec![(FieldPath::default(), self.follow(path).1)], Vec::new());
        while let Some((path, node)) = pending.pop() {
            if !node.is_mapping {
                pending.extend(
                    node.children.iter().enumerate().map(|(index, item)| (path.child(Segment::Index(index)), item)),
                );
                continue;
            }
            let mut seen = foldhash::HashSet::default();
            for entry in node.children.chunks_exact(2) {
                let inner = path.child(entry[0].text.to_string());
                found.extend(
                    (!seen.insert(&entry[0].text) && entry[0].text != "<<")
                        .then(|| (inner.clone(), self.span(&entry[0]))),
                );
                pending.push((inner, &entry[1]));
            }
        }
        found
    }

    /// The last key and value on the path that are written out, and whether that is all of it.
    fn follow(&self, path: &FieldPath) -> (Option<&Node<'t>>, &Node<'t>, bool) {
        let (mut key, mut node) = (None, &self.root);
        for segment in &path.0 {
            let Some(entry) = node.child(segment) else { return (key, node, false) };
            (key, node) = entry;
        }
        (key, node, true)
    }

    fn span(&self, node: &Node) -> Span {
        Span { start: self.part.position(node.line, node.column), width: node.width }
    }
}

impl Node<'_> {
    fn child(&self, segment: &Segment) -> Option<(Option<&Self>, &Self)> {
        match segment {
            Segment::Field(name) if self.is_mapping => self
                .children
                .chunks_exact(2)
                .rfind(|entry| entry[0].text == *name)
                .map(|entry| (entry.first(), &entry[1])),
            Segment::Field(name) => Some((None, self.children.get(name.parse::<usize>().ok()?)?)),
            Segment::Index(index) if !self.is_mapping => Some((None, self.children.get(*index)?)),
            _ => None,
        }
    }
}
