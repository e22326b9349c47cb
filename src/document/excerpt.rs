//! A place in a copy of a text, for finding a position after the file is gone.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::{
    parse::{Document, Keep},
    positions::{Parsed, Positions},
    stream::Part,
    yaml::Yaml,
};
use crate::base::{error::Position, path::FieldPath};

#[derive(Debug, Clone)]
pub struct Excerpt {
    copy: Arc<TextCopy>,
    path: FieldPath<'static>,
    /// Set if nothing inside it has a position of its own.
    is_opaque: bool,
}

/// A value, and where it is written.
#[derive(Debug, Clone)]
pub struct Written {
    pub value: Value,
    pub excerpt: Excerpt,
}

/// What a report shows of a place.
#[derive(Debug, Clone)]
pub struct Pointer {
    pub start: Position,
    /// How many characters to underline.
    pub width: usize,
    pub line: Option<String>,
}

#[derive(Debug)]
struct TextCopy {
    start: Position,
    text: String,
    parsed: OnceLock<Arc<Parsed>>,
}

impl TextCopy {
    fn of(part: Part) -> Arc<Self> {
        Arc::new(Self { start: part.position(1, 1), text: part.text.to_owned(), parsed: OnceLock::new() })
    }

    fn part(&self) -> Part<'_> {
        Part { line: self.start.line, column: self.start.column, ..Part::whole(&self.start.file, &self.text) }
    }

    fn positions(&self) -> Positions<'_> {
        Positions::sharing(self.part(), &self.parsed)
    }
}

impl Document<'_> {
    pub fn excerpt(&self) -> Excerpt {
        Excerpt { copy: TextCopy::of(self.part), path: self.path.clone(), is_opaque: false }
    }
}

impl Written {
    /// A list among them stays one document. A text that does not parse has none.
    pub fn whole_documents(file: &Arc<str>, text: &str) -> Vec<Self> {
        Self::all(Part::whole(file, text).parse_as(Keep::Lists, Yaml::Kubectl).unwrap_or_default())
    }

    /// Documents that follow each other in one part share one copy of its text.
    pub fn all<'t>(documents: impl IntoIterator<Item = Document<'t>>) -> Vec<Self> {
        let mut last: Option<(&str, Arc<TextCopy>)> = None;
        let keep = |Document { value, part, path, .. }: Document<'t>| {
            last.take_if(|(text, _)| !std::ptr::eq(*text, part.text));
            let copy = last.get_or_insert_with(|| (part.text, TextCopy::of(part))).1.clone();
            Self { value, excerpt: Excerpt { copy, path, is_opaque: false } }
        };
        documents.into_iter().map(keep).collect()
    }
}

impl Excerpt {
    /// A place in a text that is no YAML, such as a template.
    pub fn at_position(start: Position) -> Self {
        let copy = Arc::new(TextCopy { start, text: String::new(), parsed: OnceLock::new() });
        Self { copy, path: FieldPath::default(), is_opaque: true }
    }

    pub fn file(&self) -> &Arc<str> {
        &self.copy.start.file
    }

    pub fn inside(&self, path: &FieldPath) -> Self {
        if self.is_opaque { self.clone() } else { Self { path: self.path.join(&path.to_static()), ..self.clone() } }
    }

    pub fn locate(&self, inside: &FieldPath) -> Position {
        self.copy.positions().of_value(&self.inside(inside).path).start
    }

    /// Points at a scalar itself, and otherwise at its key or the nearest key above it.
    pub fn pointer(&self, prefers_key: bool) -> Pointer {
        let span = self.copy.positions().blamed(&self.path, prefers_key);
        let line = self.copy.part().quoted_line(span.bytes.start).filter(|line| !line.trim().is_empty());
        Pointer { start: span.start, width: span.width, line }
    }

    /// The documents in the string that stands here, such as an inline patch. `text` is that string.
    pub fn embedded(&self, text: &str) -> Vec<Written> {
        let parse = |part: Part| Written::all(part.parse_as(Keep::Lists, Yaml::Kubectl).unwrap_or_default());
        let mut documents = Written::whole_documents(self.file(), text);
        // A literal block is YAML as it stands in the file, only indented, and so gives positions in the file.
        let span = self.copy.positions().of_value(&self.path);
        let block = self.copy.text.get(span.bytes).filter(|block| !self.is_opaque && block.starts_with('|'));
        let body = block.and_then(|block| block.split_once('\n')).map_or("", |(_, body)| body);
        let in_place = parse(Part { line: span.start.line + 1, ..Part::whole(self.file(), body) });
        let has_positions = in_place.len() == documents.len();
        for (index, document) in documents.iter_mut().enumerate() {
            document.excerpt =
                if has_positions { in_place[index].excerpt.clone() } else { Self { is_opaque: true, ..self.clone() } };
        }
        documents
    }
}
