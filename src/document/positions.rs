//! Where each value and comment of a part is written.
//!
//! Values keep no position, since most runs need none. `Positions` parses the text a second time, on demand.

use std::{cell::OnceCell, ops::Range};

use super::{
    event::{Event, EventKind, Style},
    json_events::json_events,
    stream::{Cursor, Part},
    yaml,
};
use crate::base::{
    error::Position,
    limits,
    path::{FieldPath, Segment},
};

pub struct Positions<'t> {
    part: Part<'t>,
    /// Its children are the part's documents.
    root: Node,
    /// From each `#` to the end of its line, in order, as offsets into the part.
    comments: Vec<Range<usize>>,
}

/// Where a key or a value is written.
#[derive(Debug, Clone)]
pub struct Span {
    pub start: Position,
    /// How many characters to underline. It is 0 for all but scalars.
    pub width: usize,
    /// All of it but its anchor and tag, as offsets into the file's text: in UTF-8, and after any byte order mark.
    pub bytes: Range<usize>,
}

#[derive(Default)]
struct Node {
    /// These are relative to the part.
    line: usize,
    column: usize,
    bytes: Range<usize>,
    width: usize,
    /// The text of a key. It is empty for values.
    name: String,
    /// A mapping's keys and values take turns.
    children: Vec<Node>,
    is_mapping: bool,
    /// The indices of a mapping's keys among its children, sorted by name at the first look-up.
    sorted_keys: OnceCell<Vec<usize>>,
}

/// How far a path leads through what is written out. An alias, a merge key or a missing field ends it early.
struct Reached<'n> {
    key: Option<&'n Node>,
    value: &'n Node,
    is_whole_path: bool,
}

impl<'t> Positions<'t> {
    /// A document with a syntax error has no positions, and nor have those after it.
    pub fn of(part: Part<'t>) -> Self {
        let mut builder = Builder::new(part.text);
        if let Some(events) = json_events(part.text) {
            builder.add_all(events);
        } else if let Ok(events) = yaml::Events::new(part.text) {
            builder.add_all(events.map_while(Result::ok));
            builder.find_comments_before(part.text.len());
        }
        Self { part, root: builder.root, comments: builder.comments }
    }

    /// The span of the value, or of the nearest one around it that is written out.
    pub fn of_value(&self, path: &FieldPath) -> Span {
        self.span(self.follow(path).value)
    }

    /// What to point at for a fault: a scalar itself, and otherwise its key or the nearest key above it.
    pub fn blamed(&self, path: &FieldPath, prefers_key: bool) -> Span {
        let Reached { key, value, is_whole_path } = self.follow(path);
        if is_whole_path && value.width > 0 && !prefers_key {
            return self.span(value);
        }
        self.span(key.or(value.children.first()).unwrap_or(value))
    }

    /// The comment, with its `#`, that follows the value at a path on the same line.
    pub fn comment_after(&self, path: &FieldPath) -> Option<&'t str> {
        let Reached { value, is_whole_path: true, .. } = self.follow(path) else { return None };
        let next = self.comments.get(self.comments.partition_point(|comment| comment.start < value.bytes.end))?;
        let between = &self.part.text[value.bytes.end..next.start];
        let ends_its_line = self.part.text[..value.bytes.end].ends_with('\n');
        let is_adjacent = !ends_its_line && between.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b','));
        is_adjacent.then(|| &self.part.text[next.clone()])
    }

    /// Each key below the path that its mapping has had before, with its own path from there.
    pub fn repeated_keys(&self, path: &FieldPath) -> Vec<(FieldPath<'static>, Span)> {
        let mut pending = vec![(FieldPath::default(), self.follow(path).value)];
        let mut found = Vec::new();
        while let Some((path, node)) = pending.pop() {
            if !node.is_mapping {
                let items = node.children.iter().enumerate();
                pending.extend(items.map(|(index, item)| (path.child(Segment::Index(index)), item)));
                continue;
            }
            let mut seen = foldhash::HashSet::default();
            for [key, value] in node.children.as_chunks().0 {
                let inner = path.child(key.name.clone());
                if !seen.insert(&key.name) && key.name != "<<" {
                    found.push((inner.clone(), self.span(key)));
                }
                pending.push((inner, value));
            }
        }
        found
    }

    fn follow(&self, path: &FieldPath) -> Reached<'_> {
        let mut reached = Reached { key: None, value: &self.root, is_whole_path: true };
        for segment in &path.0 {
            match reached.value.child(segment) {
                Some((key, value)) => reached = Reached { key, value, is_whole_path: true },
                None => return Reached { is_whole_path: false, ..reached },
            }
        }
        reached
    }

    fn span(&self, node: &Node) -> Span {
        let bytes = self.part.offset + node.bytes.start..self.part.offset + node.bytes.end;
        Span { start: self.part.position(node.line, node.column), width: node.width, bytes }
    }
}

impl Node {
    /// The key, if this is a mapping, and the value.
    fn child(&self, segment: &Segment) -> Option<(Option<&Self>, &Self)> {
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
        up_to_name.last().copied().filter(|index| name_at(index) == name)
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

    fn add(&mut self, Event { kind, bytes, .. }: Event) {
        match kind {
            EventKind::SequenceStart | EventKind::MappingStart => {
                let is_mapping = matches!(kind, EventKind::MappingStart);
                let node = Node { is_mapping, ..self.node_at(bytes) };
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
            EventKind::Alias(_) => {
                let node = self.node_at(bytes);
                self.parent().children.push(node);
            }
            EventKind::Scalar(scalar) => {
                // A comment may follow the `|` of a block scalar.
                let header = if scalar.style == Style::Block { line_length(&self.text[bytes.clone()]) } else { 0 };
                self.find_comments_before(bytes.start + header);
                self.searched = self.searched.max(bytes.end);

                let mut node = self.node_at(bytes);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Keep, split};

    /// Names and indices between slashes, in the first document of a part.
    fn path(steps: &str) -> FieldPath<'_> {
        FieldPath::of(["0"].into_iter().chain(steps.split('/')))
    }

    const UNTIDY: &str = "first: é\r\n---\r\n# Head\r\né: &a !!str 'x # y' # Quoted\r\nlist:\r\n- [1, {b: 2}] # Flow\r\n- *a\r\n\
        # Between\r\n\u{feff}text: | # Header\r\n  # Content\r\n# Below\r\nempty: #fff\r\nurl: a#b\r\n# Foot";

    #[test]
    fn each_value_has_its_bytes_in_the_file() {
        let file = "a".into();
        let positions = Positions::of(split(&file, UNTIDY)[1]);
        for (steps, written, line, column) in [
            ("é", "'x # y'", 4, 13),
            ("list", "- [1, {b: 2}] # Flow\r\n- *a", 6, 1),
            ("list/0/1", "{b: 2}", 6, 7),
            ("list/1", "*a", 7, 3),
            ("text", "| # Header\r\n  # Content\r\n", 9, 7),
            ("empty", "", 12, 7),
        ] {
            let Span { bytes, start, .. } = positions.of_value(&path(steps));
            assert_eq!((&UNTIDY[bytes], start.line, start.column), (written, line, column));
        }
    }

    #[test]
    fn comments_are_told_from_text_that_holds_a_hash() {
        let file = "a".into();
        let part = split(&file, UNTIDY)[1];
        let positions = Positions::of(part);
        let comments: Vec<&str> = positions.comments.iter().map(|bytes| &part.text[bytes.clone()]).collect();
        assert_eq!(comments, ["# Head", "# Quoted", "# Flow", "# Between", "# Header", "# Below", "#fff", "# Foot"]);
        assert_eq!(
            ["é", "list/0", "list/1", "text", "empty", "url"].map(|steps| positions.comment_after(&path(steps))),
            [Some("# Quoted"), Some("# Flow"), None, None, Some("#fff"), None]
        );
    }

    #[test]
    fn json_that_is_not_yaml_has_positions() {
        let (file, text) = ("a".into(), "{\"\\ud83d\\ude00\"\n: \"\u{7f}\u{2028}\", \"b\": [true,-1.5]}");
        let positions = Positions::of(Part::whole(&file, text));
        let Span { bytes, start, width } = positions.of_value(&path("b/1"));
        assert_eq!((&text[bytes], start.line, start.column, width), ("-1.5", 2, 20, 4));
        assert_eq!(positions.of_value(&path("😀")).start.column, 3);
    }

    /// With a linear search for each key, this takes minutes.
    #[test]
    fn every_key_of_a_large_mapping_on_one_line_is_found() {
        let entries: Vec<String> = (0..100_000).map(|number| format!("\"k{number}\":{number}")).collect();
        let (file, text) = ("a".into(), format!("{{{}}}", entries.join(",")));
        let positions = Positions::of(Part::whole(&file, &text));
        for number in 0..entries.len() {
            assert_eq!(text[positions.of_value(&path(&format!("k{number}"))).bytes], number.to_string());
        }
    }

    #[test]
    fn any_jumble_of_yaml_has_valid_spans_or_a_fault_with_a_position() {
        let words = r#"a é 1 : ? , , [ [ ] { } ! ! !! !< > | |+ *a << # ' " \ \u \ud83d\ude00 % --- ... @"#;
        let spaces = [" ", "  ", "\n", "\n", "\r", "\t", "\u{feff}", "\u{85}", "\u{2028}", "\u{a0}", "\u{1}"];
        let pieces: Vec<&str> = words.split(' ').chain(spaces).chain([": ", "- ", "? ", "&a ", "%TAG "]).collect();
        let (file, mut random) = ("a".into(), fastrand::Rng::with_seed(1));
        let mut documents_read = 0;
        for _ in 0..30_000 {
            let text: String = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let part = Part::whole(&file, &text);
            match part.parse(Keep::Lists) {
                Ok(documents) => documents_read += documents.len(),
                Err(error) => assert!(error.position().is_some(), "{text:?}"),
            }
            let positions = Positions::of(part);
            let mut pending = vec![&positions.root];
            while let Some(node) = pending.pop() {
                assert!(text.get(node.bytes.clone()).is_some(), "{text:?}");
                pending.extend(&node.children);
            }
        }
        assert!(documents_read > 1_000);
    }
}
