//! The same checks as nodes of a rule table, for schemas that leave their checking to the kind that holds them.
//!
//! The structure is walked here, as `declared` and `asserted` walk it for check blocks. The conditions are theirs.

use serde_json::Value;

use super::{
    check::{Check, CheckList, Note, What},
    checker::{Checker, MOST_STEPS},
    declared::{NO_PARENT, UNKNOWN_IN_UNION},
    place::Place,
};
use crate::{
    base::path::{FieldPath, Segment},
    evaluate,
    kcl::{
        expr::{self, Expr, Operator},
        rules::{Link, Node, Role, SUBJECT, Test, Words},
        syntax::names,
        types::{Form, Record},
    },
    model::{Constraint, Definition, Extra, Gvk, Object, RootStatus, Schema, Types},
};

/// Where the demands of a record are found.
pub enum Reach {
    Linked(Link),
    /// It has none, or it checks itself.
    Nowhere,
    /// It is declared by another module, so they are written out.
    Inline,
}

/// Builds the node of one KCL schema.
pub struct Tabler<'t, 'm> {
    checker: &'t Checker<'m>,
    reach: &'t dyn Fn(&'m Schema) -> Reach,
    words: &'t Words,
    pub notes: Vec<Note>,
    pub tests: usize,
    pub source_rules: usize,
    /// Whether an attribute is a union with a record. Only the instance shows whether a value became that record.
    pub has_union: bool,
}

impl<'t, 'm> Tabler<'t, 'm> {
    pub fn new(checker: &'t Checker<'m>, reach: &'t dyn Fn(&'m Schema) -> Reach, words: &'t Words) -> Self {
        Self { checker, reach, words, notes: Vec::new(), tests: 0, source_rules: 0, has_union: false }
    }

    /// For a record inside another object, where all its keys can be seen.
    pub fn inner(&mut self, schema: &'m Schema) -> Node {
        let Some(record) = Record::declared_by(schema) else { return Node::default() };
        let at = self.checker.this(schema);
        let mut node = self.record(record, &at);
        for constraint in record.constraints {
            self.constraint(constraint, schema, &at, &mut node);
        }
        Node { is_secret: schema.secret, ..node }
    }

    /// For a schema's own check, which can hand over only the attributes that it can name.
    pub fn entry(&mut self, definition: &'m Definition) -> Node {
        let schema = &definition.schema;
        let Some(record) = Record::declared_by(schema) else { return Node::default() };
        let this = self.checker.this(schema);
        let mut node = Node::default();
        self.fields(record.object, &this, names::is_nameable, &mut node);
        for constraint in record.constraints.iter().filter(|one| self.checker.of_own(one, schema).is_some()) {
            self.constraint(constraint, schema, &this, &mut node);
        }
        self.notes.extend(self.checker.left_to_parent(record, schema, &this).given_up(NO_PARENT).notes);
        if definition.kind().is_some() && definition.dialect.is_built_in() {
            node.fields.get_mut("status").into_iter().for_each(|status| status.only_decodes = true);
        } else if definition.kind().is_some() && definition.status != RootStatus::Stored {
            // The server drops it before it validates.
            node.fields.shift_remove("status");
        }
        Node { is_secret: schema.secret || definition.gvk.as_ref().is_some_and(Gvk::is_secret), ..node }
    }

    fn record(&mut self, record: Record<'m>, at: &Place<'m>) -> Node {
        let (object, mut node) = (record.object, Node::default());
        self.fields(object, at, |_| true, &mut node);
        let undeclared = object.required.iter().filter(|name| !object.properties.contains_key(*name));
        self.add(self.checker.required(undeclared, object, at), at, &mut node);
        if let Some(values) = object.values() {
            let each = self.asserted(values, &at.element("", None).as_subject());
            self.add_values(each, at, &mut node);
            for name in object.properties.keys() {
                node.fields.entry(name.clone()).or_default();
            }
        }
        if object.extra == Extra::Shallow {
            self.add(self.checker.shallow(object, at), at, &mut node);
        }
        node
    }

    fn fields(&mut self, object: &'m Object, at: &Place<'m>, is_seen: fn(&str) -> bool, node: &mut Node) {
        for (name, field) in object.properties.iter().filter(|(name, _)| is_seen(name)) {
            self.checker.steps.set(MOST_STEPS);
            // KCL's own required attributes refuse `None`, and need a declaration.
            if object.required.contains(name)
                && field.default.is_none()
                && (field.nullable || !names::is_declarable(name))
            {
                let place = at.field(name);
                self.add(CheckList::check(place.expr.defined(), &place, "required", "must be set"), at, node);
            }
            if field.constraints.is_empty()
                && field.members.is_none()
                && field.items.is_none()
                && Form::of(field) != Form::Untyped
            {
                continue;
            }
            let place = at.field(name).as_subject();
            let mut inner =
                if names::is_declarable(name) { self.typed(field, &place) } else { self.asserted(field, &place) };
            if !inner.is_empty() {
                inner.passes = self.valid_default(field);
            }
            self.add_field(name, inner, at, node);
        }
        self.checker.steps.set(MOST_STEPS);
    }

    /// Many of an object's values are defaults that KCL has just filled in, and the walk can pass over those.
    fn valid_default(&self, field: &Schema) -> Option<Value> {
        let default = field.default.as_deref().filter(|value| value.is_string() || value.is_i64())?;
        evaluate::accepts(self.checker.model, field, self.checker.dialect, default).then(|| default.clone())
    }

    /// For a value that has the KCL type of this schema.
    fn typed(&mut self, schema: &'m Schema, at: &Place<'m>) -> Node {
        if Form::of(schema) == Form::Untyped {
            return self.asserted(schema, at);
        }
        let record = at.record();
        let mut node = record.map(|record| self.instance(record, schema, at)).unwrap_or_default();
        if let Some(items) = Form::items(schema) {
            let item = self.typed(items, &at.element("", Some(items)).as_subject());
            self.add_items(item, items, at, &mut node);
        }
        if let (Some(values), Some(map)) = (Form::values(schema), schema.inline()) {
            self.add(self.checker.required(&map.required, map, at), at, &mut node);
            let each = self.typed(values, &at.element("", Some(values)).as_subject());
            self.add_values(each, at, &mut node);
        }
        let is_owned = record.is_some() && schema.reference().is_none() && schema.types == Types::OBJECT;
        for constraint in schema.constraints.iter().filter(|_| !is_owned) {
            self.constraint(constraint, schema, at, &mut node);
        }
        Node {
            is_secret: node.is_secret || schema.secret,
            only_decodes: schema.unchecked,
            is_untyped: at.has_several_types(),
            is_plain_scalar: at.is_plain_scalar(),
            ..node
        }
    }

    fn instance(&mut self, record: Record<'m>, schema: &'m Schema, at: &Place<'m>) -> Node {
        self.has_union |= Form::of(schema) == Form::Union;
        let referred = self.checker.model.referred(schema);
        let mut node = Node::default();
        match (self.reach)(schema) {
            // It checks itself, but for what its own check block cannot say.
            _ if referred.is_some_and(|one| one.dialect.is_plain()) => {
                let mut list = self.checker.of_instance(record, schema, at);
                list.checks.retain(|check| check.demand != UNKNOWN_IN_UNION);
                self.add(list, at, &mut node);
            }
            Reach::Linked(link) => node.link = Some(link),
            Reach::Nowhere => {}
            Reach::Inline => {
                let gaps = self.checker.enter(referred.map(|one| &*one.id), at, || {
                    node = self.record(record, at);
                    for constraint in record.constraints {
                        self.constraint(constraint, self.checker.model.resolve(schema), at, &mut node);
                    }
                    CheckList::default()
                });
                self.notes.extend(gaps.notes);
            }
        }
        node
    }

    fn add_field(&mut self, name: &str, mut field: Node, at: &Place<'m>, node: &mut Node) {
        if let Some(message) = field.if_null.take() {
            let place = at.field(name);
            let check = CheckList::check(is_not_null(&place), &place, "enum", &message);
            self.add(check.guarded(&at.is_of(Types::OBJECT)), at, node);
        }
        if !field.is_empty() {
            node.fields.insert(name.to_owned(), field);
        }
    }

    fn add_values(&mut self, mut each: Node, at: &Place<'m>, node: &mut Node) {
        if let Some(message) = each.if_null.take() {
            let declared = Vec::from_iter(node.fields.keys().map(String::as_str));
            let list = at.each_value(&declared, |value| CheckList::check(is_not_null(value), value, "enum", &message));
            self.add(list, at, node);
        }
        node.values = each.boxed();
    }

    fn add_items(&mut self, mut each: Node, items: &Schema, at: &Place<'m>, node: &mut Node) {
        let refusal = self.checker.no_null_items(items, at).checks.pop().map(|check| check.demand);
        if let Some(message) = each.if_null.take().or(refusal) {
            node.tests.push(Test::without_null_items(at.is_of(Types::ARRAY), message));
            self.tests += 1;
        }
        node.items = each.boxed();
    }

    /// For a schema that no KCL type enforces.
    fn asserted(&mut self, schema: &'m Schema, at: &Place<'m>) -> Node {
        let mut node = Node {
            is_secret: schema.secret,
            only_decodes: schema.unchecked,
            is_untyped: at.has_several_types(),
            is_plain_scalar: at.is_plain_scalar(),
            ..Node::default()
        };
        if schema.reference().is_some() {
            self.add(self.checker.asserted(schema, at), at, &mut node);
            return node;
        }
        self.add(self.checker.of_type(schema, at), at, &mut node);
        if let Some(items) = schema.items.as_deref().filter(|_| at.types().intersects(Types::ARRAY)) {
            let item = self.asserted(items, &at.element("", Form::items(at.declared)).as_subject());
            self.add_items(item, items, at, &mut node);
        }
        if let Some(object) = schema.inline().filter(|_| at.types().intersects(Types::OBJECT)) {
            self.members(object, at, &mut node);
        }
        for constraint in &schema.constraints {
            self.constraint(constraint, schema, at, &mut node);
        }
        node
    }

    fn members(&mut self, object: &'m Object, at: &Place<'m>, node: &mut Node) {
        let is_object = at.expr.given().and(at.is_of(Types::OBJECT));
        self.add(self.checker.required(&object.required, object, at), at, node);
        for (name, field) in &object.properties {
            let (plain, defaulted) = (at.field(name), at.defaulted_field(name));
            // The walk passes over an absent field, though the server would validate its default.
            let inner = if plain.expr == defaulted.expr {
                self.asserted(field, &plain.as_subject())
            } else {
                self.add(self.checker.asserted(field, &defaulted).guarded(&is_object), at, node);
                Node::default()
            };
            self.add_field(name, inner, at, node);
            if object.values().is_some() {
                node.fields.entry(name.clone()).or_default();
            }
        }
        match &object.extra {
            Extra::Values(values) => {
                let each = self.asserted(values, &at.element("", Form::values(at.declared)).as_subject());
                self.add_values(each, at, node);
            }
            Extra::Forbidden => {
                let names = Vec::from_iter(object.properties.keys().map(String::as_str));
                self.add(self.checker.only(&names, at), at, node);
            }
            Extra::Shallow => self.add(self.checker.shallow(object, at), at, node),
            Extra::Unstated | Extra::Pruned | Extra::Anything => {}
        }
    }

    fn constraint(&mut self, constraint: &'m Constraint, owner: &'m Schema, at: &Place<'m>, node: &mut Node) {
        match constraint {
            Constraint::AllOf(parts) => parts.iter().for_each(|part| node.absorb(self.asserted(part, at))),
            Constraint::Amended(part) => {
                let around = self.checker.is_amending.replace(true);
                node.absorb(self.asserted(part, at));
                self.checker.is_amending.set(around);
            }
            Constraint::PropertyNames(names) if at.types().intersects(Types::OBJECT) => {
                let keys = self.asserted(names, &at.key().as_subject()).boxed();
                node.absorb(Node { keys, ..Node::default() });
            }
            _ => {
                let start = node.tests.len();
                self.add(self.checker.of_constraint(constraint, owner, at), at, node);
                if matches!(constraint, Constraint::Format(format) if format.is_decoded()) {
                    node.tests[start..].iter_mut().for_each(|test| test.role = Role::Decoding);
                }
            }
        }
    }

    /// Turns checks on the value at a place, or on values inside it, into tests of its node.
    fn add(&mut self, list: CheckList, at: &Place<'m>, node: &mut Node) {
        self.notes.extend(list.notes);
        for check in list.checks {
            self.source_rules += usize::from(matches!(check.subject.what, What::Rule { is_added: false, .. }));
            if check.condition.is(true) {
                continue;
            }
            self.tests += 1;
            if check.condition == is_not_null(at) {
                node.if_null = Some(check.demand);
            } else {
                node.tests.push(test(check, at, self.words));
            }
        }
    }
}

fn is_not_null(at: &Place) -> Expr {
    at.expr.binary(Operator::Ne, expr::Node::None)
}

fn test(check: Check, at: &Place, words: &Words) -> Test {
    // The walk passes over what is absent.
    let is_given = at.expr.given();
    let condition = (!check.guard.assuming(&is_given)).or(check.condition.assuming(&is_given));
    let inside = FieldPath(check.subject.path.0.get(at.path.0.len()..).unwrap_or_default().to_vec());
    let (role, keyword, source) = match &check.subject.what {
        What::Rule { text, .. } => (Role::Rule, "rule", Some(text.clone())),
        What::Keyword(keyword) if ["type", "format"].contains(&keyword.as_str()) => {
            (Role::Structure, keyword.as_str(), None)
        }
        What::Keyword(keyword) => (Role::Keyword, keyword.as_str(), None),
    };
    let computed = check.computed.filter(|_| inside.is_empty()).map(|(text, is_usable)| is_usable.choose(text, ""));
    let test = Test::new(role, keyword, &words.sparing_patterns(&condition), computed, check.demand);
    let blamed = inside.join(&check.blamed);
    let dot = if matches!(blamed.0.first(), Some(Segment::Field(_))) { "." } else { "" };
    Test { source: source.filter(|_| test.arguments.is_empty()), blamed: format!("{dot}{blamed:#}"), ..test }
}

impl<'m> Place<'m> {
    fn has_several_types(&self) -> bool {
        self.types().each().count() != 1
    }

    fn is_plain_scalar(&self) -> bool {
        let has_format = self.declared.constraints.iter().any(|one| matches!(one, Constraint::Format(_)));
        !self.types().intersects(Types::OBJECT | Types::ARRAY) && !has_format
    }

    /// The same value, as the parameter of a table's lambda.
    fn as_subject(&self) -> Self {
        self.renamed(Expr::name(SUBJECT))
    }
}
