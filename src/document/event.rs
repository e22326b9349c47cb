//! The steps in which a parser goes through a text. Values and positions are both built from them.

use std::ops::Range;

#[derive(Debug)]
pub struct Event {
    pub kind: EventKind,
    /// Where it is in the text, without any anchor or tag in front of it.
    pub bytes: Range<usize>,
    /// The name that `&name` gives to this scalar or collection.
    pub anchor: Option<String>,
}

#[derive(Debug, Clone)]
pub enum EventKind {
    Scalar(Scalar),
    /// `*name`.
    Alias(String),
    SequenceStart,
    /// Keys and values take turns until the `CollectionEnd`.
    MappingStart,
    CollectionEnd,
}

#[derive(Debug, Clone)]
pub struct Scalar {
    /// With quotes removed, escapes resolved and lines folded.
    pub text: String,
    pub style: Style,
    /// In full, so `!!str` is `tag:yaml.org,2002:str`.
    pub tag: Option<String>,
    /// Whether it is inside a flow collection.
    pub is_in_brackets: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Without quotes. Only such a scalar can be a number, a boolean or null without a tag.
    Plain,
    Quoted,
    /// `|` or `>`.
    Block,
}
