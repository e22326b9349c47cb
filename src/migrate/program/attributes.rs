//! Makes an object's edits in the KCL literal that builds it.

use serde_json::Value;

use super::literal::{Dict, Entry, Expr, Key, Shape};
use crate::{
    base::path::Segment,
    edit::{Edit, Splice, line_break, line_end, line_start},
    kcl::{literal, names},
    migrate::{actions::UNKNOWN, mover::is_retyping, outcome::Obstacle},
};

/// Also renames the keys in `dict`. A field that moves deeper gets a dotted key, so no value has to move in the text.
pub fn rewrite(dict: &mut Dict, edits: &[Edit], code: &str) -> Result<Vec<Splice>, Obstacle> {
    let mut splices = Vec::new();
    for edit in edits {
        let (path, is_done) = match edit {
            Edit::Set { path, .. } if is_retyping(path) => {
                if dict.entries.iter().any(|entry| Some(&*entry.keys[0].name) == path.0[0].name()) {
                    return Err(Obstacle::new(
                        path.clone(),
                        "is spelt out in a string",
                        "remove it, since the schema fills it in",
                    ));
                }
                continue;
            }
            Edit::Set { path, value } => {
                (path, set(dict, &path.0, value, code).map(|splice| splices.push(splice)).is_some())
            }
            Edit::Move { from, to } => {
                let inside = to.0.strip_prefix(&from.0[..from.0.len() - 1]).unwrap_or_default();
                let keys: Option<Vec<Key>> = inside.iter().map(|segment| segment.name().and_then(dotted_key)).collect();
                (from, keys.is_some_and(|keys| !keys.is_empty() && rename(dict, &from.0, &keys)))
            }
            Edit::Remove { path } => (path, false),
        };
        if !is_done {
            let advice = match edit {
                Edit::Set { value, .. } => {
                    format!("set it to {}", spelling(value).unwrap_or_else(|| "what it was".to_owned()))
                }
                Edit::Move { to, .. } => format!("move it to {to}"),
                Edit::Remove { .. } => "remove it".to_owned(),
            };
            return Err(Obstacle::new(path.clone(), "needs a change that cannot be made in this code", advice));
        }
    }
    renamed_keys(dict, &mut splices);
    Ok(splices)
}

fn dotted_key(name: &str) -> Option<Key> {
    names::is_nameable(name).then(|| Key { name: name.to_owned(), spelling: names::attribute(name) })
}

/// How many segments at the start of the path are the entry's keys.
fn shared(entry: &Entry, path: &[Segment]) -> usize {
    entry.keys.iter().zip(path).take_while(|(key, segment)| Some(&*key.name) == segment.name()).count()
}

/// The dict that the start of a path leads to through lists, and the rest of the path.
fn inner<'e, 'p>(expr: &'e mut Expr, path: &'p [Segment<'p>]) -> Option<(&'e mut Dict, &'p [Segment<'p>])> {
    match (&mut expr.shape, path) {
        (Shape::Dict(dict), _) => Some((dict, path)),
        (Shape::List(items), [Segment::Index(index), rest @ ..]) => inner(items.get_mut(*index)?, rest),
        _ => None,
    }
}

/// Puts `keys` in the place of the path's last key, wherever that is written. Returns whether it is written at all.
fn rename(dict: &mut Dict, path: &[Segment], keys: &[Key]) -> bool {
    let mut is_found = false;
    for entry in &mut dict.entries {
        let length = shared(entry, path);
        if length == path.len() {
            entry.keys.splice(length - 1..length, keys.iter().cloned());
            (entry.is_renamed, is_found) = (true, true);
        } else if length == entry.keys.len() {
            is_found |= inner(&mut entry.value, &path[length..]).is_some_and(|(dict, rest)| rename(dict, rest, keys));
        }
    }
    is_found
}

fn renamed_keys(dict: &Dict, splices: &mut Vec<Splice>) {
    fn inside(expr: &Expr, splices: &mut Vec<Splice>) {
        match &expr.shape {
            Shape::Dict(dict) => renamed_keys(dict, splices),
            Shape::List(items) => items.iter().for_each(|item| inside(item, splices)),
            Shape::Scalar(_) | Shape::Unknown => {}
        }
    }
    for entry in &dict.entries {
        if entry.is_renamed {
            let dotted = Vec::from_iter(entry.keys.iter().map(|key| &*key.spelling)).join(".");
            splices.push(Splice::new(entry.key_bytes.clone(), dotted));
        }
        inside(&entry.value, splices);
    }
}

fn set(dict: &mut Dict, path: &[Segment], value: &Value, code: &str) -> Option<Splice> {
    if let Some(entry) = dict.entries.iter_mut().rfind(|entry| shared(entry, path) == entry.keys.len()) {
        return match &path[entry.keys.len()..] {
            [] => Some(Splice::new(entry.value.bytes.clone(), spelling(value)?)),
            rest => inner(&mut entry.value, rest).and_then(|(dict, rest)| set(dict, rest, value, code)),
        };
    }
    let keys: Vec<String> =
        path.iter().map(|segment| Some(dotted_key(segment.name()?)?.spelling)).collect::<Option<_>>()?;
    let entry = format!("{} = {}", keys.join("."), spelling(value)?);
    Some(match dict.last_end {
        None => Splice::insertion(dict.braces.start + 1, format!("{entry}, ")),
        Some(end) if line_end(code, end) < dict.braces.end => {
            let first =
                dict.entries.iter().map(|entry| entry.key_bytes.start).find(|start| dict.braces.contains(start));
            let line = &code[line_start(code, first.unwrap_or(end))..];
            let margin = &line[..line.len() - line.trim_start().len()];
            Splice::insertion(line_end(code, end), format!("{}{margin}{entry}", line_break(code)))
        }
        Some(end) => Splice::insertion(end, format!(", {entry}")),
    })
}

/// `None` for a dict that may have more entries than are known.
fn spelling(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => "None".to_owned(),
        Value::Bool(is_true) => if *is_true { "True" } else { "False" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.strip_prefix(UNKNOWN).map_or_else(|| literal::string(text), str::to_owned),
        Value::Array(items) => format!("[{}]", items.iter().map(spelling).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Object(fields) => {
            let entry = |(name, inner): (&String, _)| {
                (name != UNKNOWN).then(|| Some(format!("{} = {}", names::attribute(name), spelling(inner)?)))?
            };
            format!("{{{}}}", fields.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
        }
    })
}
