//! Bytes to JSON values, reading JSON and YAML as kubectl does.

use std::{
    borrow::Cow,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::IndexMap;
use reqwest::Url;
use serde::de::{self, Deserialize};
use serde_json::{Map, Value, value::RawValue};
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::http;
use crate::{
    error::{Error, Result},
    limits,
};

/// Where bytes came from.
#[derive(Debug, Clone)]
pub struct Input {
    pub name: Arc<str>,
    /// What a relative `$ref` is relative to.
    pub location: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Location {
    File(PathBuf),
    Url(Url),
}

impl Input {
    pub fn named(name: impl fmt::Display) -> Self {
        Self { name: name.to_string().into(), location: None }
    }

    pub fn file(path: &Path) -> Self {
        Self { location: Some(Location::File(path.into())), ..Self::named(path.display()) }
    }

    pub fn url(url: &Url) -> Self {
        Self { location: Some(Location::Url(url.clone())), ..Self::named(http::shown(url)) }
    }
}

/// The text between two `---` lines. Parts parse independently, so a bundle can use every core.
#[derive(Debug, Clone, Copy)]
pub struct Part<'t> {
    pub text: &'t str,
    /// Counted from 1.
    pub line: usize,
}

pub fn split(text: &str) -> Vec<Part<'_>> {
    let is_marker = |rest: &str| rest.chars().next().is_none_or(char::is_whitespace);
    let is_prologue = |part: &str| part.lines().all(|line| line.trim().is_empty() || line.starts_with(['%', '#']));
    let (mut parts, mut start, mut line) = (Vec::new(), 0, 1);
    // JSON has no such lines, and the largest inputs are JSON.
    let markers = (!text.starts_with('{') || text.contains("\n---")).then(|| text.match_indices("\n---"));
    for (at, _) in markers.into_iter().flatten().filter(|(at, _)| is_marker(&text[at + 4..])) {
        let part = &text[start..=at];
        if !(part.contains('%') && is_prologue(part)) {
            parts.push(Part { text: part, line });
            line += part.bytes().filter(|byte| *byte == b'\n').count();
            start = at + 1;
        }
    }
    parts.push(Part { text: &text[start..], line });
    parts
}

impl Part<'_> {
    /// Its documents, with lists unpacked and empty documents left out.
    pub fn parse(self, name: &str) -> Result<Vec<Value>> {
        let documents = if self.text.trim_start().starts_with('{') {
            // A YAML flow mapping starts the same way.
            json(self.text).or_else(|error| yaml(self.text).map_err(|_| self.json_error(name, &error)))?
        } else {
            yaml(self.text).map_err(|error| self.yaml_error(name, &error))?
        };
        let mut all = Vec::new();
        documents.into_iter().for_each(|document| unpack(document, &mut all));
        Ok(all)
    }

    fn json_error(self, name: &str, error: &serde_json::Error) -> Error {
        let place = format!("{name}: line {}, column {}", self.line + error.line().max(1) - 1, error.column());
        let cause = without_position(error);
        if cause.contains("recursion limit") {
            return past_limit(place, &cause);
        }
        Error::new(place, format!("is not valid JSON: {cause}"), "fix the syntax there, or fetch the file again")
    }

    fn yaml_error(self, name: &str, error: &serde_saphyr::Error) -> Error {
        let place = match error.location() {
            Some(at) => format!("{name}: line {}, column {}", self.line + at.line().max(1) as usize - 1, at.column()),
            None => name.to_owned(),
        };
        let cause = without_position(error);
        if ["budget", "limit"].iter().any(|word| cause.contains(word)) {
            return past_limit(place, &cause);
        }
        Error::new(place, format!("is not valid JSON or YAML: {cause}"), "fix the syntax there")
    }
}

/// All the documents of a text.
pub fn parse(name: &str, bytes: &[u8]) -> Result<Vec<Value>> {
    let text = crate::files::decode(name, bytes)?;
    let parts = split(&text).into_iter().map(|part| part.parse(name));
    Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn past_limit(place: String, cause: &str) -> Error {
    let (depth, events) = (limits::DEPTH, limits::ALIAS_EVENTS);
    let advice = format!("stay within {depth} levels of nesting and {events} nodes from YAML aliases");
    Error::new(place, format!("is past a limit on nesting or alias expansion: {cause}"), advice)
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

fn unpack(mut document: Value, into: &mut Vec<Value>) {
    match if is_list(&document) { document["items"].take() } else { document } {
        Value::Array(items) => items.into_iter().for_each(|item| unpack(item, into)),
        Value::Null => {}
        other => into.push(other),
    }
}

fn yaml(text: &str) -> Result<Vec<Value>, Box<serde_saphyr::Error>> {
    // The text's own size is limited elsewhere, so only what aliases add to it needs a budget.
    let events = 4 * text.len() + limits::ALIAS_EVENTS;
    let mut options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        legacy_octal_numbers: true,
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

fn json(text: &str) -> serde_json::Result<Vec<Value>> {
    serde_json::Deserializer::from_str(text).into_iter().map(|parsed| parsed.map(|WithoutPaths(value)| value)).collect()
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

/// A JSON object with little of its `paths`, which are most of a Kubernetes spec.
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
