//! Makes terms from values. The value alone decides what a term means. The way it was written only adds comments and
//! variables, and a variable is used only where it is equal to the value.

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::{
    modules::Constructor,
    printer, scalars,
    stanza::{Code, Stanza, Statement, Subject},
    term::{Block, Entry, Key, StatementId, Term},
};
use crate::{
    base::path::Segment,
    document::{Comments, Node},
};

pub struct Builder<'d, 'c> {
    comments: Comments<'d>,
    anchors: HashMap<&'d str, (StatementId, &'d Value)>,
    stanza: Stanza<'c>,
}

/// One document that is to be printed.
pub struct Root<'d, 'c> {
    pub value: &'d Value,
    /// `None` if its text has no comment and no anchor.
    pub node: Option<&'d Node>,
    pub subject: Subject,
    pub constructor: Option<&'c Constructor>,
    /// Whether the rest of the text's comments are its own.
    pub is_last: bool,
}

/// The variables that a merge key names, each with its entries. The first wins.
type Merged<'d> = Vec<(StatementId, &'d Map<String, Value>)>;

impl<'d, 'c> Builder<'d, 'c> {
    pub fn new(comments: Comments<'d>) -> Self {
        Self { comments, anchors: HashMap::default(), stanza: Stanza::default() }
    }

    pub fn add(&mut self, Root { value, node, subject, constructor, is_last }: Root<'d, 'c>) {
        let mut comments = self.take_above(node.map(|node| node.children.first().unwrap_or(node)));
        let constants = constructor.filter(|one| one.is_kind).map_or(&[][..], |_| &["apiVersion", "kind"]);
        let is_shared = node.is_some_and(|node| node.anchor.is_some() || node.alias.is_some());
        let mut term = match value {
            Value::Object(fields) if !is_shared => Term::Dict(self.dict(fields, node, constants, 1)),
            _ => self.term(value, node, 1),
        };
        if constructor.is_some() && matches!(term, Term::Variable(_)) {
            term = Term::Dict(Block { entries: vec![Entry::new(Key::Unpacked, term)], closing: Vec::new() });
        }
        let rest = self.comments.take_before(if is_last { usize::MAX } else { 0 });
        match &mut term {
            Term::Dict(block) | Term::List(block) if !block.entries.is_empty() => block.closing.extend(rest),
            _ => comments.extend(rest),
        }
        let code = printer::object(&term);
        self.stanza.statements.push(Statement { comments: printer::comments(&comments), subject, constructor, code });
    }

    pub fn finish(mut self) -> Stanza<'c> {
        Stanza { loose_comments: printer::comments(&self.comments.take_before(usize::MAX)), ..self.stanza }
    }

    /// `column` is that of the key or the dash that the value stands under.
    fn term(&mut self, value: &'d Value, node: Option<&'d Node>, column: usize) -> Term<'d> {
        let aliased = node.and_then(|node| self.anchors.get(node.alias.as_deref()?));
        if let Some((id, _)) = aliased.filter(|(_, anchored)| *anchored == value) {
            return Term::Variable(*id);
        }
        let mut term = match value {
            Value::Object(fields) => Term::Dict(self.dict(fields, node, &[], column)),
            Value::Array(items) => Term::List(self.list(items, node, column)),
            Value::Number(number) if let Some(text) = scalars::large_number(number) => {
                let code = Code { text, variables: Vec::new() };
                Term::Variable(self.declare("large_number", vec![format!("# {number}")], code))
            }
            scalar => Term::Scalar(scalar),
        };
        let Some(anchor) = node.and_then(|node| node.anchor.as_deref()) else { return term };
        if let Term::Dict(block) = &mut term {
            // It may be merged after another mapping that has the same keys.
            for entry in &mut block.entries {
                if let Key::Field(name) = entry.key {
                    entry.key = Key::Replacing(name);
                }
            }
        }
        let id = self.declare(anchor, Vec::new(), printer::value(&term));
        self.anchors.insert(anchor, (id, value));
        Term::Variable(id)
    }

    fn declare(&mut self, name: &str, comments: Vec<String>, code: Code) -> StatementId {
        let subject = Subject::Value { name: name.to_owned() };
        self.stanza.statements.push(Statement { comments, subject, constructor: None, code });
        self.stanza.statements.len() - 1
    }

    fn list(&mut self, items: &'d [Value], node: Option<&'d Node>, column: usize) -> Block<'d> {
        let mut entries = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let written = node.and_then(|node| node.children.get(index));
            let above = self.take_above(written);
            entries.push(Entry { above, ..self.entry(Key::None, item, written, node.map_or(0, |node| node.column)) });
        }
        self.close(entries, node, column)
    }

    /// `constants` are the fields that the schema fills in.
    fn dict(
        &mut self,
        fields: &'d Map<String, Value>,
        node: Option<&'d Node>,
        constants: &[&str],
        column: usize,
    ) -> Block<'d> {
        let merged = self.merged(fields, node);
        let unpacked = merged.iter().rev().map(|(id, _)| Entry::new(Key::Unpacked, Term::Variable(*id)));
        let mut entries = Vec::from_iter(unpacked);
        if let Some((first, (key, value))) = entries.first_mut().zip(written_at(node, "<<"))
            && node.is_some_and(|node| std::ptr::eq(&node.children[0], key))
        {
            first.above = self.take_above(Some(key));
            first.beside.extend(self.comments.take_adjacent(value.bytes.end));
        }
        for (name, value) in fields {
            let (key_node, written) = written_at(node, name).unzip();
            let inherited = merged.iter().find_map(|(_, source)| source.get(name));
            let key = match inherited {
                Some(inherited) if written.is_none() && inherited == value => continue,
                Some(_) => Key::Replacing(name),
                None if constants.contains(&name.as_str()) => continue,
                None => Key::Field(name),
            };
            if name.starts_with('_') {
                self.stanza.private_keys.insert(name.clone());
            }
            let above = self.take_above(key_node);
            entries.push(Entry { above, ..self.entry(key, value, written, key_node.map_or(0, |key| key.column)) });
        }
        self.close(entries, node, column)
    }

    /// Leaves out a mapping that has no variable, or has a key that the result lacks. Its keys are then written out.
    fn merged(&self, fields: &Map<String, Value>, node: Option<&'d Node>) -> Merged<'d> {
        let Some((_, sources)) = written_at(node, "<<").filter(|_| !fields.contains_key("<<")) else {
            return Vec::new();
        };
        let listed = if sources.is_mapping { &[][..] } else { &sources.children };
        let variable = |source: &Node| {
            let (id, value) = self.anchors.get(source.alias.as_deref()?)?;
            Some((*id, value.as_object().filter(|entries| entries.keys().all(|key| fields.contains_key(key)))?))
        };
        [sources].into_iter().chain(listed).filter_map(variable).collect()
    }

    fn entry(&mut self, key: Key<'d>, value: &'d Value, node: Option<&'d Node>, column: usize) -> Entry<'d> {
        let term = self.term(value, node, column);
        // Such as the comment after the `|` of a block scalar.
        let mut inside = node.map(|node| self.comments.take_before(node.bytes.end)).unwrap_or_default();
        inside.extend(node.and_then(|node| self.comments.take_adjacent(node.bytes.end)));
        Entry { beside: inside, ..Entry::new(key, term) }
    }

    fn close(&mut self, entries: Vec<Entry<'d>>, node: Option<&Node>, column: usize) -> Block<'d> {
        let mut closing = Vec::new();
        // The formatter moves comments out of an empty block.
        if let Some(node) = node.filter(|node| !entries.is_empty() && !node.children.is_empty()) {
            closing = self.comments.take_before(node.bytes.end);
            closing.extend(self.comments.take_indented(node.bytes.end, column));
        }
        Block { entries, closing }
    }

    fn take_above(&mut self, node: Option<&Node>) -> Vec<&'d str> {
        node.map(|node| self.comments.take_before(node.bytes.start)).unwrap_or_default()
    }
}

/// The key and the value of a field that a mapping spells out.
fn written_at<'d>(mapping: Option<&'d Node>, name: &str) -> Option<(&'d Node, &'d Node)> {
    let (key, value) = mapping?.child(&Segment::from(name))?;
    Some((key?, value))
}
