//! The findings in one document, wherever it came from and whether or not its kind is known.

use serde_json::Value;

use super::{
    admission::Case,
    finding::{Finding, Subject},
    judge::{Judge, UnknownKinds, Unplaced},
    placeholders::strip_sops,
    tally::{Skip, Tally},
};
use crate::{
    base::{
        path::FieldPath,
        placeholder::{Placeholders, is_encrypted},
    },
    known::Table,
    manifests::Role,
    model::{Definition, Gvk},
};

impl<'c> Judge<'c> {
    /// For a value that came from no file.
    pub fn value(self, mut value: Value) -> Vec<Finding> {
        let role = Role::of(&value);
        let found = self.object(&mut value, &role, "", &mut Tally::default());
        found.into_iter().map(|unplaced| unplaced.finding).collect()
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
        let case = Case { subject: &subject, placeholders, is_secret: gvk.as_ref().is_some_and(Gvk::is_secret) };
        match gvk.as_ref().and_then(|gvk| self.fittest(gvk, value)).or(self.schema) {
            Some(definition) => {
                tally.objects += 1;
                found.extend(self.verdict(definition, value, &case, tally));
            }
            None => {
                found.extend(self.without_definition(value, role, file, tally));
                let remarks = self.of_crd(value, self.base.and_then(|base| base.find(value, self.label)));
                found.extend(remarks.into_iter().filter_map(|remark| self.remark(remark, &case, value, tally)));
            }
        }
        found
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
