//! Plans one schema: attributes, defaults, checks and its docstring.

use serde_json::Value;

use super::{
    file::FilePlanner,
    variables::{AttributePlan, CheckPlan, DeferredDefault, Gap, Reference, SchemaPlan},
};
use crate::{
    base::{path::FieldPath, text},
    kcl::{
        checks::{Check, CheckList, Checker, Note, Subject, Tabler, UNKNOWN_IN_UNION, What},
        expr::{Builtins, Expr, Printer},
        layout::catalog::{Class, ClassId},
        options::Checks,
        rules::{ClassRules, ENTRY, Entry, Node},
        runtime::Helper,
        syntax::{docstring, literal, names},
        types::{
            Record, SchemaName, Type,
            defaults::{self, AttributeDefault},
        },
    },
    model::{Gvk, NameSource, Schema},
};

impl<'p> FilePlanner<'p> {
    pub fn schema(&mut self, id: ClassId) -> SchemaPlan {
        let class = &self.catalog.classes[id];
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
        let hides_builtins = record.is_open() || properties.keys().any(|name| names::is_builtin(name));
        self.printer.builtins = if hides_builtins { Builtins::FromSupport } else { Builtins::ByName };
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
        let has_own_checks = definition.dialect.is_plain() || planner.options.has_nested_checks;
        let mut list = match planner.options.checks {
            Checks::None => CheckList::default(),
            _ if has_own_checks => checker.of_schema(class.schema, is_root.then_some(&plan.name)),
            _ => self.leave_to_table(id, &checker, &mut plan),
        };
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
                let attribute = self.attribute(class, name, field, default);
                if !attribute.deferred.is_empty() {
                    plan.deferred
                        .push(DeferredDefault { name: attribute.name.clone(), value: attribute.deferred.clone() });
                }
                plan.attributes.push(attribute);
            }
        }
        let own_checks = Vec::from_iter(list.checks.into_iter().filter_map(|check| self.check(check)));
        if !own_checks.is_empty() {
            plan.checks.extend(own_checks.into_iter().chain([last_check()]));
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
        class: &Class<'p>,
        name: &'p str,
        field: &'p Schema,
        default: Option<AttributeDefault>,
    ) -> AttributePlan {
        let dialect = class.definition.dialect;
        let required = class.schema.inline().is_some_and(|object| object.required.contains(name));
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
        let type_name = self.type_name(class, name, field, &kcl_type);
        let shown = default.map(|default| Printer::for_readers().print(&default.value().into()));
        let (mut doc_header, mut doc) = (String::new(), Vec::new());
        if !self.planner.options.compact {
            let stated = shown.as_ref().map(|value| format!(", default is {}", text::shortened(value, 200)));
            let need = if required { "required" } else { "optional" };
            doc_header = docstring::line(&format!("{name} : {type_name}{}, {need}", stated.unwrap_or_default()));
            doc = docstring::lines(&described(self.description(field), field.deprecated, &[]));
        }
        let (declared, deferred) = match default {
            Some(AttributeDefault::Declared(value)) => (self.printer.print(&value.into()), String::new()),
            Some(AttributeDefault::Deferred(value)) => (String::new(), self.printer.print(&value.into())),
            _ => (String::new(), String::new()),
        };
        // KCL then builds the value three times. That is cheap for plain data, but would multiply in nested schemas.
        let is_plain_data = matches!(&kcl_type, Type::List(inner) | Type::Map(inner) if inner.is_scalar());
        AttributePlan {
            shows_deferred: !deferred.is_empty() && is_plain_data && !self.planner.options.compact,
            name: names::attribute(name),
            kcl_type,
            required,
            default: declared,
            deferred,
            doc_header,
            doc,
            reference: Reference {
                key: name.to_owned(),
                type_name,
                default: shown,
                description: field.description.clone(),
            },
        }
    }

    /// Equal shapes are one schema, which may be named after another kind. Readers get the name at this very path.
    fn type_name(&self, class: &Class<'p>, name: &'p str, field: &'p Schema, kcl_type: &Type) -> String {
        if kcl_type.schema().is_none() {
            return kcl_type.to_string();
        }
        let mut is_named = true;
        let own = Type::of(field, &mut |record| {
            let name = self.catalog.name_in(class, name, field, record);
            is_named &= name.is_some();
            Some(SchemaName { alias: None, name: name?.to_owned() })
        });
        format!("{:#}", if is_named { &own } else { kcl_type })
    }

    /// Makes the schema's nodes of a rule table and, for a kind or a definition that no kind holds, the check that
    /// walks the object. Returns what stays in the schema itself.
    fn leave_to_table(&mut self, id: ClassId, checker: &Checker<'p>, plan: &mut SchemaPlan) -> CheckList {
        let class = &self.catalog.classes[id];
        let definition = class.definition;
        let is_entry = !class.is_nested && self.planner.entries.is_entry(definition);
        let is_inner = !is_entry || definition.kind().is_none() && self.planner.referenced.contains(&*definition.id);

        let reach = |schema| self.reach(schema, definition.dialect);
        let mut tabler = Tabler::new(checker, &reach, &self.planner.words);
        let mut entry = is_entry.then(|| tabler.entry(definition));
        let mut inner = None;
        if is_inner {
            // It has all that the entry has, so only it counts.
            tabler = Tabler::new(checker, &reach, &self.planner.words);
            inner = Some(tabler.inner(class.schema));
        }
        let Tabler { notes, tests, source_rules, has_union, .. } = tabler;
        self.file.coverage.checks += tests;
        self.file.coverage.rules_enforced += source_rules;

        entry.take_if(|node| node.is_empty());
        let entry = entry.map(|node| {
            let attributes = handed_over(class.schema, &node);
            let is_stateful_set = definition.is_built_in_kind() && definition.kind().is_some_and(Gvk::is_stateful_set);
            let argument = |name: &String| match &**name {
                "spec" if is_stateful_set => self.printer.print(&Helper::WithoutReplaced.of([Expr::name(name)])),
                _ => names::attribute(name),
            };
            let arguments = Vec::from_iter(attributes.iter().map(argument)).join(", ");
            let key = if is_inner { format!("{} alone", plan.name) } else { plan.name.clone() };
            let faults = format!("{}.{ENTRY}(\"{key}\", [{arguments}])", self.import_rules(class));
            // KCL evaluates a message whenever the guard holds, so the guard is the failure itself.
            let message = format!("{faults}[0]");
            plan.checks.push(CheckPlan { comment: String::new(), condition: "False".into(), guard: faults, message });
            Entry { key, node, attributes }
        });
        self.file.rules.push((id, ClassRules { inner, entry, source_rules }));
        let mut checks = if has_union { checker.of_schema(class.schema, None).checks } else { Vec::new() };
        checks.retain(|check| check.demand == UNKNOWN_IN_UNION);
        CheckList { checks, notes }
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

/// The attributes that a walk from this node reads. A test on the whole object may read any.
fn handed_over(schema: &Schema, node: &Node) -> Vec<String> {
    let reads_all = !node.tests.is_empty() || !node.also.is_empty() || node.keys.is_some() || node.values.is_some();
    let is_read = |name: &&String| reads_all || *name == "metadata" || node.fields.contains_key(*name);
    let all = schema.inline().into_iter().flat_map(|object| object.properties.keys());
    all.filter(|name| names::is_nameable(name)).filter(is_read).cloned().collect()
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
