//! Lays terms out in lines, as KCL's formatter leaves them.

use super::{
    scalars,
    stanza::Code,
    term::{Block, Entry, Key, Term},
};
use crate::kcl::names;

/// A list or a dict stays on one line if that line is no longer than this.
const WIDTH: usize = 100;
/// A dict with more entries is easier to read, and to edit, with one on each line.
const MOST_ENTRIES_ON_A_LINE: usize = 3;
const INDENT: &str = "    ";

#[derive(Default)]
struct Printer {
    code: Code,
    depth: usize,
}

/// An entry, with the single entries below it that its key is dotted through.
struct Chain<'t, 'd>(Vec<&'t Entry<'d>>);

/// The code for a whole object, which always has a line for each of its fields.
pub fn object(term: &Term) -> Code {
    let mut printer = Printer::default();
    match term {
        Term::Dict(block) if !block.entries.is_empty() => printer.spread(block, ['{', '}']),
        other => printer.term(other),
    }
    printer.code.text.shrink_to_fit();
    printer.code
}

pub fn value(term: &Term) -> Code {
    let mut printer = Printer::default();
    printer.term(term);
    printer.code
}

pub fn comments(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.trim_end().to_owned()).collect()
}

impl Printer {
    fn term(&mut self, term: &Term) {
        let (block, brackets) = match term {
            Term::Scalar(value) => return scalars::write(value, &mut self.code.text),
            Term::Variable(id) => return self.code.variables.push((self.code.text.len(), *id)),
            Term::List(block) => (block, ['[', ']']),
            Term::Dict(block) => (block, ['{', '}']),
        };
        let (start, variables) = (self.code.text.len(), self.code.variables.len());
        // The formatter keeps the brackets of a list close to its only item.
        let is_single_item = matches!(term, Term::List(_)) && block.entries.len() == 1 && !has_comments(block);
        if is_single_item || is_flat(term) {
            self.join(block, brackets);
            if is_single_item || block.entries.is_empty() || self.line_length() <= WIDTH {
                return;
            }
            self.code.text.truncate(start);
            self.code.variables.truncate(variables);
        }
        self.spread(block, brackets);
    }

    fn join(&mut self, block: &Block, [open, close]: [char; 2]) {
        self.code.text.push(open);
        for (index, entry) in block.entries.iter().enumerate() {
            self.code.text.push_str(if index > 0 { ", " } else { "" });
            self.chain(&Chain::of(entry));
        }
        self.code.text.push(close);
    }

    fn spread(&mut self, block: &Block, [open, close]: [char; 2]) {
        self.code.text.push(open);
        self.depth += 1;
        for entry in &block.entries {
            let chain = Chain::of(entry);
            let mut comments = Vec::from_iter(chain.0.iter().flat_map(|link| link.above.iter().chain(&link.beside)));
            let last = chain.last();
            // Anywhere else, the formatter moves a comment to another line or breaks the line up.
            let is_one_word = is_word(&last.term) && matches!(last.key, Key::Field(_) | Key::Replacing(_));
            let beside = comments.pop_if(|_| is_one_word && !last.beside.is_empty());
            comments.iter().for_each(|comment| self.comment(comment));
            self.new_line();
            self.chain(&chain);
            self.code.text.extend(beside.into_iter().flat_map(|comment| [" ", comment.trim_end()]));
        }
        block.closing.iter().for_each(|comment| self.comment(comment));
        self.depth -= 1;
        self.new_line();
        self.code.text.push(close);
    }

    fn chain(&mut self, chain: &Chain) {
        let text = &mut self.code.text;
        for (index, link) in chain.0.iter().enumerate() {
            match link.key {
                Key::None => {}
                Key::Unpacked => text.push_str("**"),
                Key::Field(name) | Key::Replacing(name) => {
                    text.push_str(&names::attribute(name));
                    text.push_str(if index + 1 < chain.0.len() { "." } else { " = " });
                }
            }
        }
        self.term(&chain.last().term);
    }

    fn comment(&mut self, text: &str) {
        self.new_line();
        self.code.text.push_str(text.trim_end());
    }

    fn new_line(&mut self) {
        self.code.text.push('\n');
        self.code.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }

    /// In bytes, and no more than one past `WIDTH`.
    fn line_length(&self) -> usize {
        self.code.text.bytes().rev().take(WIDTH + 1).take_while(|byte| *byte != b'\n').count()
    }
}

impl<'t, 'd> Chain<'t, 'd> {
    fn of(entry: &'t Entry<'d>) -> Self {
        let is_dotted = |entry: &Entry| matches!(entry.key, Key::Field(name) if names::is_nameable(name));
        let next = |entry: &&'t Entry<'d>| match &entry.term {
            Term::Dict(Block { entries, closing }) if is_dotted(entry) && closing.is_empty() => match &entries[..] {
                [only] if is_dotted(only) => Some(only),
                _ => None,
            },
            _ => None,
        };
        Self(std::iter::successors(Some(entry), next).collect())
    }

    fn last(&self) -> &'t Entry<'d> {
        self.0[self.0.len() - 1]
    }
}

fn has_comments(block: &Block) -> bool {
    !block.closing.is_empty() || block.entries.iter().any(|entry| !entry.above.is_empty() || !entry.beside.is_empty())
}

/// Whether it is a variable, or a scalar on one line.
fn is_word(term: &Term) -> bool {
    match term {
        Term::Scalar(value) => !scalars::has_several_lines(value),
        Term::Variable(_) => true,
        Term::List(_) | Term::Dict(_) => false,
    }
}

/// Whether it is a list or a small dict with nothing nested in it and no comment.
fn is_flat(term: &Term) -> bool {
    let is_plain = |entry| {
        let chain = Chain::of(entry);
        is_word(&chain.last().term) && chain.0.iter().all(|link| link.above.is_empty() && link.beside.is_empty())
    };
    match term {
        Term::Dict(block) if block.entries.len() > MOST_ENTRIES_ON_A_LINE => false,
        Term::Dict(block) | Term::List(block) => block.closing.is_empty() && block.entries.iter().all(is_plain),
        Term::Scalar(_) | Term::Variable(_) => false,
    }
}
