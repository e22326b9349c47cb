//! The findings in one object, wherever it came from.

use serde_json::Value;

use super::{
    catalog::Catalog,
    finding::{Finding, Severity, Subject},
    placeholders::{Placeholders, strip_sops},
    tally::{Skip, Tally},
};
use crate::{
    base::path::FieldPath,
    evaluate::{Fault, Problem},
    known::Table,
    manifests::{Role, is_encrypted},
    model::{Definition, Filter, Gvk, Types},
};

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
        }
    }

    /// For a value that came from no file.
    pub fn value(self, mut value: Value) -> Vec<Finding> {
        let role = Role::of(&value);
        let found = self.object(&mut value, &role, "", &mut Tally::default());
        found.into_iter().map(|unplaced| unplaced.finding).collect()
    }

    pub(super) fn subject(self, value: &Value, file: &str) -> Subject {
        let as_document = || Subject::document(self.schema.map_or("", |schema| &schema.id), file);
        Gvk::of(value).map_or_else(as_document, |gvk| Subject::object(&gvk, value))
    }

    pub(super) fn skips(self, gvk: &Gvk) -> bool {
        self.kinds.is_some_and(|kinds| !kinds.takes(gvk))
    }

    /// The value is left as the server would validate it.
    pub(super) fn object(self, value: &mut Value, role: &Role, file: &str, tally: &mut Tally) -> Vec<Unplaced> {
        let gvk = Gvk::of(value);
        if gvk.as_ref().is_some_and(|gvk| self.skips(gvk)) {
            tally.skip(Skip::Kind);
            return Vec::new();
        }
        let placeholders = Placeholders { are_encrypted: strip_sops(value), are_variables: self.expects_variables };
        let (subject, mut found) = (self.subject(value, file), Vec::new());
        let is_object = gvk.is_some() || self.schema.is_some();
        if placeholders.are_encrypted && is_object {
            let is_wholly = value["kind"].as_str().is_some_and(is_encrypted);
            let finding = if is_wholly { Subject::document("", file) } else { self.subject(value, file) }.error(
                "not-judged",
                &FieldPath::default(),
                "has values that SOPS has encrypted",
            );
            found.extend(
                self.not_judged("values that SOPS has encrypted", finding, tally)
                    .map(|one| Unplaced::new(one, FieldPath::default())),
            );
            if is_wholly {
                return found;
            }
        }
        let Some(definition) = gvk.as_ref().and_then(|gvk| self.fittest(gvk, value)).or(self.schema) else {
            found.extend(self.without_definition(value, role, file, tally));
            return found;
        };
        tally.objects += 1;
        let faults = self.catalog.evaluator().judge(definition, value);
        let is_secret = gvk.as_ref().is_some_and(Gvk::is_secret);
        let shown_path = |path: &FieldPath<'static>| self.catalog.passwords.shown_path(path, is_secret);
        found.extend(
            faults.into_iter().filter_map(|fault| self.fault(fault, &subject, &shown_path, placeholders, value, tally)),
        );
        found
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
        if (Placeholders { are_variables: false, ..placeholders }).may_explain(&fault, object) {
            return None;
        } else if placeholders.may_explain(&fault, object) {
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

    /// Where CRDs differ, we cannot know which one the object's cluster has. So it gets the one that it fits best.
    fn fittest(self, gvk: &Gvk, value: &Value) -> Option<&'c Definition> {
        let mut definitions = self.catalog.definitions_of(gvk).peekable();
        let first = definitions.next()?;
        if definitions.peek().is_none() {
            return Some(first);
        }
        let errors = |one: &&'c Definition| {
            self.catalog.evaluator().judge(one, &mut value.clone()).iter().filter(|fault| fault.refuses()).count()
        };
        [first].into_iter().chain(definitions).min_by_key(errors)
    }

    /// A document that no source has a definition for is either counted or an error.
    fn without_definition(self, value: &Value, role: &Role, file: &str, tally: &mut Tally) -> Option<Unplaced> {
        match role {
            Role::Object(gvk) => return self.unknown_kind(gvk, value, tally),
            Role::Kustomization => tally.skip(Skip::Kustomization),
            Role::Other if !self.expects_objects || self.unknown_kinds != UnknownKinds::Refused => {
                tally.skip(Skip::OtherDocument)
            }
            Role::Other | Role::IncompleteObject => {
                let path = FieldPath::of([if value["apiVersion"].is_string() { "kind" } else { "apiVersion" }]);
                let finding = self.subject(value, file).error("required", &path, "must be set");
                return Some(Unplaced::new(
                    finding.advising("if this is no Kubernetes object, name its schema with --schema"),
                    path,
                ));
            }
        }
        None
    }

    fn unknown_kind(self, gvk: &Gvk, value: &Value, tally: &mut Tally) -> Option<Unplaced> {
        let is_ruled_out = self.catalog.rules_out(gvk);
        tally.unknown_kinds.insert(gvk.clone());
        let is_let_off = self.unknown_kinds == UnknownKinds::Counted
            || self.unknown_kinds == UnknownKinds::CountedIfPossible && !is_ruled_out;
        // A CRD has served as a source, so it is no error that no source describes CRDs themselves.
        if is_let_off || gvk.is_crd() && gvk.version == "v1" {
            tally.leave_unjudged(format!("{gvk}: no source has this kind"));
            if !self.is_strict {
                return None;
            }
        }
        let nearest = self.catalog.nearest(gvk);
        let advice = match (Table::built_in().missing_owner(gvk, self.catalog.kinds()), nearest) {
            (Some(name), _) => format!("run `kcl-export add {name}`, or pass its definition with --against"),
            (_, Some(near)) => format!("the nearest is {} in {}", near.kind, near.api_version()),
            _ if is_ruled_out => {
                "this release of Kubernetes does not have it; if your cluster does, pass --skip-kind".to_owned()
            }
            _ => "add its definition with `kcl-export add SOURCE` or --against, or pass --skip-unknown".to_owned(),
        };
        let message = format!("no source has {} in {}", gvk.kind, gvk.api_version());
        let finding = Subject::object(gvk, value).error("unknown-kind", &FieldPath::default(), message);
        let blamed = if nearest.is_some_and(|near| near.kind == gvk.kind) { "apiVersion" } else { "kind" };
        Some(Unplaced::new(finding.advising(advice), FieldPath::of([blamed])))
    }
}
