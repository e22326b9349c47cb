//! Judges each document of a text, and finds where its faults are written.

use std::cell::LazyCell;

use serde_json::Value;

use super::{
    catalog::Catalog,
    finding::{Excerpt, Finding, Severity, Subject},
    tally::{Skip, Tally},
};
use crate::{
    base::{error::Error, path::FieldPath},
    document::{self, Document, Keep, Part, Positions, Span, Yaml},
    evaluate::Problem,
    model::{Definition, Gvk, Notation},
    read,
};

/// A longer line is not worth showing.
const LONGEST_EXCERPT: usize = 400;

#[derive(Clone, Copy)]
pub struct Judge<'c> {
    pub catalog: &'c Catalog,
    /// For documents that are of no known kind.
    pub schema: Option<&'c Definition>,
    pub skips_unknown: bool,
    /// Whether all documents are meant to be objects.
    pub expects_objects: bool,
    pub is_strict: bool,
}

/// A finding, with the path to point at and whether that is a key.
type Pointed = (Finding, FieldPath<'static>, bool);

impl Judge<'_> {
    pub fn text(self, text: Part) -> Tally {
        let (mut tally, parts) = (Tally::default(), text.split());
        let is_list: fn(&str) -> bool = if self.schema.is_some() { |_| false } else { |kind| kind == "List" };
        let keep = if self.schema.is_some() { Keep::Lists } else { Keep::Everything };
        let version = if self.schema.is_some_and(|one| one.dialect.is_plain() && one.notation != Notation::Values) {
            Yaml::V1_2
        } else {
            Yaml::V1_1
        };
        for outcome in
            document::read_parts(&parts, is_list, |part, _| Ok(self.documents(part.parse_as(keep, version)?)))
        {
            match outcome {
                Ok(more) => tally.absorb(more),
                Err(error) => tally.findings.push(unparsed(&error, &parts)),
            }
        }
        tally
    }

    /// For a value that came from no file. What was not judged is among the findings.
    pub fn value(self, mut value: Value) -> Vec<Finding> {
        self.object(&mut value, "", &mut Tally::default()).into_iter().map(|(finding, ..)| finding).collect()
    }

    /// They are those of one part.
    fn documents(self, mut documents: Vec<Document>) -> Tally {
        let mut tally = Tally::default();
        // Before judging takes unknown fields away.
        let has_secret = documents.iter().any(|one| self.holds_secret(&one.value));
        for together in documents.chunk_by_mut(|a, b| std::ptr::eq(a.part.text, b.part.text)) {
            let part = together[0].part;
            let positions = LazyCell::new(|| Positions::of(part));
            for document in together {
                let (objects, start) = (tally.objects, tally.findings.len());
                let subject = document.may_repeat_keys.then(|| self.subject(&document.value, part.file));
                let found = self.object(&mut document.value, part.file, &mut tally).into_iter();
                let mut found: Vec<_> = found
                    .map(|(finding, path, is_key)| (finding, positions.blamed(&document.path.join(&path), is_key)))
                    .collect();
                if let Some(subject) = subject.filter(|_| tally.objects > objects) {
                    let repeated = positions.repeated_keys(&document.path).into_iter();
                    found.extend(
                        repeated.map(|(path, span)| (subject.error("duplicate-field", &path, "is set twice"), span)),
                    );
                }
                tally.findings.extend(
                    found.into_iter().map(|(finding, span)| placed(finding, span, (!has_secret).then_some(part))),
                );
                tally.findings[start..].sort_by_key(|finding| finding.position.as_ref().map(|at| (at.line, at.column)));
            }
        }
        tally
    }

    fn holds_secret(self, value: &Value) -> bool {
        match value {
            Value::Object(entries) => entries.iter().any(|(key, inner)| match (key.as_str(), inner.as_str()) {
                ("kind", Some(kind)) => {
                    kind.eq_ignore_ascii_case("secret")
                        && ["metadata", "data"].iter().any(|key| entries.contains_key(*key))
                }
                _ => key == "stringData" || self.catalog.is_password(key) || self.holds_secret(inner),
            }),
            Value::Array(items) => items.iter().any(|item| self.holds_secret(item)),
            _ => false,
        }
    }

    fn subject(self, value: &Value, file: &str) -> Subject {
        let as_document = || Subject::document(self.schema.map_or("", |schema| &schema.id), file);
        Gvk::of(value).map_or_else(as_document, |gvk| Subject::object(&gvk, value))
    }

    fn object(self, value: &mut Value, file: &str, tally: &mut Tally) -> Vec<Pointed> {
        let gvk = Gvk::of(value);
        let Some(definition) = gvk.as_ref().and_then(|gvk| self.catalog.kind(gvk)).or(self.schema) else {
            return self.stranger(gvk, value, file, tally).into_iter().collect();
        };
        tally.objects += 1;
        let (mut found, subject) = (Vec::new(), self.subject(value, file));
        for fault in self.catalog.evaluator().judge(definition, value) {
            let mut finding = subject.finding(&fault);
            if let Problem::Unjudged { keyword, reason } = &fault.problem {
                let what = format!("{keyword} of {} {}: {reason}", finding.kind, fault.path.without_indices());
                *tally.unjudged.entry(what).or_default() += 1;
                match self.is_strict {
                    true => finding.severity = Severity::Error,
                    false if !file.is_empty() => continue,
                    false => {}
                }
            }
            let is_key = matches!(fault.problem, Problem::UnknownField(_) | Problem::Deprecated(_));
            found.push((finding, fault.path, is_key));
        }
        found
    }

    /// A document that has no definition.
    fn stranger(self, gvk: Option<Gvk>, value: &Value, file: &str, tally: &mut Tally) -> Option<Pointed> {
        let subject = self.subject(value, file);
        let Some(gvk) = gvk else {
            let is_half_an_object =
                value["metadata"].is_object() && ["apiVersion", "kind"].iter().any(|key| value.get(key).is_some());
            if !is_half_an_object && (!self.expects_objects || self.skips_unknown) {
                tally.absorb(Tally::skipping(Skip::OtherDocument));
                return None;
            }
            let path = FieldPath::of([if value["apiVersion"].is_string() { "kind" } else { "apiVersion" }]);
            let advice = Some("if this is no Kubernetes object, name its schema with --schema".to_owned());
            return Some((Finding { advice, ..subject.error("required", &path, "must be set") }, path, false));
        };
        if gvk.group == "kustomize.config.k8s.io" {
            tally.absorb(Tally::skipping(Skip::Kustomization));
            return None;
        }
        // A CRD has served as a source, so it is no stranger.
        if self.skips_unknown || gvk.is_crd() && gvk.version == "v1" {
            *tally.unjudged.entry(format!("{gvk}: no source has this kind")).or_default() += 1;
            if !self.is_strict {
                return None;
            }
        }
        let nearest = self.catalog.nearest(&gvk);
        let advice = nearest.map_or("add its definition with --against, or pass --skip-unknown".to_owned(), |near| {
            format!("the nearest is {} in {}", near.kind, near.api_version())
        });
        let finding = subject.error(
            "unknown-kind",
            &FieldPath::default(),
            format!("no source has {} in {}", gvk.kind, gvk.api_version()),
        );
        let blamed = if nearest.is_some_and(|near| near.kind == gvk.kind) { "apiVersion" } else { "kind" };
        Some((Finding { advice: Some(advice), ..finding }, FieldPath::of([blamed]), false))
    }
}

/// Its line is quoted from `source`, if that is given.
fn placed(finding: Finding, Span { start, width }: Span, source: Option<Part>) -> Finding {
    let excerpt = source.and_then(|part| {
        let line = part.text.lines().nth(start.line.checked_sub(part.line)?)?;
        let indent = if start.line == part.line { part.column - 1 } else { 0 };
        (indent + line.len() <= LONGEST_EXCERPT).then(|| Excerpt { line: " ".repeat(indent) + line, width })
    });
    Finding { position: Some(start), excerpt, ..finding }
}

fn unparsed(error: &Error, parts: &[Part]) -> Finding {
    let mut finding = Finding::unreadable("syntax", parts.first().map_or("", |part| part.file), error);
    let Some(start) = finding.position.clone() else { return finding };
    let part = parts[..parts.partition_point(|part| part.line <= start.line)].last().copied();
    if part.is_some_and(|part| read::is_template(part.text)) {
        finding.advice = Some("render it first: helm template CHART | kcl-export vet -".to_owned());
    }
    // The parser may quote what it found.
    if part.is_none_or(|part| part.text.contains("Secret") || part.text.contains("stringData")) {
        return Finding { message: "is not valid JSON or YAML".to_owned(), ..finding };
    }
    placed(finding, Span { start, width: 1 }, part)
}
