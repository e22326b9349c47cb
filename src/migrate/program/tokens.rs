//! Cuts KCL into tokens, so that nothing in a string or a comment is taken for code.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// A name, a keyword or a number.
    Word,
    Text,
    LineBreak,
    Punctuation,
}

#[derive(Debug, Clone)]
pub struct Token<'t> {
    pub sort: Sort,
    pub text: &'t str,
    pub bytes: Range<usize>,
    /// For an opening bracket, the index of the token that closes it. For all others, their own.
    pub last: usize,
    /// How many brackets are open around it.
    pub depth: usize,
}

pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut all, mut open, mut start): (Vec<Token>, Vec<usize>, _) = (Vec::new(), Vec::new(), 0);
    while start < code.len() {
        let (sort, length) = first_token(&code[start..]);
        let (bytes, index) = (start..start + length, all.len());
        start = bytes.end;
        let Some(sort) = sort else { continue };
        let text = &code[bytes.clone()];
        if let Some(opening) = open.pop_if(|_| matches!(text, ")" | "]" | "}")) {
            all[opening].last = index;
        }
        all.push(Token { sort, text, bytes, last: index, depth: open.len() });
        open.extend(matches!(text, "(" | "[" | "{").then_some(index));
    }
    all
}

/// The sort and the length of what the code starts with. White space and comments have no sort.
fn first_token(code: &str) -> (Option<Sort>, usize) {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let quoted = code.strip_prefix(['r', 'R']).unwrap_or(code);
    match code.chars().next().unwrap_or_default() {
        _ if quoted.starts_with(['"', '\'']) => (Some(Sort::Text), code.len() - quoted.len() + string_length(quoted)),
        '#' => (None, code.find('\n').unwrap_or(code.len())),
        '\n' => (Some(Sort::LineBreak), 1),
        // It joins two lines.
        '\\' => (None, code.find('\n').map_or(code.len(), |at| at + 1)),
        c if c.is_whitespace() => (None, c.len_utf8()),
        c if is_in_word(c) => (Some(Sort::Word), code.find(|c| !is_in_word(c)).unwrap_or(code.len())),
        _ if ["**", "==", "!=", "<=", ">=", "+=", "|=", "->"].iter().any(|pair| code.starts_with(pair)) => {
            (Some(Sort::Punctuation), 2)
        }
        c => (Some(Sort::Punctuation), c.len_utf8()),
    }
}

/// A backslash keeps the next character from ending a string, even a raw one.
fn string_length(code: &str) -> usize {
    let quotes = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| code.starts_with(quotes)).unwrap_or_default();
    let mut characters = code.char_indices().skip(quotes.len());
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => _ = characters.next(),
            _ if code[at..].starts_with(quotes) => return at + quotes.len(),
            _ => {}
        }
    }
    code.len()
}
