//! One thing that `vet` has to say.

use serde_json::Value;

use crate::{
    base::{error::Position, path::FieldPath, text},
    document::Pointer,
    evaluate::Fault,
    manifests::{Unreadable, name_of},
    model::{Constraint, Gvk},
};

/// How grave a [`Finding`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The object would be refused.
    Error,
    /// It would be taken.
    Warning,
}

/// A fault in an object, or a remark on it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How grave it is.
    pub severity: Severity,
    /// The same on every run: what is wrong where, then `@` and the object.
    pub id: String,
    /// Its sort, such as `required`, `unknown-field` or a keyword.
    pub check: String,
    /// Where it is written, if the object came from a file.
    pub position: Option<Position>,
    /// As `group/version/Kind`, or the name of the schema.
    pub kind: String,
    /// As `namespace/name`, or the name alone.
    pub name: String,
    /// Such as `spec.ports[0].name`. It is empty for the object itself.
    pub path: String,
    /// What completes a sentence that starts with the path.
    pub message: String,
    /// The value, unless it is a list, an object or a secret.
    pub value: Option<Value>,
    /// What to try.
    pub advice: Option<String>,
    /// With `render`, the overlays, charts and Flux Kustomizations whose output has it.
    pub rendered_by: Vec<String>,
    pub(crate) excerpt: Option<Excerpt>,
}

/// The line that a finding points into, and how many characters it points at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    pub line: String,
    pub width: usize,
}

/// The object that findings are about.
#[derive(Default)]
pub struct Subject {
    kind: String,
    /// Without the version, so that a waiver outlives an upgrade.
    short_kind: String,
    name: String,
}

impl Subject {
    pub fn object(gvk: &Gvk, object: &Value) -> Self {
        Self { kind: gvk.to_string(), short_kind: gvk.kind.clone(), name: name_of(object) }
    }

    /// What has no name of its own goes by its file's.
    pub fn document(schema: &str, file: &str) -> Self {
        Self { kind: schema.to_owned(), short_kind: schema.to_owned(), name: file.to_owned() }
    }

    pub fn error(&self, check: &str, path: &FieldPath, message: impl Into<String>) -> Finding {
        self.marked(check, path, "", message.into())
    }

    pub fn warning(&self, check: &str, path: &FieldPath, message: impl Into<String>) -> Finding {
        Finding { severity: Severity::Warning, ..self.error(check, path, message) }
    }

    /// The mark tells it from other findings of its sort at its path.
    pub fn marked(&self, check: &str, path: &FieldPath, mark: &str, message: String) -> Finding {
        let place = format!("{}.{}", self.short_kind, path.without_indices());
        Finding {
            severity: Severity::Error,
            id: text::one_word(&format!("{check}:{}{mark}@{}", place.trim_matches('.'), self.name)),
            check: check.to_owned(),
            position: None,
            kind: self.kind.clone(),
            name: self.name.clone(),
            path: path.to_string(),
            message,
            value: None,
            advice: None,
            rendered_by: Vec::new(),
            excerpt: None,
        }
    }

    /// `path` is that of the fault, as it may be shown.
    pub fn finding(&self, fault: &Fault, path: &FieldPath) -> Finding {
        let mark = match fault.constraint() {
            Some(Constraint::Rule(rule)) => format!("~{}", text::fingerprint(&text::one_line(&rule.rule))),
            _ => String::new(),
        };
        Finding {
            severity: if fault.refuses() { Severity::Error } else { Severity::Warning },
            value: fault.value.clone(),
            advice: fault.suggestion(),
            ..self.marked(fault.keyword(), path, &mark, fault.message())
        }
    }
}

impl Finding {
    /// For a file, or a part of one, that could not be read.
    pub(crate) fn unreadable(check: &str, unreadable: Unreadable) -> Self {
        let advice = unreadable.advice("vet -");
        Self::in_file(check, unreadable.position, unreadable.message).advising(advice)
    }

    /// An error that is about a place in a file, and not about an object.
    pub(crate) fn in_file(check: &str, position: Position, message: impl Into<String>) -> Self {
        let finding = Subject::document("", &position.file).error(check, &FieldPath::default(), message);
        Self { position: Some(position), name: String::new(), ..finding }
    }

    pub(crate) fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub(crate) fn demoted(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn pointing_at(self, Pointer { start, width, line }: Pointer, quotes_line: bool) -> Self {
        Self {
            position: Some(start),
            excerpt: line.filter(|_| quotes_line).map(|line| Excerpt { line, width }),
            ..self
        }
    }

    pub(crate) fn renderings(&self) -> Option<String> {
        (!self.rendered_by.is_empty()).then(|| format!("rendered by {}", text::some_of(&self.rendered_by, 4)))
    }

    /// The id without its object, which waives it for all objects.
    pub(crate) fn general_id(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(general, _)| general)
    }

    /// The path and the message.
    pub(crate) fn sentence(&self) -> String {
        if self.path.is_empty() { self.message.clone() } else { format!("{}: {}", self.path, self.message) }
    }

    pub(crate) fn object(&self) -> String {
        format!("{} {}", self.kind, self.name).trim().to_owned()
    }

    /// All of it but the position, on one line.
    pub(crate) fn in_full(&self) -> String {
        let object = Some(self.object()).filter(|object| !object.is_empty()).map(|object| object + ": ");
        let advice = self.advice.as_ref().map(|advice| format!("; {advice}"));
        let renderings = self.renderings().map(|note| format!(" ({note})"));
        [object, Some(self.sentence()), renderings, advice].into_iter().flatten().collect()
    }
}
