//! Turns each edit into splices of the text. The text is parsed again after each one, and the result counts only if it
//! reads as the edits say. So a text of a shape that is not foreseen here is left alone, and never damaged.

use std::{ops::Range, sync::Arc};

use serde_json::Value;

use super::{
    change::{self, Edit},
    spelling::{self, Content, Manner, is_flow},
    splice::{Splice, line_end, line_start, spliced},
};
use crate::{
    base::path::{FieldPath, Segment},
    document::{Keep, Node, Part, Positions},
};

/// The text with the edits made, or `None` if that cannot be done without changing anything else. The first step of
/// each path chooses among the text's documents. `only_document` spares a parse, if the text has just one.
pub fn rewrite(text: &str, only_document: Option<&Value>, edits: &[Edit], line_break: &'static str) -> Option<String> {
    let mut expected = only_document.map(|value| vec![value.clone()].into()).or_else(|| documents(text))?;
    let (name, mut current) = (Arc::from(""), text.to_owned());
    for edit in edits {
        edit.apply(&mut expected);
        let positions = Positions::of(Part::whole(&name, &current));
        let root = positions.node(&FieldPath::default())?;
        let manner = Manner::of(&current, root, line_break);
        let editor = Editor { text: &current, positions: &positions, root, manner };
        current = spliced(&current, editor.splices(edit, &expected)?)?;
    }
    let comments = |text| Positions::of(Part::whole(&name, text)).comments().take_before(usize::MAX).len();
    let may_lose_comment = text.contains('#') && edits.iter().any(|edit| !matches!(edit, Edit::Set { .. }));
    (documents(&current)? == expected && (!may_lose_comment || comments(&current) == comments(text))).then_some(current)
}

/// A list with each document at its index.
fn documents(text: &str) -> Option<Value> {
    let (name, mut all) = (Arc::from(""), Vec::new());
    for document in Part::whole(&name, text).parse(Keep::Lists).ok()? {
        let [Segment::Index(index)] = document.path.0[..] else { return None };
        all.resize(index, Value::Null);
        all.push(document.value);
    }
    Some(all.into())
}

struct Editor<'e> {
    text: &'e str,
    positions: &'e Positions<'e>,
    root: &'e Node,
    manner: Manner,
}

/// How far a path leads, through aliases and merge keys.
struct Reached<'e, 'p> {
    /// The last value that is there, as it is written: it may be an alias.
    value: &'e Node,
    /// Its mapping and its key, unless it is an item or a document.
    entry: Option<(&'e Node, &'e Node)>,
    missing: &'p [Segment<'p>],
}

impl<'e> Editor<'e> {
    /// Several paths may lead to one anchored value. An edit that finds itself done gives no splice.
    fn splices(&self, edit: &Edit, expected: &Value) -> Option<Vec<Splice>> {
        match edit {
            Edit::Set { path, value } => match self.follow(&path.0) {
                Reached { value: old, missing: [], .. } if !old.children.is_empty() => Some(Vec::new()),
                Reached { value: old, missing: [], .. } => Some(vec![self.replacement(old, value)]),
                place => Some(vec![self.insertion(&place, value)?]),
            },
            Edit::Remove { path } => match self.follow(&path.0) {
                Reached { value, entry, missing: [] } => Some(vec![self.removal(entry?, value, true)]),
                _ => Some(Vec::new()),
            },
            Edit::Move { from, to } => match self.follow(&from.0) {
                Reached { value, entry, missing: [] } => {
                    self.relocation(entry?, value, &self.follow(&to.0), change::at_path(expected, &to.0)?)
                }
                _ => Some(Vec::new()),
            },
        }
    }

    fn follow<'p>(&self, path: &'p [Segment<'p>]) -> Reached<'e, 'p> {
        let mut reached = Reached { value: self.root, entry: None, missing: path };
        while let Some((segment, missing)) = reached.missing.split_first() {
            let Some((parent, key, value)) = self.child(reached.value, segment) else { break };
            reached = Reached { value, entry: key.map(|key| (parent, key)), missing };
        }
        reached
    }

    /// The collection that spells the child out, its key, and the child.
    fn child(&self, node: &'e Node, segment: &Segment) -> Option<(&'e Node, Option<&'e Node>, &'e Node)> {
        let node = self.anchored(node);
        if let Some((key, value)) = node.child(segment) {
            return Some((node, key, value));
        }
        let merged = self.anchored(node.child(&"<<".into())?.1);
        let sources = if merged.is_mapping { std::slice::from_ref(merged) } else { &merged.children };
        sources.iter().find_map(|source| self.child(source, segment))
    }

    /// What an alias stands for. Any other node stands for itself.
    fn anchored(&self, node: &'e Node) -> &'e Node {
        fn last_before<'n>(within: &'n Node, alias: &Node) -> Option<&'n Node> {
            let earlier = within.children.iter().rev().filter(|child| child.bytes.start < alias.bytes.start);
            earlier.into_iter().find_map(|child| {
                let is_named = child.anchor == alias.alias && child.bytes.end <= alias.bytes.start;
                last_before(child, alias).or(is_named.then_some(child))
            })
        }
        node.alias.as_ref().and_then(|_| last_before(self.root, node)).unwrap_or(node)
    }

    fn replacement(&self, old: &Node, value: &Value) -> Splice {
        let written = &self.text[old.bytes.clone()];
        match value {
            Value::String(text) if written.starts_with(['|', '>']) => self.block_scalar(old, text),
            Value::String(text) if !written.is_empty() => {
                Splice::new(old.bytes.clone(), self.manner.string_like(written, text))
            }
            _ => {
                let end = old.bytes.start + written.trim_end().len();
                let space = if written.is_empty() && !self.text[..end].ends_with(' ') { " " } else { "" };
                Splice::new(old.bytes.start..end, format!("{space}{}", self.manner.flow(value)))
            }
        }
    }

    /// Keeps the header and the indentation.
    fn block_scalar(&self, old: &Node, text: &str) -> Splice {
        let start = line_end(self.text, old.bytes.start);
        let end = self.text[..old.bytes.end].trim_end_matches(['\r', '\n']).len().max(start);
        let first = self.text[start..end].trim_start_matches(['\r', '\n']);
        let indent = first.len() - first.trim_start_matches(' ').len();
        let line = |line: &str| self.manner.new_line(if line.is_empty() { 0 } else { indent }) + line;
        Splice::new(start..end, text.trim_end_matches('\n').split('\n').map(line).collect::<String>())
    }

    fn insertion(&self, place: &Reached, value: &Value) -> Option<Splice> {
        let mapping = self.anchored(place.value);
        if !mapping.is_mapping {
            return Some(self.replacement(place.value, &change::wrapped(place.missing, value.clone())));
        }
        // A new field is easier to find among the short ones at the top than after a long block.
        let entries = mapping.children.as_chunks().0;
        let is_short = |[key, value]: &&[Node; 2]| self.entry_end(value) == line_end(self.text, key.bytes.start);
        let after = entries.iter().take_while(is_short).last().or(entries.last());
        self.addition(mapping, after, place.missing, Content::Value(value))
    }

    /// Adds an entry to a mapping. In a block, it comes after the given one.
    fn addition(
        &self,
        mapping: &Node,
        after: Option<&[Node; 2]>,
        path: &[Segment],
        content: Content,
    ) -> Option<Splice> {
        if !is_flow(self.text, mapping) {
            let [key, value] = after?;
            let entry = self.manner.block_entry(path, content, key.column - 1)?;
            return Some(Splice::insertion(self.entry_end(value), self.manner.new_line(key.column - 1) + &entry));
        }
        let entry = self.manner.flow_entry(path, content)?;
        Some(match mapping.children.as_chunks().0.last() {
            None => Splice::insertion(mapping.bytes.start + 1, entry),
            // Before the last line, so that no line needs a new comma.
            Some([key, _]) if let Some(margin) = self.margin(key) => {
                Splice::insertion(key.bytes.start, format!("{entry},{}{margin}", self.manner.line_break))
            }
            Some([_, value]) => Splice::insertion(value.bytes.end, format!("{}{entry}", self.manner.comma())),
        })
    }

    fn relocation(
        &self,
        (mapping, key): (&Node, &Node),
        old: &Node,
        place: &Reached,
        value: &Value,
    ) -> Option<Vec<Splice>> {
        let target = Some(self.anchored(place.value)).filter(|target| target.is_mapping)?;
        let (is_from_flow, is_to_flow) = (is_flow(self.text, mapping), is_flow(self.text, target));
        let end = if is_from_flow { old.bytes.end } else { self.entry_end(old) };
        let written = Content::Written { text: &self.text[key.bytes.end..end], indent: key.column - 1 };
        let last = target.children.as_chunks().0.last();

        if std::ptr::eq(mapping, target) {
            return Some(vec![match place.missing {
                [only] => {
                    Splice::new(key.bytes.clone(), self.manner.string_like(&self.text[key.bytes.clone()], only.name()?))
                }
                path if is_from_flow => Splice::new(key.bytes.start..end, self.manner.flow_entry(path, written)?),
                path => Splice::new(key.bytes.start..end, self.manner.block_entry(path, written, key.column - 1)?),
            }]);
        }
        if is_from_flow != is_to_flow {
            let addition = self.addition(target, last, place.missing, Content::Value(value))?;
            return Some(vec![addition, self.removal((mapping, key), old, true)]);
        }
        let mut addition = self.addition(target, last, place.missing, written)?;
        let mut removal = self.removal((mapping, key), old, false);
        if let Some([last_key, _]) = last.filter(|_| !is_from_flow && self.margin(key).is_some()) {
            let (start, indent) = (line_start(self.text, key.bytes.start), last_key.column - 1);
            // The entry already follows its new mapping, so it and the lines between can stay where they are.
            if self
                .text
                .get(addition.bytes.start..start)
                .is_some_and(|between| between.lines().all(is_blank_or_comment))
            {
                return Some(vec![Splice::new(start..end, addition.text.trim_start_matches(['\r', '\n']))]);
            }
            let above = self.comments_above(start, key.column - 1);
            if !above.is_empty() && removal.bytes.start == start {
                let comments = format!("{}{}", self.manner.line_break, self.text[above.clone()].trim_end());
                addition.text.insert_str(0, &spelling::shifted(&comments, key.column - 1, indent));
                removal.bytes.start = above.start;
            }
        }
        Some(vec![addition, removal])
    }

    fn removal(&self, (mapping, key): (&Node, &Node), value: &Node, keeps_comments: bool) -> Splice {
        let entries = mapping.children.as_chunks::<2>().0;
        let index = entries.partition_point(|[other, _]| other.bytes.start < key.bytes.start);
        let next_start = entries.get(index + 1).map(|[next, _]| next.bytes.start);
        if is_flow(self.text, mapping) {
            let previous_end = index.checked_sub(1).map(|previous| entries[previous][1].bytes.end);
            let bytes = next_start
                .map_or(previous_end.unwrap_or(key.bytes.start)..value.bytes.end, |next| key.bytes.start..next);
            return Splice::new(bytes, "");
        }
        let end = self.entry_end(value);
        let mut comments = self.positions.comments();
        comments.take_before(key.bytes.start);
        let mut lines = if keeps_comments { comments.take_before(end) } else { Vec::new() };
        lines.extend((entries.len() == 1).then_some("{}"));
        let bytes = match next_start {
            _ if !lines.is_empty() => key.bytes.start..end,
            _ if self.margin(key).is_some() => {
                let next_line = self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1);
                line_start(self.text, key.bytes.start)..next_line
            }
            // It follows a dash, which the next entry takes over.
            Some(next) if self.text[end..next].trim().is_empty() => key.bytes.start..next,
            _ => key.bytes.start..end,
        };
        Splice::new(bytes, lines.join(&self.manner.new_line(key.column - 1)))
    }

    /// The end of the last line of a value in a block, with any comment on that line.
    fn entry_end(&self, value: &Node) -> usize {
        line_end(self.text, self.text[..value.bytes.end].trim_end().len())
    }

    /// What stands before a key on its line, if that is only white space.
    fn margin(&self, key: &Node) -> Option<&'e str> {
        let start = line_start(self.text, key.bytes.start);
        Some(&self.text[start..key.bytes.start]).filter(|margin| margin.trim().is_empty())
    }

    /// The comment lines with this indentation that end where a line starts.
    fn comments_above(&self, start: usize, indent: usize) -> Range<usize> {
        let is_comment = |line: &&str| line.strip_prefix(&" ".repeat(indent)).is_some_and(|rest| rest.starts_with('#'));
        let length: usize = self.text[..start].split_inclusive('\n').rev().take_while(is_comment).map(str::len).sum();
        start - length..start
    }
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}
