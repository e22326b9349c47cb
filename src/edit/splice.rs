//! Replacing stretches of a text.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { bytes, text: text.into() }
    }

    pub fn insertion(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

/// `None` if two of the splices overlap. Insertions at one place keep their order.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|splice| (splice.bytes.start, splice.bytes.end));
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        out.extend([text.get(copied..splice.bytes.start)?, &splice.text]);
        copied = splice.bytes.end;
    }
    Some(out + text.get(copied..)?)
}

/// How the text ends its lines.
pub fn line_break(text: &str) -> &'static str {
    if text[line_end(text, 0)..].starts_with("\r\n") { "\r\n" } else { "\n" }
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where the line's break starts, or the text ends.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |at| offset + at)
}
