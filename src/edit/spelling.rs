//! Spells new keys and values in the manner of the text that they go into.

use serde_json::Value;

use crate::{base::path::Segment, document::Node};

/// How a text is laid out.
#[derive(Clone, Copy)]
pub struct Manner {
    pub line_break: &'static str,
    pub is_json: bool,
    /// Whether colons and commas have no space after them, as in JSON on one line.
    pub is_tight: bool,
    /// By how much a mapping is indented under its key, and a list.
    mapping_indent: usize,
    list_indent: usize,
}

/// What goes under a new key.
#[derive(Clone, Copy)]
pub enum Content<'c> {
    Value(&'c Value),
    /// The text of an entry from the end of its key, and the indentation that this key had.
    Written {
        text: &'c str,
        indent: usize,
    },
}

impl Manner {
    pub fn of(text: &str, root: &Node, line_break: &'static str) -> Self {
        let is_json = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let indent = |is_mapping| first_indent(text, root, is_mapping);
        Self {
            line_break,
            is_json,
            is_tight: is_json && !text.contains("\": "),
            mapping_indent: indent(true).unwrap_or(2).max(1),
            list_indent: indent(false).unwrap_or(0),
        }
    }

    pub fn new_line(self, indent: usize) -> String {
        format!("{}{:indent$}", self.line_break, "")
    }

    pub fn comma(self) -> &'static str {
        if self.is_tight { "," } else { ", " }
    }

    /// A string in the quotes that `old` has, which is the text of a key or a scalar.
    pub fn string_like(self, old: &str, text: &str) -> String {
        match old.chars().next() {
            Some('\'') if !text.contains(char::is_control) => format!("'{}'", text.replace('\'', "''")),
            Some('"') => quoted(text),
            _ if self.is_json || !can_be_plain(text) => quoted(text),
            _ => text.to_owned(),
        }
    }

    /// An entry of a block mapping, whose first line has no indentation. `path` leads from the mapping to the content.
    pub fn block_entry(self, path: &[Segment], content: Content, indent: usize) -> Option<String> {
        let (first, rest) = path.split_first()?;
        let key = self.string_like("", first.name()?);
        let nested = indent + self.mapping_indent;
        Some(match (rest, content) {
            ([], Content::Written { text, indent: before }) => key + &shifted(text, before, indent),
            ([], Content::Value(Value::Object(fields))) if !fields.is_empty() => {
                let entry = |(name, value): (&String, _)| {
                    Some(
                        self.new_line(nested)
                            + &self.block_entry(&[name.as_str().into()], Content::Value(value), nested)?,
                    )
                };
                format!("{key}:{}", fields.iter().map(entry).collect::<Option<String>>()?)
            }
            ([], Content::Value(value)) => format!("{key}: {}", self.flow(value)),
            ([Segment::Index(_), inside @ ..], _) => {
                let dash = indent + self.list_indent;
                format!("{key}:{}- {}", self.new_line(dash), self.block_entry(inside, content, dash + 2)?)
            }
            _ => format!("{key}:{}{}", self.new_line(nested), self.block_entry(rest, content, nested)?),
        })
    }

    /// The same between braces.
    pub fn flow_entry(self, path: &[Segment], content: Content) -> Option<String> {
        let (first, rest) = path.split_first()?;
        let key = self.string_like("", first.name()?);
        let colon = if self.is_tight { ":" } else { ": " };
        Some(match (rest, content) {
            ([], Content::Written { text, .. }) => key + text,
            ([], Content::Value(value)) => format!("{key}{colon}{}", self.flow(value)),
            ([Segment::Index(_), inside @ ..], _) => format!("{key}{colon}[{{{}}}]", self.flow_entry(inside, content)?),
            _ => format!("{key}{colon}{{{}}}", self.flow_entry(rest, content)?),
        })
    }

    pub fn flow(self, value: &Value) -> String {
        match value {
            Value::String(text) => self.string_like("", text),
            Value::Array(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|item| self.flow(item))).join(self.comma()))
            }
            Value::Object(fields) => {
                let entry =
                    |(name, value): (&String, _)| self.flow_entry(&[name.as_str().into()], Content::Value(value));
                format!("{{{}}}", Vec::from_iter(fields.iter().filter_map(entry)).join(self.comma()))
            }
            scalar => scalar.to_string(),
        }
    }
}

/// Moves all lines but the first from one indentation to another.
pub fn shifted(text: &str, before: usize, after: usize) -> String {
    let shift = |(index, line): (usize, &str)| {
        if index == 0 || line.trim_end_matches(['\r', '\n']).is_empty() {
            return line.to_owned();
        }
        let own = line.len() - line.trim_start_matches(' ').len();
        " ".repeat((own + after).saturating_sub(before)) + &line[own..]
    };
    text.split_inclusive('\n').enumerate().map(shift).collect()
}

pub fn is_flow(text: &str, collection: &Node) -> bool {
    text[collection.bytes.start..].starts_with(['{', '['])
}

/// How far the first block mapping, or block list, stands in from its key.
fn first_indent(text: &str, node: &Node, is_mapping: bool) -> Option<usize> {
    let is_block = |value: &Node| value.is_mapping == is_mapping && !value.children.is_empty() && !is_flow(text, value);
    let entries = node.children.as_chunks().0.iter().filter(|_| node.is_mapping);
    let own = entries.into_iter().find(|[_, value]| is_block(value));
    let own = own.map(|[key, value]| value.column.saturating_sub(key.column));
    own.or_else(|| node.children.iter().find_map(|child| first_indent(text, child, is_mapping)))
}

/// JSON's escapes, and one for each further character that YAML forbids or takes for a line break.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        c => c.to_string(),
    };
    Value::from(text).to_string().chars().map(escape).collect()
}

/// Whether every reader takes it for this string without quotes, in a block and between braces alike.
fn can_be_plain(text: &str) -> bool {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " ./_-".contains(c))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}
