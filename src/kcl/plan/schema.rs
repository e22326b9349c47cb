//! Plans one schema: attributes, defaults, checks and its docstring.

use serde_json::Value;

use super::{
    file::FilePlanner,
    variables::{AttributePlan, CheckPlan, DeferredDefault, Gap, Reference, SchemaPlan},
};
use crate::{
    base::{path::FieldPath, text},
    kcl::{
        checks::{Check, Checker, Note, Subject, What},
        expr::Printer,
        layout::catalog::Class,
        syntax::{docstring, literal, names},
        types::{
            Record, Type,
            defaults::{self, AttributeDefault},
        },
    },
    model::{Dialect, NameSource, Schema},
};

impl<'p> FilePlanner<'p> {
    pub fn schema(&mut self, class: &'p Class<'p>) -> SchemaPlan {
        let (planner, definition) = (self.planner, class.definition);
        let mut plan = SchemaPlan {
            name: names::declared(&class.name),
            doc: Vec::new(),
            has_docstring: false,
            extra_type: None,
            attributes: Vec::new(),
            deferred: Vec::new(),
            checks: Vec::new(),
            description: class.description.cloned(),
        };
        let Some(record) = Record::declared_by(class.schema) else { return plan };
        let properties = &record.object.properties;
        self.printer.builtins_are_hidden = record.is_open() || properties.keys().any(|name| names::is_builtin(name));
        if record.is_open() {
            let values = record.object.values().filter(|_| properties.keys().all(|name| names::is_declarable(name)));
            plan.extra_type = Some(values.map_or(Type::Any, |all| self.type_of(all, definition.dialect)).to_string());
        }

        let is_root = !class.is_nested
            && (definition.kind().is_some()
                || definition.name_source == NameSource::Root
                || !planner.referenced.contains(&*definition.id));
        let kind = Some(definition).filter(|one| !class.is_nested && one.kind().is_some());
        let checker = Checker::new(
            planner.model,
            &planner.stated,
            &planner.rules,
            definition.dialect,
            planner.options.checks,
            kind,
        );
        let mut list = checker.of_schema(class.schema, is_root.then_some(&plan.name));
        for (name, field) in properties {
            list.notes.extend(name_gap(name));
            if names::is_declarable(name) {
                let is_omitted = field.default_is_implicit
                    || kind.is_some() && name == "status"
                    || planner.options.omits_defaults && (class.is_nested || !defaults::is_type_meta(name, field));
                let default = AttributeDefault::of(name, field, planner.model, definition.dialect, is_omitted);
                if let Some(AttributeDefault::Dropped(_, reason)) = default {
                    list.notes.push(unenforced(name, "default", reason));
                }
                let required = record.object.required.contains(name);
                let attribute = self.attribute(name, field, required, default, definition.dialect);
                if !attribute.deferred.is_empty() {
                    plan.deferred
                        .push(DeferredDefault { name: attribute.name.clone(), value: attribute.deferred.clone() });
                }
                plan.attributes.push(attribute);
            }
        }
        plan.checks = list.checks.into_iter().filter_map(|check| self.check(check)).collect();
        if !plan.checks.is_empty() {
            plan.checks.push(last_check());
        }
        let remarks = self.report(class, list.notes);
        if !planner.options.compact {
            let deprecated = class.schema.deprecated && !class.is_nested;
            plan.doc = docstring::lines(&described(class.description.map(|text| &**text), deprecated, &remarks));
            plan.has_docstring = !plan.doc.is_empty() || !plan.attributes.is_empty();
        }
        plan
    }

    fn attribute(
        &mut self,
        name: &str,
        field: &'p Schema,
        required: bool,
        default: Option<AttributeDefault>,
        dialect: Dialect,
    ) -> AttributePlan {
        // The server fills in a default before it looks for required fields, also in place of a null.
        let is_filled_in = match default {
            Some(AttributeDefault::Omitted(_)) => dialect.fills_in_defaults(),
            Some(_) => dialect.has_valid_defaults() && !defaults::is_constant(field),
            None => false,
        };
        let required = required && !field.nullable && !is_filled_in;
        let mut kcl_type = self.type_of(field, dialect);
        if let (Type::Union(arms), true) = (&mut kcl_type, dialect.has_zero_values() && !required) {
            let empty = Type::Literal("".into());
            if matches!(arms[0], Type::Literal(Value::String(_))) && !arms.contains(&empty) {
                arms.push(empty);
            }
        }
        let shown = default.map(|default| Printer::for_readers().print(&default.value().into()));
        let (mut doc_header, mut doc) = (String::new(), Vec::new());
        if !self.planner.options.compact {
            let stated = shown.as_ref().map(|value| format!(", default is {}", text::shortened(value, 200)));
            let need = if required { "required" } else { "optional" };
            doc_header = docstring::line(&format!("{name} : {kcl_type:#}{}, {need}", stated.unwrap_or_default()));
            doc = docstring::lines(&described(self.description(field), field.deprecated, &[]));
        }
        let (declared, deferred) = match default {
            Some(AttributeDefault::Declared(value)) => (self.printer.print(&value.into()), String::new()),
            Some(AttributeDefault::Deferred(value)) => (String::new(), self.printer.print(&value.into())),
            _ => (String::new(), String::new()),
        };
        AttributePlan {
            name: names::attribute(name),
            kcl_type,
            required,
            default: declared,
            deferred,
            doc_header,
            doc,
            reference: Reference { key: name.to_owned(), default: shown, description: field.description.clone() },
        }
    }

    /// A list or map that says nothing of itself is described by its items.
    fn description(&self, field: &'p Schema) -> Option<&'p str> {
        let inner = || field.items.as_deref().or_else(|| field.inline()?.values())?.description.as_deref();
        field.description.as_deref().or_else(inner)
    }

    fn check(&mut self, check: Check) -> Option<CheckPlan> {
        let comment = match &check.subject.what {
            What::Rule { text: rule, .. } => docstring::line(&text::one_line(rule)),
            What::Keyword(_) => String::new(),
        };
        self.file.coverage.rules_enforced +=
            usize::from(matches!(check.subject.what, What::Rule { is_added: false, .. }));
        if check.condition.is(true) {
            return None;
        }
        self.file.coverage.checks += 1;
        let check = check.with_lazy_message();
        let guard = if check.guard.is(true) { String::new() } else { self.printer.print(&check.guard) };
        Some(CheckPlan {
            comment,
            condition: self.printer.print(&check.condition),
            guard,
            message: self.printer.print(&check.message),
        })
    }

    /// Counts what is not enforced, and words it for the docstring.
    fn report(&mut self, class: &Class, notes: Vec<Note>) -> Vec<String> {
        let coverage = &mut self.file.coverage;
        let mut remarks = Vec::new();
        for note in notes {
            let (Note::Unenforced(subject, _) | Note::OnUpdate(subject)) = &note;
            let what = match &subject.what {
                What::Keyword(keyword) => keyword.clone(),
                What::Rule { text: rule, .. } => format!("the rule {}", text::one_line(rule)),
            };
            let on = if subject.path.is_empty() { String::new() } else { format!(" on {:#}", subject.path) };
            if let Note::Unenforced(_, reason) = &note {
                coverage.rules_unenforced += usize::from(matches!(subject.what, What::Rule { is_added: false, .. }));
                remarks.push(format!("Not enforced here: {what}{on} ({reason})."));
                let path = class.path.to_static().join(&subject.path);
                coverage.gaps.push(Gap { path, what, reason: reason.clone() });
            } else {
                coverage.rules_on_update += 1;
                remarks.push(format!("On an update, the server also checks {what}{on}."));
            }
        }
        remarks
    }
}

/// With a missing attribute, an unknown one or a wrong type, KCL quotes the last check that it ran, related or not.
fn last_check() -> CheckPlan {
    let message = literal::string("not the cause: all checks here passed");
    CheckPlan { comment: String::new(), condition: "True".into(), guard: String::new(), message }
}

fn described<'t>(description: Option<&'t str>, deprecated: bool, remarks: &[String]) -> std::borrow::Cow<'t, str> {
    let description = description.unwrap_or_default();
    let notice = (deprecated && !description.to_lowercase().contains("deprecated")).then_some("Deprecated.");
    if notice.is_none() && remarks.is_empty() {
        return description.into();
    }
    let parts = [description.trim()].into_iter().chain(notice).chain(remarks.iter().map(String::as_str));
    parts.collect::<Vec<_>>().join("\n\n").into()
}

fn name_gap(name: &str) -> Option<Note> {
    if !names::is_declarable(name) {
        Some(unenforced(name, "name", "KCL cannot declare it, so the schema takes unknown fields"))
    } else {
        name.starts_with('_').then(|| unenforced(name, "name", "KCL leaves names that start with _ out of its output"))
    }
}

fn unenforced(path: &str, keyword: &str, reason: &str) -> Note {
    Note::Unenforced(
        Subject { path: FieldPath::of([path.to_owned()]), what: What::Keyword(keyword.to_owned()) },
        reason.to_owned(),
    )
}
