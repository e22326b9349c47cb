//! Cuts a text into parts that parse independently, so that a bundle can use every core.

use std::sync::Arc;

use crate::base::error::Position;

/// In bytes.
const LONGEST_QUOTED_LINE: usize = 400;

/// A stretch of a text, such as that between two `---` lines.
#[derive(Debug, Clone, Copy)]
pub struct Part<'t> {
    pub file: &'t Arc<str>,
    pub text: &'t str,
    /// Where it starts, both counted from 1.
    pub line: usize,
    pub column: usize,
    /// How many bytes of the file's text come before it.
    pub offset: usize,
}

/// Turns byte offsets into lines and columns. It only moves forward, so a whole text takes linear time.
pub struct Cursor<'t> {
    text: &'t str,
    offset: usize,
    /// Both are counted from 1, and the column is in characters.
    pub line: usize,
    pub column: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    pub fn advance_to(&mut self, offset: usize) {
        let Some(passed) = self.text.get(self.offset..offset) else { return };
        for (at, character) in passed.char_indices() {
            let ends_line = match character {
                '\r' => !self.text[self.offset + at..].starts_with("\r\n"),
                other => other == '\n',
            };
            let is_byte_order_mark = character == '\u{feff}' && self.column == 1;
            if ends_line {
                self.line += 1;
                self.column = 1;
            } else if !is_byte_order_mark {
                self.column += 1;
            }
        }
        self.offset = offset;
    }
}

pub fn split<'t>(file: &'t Arc<str>, text: &'t str) -> Vec<Part<'t>> {
    // JSON has no `---` lines, and the largest inputs are JSON.
    let whole = Part::whole(file, text);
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
    pub fn whole(file: &'t Arc<str>, text: &'t str) -> Self {
        Self { file, text, line: 1, column: 1, offset: 0 }
    }

    /// Cuts it before each document.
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

    /// The position in the file of a byte of this part.
    pub fn position_at(self, offset: usize) -> Position {
        let mut cursor = Cursor::new(self.text);
        cursor.advance_to(offset);
        self.position(cursor.line, cursor.column)
    }

    /// The line that holds a byte of the file, for quoting in a report. What precedes this part on its first line is
    /// blanked. `None` if the line is too long to be worth showing.
    pub fn quoted_line(self, file_offset: usize) -> Option<String> {
        let offset = file_offset.checked_sub(self.offset).filter(|offset| *offset <= self.text.len())?;
        // Looking no further than this keeps the cost of a finding independent of the length of its line.
        let window_start = self.text.floor_char_boundary(offset.saturating_sub(LONGEST_QUOTED_LINE + 2));
        let window_end = self.text.ceil_char_boundary(offset + LONGEST_QUOTED_LINE + 2);
        let line_break = self.text.get(window_start..offset)?.rfind(['\r', '\n']);
        let start = line_break.map_or(window_start, |at| window_start + at + 1);
        let line = self.text[start..window_end].split(['\r', '\n']).next()?;
        let indent = if start == 0 { self.column - 1 } else { 0 };
        (indent + line.len() <= LONGEST_QUOTED_LINE).then(|| " ".repeat(indent) + line)
    }

    /// Makes a part of each of `texts`, which are slices of this part's text, in order.
    pub fn cut(self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Self> {
        let mut parts = Vec::new();
        let mut last = self;
        for text in texts {
            let start = text.as_ptr().addr() - self.text.as_ptr().addr();
            let passed = &self.text[last.offset - self.offset..start];
            let line = last.line + passed.bytes().filter(|byte| *byte == b'\n').count();
            let column = match passed.rsplit_once('\n') {
                Some((_, last_line)) => 1 + last_line.chars().count(),
                None => last.column + passed.chars().count(),
            };
            last = Self { file: self.file, text, line, column, offset: self.offset + start };
            parts.push(last);
        }
        parts
    }
}
