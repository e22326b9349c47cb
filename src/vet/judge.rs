//! How objects are judged, and how a fault becomes a finding.

use std::sync::LazyLock;

use serde_json::Value;

use super::{
    base::Base,
    catalog::Catalog,
    finding::{Finding, Severity, Subject},
    placeholders::may_explain,
    tally::Tally,
};
use crate::{
    base::{path::FieldPath, placeholder::Placeholders},
    evaluate::{Fault, Problem},
    model::{Definition, Filter, Gvk, Types},
    server::Cluster,
};

static EMPTY_CLUSTER: LazyLock<Cluster> = LazyLock::new(Cluster::default);

#[derive(Clone, Copy)]
pub struct Judge<'c> {
    pub catalog: &'c Catalog,
    /// For documents that are of no known kind.
    pub schema: Option<&'c Definition>,
    /// The kinds that are judged at all.
    pub kinds: Option<&'c Filter>,
    pub unknown_kinds: UnknownKinds,
    /// Whether all documents are meant to be objects.
    pub expects_objects: bool,
    pub is_strict: bool,
    /// Whether what was not judged is a finding even without `is_strict`, since no report will count it.
    pub lists_unjudged: bool,
    /// Whether a `${VARIABLE}` may be replaced before the server sees it.
    pub expects_variables: bool,
    /// Whether any value may be a secret.
    pub conceals_values: bool,
    pub cluster: &'c Cluster,
    pub base: Option<&'c Base>,
    /// Of the file or rendering at hand, for finding its objects in the base.
    pub label: &'c str,
}

/// What becomes of an object whose kind no source has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnknownKinds {
    Refused,
    /// Unless the sources show that there is no such kind.
    CountedIfPossible,
    Counted,
}

/// A finding that has no position yet, and what in its object to point at.
pub(super) struct Unplaced {
    pub finding: Finding,
    pub path: FieldPath<'static>,
    /// Whether the fault is in the key, as for an unknown field, and not in the value.
    pub is_in_key: bool,
    pub lacks_quotes: bool,
    /// How many steps of the path lead to what was judged.
    pub scope: usize,
}

impl Unplaced {
    pub fn new(finding: Finding, path: FieldPath<'static>) -> Self {
        Self { finding, scope: path.0.len(), path, is_in_key: false, lacks_quotes: false }
    }

    fn of(finding: Finding, fault: Fault) -> Self {
        let (scope, lacks_quotes) = match fault.problem {
            Problem::Missing | Problem::Nameless => (fault.path.0.len().saturating_sub(1), false),
            Problem::Type { expected, found } => (
                fault.path.0.len(),
                expected.contains(Types::STRING) && !found.intersects(Types::OBJECT | Types::ARRAY),
            ),
            _ => (fault.judged_path().0.len(), false),
        };
        Self { finding, path: fault.path, is_in_key: fault.is_in_key, lacks_quotes, scope }
    }
}

impl<'c> Judge<'c> {
    /// With the server's verdict and nothing else.
    pub fn new(catalog: &'c Catalog) -> Self {
        Self {
            catalog,
            schema: None,
            kinds: None,
            unknown_kinds: UnknownKinds::Refused,
            expects_objects: false,
            is_strict: false,
            lists_unjudged: false,
            expects_variables: false,
            conceals_values: false,
            cluster: &EMPTY_CLUSTER,
            base: None,
            label: "",
        }
    }

    pub(super) fn subject(self, value: &Value, file: &str) -> Subject {
        let as_document = || Subject::document(self.schema.map_or("", |schema| &schema.id), file);
        Gvk::of(value).map_or_else(as_document, |gvk| Subject::object(&gvk, value))
    }

    pub(super) fn skips(self, gvk: &Gvk) -> bool {
        self.kinds.is_some_and(|kinds| !kinds.takes(gvk))
    }

    pub(super) fn fault(
        self,
        mut fault: Fault,
        subject: &Subject,
        shown_path: &dyn Fn(&FieldPath<'static>) -> FieldPath<'static>,
        placeholders: Placeholders,
        object: &Value,
        tally: &mut Tally,
    ) -> Option<Unplaced> {
        if may_explain(Placeholders { are_variables: false, ..placeholders }, &fault, object) {
            return None;
        } else if may_explain(placeholders, &fault, object) {
            fault = Fault::new(
                fault.path,
                Problem::Unjudged { keyword: "a value", reason: "it holds a variable".to_owned() },
                None,
            );
        }
        if self.conceals_values {
            fault.conceal();
        }
        let path = shown_path(&fault.path);
        let mut finding = subject.finding(&fault, &path);
        if let Problem::Unjudged { keyword, reason } = &fault.problem {
            let what = format!("{keyword} of {} {}: {reason}", finding.kind, path.without_indices());
            finding = self.not_judged(&what, finding, tally)?;
        }
        Some(Unplaced::of(finding, fault))
    }

    /// Counts something that could not be judged. Returns its finding if that is to be listed.
    pub(super) fn not_judged(self, what: &str, finding: Finding, tally: &mut Tally) -> Option<Finding> {
        tally.leave_unjudged(what.to_owned());
        let severity = if self.is_strict { Severity::Error } else { Severity::Warning };
        (self.is_strict || self.lists_unjudged).then_some(Finding { severity, ..finding })
    }
}
