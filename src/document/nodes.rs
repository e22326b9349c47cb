//! A text as it is written: a tree of its keys and values, with their places, anchors and aliases.

use std::{ops::Range, sync::OnceLock};

use super::{
    event::{Event, EventKind, Style},
    json_events::json_events,
    stream::Cursor,
    yaml,
};
use crate::base::{limits, path::Segment};

#[derive(Debug, Default)]
pub struct Node {
    /// These are relative to the text that was parsed.
    pub(super) line: usize,
    pub column: usize,
    pub bytes: Range<usize>,
    pub(super) width: usize,
    /// The text of a key. It is empty for values.
    pub(super) name: String,
    /// A mapping's keys and values take turns.
    pub children: Vec<Node>,
    pub is_mapping: bool,
    /// The name that `&name` gives it.
    pub anchor: Option<String>,
    /// The name that it stands for, if it is `*name`.
    pub alias: Option<String>,
    /// The indices of a mapping's keys among its children, sorted by name at the first look-up.
    sorted_keys: OnceLock<Vec<usize>>,
}

/// A node whose children are the text's documents, and the bytes of each comment.
pub(super) fn parse(text: &str) -> (Node, Vec<Range<usize>>) {
    let mut builder = Builder::new(text);
    if let Some(events) = json_events(text) {
        builder.add_all(events);
    } else if let Ok(events) = yaml::Events::new(text) {
        builder.add_all(events.map_while(Result::ok));
        builder.find_comments_before(text.len());
    }
    (builder.root, builder.comments)
}

impl Node {
    /// The key, if this is a mapping, and the value.
    pub fn child(&self, segment: &Segment) -> Option<(Option<&Self>, &Self)> {
        match segment {
            Segment::Field(name) if self.is_mapping => {
                let index = self.last_key_named(name)?;
                Some((Some(&self.children[index]), self.children.get(index + 1)?))
            }
            // A path that was made from a JSON pointer spells an index as a name.
            Segment::Field(name) => Some((None, self.children.get(name.parse::<usize>().ok()?)?)),
            Segment::Index(index) if !self.is_mapping => Some((None, self.children.get(*index)?)),
            _ => None,
        }
    }

    /// A binary search, since a large mapping may have a finding at each of its keys.
    fn last_key_named(&self, name: &str) -> Option<usize> {
        let name_at = |index: &usize| self.children[*index].name.as_str();
        let keys = self.sorted_keys.get_or_init(|| {
            let mut keys: Vec<usize> = (0..self.children.len()).step_by(2).collect();
            keys.sort_by_key(name_at);
            keys
        });
        let up_to_name = &keys[..keys.partition_point(|index| name_at(index) <= name)];
        let as_kubectl_spells_it = |index: &usize| yaml::respelled_key(name_at(index)).is_some_and(|key| key == name);
        let may_be_respelled = matches!(name, "true" | "false") || name.parse::<f64>().is_ok();
        let found = up_to_name.last().copied().filter(|index| name_at(index) == name);
        found.or_else(|| keys.iter().copied().filter(|_| may_be_respelled).find(as_kubectl_spells_it))
    }
}

/// Makes the tree of nodes from events.
struct Builder<'t> {
    text: &'t str,
    cursor: Cursor<'t>,
    root: Node,
    /// The collections that have not ended yet, innermost last.
    open: Vec<Node>,
    comments: Vec<Range<usize>>,
    /// The text before this offset has been searched for comments.
    searched: usize,
}

impl<'t> Builder<'t> {
    fn new(text: &'t str) -> Self {
        let cursor = Cursor::new(text);
        Self { text, cursor, root: Node::default(), open: Vec::new(), comments: Vec::new(), searched: 0 }
    }

    fn add_all(&mut self, events: impl Iterator<Item = Event>) {
        for event in events {
            if self.open.len() > limits::DEPTH {
                return;
            }
            self.add(event);
        }
    }

    fn add(&mut self, Event { kind, bytes, anchor }: Event) {
        match kind {
            EventKind::SequenceStart | EventKind::MappingStart => {
                let is_mapping = matches!(kind, EventKind::MappingStart);
                let node = Node { is_mapping, anchor, ..self.node_at(bytes) };
                self.open.push(node);
            }
            EventKind::CollectionEnd => {
                let Some(mut node) = self.open.pop() else { return };
                // The end of an indented collection is only noticed at the next token, after any comments.
                let has_brackets = self.text[node.bytes.start..].starts_with(['[', '{']);
                let last_child_end = node.children.last().map_or(node.bytes.end, |last| last.bytes.end);
                node.bytes.end = if has_brackets { bytes.end } else { last_child_end };
                self.parent().children.push(node);
            }
            EventKind::Alias(name) => {
                let node = Node { alias: Some(name), ..self.node_at(bytes) };
                self.parent().children.push(node);
            }
            EventKind::Scalar(scalar) => {
                // A comment may follow the `|` of a block scalar.
                let header = if scalar.style == Style::Block { line_length(&self.text[bytes.clone()]) } else { 0 };
                self.find_comments_before(bytes.start + header);
                self.searched = self.searched.max(bytes.end);

                let mut node = Node { anchor, ..self.node_at(bytes) };
                if scalar.style != Style::Block {
                    self.cursor.advance_to(node.bytes.end);
                    node.width = self.cursor.column.saturating_sub(node.column);
                }
                let parent = self.parent();
                if parent.is_mapping && parent.children.len().is_multiple_of(2) {
                    node.name = scalar.text;
                }
                parent.children.push(node);
            }
        }
    }

    fn node_at(&mut self, bytes: Range<usize>) -> Node {
        self.cursor.advance_to(bytes.start);
        Node { line: self.cursor.line, column: self.cursor.column, bytes, ..Node::default() }
    }

    fn parent(&mut self) -> &mut Node {
        self.open.last_mut().unwrap_or(&mut self.root)
    }

    /// libyaml drops comments. But between two scalars, each `#` starts one.
    fn find_comments_before(&mut self, end: usize) {
        while let Some(distance) = self.text.get(self.searched..end).and_then(|gap| gap.find('#')) {
            let start = self.searched + distance;
            self.searched = start + line_length(&self.text[start..]);
            self.comments.push(start..self.searched);
        }
    }
}

fn line_length(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}
