//! Reads the dicts and lists that a program spells out. All other code is a value that is not known.

use std::{cell::Cell, ops::Range};

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};

use super::tokens::{Sort, Token};
use crate::{base::limits, migrate::actions::UNKNOWN};

/// Variables that use each other can stand for a value of any size, so only so many are followed for one literal.
const MOST_VARIABLES: usize = 1_000;

pub struct Expr {
    pub bytes: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    Scalar(Value),
    Unknown,
    List(Vec<Expr>),
    Dict(Dict),
}

pub struct Dict {
    /// The index of the first token of the schema's name in front of it, such as `v1` in `v1.Pod {}`.
    pub schema: Option<usize>,
    pub braces: Range<usize>,
    pub entries: Vec<Entry>,
    /// Where its last line of code ends.
    pub last_end: Option<usize>,
    /// Whether a condition or a `**` may give it other entries.
    pub is_open: bool,
}

pub struct Entry {
    /// The parts of a dotted key.
    pub keys: Vec<Key>,
    pub key_bytes: Range<usize>,
    pub is_renamed: bool,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Key {
    pub name: String,
    pub spelling: String,
}

pub struct Reader<'t> {
    tokens: &'t [Token<'t>],
    /// The tokens of the value of each variable that is set once, at the top of the file.
    variables: HashMap<&'t str, Range<usize>>,
    variables_left: Cell<usize>,
}

impl<'t> Reader<'t> {
    pub fn new(tokens: &'t [Token<'t>]) -> Self {
        let mut reader = Self { tokens, variables: HashMap::default(), variables_left: Cell::new(0) };
        let mut unsure = HashSet::default();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.sort == Sort::Word) {
            let (previous, next) = (index.checked_sub(1).map(|at| &tokens[at]), reader.text(index + 1));
            let is_assigned = reader.starts_statement(index) && next == "=";
            if is_assigned && !reader.variables.contains_key(token.text) {
                let end = reader.statement_end(index + 2);
                reader.variables.insert(token.text, index + 2..end);
            } else {
                // It is changed later, or a key, a parameter or a loop has its name.
                let is_bound = matches!(next, "=" | ":" | "+=" | "|=" | "in")
                    || previous.is_some_and(|one| matches!(one.text, "for" | "lambda"))
                    || token.depth == 0 && previous.is_none_or(|one| one.sort == Sort::LineBreak);
                unsure.extend((is_bound && previous.is_none_or(|one| one.text != ".")).then_some(token.text));
            }
        }
        reader.variables.retain(|name, _| !unsure.contains(name));
        reader
    }

    /// The dict that opens at a token.
    pub fn dict_at(&self, brace: usize) -> Dict {
        self.variables_left.set(MOST_VARIABLES);
        self.dict(brace, None, 0)
    }

    /// The value that a type such as `v1.Pod` or `[v1.Pod]` describes, if it is that of a variable at the top of the
    /// file or of a lambda's result. `name` is the range of the schema's name.
    pub fn typed_by(&self, mut name: Range<usize>) -> Option<Expr> {
        while self.text(name.start.checked_sub(1)?) == "[" && self.text(name.end) == "]" {
            name = name.start - 1..name.end + 1;
        }
        let value = match (self.text(name.start - 1), self.text(name.end)) {
            ("->", "{") => self.items(name.end).0.pop()?,
            (":", "=") if self.starts_statement(name.start.checked_sub(2)?) => {
                name.end + 1..self.statement_end(name.end)
            }
            _ => return None,
        };
        self.variables_left.set(MOST_VARIABLES);
        Some(self.expr(value, 0))
    }

    /// Whether a token starts a statement at the top of the file.
    pub fn starts_statement(&self, index: usize) -> bool {
        let (token, previous) = (&self.tokens[index], index.checked_sub(1).map(|at| &self.tokens[at]));
        token.depth == 0 && previous.is_none_or(|one| one.sort == Sort::LineBreak && one.bytes.end == token.bytes.start)
    }

    /// The line break that ends the statement of a token, or else the end of the file.
    pub fn statement_end(&self, index: usize) -> usize {
        self.find(index..self.tokens.len(), |token| token.sort == Sort::LineBreak)
    }

    fn text(&self, index: usize) -> &'t str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The first token outside all brackets that passes the test, or else the end of the range.
    fn find(&self, range: Range<usize>, test: impl Fn(&Token) -> bool) -> usize {
        let mut index = range.start;
        while index < range.end && !test(&self.tokens[index]) {
            index = self.tokens[index].last + 1;
        }
        index.min(range.end)
    }

    /// What stands between the commas and line breaks in a pair of brackets, up to any `for`.
    fn items(&self, opening: usize) -> (Vec<Range<usize>>, bool) {
        let closing = self.tokens[opening].last;
        let stop = self.find(opening + 1..closing, |token| token.text == "for");
        let (mut items, mut start) = (Vec::new(), opening + 1);
        while start < stop {
            let end = self.find(start..stop, |token| token.sort == Sort::LineBreak || token.text == ",");
            items.extend((end > start).then_some(start..end));
            start = end + 1;
        }
        (items, stop < closing)
    }

    /// An item without the `if x:` or `else:` in front of it, and whether it had one.
    fn unconditional(&self, item: Range<usize>) -> (Range<usize>, bool) {
        if !matches!(self.text(item.start), "if" | "elif" | "else") {
            return (item, false);
        }
        ((self.find(item.clone(), |token| token.text == ":") + 1).min(item.end)..item.end, true)
    }

    fn expr(&self, range: Range<usize>, depth: usize) -> Expr {
        let all = &self.tokens[range.clone()];
        let (Some(first), Some(last)) = (all.first(), all.last()) else {
            return Expr { bytes: 0..0, shape: Shape::Unknown };
        };
        let name_end = self.find(range.clone(), |token| token.sort != Sort::Word && token.text != ".");
        let is_name = all[..name_end - range.start].iter().skip(1).step_by(2).all(|token| token.text == ".");
        let is_bracketed = is_name && name_end < range.end - 1 && self.tokens[name_end].last == range.end - 1;
        let shape = match (self.text(name_end), self.variables.get(first.text)) {
            _ if depth > limits::DEPTH => Shape::Unknown,
            (_, Some(value)) if all.len() == 1 && self.variables_left.get() > 0 => {
                self.variables_left.update(|left| left - 1);
                self.expr(value.clone(), depth + 1).shape
            }
            ("{", _) if is_bracketed => {
                Shape::Dict(self.dict(name_end, (name_end > range.start).then_some(range.start), depth))
            }
            ("[", _) if is_bracketed && name_end == range.start => {
                let items = self.items(name_end).0.into_iter().map(|item| self.unconditional(item).0);
                Shape::List(items.filter(|item| !item.is_empty()).map(|item| self.expr(item, depth + 1)).collect())
            }
            _ if all.len() == 1 => scalar(first).map_or(Shape::Unknown, Shape::Scalar),
            _ => Shape::Unknown,
        };
        Expr { bytes: first.bytes.start..last.bytes.end, shape }
    }

    fn dict(&self, brace: usize, schema: Option<usize>, depth: usize) -> Dict {
        let (items, is_comprehension) = self.items(brace);
        let mut dict = Dict {
            schema,
            braces: self.tokens[brace].bytes.start..self.tokens[self.tokens[brace].last].bytes.end,
            entries: Vec::new(),
            last_end: items.last().map(|item| self.tokens[item.end - 1].bytes.end),
            is_open: is_comprehension,
        };
        for item in items.into_iter().filter(|_| !is_comprehension) {
            let (item, has_condition) = self.unconditional(item);
            dict.is_open |= has_condition;
            if self.text(item.start) == "**" && !item.is_empty() {
                match self.expr(item.start + 1..item.end, depth + 1).shape {
                    Shape::Dict(inner) => {
                        dict.is_open |= inner.is_open;
                        dict.entries.extend(inner.entries);
                    }
                    _ => dict.is_open = true,
                }
            } else if let Some(entry) = self.entry(item.clone(), depth) {
                dict.entries.push(entry);
            } else {
                dict.is_open |= !item.is_empty();
            }
        }
        dict
    }

    fn entry(&self, item: Range<usize>, depth: usize) -> Option<Entry> {
        let operator = self.find(item.clone(), |token| matches!(token.text, "=" | ":" | "+="));
        let written = Some(&self.tokens[item.start..operator]).filter(|_| operator < item.end)?;
        let key = |token: &Token| {
            let name = match token.sort {
                Sort::Word => token.text.trim_start_matches('$').to_owned(),
                _ => scalar(token)?.as_str()?.to_owned(),
            };
            Some(Key { name, spelling: token.text.to_owned() })
        };
        written.iter().skip(1).step_by(2).all(|token| token.text == ".").then_some(())?;
        Some(Entry {
            keys: written.iter().step_by(2).map(key).collect::<Option<_>>()?,
            key_bytes: written.first()?.bytes.start..written.last()?.bytes.end,
            is_renamed: false,
            value: self.expr(operator + 1..item.end, depth + 1),
        })
    }
}

/// `None` for all but the plainest spellings. Any other is copied as the code that it is.
fn scalar(token: &Token) -> Option<Value> {
    match (token.sort, token.text) {
        (Sort::Word, "True") => Some(true.into()),
        (Sort::Word, "False") => Some(false.into()),
        (Sort::Word, "None" | "Undefined") => Some(Value::Null),
        (Sort::Word, digits) => digits.parse::<i64>().ok().map(Value::from),
        (Sort::Text, quoted) => {
            let text = quoted.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
            (!text.contains(['"', '\'', '\\']) && !text.contains("${")).then(|| text.into())
        }
        _ => None,
    }
}

impl Expr {
    /// Adds the dicts without a schema that it is or lists. Returns whether all else in it is a constructor.
    pub fn gather_plain_dicts(self, found: &mut Vec<Dict>) -> bool {
        match self.shape {
            Shape::Dict(dict) => found.extend(dict.schema.is_none().then_some(dict)),
            Shape::List(items) => return items.into_iter().all(|item| item.gather_plain_dicts(found)),
            Shape::Scalar(_) => {}
            Shape::Unknown => return false,
        }
        true
    }

    /// What is not known is a string of [`UNKNOWN`] and its code.
    fn value(&self, code: &str) -> Value {
        match &self.shape {
            Shape::Scalar(value) => value.clone(),
            Shape::Unknown => format!("{UNKNOWN}{}", &code[self.bytes.clone()]).into(),
            Shape::List(items) => items.iter().map(|item| item.value(code)).collect(),
            Shape::Dict(dict) => dict.value(code),
        }
    }
}

impl Dict {
    pub fn value(&self, code: &str) -> Value {
        let mut all = Value::Object(Map::from_iter(self.is_open.then(|| (UNKNOWN.to_owned(), Value::Null))));
        for entry in &self.entries {
            let wrap = |inner, key: &Key| Map::from_iter([(key.name.clone(), inner)]).into();
            merge(&mut all, entry.keys.iter().take(limits::DEPTH).rev().fold(entry.value.value(code), wrap));
        }
        all
    }
}

fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(fields), Value::Object(more)) => {
            more.into_iter().for_each(|(name, inner)| merge(fields.entry(name).or_insert(Value::Null), inner));
        }
        // A dotted key adds to a value that is not known.
        (into @ Value::String(_), Value::Object(mut more)) => {
            more.insert(UNKNOWN.to_owned(), Value::Null);
            *into = more.into();
        }
        (into, more) => *into = more,
    }
}
