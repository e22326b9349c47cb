//! Judges each object of a file, and finds where its faults are written.

use std::cell::LazyCell;

use serde_json::Value;

use super::{
    catalog::Catalog,
    finding::{Excerpt, Finding, Severity, Subject},
    tally::{Skip, Tally},
};
use crate::{
    base::{error::Result, path::FieldPath},
    document::{Document, Keep, Part, Positions, Span, Yaml},
    evaluate::Problem,
    known::Table,
    manifests::{self, Batch, Entry, ManifestFile, Purpose, Reading, Role, Unreadable},
    model::{Definition, Gvk, Notation},
};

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

/// A finding that has no position yet, and what in its object to point at.
struct Unplaced {
    finding: Finding,
    path: FieldPath<'static>,
    /// Whether the fault is in the key, as for an unknown field, and not in the value.
    blames_key: bool,
}

impl Judge<'_> {
    pub fn file(self, file: &mut ManifestFile) -> Result<Tally> {
        let is_patch = file.purpose == Purpose::Patch;
        let mut tally = if is_patch { Tally::skipping(Skip::Patch) } else { Tally::default() };
        let gather = |result| match result {
            Ok(more) => tally.absorb(more),
            Err(unreadable) => tally.findings.push(Finding::unreadable(Unreadable::CHECK, unreadable)),
        };
        manifests::read(file, self.reading(), |batch| self.batch(batch), gather)?;

        // To Helm, an empty file gives no values, which a chart may refuse.
        let is_empty = !is_patch && tally.objects == 0 && tally.findings.is_empty();
        if is_empty && self.schema.is_some_and(|schema| schema.notation == Notation::Values) {
            let no_values = Part::whole(&file.name, "{}").parse(Keep::Lists)?;
            let entries = no_values.into_iter().map(|document| Entry { document, role: Role::Other });
            return Ok(self.entries(entries.collect(), true));
        }
        Ok(tally)
    }

    /// For a value that came from no file. What was not judged is among the findings.
    pub fn value(self, mut value: Value) -> Vec<Finding> {
        let role = Role::of(&value);
        let found = self.object(&mut value, &role, "", &mut Tally::default());
        found.into_iter().map(|unplaced| unplaced.finding).collect()
    }

    pub fn reading(self) -> Reading {
        match self.schema {
            None => Reading::Objects,
            Some(schema) if schema.dialect.is_plain() && schema.notation != Notation::Values => {
                Reading::WholeDocuments(Yaml::V1_2)
            }
            Some(_) => Reading::WholeDocuments(Yaml::V1_1),
        }
    }

    fn batch(self, batch: Batch) -> Tally {
        let quotes_lines = self.may_quote(&batch);
        self.entries(batch.into_entries(), quotes_lines)
    }

    /// Whether a finding may show its line. Ask before judging, which takes unknown fields away.
    pub fn may_quote(self, batch: &Batch) -> bool {
        !batch.values().any(|value| self.holds_secret(value))
    }

    pub fn entries(self, mut entries: Vec<Entry>, quotes_lines: bool) -> Tally {
        let mut tally = Tally::default();
        // The entries of one text share its positions, which are only worked out if there is a finding.
        for of_one_text in entries.chunk_by_mut(|a, b| std::ptr::eq(a.document.part.text, b.document.part.text)) {
            let part = of_one_text[0].document.part;
            let positions = LazyCell::new(|| Positions::of(part));
            for Entry { document, role } in of_one_text {
                let objects_before = tally.objects;
                // Judging changes the value, and so may change its name.
                let subject = document.may_repeat_keys.then(|| self.subject(&document.value, part.file));
                let unplaced = self.object(&mut document.value, role, part.file, &mut tally);
                let mut found: Vec<_> = unplaced.into_iter().map(|one| one.place(document, &positions)).collect();
                if let Some(subject) = subject
                    && tally.objects > objects_before
                {
                    for (path, span) in positions.repeated_keys(&document.path) {
                        found.push((subject.error("duplicate-field", &path, "is set twice"), span));
                    }
                }
                found.sort_by_key(|(_, span)| (span.start.line, span.start.column));
                for (finding, Span { start, width, bytes }) in found {
                    let line = if quotes_lines { part.quoted_line(bytes.start) } else { None };
                    let excerpt = line.map(|line| Excerpt { line, width });
                    tally.findings.push(Finding { position: Some(start), excerpt, ..finding });
                }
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

    fn object(self, value: &mut Value, role: &Role, file: &str, tally: &mut Tally) -> Vec<Unplaced> {
        let gvk = Gvk::of(value);
        let Some(definition) = gvk.as_ref().and_then(|gvk| self.catalog.kind(gvk)).or(self.schema) else {
            return self.without_definition(value, role, file, tally).into_iter().collect();
        };
        tally.objects += 1;
        let subject = self.subject(value, file);
        let mut found = Vec::new();
        for fault in self.catalog.evaluator().judge(definition, value) {
            let mut finding = subject.finding(&fault);
            if let Problem::Unjudged { keyword, reason } = &fault.problem {
                let what = format!("{keyword} of {} {}: {reason}", finding.kind, fault.path.without_indices());
                *tally.unjudged.entry(what).or_default() += 1;
                if self.is_strict {
                    finding.severity = Severity::Error;
                } else if !file.is_empty() {
                    // A report on files has a count of these. A value in memory has only its findings.
                    continue;
                }
            }
            let blames_key = matches!(fault.problem, Problem::UnknownField(_) | Problem::Deprecated(_));
            found.push(Unplaced { finding, path: fault.path, blames_key });
        }
        found
    }

    /// A document that no source has a definition for is either counted or an error.
    fn without_definition(self, value: &Value, role: &Role, file: &str, tally: &mut Tally) -> Option<Unplaced> {
        match role {
            Role::Object(gvk) => self.unknown_kind(gvk, value, tally),
            Role::Kustomization => {
                tally.absorb(Tally::skipping(Skip::Kustomization));
                None
            }
            Role::Other if !self.expects_objects || self.skips_unknown => {
                tally.absorb(Tally::skipping(Skip::OtherDocument));
                None
            }
            Role::Other | Role::IncompleteObject => {
                let path = FieldPath::of([if value["apiVersion"].is_string() { "kind" } else { "apiVersion" }]);
                let advice = Some("if this is no Kubernetes object, name its schema with --schema".to_owned());
                let finding = Finding { advice, ..self.subject(value, file).error("required", &path, "must be set") };
                Some(Unplaced { finding, path, blames_key: false })
            }
        }
    }

    fn unknown_kind(self, gvk: &Gvk, value: &Value, tally: &mut Tally) -> Option<Unplaced> {
        // A CRD has served as a source, so it is no error that no source describes CRDs themselves.
        if self.skips_unknown || gvk.is_crd() && gvk.version == "v1" {
            *tally.unjudged.entry(format!("{gvk}: no source has this kind")).or_default() += 1;
            if !self.is_strict {
                return None;
            }
        }
        let nearest = self.catalog.nearest(gvk);
        let advice = match (Table::built_in().missing_owner(gvk, self.catalog.kinds()), nearest) {
            (Some(name), _) => format!("run `kcl-export add {name}`, or pass its definition with --against"),
            (_, Some(near)) => format!("the nearest is {} in {}", near.kind, near.api_version()),
            _ => "add its definition with `kcl-export add SOURCE` or --against, or pass --skip-unknown".to_owned(),
        };
        let message = format!("no source has {} in {}", gvk.kind, gvk.api_version());
        let finding = Subject::object(gvk, value).error("unknown-kind", &FieldPath::default(), message);
        let blamed = if nearest.is_some_and(|near| near.kind == gvk.kind) { "apiVersion" } else { "kind" };
        let finding = Finding { advice: Some(advice), ..finding };
        Some(Unplaced { finding, path: FieldPath::of([blamed]), blames_key: false })
    }
}

impl Unplaced {
    fn place(self, document: &Document, positions: &Positions) -> (Finding, Span) {
        let Self { mut finding, path, blames_key } = self;
        let path = document.path.join(&path);
        if finding.advice.is_none() && !blames_key && is_hidden_by_comment(&path, positions) {
            finding.advice = Some("a # after a space starts a comment, so put the value in quotes".to_owned());
        }
        (finding, positions.blamed(&path, blames_key))
    }
}

/// As in `colour: #ff0000`. A comment that is meant as one has a space after its `#`.
fn is_hidden_by_comment(path: &FieldPath, positions: &Positions) -> bool {
    let looks_like_value = |comment: &str| comment.chars().nth(1).is_some_and(char::is_alphanumeric);
    positions.comment_after(path).is_some_and(looks_like_value) && positions.of_value(path).bytes.is_empty()
}
