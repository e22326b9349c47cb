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
    let is_marker = |rest: &str| rest.chars().next().is_none_or(char::is_whitespace);
    let is_prologue = |part: &str| part.lines().all(|line| line.trim().is_empty() || line.starts_with(['%', '#']));
    let (mut parts, mut start, mut line) = (Vec::new(), 0, 1);
    // JSON has no such lines, and the largest inputs are JSON.
    let markers = (!text.starts_with('{') || text.contains("\n---")).then(|| text.match_indices("\n---"));
    for (at, _) in markers.into_iter().flatten().filter(|(at, _)| is_marker(&text[at + 4..])) {
        let part = &text[start..=at];
        if !(part.contains('%') && is_prologue(part)) {
            parts.push(Part { file, text: part, line, column: 1 });
            line += part.bytes().filter(|byte| *byte == b'\n').count();
            start = at + 1;
        }
    }
    parts.push(Part { file, text: &text[start..], line, column: 1 });
    parts
}

impl<'t> Part<'t> {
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
