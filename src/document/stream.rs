//! Cuts a text into parts that parse independently, so that a bundle can use every core.

use std::sync::Arc;

use crate::base::error::Position;

/// A stretch of a text, such as that between two `---` lines.
#[derive(Debug, Clone, Copy)]
pub struct Part<'t> {
    pub file: &'t Arc<str>,
    pub text: &'t str,
    /// Where it starts, both counted from 1.
    pub line: usize,
    pub column: usize,
}

pub fn split<'t>(file: &'t Arc<str>, text: &'t str) -> Vec<Part<'t>> {
    // JSON has no `---` lines, and the largest inputs are JSON.
    let whole = Part { file, text, line: 1, column: 1 };
    if text.starts_with('{') && !text.contains("\n---") && !text.contains("\n{") { vec![whole] } else { whole.split() }
}

/// Whether a document starts on the line after this line break: with `---`, or as the next of a stream of JSON objects.
pub fn is_boundary(text: &[u8], line_break: usize) -> bool {
    let (before, after) = (&text[..line_break], &text[line_break + 1..]);
    let is_directive = |line: &[u8]| line.starts_with(b"%");
    match after {
        [b'-', b'-', b'-', next, ..] if next.is_ascii_whitespace() => {
            let lines = before.rsplit(|byte| *byte == b'\n');
            !lines
                .into_iter()
                .find(|line| !line.trim_ascii().is_empty() && !line.starts_with(b"#"))
                .is_some_and(is_directive)
        }
        [b'{', ..] => text.starts_with(b"{") && before.trim_ascii_end().ends_with(b"}"),
        _ => false,
    }
}

impl<'t> Part<'t> {
    pub fn split(self) -> Vec<Self> {
        let breaks =
            self.text.match_indices('\n').map(|(at, _)| at).filter(|at| is_boundary(self.text.as_bytes(), *at));
        let starts: Vec<usize> = [0].into_iter().chain(breaks.map(|at| at + 1)).chain([self.text.len()]).collect();
        self.cut(starts.windows(2).map(|pair| &self.text[pair[0]..pair[1]]))
    }

    /// The position in the file of a line and column of this part.
    pub fn position(self, line: usize, column: usize) -> Position {
        let (line, column) = (line.max(1), column.max(1));
        let indent = if line == 1 { self.column - 1 } else { 0 };
        Position { file: self.file.clone(), line: self.line + line - 1, column: indent + column }
    }

    /// `texts` are stretches of this part, in order.
    pub fn cut(self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Self> {
        let mut last = self;
        let part = |text: &'t str| {
            let offset = |text: &str| text.as_ptr().addr() - self.text.as_ptr().addr();
            let passed = &self.text[offset(last.text)..offset(text)];
            let column = passed.rsplit_once('\n').map_or((last.column, passed), |(_, rest)| (1, rest));
            let line = last.line + passed.bytes().filter(|byte| *byte == b'\n').count();
            last = Self { text, line, column: column.0 + column.1.chars().count(), ..self };
            last
        };
        texts.into_iter().map(part).collect()
    }
}
