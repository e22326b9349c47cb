//! Finds the places where a program reads an attribute that is being renamed. KCL gives such a read of a dict the
//! value `Undefined`, so the output would change in silence.

use std::collections::BTreeSet;

use super::{
    literal::Reader,
    tokens::{Sort, Token},
};

/// What the edits of a file's literals take away.
#[derive(Default)]
pub struct Renames {
    pub attributes: BTreeSet<String>,
    /// Where in the code the reshaped objects and their edits are.
    pub offsets: BTreeSet<usize>,
}

impl Renames {
    /// The offset and the attribute of each read that starts at a variable whose value is reshaped.
    pub fn reads<'r>(&'r self, tokens: &[Token], reader: &Reader) -> Vec<(usize, &'r str)> {
        if self.attributes.is_empty() {
            return Vec::new();
        }
        let is_reshaped = |index: &usize| {
            let bytes = tokens[*index].bytes.start..tokens[reader.statement_end(*index) - 1].bytes.end;
            self.offsets.range(bytes).next().is_some()
        };
        let statements =
            (0..tokens.len()).filter(|index| tokens[*index].sort == Sort::Word && reader.starts_statement(*index));
        let variables = BTreeSet::from_iter(statements.filter(is_reshaped).map(|index| tokens[index].text));
        let read = |(index, token): (usize, &Token)| {
            let names = match token.sort {
                Sort::Word if index == 0 || tokens[index - 1].text != "." => selected(tokens, index),
                Sort::Text => interpolated(token.text),
                _ => return None,
            };
            let after_variable = names.iter().skip_while(|name| !variables.contains(**name)).skip(1);
            Some((token.bytes.start, after_variable.copied().find_map(|name| self.attributes.get(name))?.as_str()))
        };
        tokens.iter().enumerate().filter_map(read).collect()
    }
}

/// The names in a chain such as `a.b[0]?.c["d"]`. There are none in the key of an entry.
fn selected<'t>(tokens: &[Token<'t>], start: usize) -> Vec<&'t str> {
    let (mut names, mut index) = (vec![tokens[start].text], start + 1);
    while let [token, next, ..] = &tokens[index.min(tokens.len())..] {
        index = match token.text {
            "?" => index + 1,
            "." => index + 2,
            "[" => token.last + 1,
            "=" | ":" if tokens[start].depth > 0 && !matches!(tokens[start - 1].text, "if" | "elif") => {
                return Vec::new();
            }
            _ => break,
        };
        names.extend((token.text == "." || next.sort == Sort::Text).then(|| next.text.trim_matches(['"', '\''])));
    }
    names
}

/// The names in the `${…}` of a string.
fn interpolated(text: &str) -> Vec<&str> {
    let expressions = text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    expressions.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
}
