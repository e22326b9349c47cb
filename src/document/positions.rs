//! Where each value and comment of a part is written.
//!
//! Values keep no position, since most runs need none. `Positions` parses the text a second time, on demand.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    comments::Comments,
    nodes::{self, Node},
    stream::Part,
};
use crate::base::{
    error::Position,
    path::{FieldPath, Segment},
};

pub struct Positions<'t> {
    part: Part<'t>,
    parsed: Arc<Parsed>,
}

#[derive(Debug)]
pub(super) struct Parsed {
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

/// How far a path leads through what is written out. An alias, a merge key or a missing field ends it early.
struct Reached<'n> {
    key: Option<&'n Node>,
    value: &'n Node,
    is_whole_path: bool,
}

impl<'t> Positions<'t> {
    /// A document with a syntax error has no positions, and nor have those after it.
    pub fn of(part: Part<'t>) -> Self {
        Self::sharing(part, &OnceLock::new())
    }

    /// The same, parsed only the first time that `parsed` is passed.
    pub(super) fn sharing(part: Part<'t>, parsed: &OnceLock<Arc<Parsed>>) -> Self {
        let parse = || {
            let (root, comments) = nodes::parse(part.text);
            Arc::new(Parsed { root, comments })
        };
        Self { part, parsed: parsed.get_or_init(parse).clone() }
    }

    /// The text of the scalar at a path, as it is written.
    pub fn spelling(&self, path: &FieldPath) -> Option<&'t str> {
        self.part.text.get(self.node(path).filter(|node| node.width > 0)?.bytes.clone())
    }

    /// How the value at a path is written. `None` if an alias or a merge key brought it there.
    pub fn node(&self, path: &FieldPath) -> Option<&Node> {
        let reached = self.follow(path);
        reached.is_whole_path.then_some(reached.value)
    }

    pub fn comments(&self) -> Comments<'_> {
        Comments::new(self.part.text, &self.parsed.comments)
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
    pub fn comment_after(&self, path: &FieldPath) -> Option<&str> {
        let Reached { value, is_whole_path: true, .. } = self.follow(path) else { return None };
        let later =
            &self.parsed.comments[self.parsed.comments.partition_point(|comment| comment.start < value.bytes.end)..];
        Comments::new(self.part.text, later).take_adjacent(value.bytes.end)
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
        let mut reached = Reached { key: None, value: &self.parsed.root, is_whole_path: true };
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
        let comments: Vec<&str> = positions.parsed.comments.iter().map(|bytes| &part.text[bytes.clone()]).collect();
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
            let mut pending = vec![&positions.parsed.root];
            while let Some(node) = pending.pop() {
                assert!(text.get(node.bytes.clone()).is_some(), "{text:?}");
                pending.extend(&node.children);
            }
        }
        assert!(documents_read > 1_000);
    }
}
