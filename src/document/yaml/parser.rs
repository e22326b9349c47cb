//! Runs `libyaml-safer`, and gives its events with their byte offsets. No other file uses that crate.
//!
//! Version 0.3.0 panics on three inputs, which this file keeps from it:
//! - a block scalar whose last line has no line break, and a `\` at the very end of a quoted scalar. We add a final
//!   line break, as kubectl does.
//! - a tag directly before a comma, as in `[!a, b]`. See `find_tag_before_comma`.

use std::{
    borrow::Cow,
    io::{BufReader, Chain, Cursor, Read},
    ops::Range,
};

use libyaml_safer::{Encoding, EventData, Mark, Parser, ScalarStyle};

use super::{fault::Fault, surrogates};
use crate::{
    base::limits,
    document::event::{Event, EventKind, Scalar, Style},
};

const BYTE_ORDER_MARK: char = '\u{feff}';
/// The parser widens all that it is handed to four bytes a character, so it gets the text in small pieces.
const PIECE_BYTES: usize = 4096;

type Input<'t> = BufReader<Chain<Cursor<Cow<'t, [u8]>>, &'static [u8]>>;

/// A stretch of the text, and the shorter text that the parser reads in its place.
type Edit = (Range<usize>, String);

/// From this offset of what the parser reads, the text itself is so many bytes ahead because of edits.
struct Shift {
    from: usize,
    bytes: usize,
}

/// The events of all the documents of a text. Nothing follows a fault.
pub struct Events<'t> {
    text: &'t str,
    parser: Parser<Input<'t>>,
    shifts: Vec<Shift>,
    depth: usize,
    /// The depth just outside the outermost flow collection that is open.
    brackets_depth: Option<usize>,
    is_finished: bool,
}

impl<'t> Events<'t> {
    pub fn new(text: &'t str) -> Result<Self, Fault> {
        let pairs = surrogates::find_pairs(text);
        let masked = surrogates::masked(text, &pairs);
        if let Some(offset) = find_tag_before_comma(&masked) {
            return Err(Fault::syntax(offset, "a tag must be followed by a space"));
        }
        Ok(Self::unguarded(text, respell_pairs(&masked, pairs)?))
    }

    fn unguarded(text: &'t str, mut edits: Vec<Edit>) -> Self {
        // Files that were joined with `cat` keep their byte order marks, which libyaml would count as indentation.
        for (at, mark) in text.match_indices(BYTE_ORDER_MARK) {
            if at == 0 || text[..at].ends_with('\n') {
                edits.push((at..at + mark.len(), String::new()));
            }
        }
        edits.sort_by_key(|(bytes, _)| bytes.start);
        let (bytes, shifts) = apply(text, &edits);
        let final_break: &[u8] = if bytes.ends_with(b"\n") { b"" } else { b"\n" };
        let mut parser = Parser::new();
        parser.set_encoding(Encoding::Utf8);
        parser.set_input(BufReader::with_capacity(PIECE_BYTES, Cursor::new(bytes).chain(final_break)));
        Self { text, parser, shifts, depth: 0, brackets_depth: None, is_finished: false }
    }

    fn offset(&self, mark: Mark) -> usize {
        let index = mark.index as usize;
        let earlier_shifts = &self.shifts[..self.shifts.partition_point(|shift| shift.from <= index)];
        self.text.floor_char_boundary(index + earlier_shifts.last().map_or(0, |shift| shift.bytes))
    }

    fn next_event(&mut self) -> Result<Option<Event>, Fault> {
        loop {
            let event = self.parser.parse().map_err(|error| self.explain(&error))?;
            let mut bytes = self.offset(event.start_mark)..self.offset(event.end_mark);
            let (kind, anchor, has_tag) = match event.data {
                EventData::StreamEnd => return Ok(None),
                EventData::StreamStart { .. } | EventData::DocumentStart { .. } | EventData::DocumentEnd { .. } => {
                    continue;
                }
                EventData::Alias { anchor } => (EventKind::Alias(anchor), None, false),
                EventData::Scalar { anchor, tag, value, style, .. } => {
                    let has_tag = tag.is_some();
                    (
                        EventKind::Scalar(Scalar {
                            text: value,
                            style: style_of(style),
                            tag,
                            is_in_brackets: self.brackets_depth.is_some(),
                        }),
                        anchor,
                        has_tag,
                    )
                }
                EventData::SequenceStart { anchor, tag, .. } => (EventKind::SequenceStart, anchor, tag.is_some()),
                EventData::MappingStart { anchor, tag, .. } => (EventKind::MappingStart, anchor, tag.is_some()),
                EventData::SequenceEnd | EventData::MappingEnd => (EventKind::CollectionEnd, None, false),
            };
            if anchor.is_some() || has_tag {
                bytes.start = bytes.end - after_anchor_and_tag(self.text.get(bytes.clone()).unwrap_or_default()).len();
            }
            // The parser's time grows with the square of the depth, so the limit is applied while it runs.
            let before = self.depth;
            self.depth = depth_after(before, &kind, bytes.start)?;
            if self.depth > before && self.text[bytes.clone()].ends_with(['[', '{']) {
                self.brackets_depth.get_or_insert(before);
            }
            self.brackets_depth = self.brackets_depth.filter(|outside| *outside < self.depth);
            return Ok(Some(Event { kind, bytes, anchor }));
        }
    }

    fn explain(&self, error: &libyaml_safer::Error) -> Fault {
        // The text is valid UTF-8, so the only error without a position is a character that YAML forbids.
        let Some(mark) = error.problem_mark() else {
            return Fault::syntax(self.text.find(is_forbidden).unwrap_or_default(), error.problem());
        };
        let mut offset = self.offset(mark);
        if self.text[offset..].starts_with('\t') {
            return Fault::syntax(offset, "a tab cannot be used for indentation");
        }
        // These faults show only later in the text, so point at the start of what was left unfinished.
        let content_end = self.text.trim_end().len();
        if offset >= content_end || error.context() == Some("while scanning a simple key") {
            offset = error.context_mark().map_or(offset, |start| self.offset(start)).min(content_end);
        }
        match error.context() {
            None | Some("while scanning for the next token") => Fault::syntax(offset, error.problem()),
            Some(context) => Fault::syntax(offset, format!("{} {context}", error.problem())),
        }
    }
}

impl Iterator for Events<'_> {
    type Item = Result<Event, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_finished {
            return None;
        }
        let next = self.next_event();
        self.is_finished = !matches!(next, Ok(Some(_)));
        next.transpose()
    }
}

/// How many collections are open after an event, which must stay within the limit on nesting.
pub fn depth_after(depth: usize, event: &EventKind, offset: usize) -> Result<usize, Fault> {
    match event {
        EventKind::SequenceStart | EventKind::MappingStart if depth == limits::DEPTH => {
            Err(Fault::limit(offset, "it is nested too deeply"))
        }
        EventKind::SequenceStart | EventKind::MappingStart => Ok(depth + 1),
        EventKind::CollectionEnd => Ok(depth.saturating_sub(1)),
        EventKind::Scalar(_) | EventKind::Alias(_) => Ok(depth),
    }
}

fn style_of(style: ScalarStyle) -> Style {
    match style {
        ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => Style::Quoted,
        ScalarStyle::Literal | ScalarStyle::Folded => Style::Block,
        _ => Style::Plain,
    }
}

/// See <https://yaml.org/spec/1.1/#c-printable>.
fn is_forbidden(character: char) -> bool {
    let is_allowed_control = matches!(character, '\t' | '\n' | '\r' | '\u{85}');
    character.is_control() && !is_allowed_control || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// The text of a node without the `&anchor` and `!tag` in front, and without any comments that follow those.
fn after_anchor_and_tag(mut node: &str) -> &str {
    loop {
        node = node.trim_ascii_start();
        let end = match node.chars().next() {
            Some('&' | '!') => node.find([' ', '\t', '\r', '\n']),
            Some('#') => node.find(['\r', '\n']),
            _ => return node,
        };
        node = &node[end.unwrap_or(node.len())..];
    }
}

/// What the parser reads, and how to get from its offsets back to those of the text. `edits` are in order.
fn apply<'t>(text: &'t str, edits: &[Edit]) -> (Cow<'t, [u8]>, Vec<Shift>) {
    if edits.is_empty() {
        return (text.as_bytes().into(), Vec::new());
    }
    let mut edited = String::with_capacity(text.len());
    let mut shifts = Vec::new();
    let mut copied = 0;
    for (bytes, replacement) in edits {
        edited.push_str(&text[copied..bytes.start]);
        edited.push_str(replacement);
        copied = bytes.end;
        shifts.push(Shift { from: edited.len(), bytes: copied - edited.len() });
    }
    edited.push_str(&text[copied..]);
    (edited.into_bytes().into(), shifts)
}

/// Spells each surrogate pair that stands in double quotes as one `\U` escape. Parsing `masked` finds the quotes.
fn respell_pairs(masked: &str, pairs: Vec<(Range<usize>, char)>) -> Result<Vec<Edit>, Fault> {
    let mut edits = Vec::new();
    if pairs.is_empty() {
        return Ok(edits);
    }
    let mut pairs = pairs.into_iter().peekable();
    for event in Events::unguarded(masked, Vec::new()) {
        let Event { kind: EventKind::Scalar(_), bytes: scalar, .. } = event? else { continue };
        let is_double_quoted = masked[scalar.start..].starts_with('"');
        while let Some((pair, character)) = pairs.next_if(|(pair, _)| pair.start < scalar.end) {
            if is_double_quoted && pair.start > scalar.start {
                edits.push((pair, format!("\\U{:08X}", u32::from(character))));
            }
        }
    }
    Ok(edits)
}

/// The offset of a tag that runs into a comma. kubectl refuses it, and the parser would panic.
///
/// Only the parser knows whether a `!` starts a tag or is part of a text, such as a CEL rule. So it reads a copy in
/// which each suspect `!` is an `@`. Inside a text the two are alike, and where a tag would start, `@` is an error.
fn find_tag_before_comma(text: &str) -> Option<usize> {
    let suspects = exclamation_marks_before_commas(text);
    let last_suspect = *suspects.last()?;
    let mut copy = text.to_owned();
    for &offset in &suspects {
        copy.replace_range(offset..=offset, "@");
    }
    for event in Events::unguarded(&copy, Vec::new()) {
        match event {
            Ok(event) if event.bytes.start > last_suspect => break,
            Ok(_) => {}
            Err(fault) => return suspects.binary_search(&fault.offset).is_ok().then_some(fault.offset),
        }
    }
    None
}

/// The offset of each `!` that has a comma later in the same word.
fn exclamation_marks_before_commas(text: &str) -> Vec<usize> {
    let mut found = Vec::new();
    let mut searched = 0;
    while let Some(distance) = text[searched..].find('!') {
        let start = searched + distance;
        let word = text[start..].split(char::is_whitespace).next().unwrap_or_default();
        let last_comma = word.rfind(',');
        // A verbatim tag, such as `!<tag:yaml.org,2002:str>`, may have commas inside its brackets.
        let last_comma_after_bracket = word.rfind(">,");
        for (at, _) in word.match_indices('!') {
            let comma = if word[at..].starts_with("!<") { last_comma_after_bracket } else { last_comma };
            if comma.is_some_and(|comma| comma > at) {
                found.push(start + at);
            }
        }
        searched = start + word.len();
    }
    found
}
