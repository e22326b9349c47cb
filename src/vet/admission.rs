//! The server's verdict on an object of a known kind: its schema, and then updates, admission and warnings.

use std::cell::OnceCell;

use serde_json::Value;

use super::{
    finding::{Finding, Subject},
    judge::{Judge, Unplaced},
    placeholders::{may_explain, strip_sops},
    tally::Tally,
};
use crate::{
    base::{path::FieldPath, placeholder::Placeholders, text},
    evaluate::{Fault, InUpdate, Problem},
    model::{Definition, Gvk, Types},
    read,
    server::{self, At, Level, Remark, Request},
};

/// What is the same for all findings in one object.
pub(super) struct Case<'c> {
    pub subject: &'c Subject,
    pub placeholders: Placeholders,
    pub is_secret: bool,
}

impl<'c> Judge<'c> {
    pub(super) fn verdict(
        self,
        definition: &Definition,
        value: &mut Value,
        case: &Case,
        tally: &mut Tally,
    ) -> Vec<Unplaced> {
        let evaluator = self.catalog.evaluator();
        let gvk = definition.gvk.as_ref().filter(|_| definition.dialect.prunes());
        let mut remarks = Vec::new();
        let old = gvk.and_then(|_| self.old_object(definition, value, &mut remarks));
        if let Some(old) = &old {
            server::prepare_update(evaluator.model, definition, value, old);
        }
        let mut faults = evaluator.judge_update(definition, value, old.as_ref(), case.placeholders);
        if let Some(mut validated) = gvk.and_then(|gvk| server::as_validated(gvk, value)) {
            // The server decodes the whole object, but validates only this much of it.
            let is_of_decoding =
                |fault: &Fault| matches!(fault.problem, Problem::Type { .. } | Problem::UnknownField(_));
            faults.retain(is_of_decoding);
            let others = evaluator.judge_update(definition, &mut validated, old.as_ref(), case.placeholders);
            faults.extend(others.into_iter().filter(|fault| !is_of_decoding(fault)));
        }
        if gvk.is_some_and(Gvk::is_crd) {
            remarks.extend(take_dropped_keywords(&mut faults));
        }
        let is_misshapen = |fault: &Fault, object: &Value| match fault.problem {
            Problem::Type { expected, .. } => {
                expected.intersects(Types::OBJECT | Types::ARRAY) || !may_explain(case.placeholders, fault, object)
            }
            _ => false,
        };
        if let Some(gvk) = gvk.filter(|_| !faults.iter().any(|fault| is_misshapen(fault, value))) {
            // A server cannot have stored an object that is misshapen.
            let was_stored = |old: &&Value| {
                *old == value || !evaluator.type_faults(definition, old).iter().any(|fault| is_misshapen(fault, old))
            };
            let request = Request {
                model: evaluator.model,
                definition,
                gvk,
                object: value,
                old: old.as_ref().filter(was_stored),
                placeholders: case.placeholders,
                conceals: case.is_secret
                    || self.conceals_values
                    || old.is_some() && self.catalog.passwords.may_be_in(value),
                stored: OnceCell::new(),
            };
            if old.is_some() && request.old.is_none() {
                remarks.push(
                    At::top(value).unjudged("the old object has a value of the wrong type, so it cannot be compared"),
                );
            }
            remarks.extend(self.cluster.answer(&request));
            faults.extend(self.faults_of_leftovers(&request));
            remarks.extend(self.of_crd(value, request.old));
        }
        // One mistake should not be told twice.
        remarks.retain(|remark| {
            remark.check == "policy"
                || !faults.iter().any(|fault| fault.refuses() && fault.path == remark.path && !remark.path.is_empty())
        });
        let shown_path = |path: &FieldPath<'static>| self.catalog.passwords.shown_path(path, case.is_secret);
        let mut found = Vec::from_iter(
            faults
                .into_iter()
                .filter_map(|fault| self.fault(fault, case.subject, &shown_path, case.placeholders, value, tally)),
        );
        found.extend(remarks.into_iter().filter_map(|remark| self.remark(remark, case, value, tally)));
        found
    }

    /// These checks need no definition of CRDs among the sources.
    pub(super) fn of_crd(self, object: &Value, old: Option<&Value>) -> Vec<Remark> {
        let is_crd = object["apiVersion"] == "apiextensions.k8s.io/v1" && read::is_crd(object);
        if is_crd { server::judge_crd(self.catalog.evaluator(), object, old) } else { Vec::new() }
    }

    fn old_object(self, definition: &Definition, new: &Value, remarks: &mut Vec<Remark>) -> Option<Value> {
        let mut old = self.base?.find(new, self.label)?.clone();
        if Gvk::of(&old) != Gvk::of(new) {
            remarks.push(
                At::top(new)
                    .field("apiVersion")
                    .unjudged("the old object would first be converted from another version"),
            );
            return None;
        }
        strip_sops(&mut old);
        self.catalog.evaluator().decode(definition, &mut old);
        Some(old)
    }

    /// A default that the server gave the old object stays, and may not suit the new one.
    fn faults_of_leftovers(self, request: &Request) -> Vec<Fault<'c>> {
        let definition = self.catalog.kind(request.gvk).filter(|one| {
            one.is_built_in_kind() && request.old.is_some_and(|old| old["spec"] != request.object["spec"])
        });
        let Some(definition) = definition else { return Vec::new() };
        let (mut merged, mut anew) = (request.stored().new.clone(), request.stored_anew());
        if merged["spec"] == anew["spec"] {
            return Vec::new();
        }
        let [faults, anyway] = [&mut merged, &mut anew]
            .map(|object| self.catalog.evaluator().judge_update(definition, object, None, request.placeholders));
        let is_new = |fault: &Fault| {
            fault.refuses()
                && !anyway.iter().any(|other| other.path == fault.path && other.keyword() == fault.keyword())
        };
        faults.into_iter().filter(is_new).map(|fault| Fault { update: InUpdate::Leftover, ..fault }).collect()
    }

    pub(super) fn remark(self, remark: Remark, case: &Case, object: &Value, tally: &mut Tally) -> Option<Unplaced> {
        let Remark { mut level, check, path, mut message, advice, mark } = remark;
        if level == Level::Refusal
            && check != "policy"
            && path.find(object).and_then(Value::as_str).is_some_and(|text| case.placeholders.is_one(text))
        {
            (level, message) = (Level::Unjudged, "it is encrypted or holds a variable".to_owned());
        }
        let shown = self.catalog.passwords.shown_path(&path, case.is_secret);
        let mark = mark.map(|mark| format!("~{}", text::one_word(&mark))).unwrap_or_default();
        let finding = match level {
            Level::Refusal => case.subject.marked(check, &shown, &mark, message),
            Level::Warning => case.subject.marked(check, &shown, &mark, message).demoted(),
            Level::Unjudged => {
                let finding = case.subject.marked("not-judged", &shown, &mark, format!("was not judged: {message}"));
                self.not_judged(
                    &format!("{}: {message}", format!("{} {}", finding.kind, shown.without_indices()).trim_end()),
                    finding,
                    tally,
                )?
            }
        };
        Some(Unplaced::new(Finding { advice, ..finding }, path))
    }
}

/// Turns the unknown keywords that the server drops from a CRD without a word into warnings.
fn take_dropped_keywords(faults: &mut Vec<Fault>) -> Vec<Remark> {
    let is_dropped =
        |fault: &mut Fault| matches!(fault.problem, Problem::UnknownField(_)) && server::is_read_leniently(&fault.path);
    let warning = |fault: Fault| Remark {
        level: Level::Warning,
        check: "unknown-field",
        message: "is no known field, so the server drops it".to_owned(),
        advice: fault.suggestion(),
        path: fault.path,
        mark: None,
    };
    faults.extract_if(.., is_dropped).map(warning).collect()
}
