//! Text to values, reading JSON and YAML as kubectl does.

use std::{borrow::Cow, fmt, sync::Arc};

use indexmap::IndexMap;
use serde::de::{self, Deserialize};
use serde_json::{Map, Value, value::RawValue};
use serde_saphyr::{
    ExternalMessageSource, granit_parser,
    options::{DuplicateKeyPolicy, NonFiniteFloatPolicy},
};

use super::{
    positions::Positions,
    stream::{Part, split},
};
use crate::base::{
    error::{Error, ErrorKind, Position, Result},
    limits,
    path::{FieldPath, Segment},
};

/// A document, or an item of a list of them.
#[derive(Debug)]
pub struct Document<'t> {
    pub value: Value,
    pub part: Part<'t>,
    /// Where it is in its part. The first step chooses among the part's documents.
    pub path: FieldPath<'static>,
    /// If not, no mapping in its part has a key twice.
    pub may_repeat_keys: bool,
}

/// How much of a document is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Everything,
    /// The same, and a list stays one document.
    Lists,
    /// Little of its `paths`, which are most of a Kubernetes spec.
    Definitions,
}

/// They differ in what a bare `no`, `on` or `010` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yaml {
    /// As kubectl and Helm read it.
    V1_1,
    V1_2,
}

/// A copy of a document's text, for finding a position after the file is gone.
#[derive(Debug)]
pub struct Excerpt {
    start: Position,
    text: String,
    path: FieldPath<'static>,
}

impl<'t> Document<'t> {
    fn unpack(mut self, keep: Keep, into: &mut Vec<Self>) {
        if keep != Keep::Lists && is_list(&self.value) {
            (self.value, self.path) = (items_of(self.value), self.path.child("items"));
        }
        match self.value {
            Value::Array(items) if keep != Keep::Lists => {
                for (index, value) in items.into_iter().enumerate() {
                    let path = self.path.child(Segment::Index(index));
                    Self { value, path, part: self.part, may_repeat_keys: self.may_repeat_keys }.unpack(keep, into);
                }
            }
            Value::Null => {}
            _ => into.push(self),
        }
    }

    /// Where something inside it is written. This parses its text again, so it is for faults only.
    pub fn locate(&self, inside: &FieldPath) -> Position {
        Positions::of(self.part).of_value(&self.path.join(inside))
    }

    pub fn repeated_keys(&self) -> Vec<(FieldPath<'static>, Position)> {
        let found = self.may_repeat_keys.then(|| Positions::of(self.part).repeated_keys(&self.path));
        found.into_iter().flatten().map(|(path, span)| (path, span.start)).collect()
    }

    pub fn excerpt(&self) -> Excerpt {
        Excerpt { start: self.part.position(1, 1), text: self.part.text.to_owned(), path: self.path.clone() }
    }
}

impl Excerpt {
    pub fn locate(&self, inside: &FieldPath) -> Position {
        let Position { ref file, line, column } = self.start;
        Positions::of(Part { file, text: &self.text, line, column }).of_value(&self.path.join(inside))
    }
}

impl<'t> Part<'t> {
    /// Its documents, with lists unpacked and empty documents left out.
    pub fn parse(self, keep: Keep) -> Result<Vec<Document<'t>>> {
        self.parse_as(keep, Yaml::V1_1)
    }

    pub fn parse_as(self, keep: Keep, version: Yaml) -> Result<Vec<Document<'t>>> {
        let mut all = Vec::new();
        // A YAML flow mapping starts as JSON does.
        match self.text.trim_start().starts_with('{').then(|| json(self.text, keep)) {
            Some(Ok(documents)) => {
                let (texts, values): (Vec<&str>, Vec<Value>) = documents.into_iter().unzip();
                for (part, value) in self.cut(texts).into_iter().zip(values) {
                    let may_repeat_keys = keep != Keep::Definitions && most_keys(part.text) > count_keys(&value);
                    Document { value, part, path: FieldPath::of([Segment::Index(0)]), may_repeat_keys }
                        .unpack(keep, &mut all);
                }
            }
            as_json => {
                let first_try = yaml(self.text, version, DuplicateKeyPolicy::Error);
                let may_repeat_keys = first_try.as_ref().is_err_and(|error| is_repeated_key(error));
                let values =
                    if may_repeat_keys { yaml(self.text, version, DuplicateKeyPolicy::LastWins) } else { first_try };
                let values = values.map_err(|error| self.explain(*error, as_json.and_then(Result::err)))?;
                for (index, value) in values.into_iter().enumerate() {
                    Document { value, part: self, path: FieldPath::of([Segment::Index(index)]), may_repeat_keys }
                        .unpack(keep, &mut all);
                }
            }
        }
        Ok(all)
    }

    fn explain(self, error: serde_saphyr::Error, as_json: Option<serde_json::Error>) -> Error {
        let at = error.location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
        let (position, cause) = (self.position(at.0, at.1), without_position(&error));
        match as_json {
            _ if is_past_limit(&error) => {
                let (depth, events) = (limits::DEPTH, limits::ALIAS_EVENTS);
                let advice = format!("stay within {depth} levels of nesting and {events} nodes from YAML aliases");
                let cause = format!("is past a limit on nesting or alias expansion: {cause}");
                ErrorKind::Limit.error_at(position, cause, advice).caused_by(error)
            }
            Some(error) => {
                let position = self.position(error.line(), error.column());
                let cause = format!("is not valid JSON: {}", without_position(&error));
                let advice = "fix the syntax there, or fetch the file again";
                ErrorKind::Syntax.error_at(position, cause, advice).caused_by(error)
            }
            None => {
                let cause = format!("is not valid JSON or YAML: {cause}");
                ErrorKind::Syntax.error_at(position, cause, "fix the syntax there").caused_by(error)
            }
        }
    }
}

/// All the documents of a text.
pub fn parse_all<'t>(file: &'t Arc<str>, text: &'t str, keep: Keep) -> Result<Vec<Document<'t>>> {
    let parts = split(file, text).into_iter().map(|part| part.parse(keep));
    Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The value of the first document, or null where the text has none.
pub fn parse_first(file: &Arc<str>, text: &str) -> Result<Value> {
    Ok(parse_all(file, text, Keep::Lists)?.into_iter().next().map(|first| first.value).unwrap_or_default())
}

fn is_past_limit(error: &serde_saphyr::Error) -> bool {
    use serde_saphyr::Error::*;
    match error {
        Budget { .. }
        | AliasReplayLimitExceeded { .. }
        | AliasExpansionLimitExceeded { .. }
        | AliasReplayStackDepthExceeded { .. } => true,
        AliasError { error, .. } => is_past_limit(error),
        ExternalMessage { source, .. } if let ExternalMessageSource::Parser(error) = &**source => {
            matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded)
        }
        _ => false,
    }
}

/// Whether parsing failed on an alias whose anchor is not in the text.
pub fn lacks_anchor(error: &Error) -> bool {
    let source = std::error::Error::source(error).and_then(|source| source.downcast_ref());
    matches!(source, Some(serde_saphyr::Error::UnknownAnchor { .. }))
}

fn without_position(error: &dyn fmt::Display) -> String {
    let text = error.to_string();
    text.split(" at line ").next().unwrap_or_default().to_owned()
}

pub fn is_list_kind(kind: &str) -> bool {
    kind.ends_with("List")
}

pub fn is_list(document: &Value) -> bool {
    document["kind"].as_str().is_some_and(is_list_kind) && document["items"].is_array()
}

/// The server leaves the kind off the items of a list that names it, such as a `PodList`.
fn items_of(mut list: Value) -> Value {
    let mut items = list["items"].take();
    let kind = list["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
    for item in items.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        if let Some(kind) = kind.filter(|_| !item.contains_key("kind") && !item.contains_key("apiVersion")) {
            item.extend([("apiVersion".to_owned(), list["apiVersion"].clone()), ("kind".to_owned(), kind.into())]);
        }
    }
    items
}

fn is_repeated_key(error: &serde_saphyr::Error) -> bool {
    match error {
        serde_saphyr::Error::AliasError { error, .. } => is_repeated_key(error),
        other => matches!(other, serde_saphyr::Error::DuplicateMappingKey { .. }),
    }
}

/// No JSON text has more keys than colons after quotes.
fn most_keys(json: &str) -> usize {
    json.split(':').filter(|before| before.trim_end().ends_with('"')).count()
}

fn count_keys(value: &Value) -> usize {
    match value {
        Value::Object(entries) => entries.len() + entries.values().map(count_keys).sum::<usize>(),
        Value::Array(items) => items.iter().map(count_keys).sum(),
        _ => 0,
    }
}

fn yaml(text: &str, version: Yaml, duplicate_keys: DuplicateKeyPolicy) -> Result<Vec<Value>, Box<serde_saphyr::Error>> {
    // The text's own size is limited elsewhere, so only what aliases add to it needs a budget.
    let events = 4 * text.len() + limits::ALIAS_EVENTS;
    let mut options = serde_saphyr::options! {
        duplicate_keys: duplicate_keys,
        legacy_octal_numbers: version == Yaml::V1_1,
        strict_booleans: version == Yaml::V1_2,
        bom_inside_document_as_content: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_events: events,
            max_nodes: events,
            max_aliases: events,
            max_anchors: events,
            max_merge_keys: events,
            max_documents: events,
            max_depth: limits::DEPTH,
            max_total_scalar_bytes: text.len() + limits::ALIAS_BYTES,
            enforce_alias_anchor_ratio: false,
        },
    };
    options.alias_limits.max_total_replayed_events = limits::ALIAS_EVENTS;
    // Files that were joined with `cat` keep their byte order marks.
    let text = if text.contains("\n\u{feff}") { Cow::Owned(text.replace("\n\u{feff}", "\n")) } else { text.into() };
    serde_saphyr::from_multiple_with_options(&text, options).map_err(Box::new)
}

/// Each document and its text.
fn json(text: &str, keep: Keep) -> serde_json::Result<Vec<(&str, Value)>> {
    fn stream<'t, T: Deserialize<'t>>(
        text: &'t str,
        value: fn(T) -> Value,
    ) -> serde_json::Result<Vec<(&'t str, Value)>> {
        let (mut documents, mut all, mut start) = (serde_json::Deserializer::from_str(text).into_iter(), Vec::new(), 0);
        while let Some(document) = documents.next() {
            all.push((text[start..documents.byte_offset()].trim_start(), value(document?)));
            start = documents.byte_offset();
        }
        Ok(all)
    }
    match keep {
        Keep::Everything | Keep::Lists => stream(text, |value| value),
        Keep::Definitions => stream(text, |WithoutPaths(value)| value),
    }
}

/// What we need of one of a spec's `paths`: the kind that it serves.
#[derive(serde::Deserialize, serde::Serialize)]
struct PathItem {
    get: Option<Operation>,
}

#[derive(serde::Deserialize, serde::Serialize)]
struct Operation {
    #[serde(rename = "x-kubernetes-group-version-kind")]
    kind: Option<Value>,
}

struct WithoutPaths(Value);

impl<'de> Deserialize<'de> for WithoutPaths {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Value::Null))
    }
}

impl<'de> de::Visitor<'de> for WithoutPaths {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut map = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if key == "paths" {
                let raw: &RawValue = entries.next_value()?;
                let paths = serde_json::from_str::<IndexMap<String, PathItem>>(raw.get());
                map.insert(key, paths.and_then(serde_json::to_value).unwrap_or_default());
            } else {
                map.insert(key, entries.next_value()?);
            }
        }
        Ok(Self(Value::Object(map)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_manifest_keeps_its_paths() {
        let file = "a.json".into();
        let documents = parse_all(&file, r#"{"paths": ["/a"]}"#, Keep::Everything).unwrap();
        assert_eq!(documents[0].value, json!({"paths": ["/a"]}));
    }

    #[test]
    fn values_are_located_in_streams_lists_and_flow_style() {
        let (file, path) = ("a".into(), FieldPath::of(["b".into(), Segment::Index(1)]));
        for (text, at) in [
            ("a: 1\n---\nb:\n- x\n- y\n", (5, 3)),
            ("{\"a\": 1} {\"b\": [0, \"é\"]}", (1, 20)),
            ("kind: List\nitems:\n- {a: 1}\n- {b: [é, y]}", (4, 11)),
        ] {
            let found = parse_all(&file, text, Keep::Everything).unwrap()[1].locate(&path);
            assert_eq!((found.line, found.column), at, "{text}");
        }
    }
}
