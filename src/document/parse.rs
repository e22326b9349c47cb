//! Text to values, reading JSON and YAML as kubectl does.

use std::{fmt, sync::Arc};

use indexmap::IndexMap;
use serde::de::{self, Deserialize};
use serde_json::{Map, Value, value::RawValue};

use super::{
    positions::Positions,
    stream::{Part, split},
    yaml::{self, Yaml},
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

    /// The values of a mapping, each as a document of its own, with lists unpacked.
    pub fn into_fields(self) -> Vec<Self> {
        let Value::Object(entries) = self.value else { return Vec::new() };
        let mut fields = Vec::new();
        for (key, value) in entries {
            let path = self.path.child(key);
            Self { value, path, part: self.part, may_repeat_keys: self.may_repeat_keys }
                .unpack(Keep::Everything, &mut fields);
        }
        fields
    }

    /// Where something inside it is written. This parses its text again, so it is for faults only.
    pub fn locate(&self, inside: &FieldPath) -> Position {
        Positions::of(self.part).of_value(&self.path.join(inside)).start
    }

    pub fn repeated_keys(&self) -> Vec<(FieldPath<'static>, Position)> {
        let found = self.may_repeat_keys.then(|| Positions::of(self.part).repeated_keys(&self.path));
        found.into_iter().flatten().map(|(path, span)| (path, span.start)).collect()
    }
}

impl<'t> Part<'t> {
    /// Its documents, with lists unpacked and empty documents left out.
    pub fn parse(self, keep: Keep) -> Result<Vec<Document<'t>>> {
        self.parse_as(keep, Yaml::V1_1)
    }

    pub fn parse_as(self, keep: Keep, version: Yaml) -> Result<Vec<Document<'t>>> {
        // JSON is tried first, since it is faster and libyaml refuses some of it. But flow YAML starts as JSON does.
        let json_error = match self.text.trim_start().chars().next() {
            _ if version == Yaml::Untyped => None,
            Some('{') => match self.parse_json(keep) {
                Ok(documents) => return Ok(documents),
                Err(error) => Some(error),
            },
            Some('[') => match self.parse_json(keep) {
                Ok(documents) => return Ok(documents),
                Err(_) => None,
            },
            _ => None,
        };
        let read = yaml::read(self.text, version).map_err(|fault| self.explain(fault, json_error))?;
        let mut documents = Vec::new();
        for (index, value) in read.values.into_iter().enumerate() {
            let path = FieldPath::of([Segment::Index(index)]);
            Document { value, part: self, path, may_repeat_keys: read.repeats_keys }.unpack(keep, &mut documents);
        }
        Ok(documents)
    }

    fn parse_json(self, keep: Keep) -> serde_json::Result<Vec<Document<'t>>> {
        let (texts, values): (Vec<&str>, Vec<Value>) = json(self.text, keep)?.into_iter().unzip();
        let mut documents = Vec::new();
        for (part, value) in self.cut(texts).into_iter().zip(values) {
            let may_repeat_keys = keep != Keep::Definitions && most_keys(part.text) > count_keys(&value);
            let path = FieldPath::of([Segment::Index(0)]);
            Document { value, part, path, may_repeat_keys }.unpack(keep, &mut documents);
        }
        Ok(documents)
    }

    /// A text that starts as JSON gets the JSON parser's message.
    fn explain(self, fault: yaml::Fault, json_error: Option<serde_json::Error>) -> Error {
        let position = self.position_at(fault.offset);
        match json_error {
            _ if matches!(fault.problem, yaml::Problem::Limit(_)) => {
                let (depth, events) = (limits::DEPTH, limits::ALIAS_EVENTS);
                let advice = format!("stay within {depth} levels of nesting and {events} nodes from YAML aliases");
                let cause = format!("is past a limit on nesting or alias expansion: {fault}");
                ErrorKind::Limit.error_at(position, cause, advice).caused_by(fault)
            }
            Some(error) => {
                let position = self.position(error.line(), error.column());
                let cause = format!("is not valid JSON: {}", without_position(&error));
                let advice = "fix the syntax there, or fetch the file again";
                ErrorKind::Syntax.error_at(position, cause, advice).caused_by(error)
            }
            None => {
                let cause = format!("is not valid JSON or YAML: {fault}");
                ErrorKind::Syntax.error_at(position, cause, "fix the syntax there").caused_by(fault)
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

/// Whether parsing failed on an alias whose anchor is not in the text.
pub fn lacks_anchor(error: &Error) -> bool {
    let source = std::error::Error::source(error).and_then(|source| source.downcast_ref());
    matches!(source, Some(yaml::Fault { problem: yaml::Problem::UnknownAnchor, .. }))
}

fn without_position(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.split(" at line ").next().unwrap_or_default().to_owned()
}

pub fn is_list_kind(kind: &str) -> bool {
    kind.ends_with("List")
}

fn is_list(document: &Value) -> bool {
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
