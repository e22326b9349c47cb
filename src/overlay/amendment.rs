//! What an overlay says about one place.

use foldhash::HashMap;
use serde_json::{Map, Value};

use crate::{
    base::{
        path::{FieldPath, Segment},
        text,
    },
    model::{ANY, Constraint, Dialect, Notation, Release, Rule, Schema},
    read::{
        fault::{Fault, Result, flag, names, string},
        keywords::Reader,
    },
};

pub type Shapes = HashMap<String, Vec<Amendment>>;

#[derive(Debug, Clone)]
pub struct Amendment {
    /// The rest of the way from the entry's path.
    pub inside: FieldPath<'static>,
    pub effect: Effect,
    pub since: Option<Release>,
    pub until: Option<Release>,
    /// Before `since`, a feature gate was closed and the server dropped the field.
    pub is_gated: bool,
    /// A later addition to the object could mend a fault.
    pub needs_whole: bool,
}

#[derive(Debug, Clone)]
pub enum Effect {
    Add(Schema),
    /// The constraints with these keywords.
    Remove(Vec<String>),
    Require(bool),
    Choice {
        names: Vec<String>,
        needs_one: bool,
    },
    Unchecked,
}

const OWN_KEYS: [&str; 16] = [
    "since",
    "gated",
    "until",
    "complete",
    "use",
    "key",
    "value",
    "keys",
    "rule",
    "message",
    "fieldPath",
    "remove",
    "exactlyOneOf",
    "atMostOneOf",
    "unchecked",
    "required",
];
const KEYWORDS: [&str; 28] = [
    "type",
    "nullable",
    "description",
    "default",
    "properties",
    "additionalProperties",
    "items",
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
    "pattern",
    "format",
    "uniqueItems",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-int-or-string",
];

/// A shape's name, a map, or a list of those.
pub fn read(value: &Value, shapes: &[&Shapes]) -> Result<Vec<Amendment>> {
    match value {
        Value::String(name) => shape(name, shapes),
        Value::Object(keys) => map(keys, shapes),
        Value::Array(parts) => {
            let each =
                parts.iter().enumerate().map(|(index, part)| read(part, shapes).map_err(|fault| fault.under(index)));
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        }
        other => Err(Fault::wrong(other, "keywords, such as {maximum: 10}, or the name of a shape")),
    }
}

pub fn unknown<'k>(what: &str, name: &str, known: impl IntoIterator<Item = &'k str>) -> Fault {
    let advice =
        text::nearest(name, known).map_or("see docs/guides/overlays.md".to_owned(), |near| format!("write {near}"));
    Fault::new(format!("{name} is no {what}"), advice)
}

/// With `?` after its name, its rules also take an empty string.
fn shape(name: &str, shapes: &[&Shapes]) -> Result<Vec<Amendment>> {
    let found = shapes.iter().find_map(|known| known.get(name.trim_end_matches('?')));
    let mut all = found
        .ok_or_else(|| unknown("shape", name, shapes.iter().flat_map(|known| known.keys().map(String::as_str))))?
        .clone();
    for amendment in all.iter_mut().filter(|_| name.ends_with('?')) {
        let Effect::Add(schema) = &mut amendment.effect else { continue };
        for constraint in &mut schema.constraints {
            if let Constraint::Rule(rule) = constraint {
                *rule = Rule { rule: format!("self == '' || {}", rule.rule), ..Rule::clone(rule) }.into();
            }
        }
    }
    Ok(all)
}

fn map(keys: &Map<String, Value>, shapes: &[&Shapes]) -> Result<Vec<Amendment>> {
    let (mut all, mut keywords) = (Vec::new(), Map::new());
    let mut own = Amendment {
        inside: FieldPath::default(),
        effect: Effect::Unchecked,
        since: None,
        until: None,
        is_gated: false,
        needs_whole: false,
    };
    for (key, value) in keys {
        let release = || {
            let stated = value.as_str().and_then(|text| text.parse().ok());
            stated.map(Some).ok_or_else(|| Fault::wrong(value, "a release in quotes, such as \"1.30\""))
        };
        let mut take = || {
            let effect = match key.as_str() {
                "since" => return release().map(|release| own.since = release),
                "until" => return release().map(|release| own.until = release),
                "gated" => return flag(value).map(|on| own.is_gated = on),
                "complete" => return flag(value).map(|on| own.needs_whole = on),
                "use" => return read(value, shapes).map(|more| all.extend(more)),
                "key" | "value" => {
                    let step = FieldPath::of([if key == "key" { Segment::Keys } else { Segment::Values }]);
                    all.extend(
                        read(value, shapes)?.into_iter().map(|one| Amendment { inside: step.join(&one.inside), ..one }),
                    );
                    return Ok(());
                }
                "message" | "fieldPath" if keys.contains_key("rule") => return string(value).map(drop),
                "rule" => {
                    let text = |key: &str| Some(keys.get(key)?.as_str()?.to_owned());
                    let rule = Rule {
                        rule: string(value)?.to_owned(),
                        message: text("message"),
                        field_path: text("fieldPath"),
                        is_added: true,
                        ..Rule::default()
                    };
                    Effect::Add(ANY.clone().with(Constraint::Rule(rule.into())))
                }
                "keys" => Effect::Add(ANY.clone().with(Constraint::UniqueKeys(names(value)?))),
                "remove" => Effect::Remove(names(value)?),
                "exactlyOneOf" | "atMostOneOf" => {
                    Effect::Choice { names: names(value)?, needs_one: key == "exactlyOneOf" }
                }
                "unchecked" if flag(value)? => Effect::Unchecked,
                "unchecked" => return Ok(()),
                "required" if value.is_boolean() => Effect::Require(flag(value)?),
                keyword if keyword == "required" || KEYWORDS.contains(&keyword) => {
                    keywords.insert(key.clone(), value.clone());
                    return Ok(());
                }
                other => return Err(unknown("key of an overlay here", other, OWN_KEYS.into_iter().chain(KEYWORDS))),
            };
            all.push(Amendment { effect, ..own.clone() });
            Ok(())
        };
        take().map_err(|fault| fault.under(key))?;
    }
    if !keywords.is_empty() {
        all.push(Amendment { effect: Effect::Add(schema(keywords)?), ..own.clone() });
    }
    let narrowed = |one: Amendment| Amendment {
        since: one.since.max(own.since),
        until: one.until.into_iter().chain(own.until).min(),
        is_gated: one.is_gated || own.is_gated,
        needs_whole: one.needs_whole || own.needs_whole,
        ..one
    };
    Ok(all.into_iter().map(narrowed).collect())
}

/// Keywords mean what they mean in a CRD.
fn schema(keywords: Map<String, Value>) -> Result<Schema> {
    let resolve = &mut |_: &str, _: &Value| Err(Fault::new("an overlay has no $ref", "use a shape"));
    let format = keywords.get("format").cloned();
    let schema = Reader::new(Dialect::Custom, Notation::Crd, resolve).schema(&keywords.into())?;
    match format.filter(|_| !schema.constraints.iter().any(|one| matches!(one, Constraint::Format(_)))) {
        Some(idle) => {
            Err(Fault::wrong(&idle, "a format that docs/reference/keywords.md lists, or a pattern").under("format"))
        }
        None => Ok(schema),
    }
}
