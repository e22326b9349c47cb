//! An explanation as text and as JSON. The JSON's keys are a promise: see `docs/guides/editor.md`.

use serde::Serialize;
use serde_json::Value;

use super::field::{Field, in_words, is_transition};
use crate::{
    base::text,
    model::{Definition, Model},
    server::{UpdateLimit, update_limit},
};

const JSON_FORMAT: u32 = 1;
const WIDTH: usize = 100;
/// Definitions can branch so that writing them all out never ends.
const MOST_FIELDS: usize = 50_000;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    format: u32,
    pub finding: Option<Finding>,
    kind: String,
    api_version: Option<String>,
    pub also_in: Vec<String>,
    path: String,
    #[serde(flatten)]
    field: Row,
    deprecated: Option<String>,
    rules: Vec<String>,
    /// Set if an update cannot change it freely.
    update: Option<String>,
    pub kcl: Option<KclName>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub id: String,
    pub meaning: String,
    /// The text of the CEL rule that it is about.
    pub rule: Option<String>,
    pub advice: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct KclName {
    pub import: String,
    pub schema: String,
    /// The way from that schema to the field. It is empty if the field has a schema of its own.
    pub attribute: String,
}

#[derive(Debug, Default, Serialize)]
struct Row {
    name: String,
    #[serde(rename = "type")]
    type_name: String,
    required: bool,
    default: Option<Value>,
    description: String,
    fields: Vec<Row>,
}

impl Row {
    /// `entered` has the definitions that are being written out, and `None` stops at this field.
    fn of<'m>(field: &Field<'m>, entered: Option<&mut Vec<&'m str>>, is_recursive: bool, budget: &mut usize) -> Self {
        let (id, mut fields) = (field.record().id, Vec::new());
        if let Some(entered) = entered.filter(|entered| *budget > 0 && !id.is_some_and(|id| entered.contains(&id))) {
            let depth = entered.len();
            entered.extend(id);
            for inner in field.fields() {
                *budget = budget.saturating_sub(1);
                fields.push(Self::of(&inner, is_recursive.then_some(&mut *entered), is_recursive, budget));
            }
            entered.truncate(depth);
        }
        let description = field.descriptions().first().map(|text| (*text).to_owned()).unwrap_or_default();
        Self {
            name: field.name().to_owned(),
            type_name: field.type_name(),
            required: field.is_required,
            default: field.default().cloned(),
            description,
            fields,
        }
    }

    fn signature(&self) -> String {
        let default =
            self.default.as_ref().map(|value| format!(", default {}", text::shortened(&value.to_string(), 60)));
        format!("<{}>{}{}", self.type_name, if self.required { ", required" } else { "" }, default.unwrap_or_default())
    }
}

impl Report {
    pub fn of_finding_alone(finding: Finding) -> Self {
        Self { format: JSON_FORMAT, finding: Some(finding), ..Self::default() }
    }

    pub fn new(model: &Model, definition: &Definition, field: &Field, is_recursive: bool) -> Self {
        let mut row = Row::of(field, Some(&mut Vec::new()), is_recursive, &mut MOST_FIELDS.clone());
        row.description = Vec::from_iter(field.descriptions()).join("\n\n");
        let around = field.rules_about_it().filter(|(_, rule)| !is_transition(rule));
        let around = around.map(|(place, rule)| {
            format!(
                "in {}: {}",
                if place.is_empty() { "the object".to_owned() } else { place.to_string() },
                in_words(rule)
            )
        });
        Self {
            format: JSON_FORMAT,
            kind: definition.gvk.as_ref().map_or(definition.id.to_string(), |gvk| gvk.kind.clone()),
            api_version: definition.gvk.as_ref().map(|gvk| gvk.api_version()),
            path: field.path.to_string(),
            field: row,
            deprecated: field.deprecation(),
            rules: field.demands().into_iter().chain(around).collect(),
            update: update(model, definition, field),
            ..Self::default()
        }
    }

    pub fn text(&self, is_recursive: bool) -> String {
        let mut out = String::new();
        let mut line = |label: &str, text: Option<String>| {
            out.extend(text.map(|text| format!("{label:<12}{}\n", text::one_line(&text))))
        };
        if let Some(Finding { id, meaning, rule, advice }) = &self.finding {
            line("FINDING:", Some(id.clone()));
            line("MEANING:", Some(meaning.clone()));
            line("RULE:", rule.clone());
            line("ADVICE:", advice.clone());
            line(
                "TO WAIVE:",
                Some("pass its id to --waive, or list it under `waive` in the project's [vet] table".to_owned()),
            );
        }
        if self.kind.is_empty() {
            return text::printable(&out);
        }
        line("KIND:", Some(self.kind.clone()));
        let others = (!self.also_in.is_empty()).then(|| format!(" (also {})", self.also_in.join(", ")));
        line("VERSION:", self.api_version.as_ref().map(|version| version.clone() + &others.unwrap_or_default()));
        line("FIELD:", (!self.path.is_empty()).then(|| format!("{} {}", self.path, self.field.signature())));
        line("DEPRECATED:", self.deprecated.clone());
        line("UPDATE:", self.api_version.as_ref().map(|_| self.update.clone().unwrap_or("can be changed".to_owned())));
        let kcl = |KclName { import, schema, attribute }: &KclName| {
            format!(
                "import {import}; {schema}{}",
                if attribute.is_empty() { String::new() } else { format!(", attribute {attribute}") }
            )
        };
        line("KCL:", self.kcl.as_ref().map(kcl));
        if !self.field.description.is_empty() {
            out += &format!("\nDESCRIPTION:\n{}", wrapped(&self.field.description, 2));
        }
        if !self.rules.is_empty() {
            out += "\nRULES:\n";
            self.rules.iter().for_each(|rule| out += &wrapped(rule, 4).replacen("    ", "  - ", 1));
        }
        if !self.field.fields.is_empty() {
            out += "\nFIELDS:\n";
            write_fields(&self.field.fields, 2, is_recursive, &mut out);
        }
        text::printable(&out)
    }
}

fn update(model: &Model, definition: &Definition, field: &Field) -> Option<String> {
    const NEVER: &str = "cannot be changed; the object must be replaced";
    const IDENTITY: [&str; 4] = ["kind", "metadata.name", "metadata.namespace", "metadata.uid"];
    if IDENTITY.contains(&&*field.path.to_string()) {
        return Some(NEVER.to_owned());
    }
    if let Some(gvk) = definition.gvk.as_ref().filter(|_| definition.is_built_in_kind()) {
        return update_limit(gvk, model.release, &field.path).map(|limit| match limit {
            UpdateLimit::Never => NEVER.to_owned(),
            UpdateLimit::Conditional(condition) => condition,
            UpdateLimit::Partly => "some of its fields cannot be changed".to_owned(),
        });
    }
    let is_frozen = |rule: &str| ["self==oldSelf", "oldSelf==self"].contains(&&*rule.replace(' ', ""));
    if field.rules().chain(field.around.iter().map(|(_, rule)| *rule)).any(|rule| is_frozen(&rule.rule)) {
        return Some(NEVER.to_owned());
    }
    let transitions =
        field.rules().chain(field.rules_about_it().map(|(_, rule)| *rule)).filter(|rule| is_transition(rule));
    Some(Vec::from_iter(transitions.map(in_words)).join("; ")).filter(|words| !words.is_empty())
}

fn write_fields(rows: &[Row], indent: usize, is_recursive: bool, out: &mut String) {
    for row in rows {
        *out += &format!("{:indent$}{} {}\n", "", text::one_line(&row.name), row.signature());
        if is_recursive {
            write_fields(&row.fields, indent + 2, true, out);
        } else {
            *out += &wrapped(row.description.split("\n\n").next().unwrap_or_default(), indent + 2);
        }
    }
}

fn wrapped(text: &str, indent: usize) -> String {
    let options =
        textwrap::Options::new(WIDTH - indent).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = text.lines().flat_map(|line| textwrap::wrap(line, &options));
    lines.map(|line| format!("{:indent$}{line}", "").trim_end().to_owned() + "\n").collect()
}
