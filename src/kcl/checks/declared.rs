//! Checks on values that have a KCL type, and which schema's check block they stand in.
//!
//! A schema cannot name itself or its quoted attributes. Checks that need either stand in the
//! schemas that use it, where it is an attribute's value.

use super::{
    check::{Check, CheckList, Note, What},
    checker::{Checker, MOST_STEPS, RECURSIVE},
    place::Place,
};
use crate::{
    kcl::{
        expr::{Builtin, Node, Operator},
        options::Checks,
        syntax::names,
        types::{Form, Record},
    },
    model::{Constraint, Extra, NameSource, Schema, Types},
};

pub const NO_PARENT: &str = "a KCL schema cannot name itself or its quoted attributes, and this one has no parent";
pub const UNKNOWN_IN_UNION: &str = "has an unknown field";

impl<'m> Checker<'m> {
    /// The check block of a record's schema. A root, whose name is given, has no parent to take the rest.
    pub fn of_schema(&self, schema: &'m Schema, root: Option<&str>) -> CheckList {
        let this = self.this(schema);
        let Some(record) = this.record().filter(|_| self.level != Checks::None) else { return CheckList::default() };
        let mut list = CheckList::default();
        for (name, field) in record.object.properties.iter().filter(|(name, _)| names::is_nameable(name)) {
            self.steps.set(MOST_STEPS);
            list.add(self.of_field(record, name, field, &this));
        }
        self.steps.set(MOST_STEPS);
        for constraint in record.constraints {
            list.add(self.of_own(constraint, schema).unwrap_or_default());
        }
        if let Some(name) = root.filter(|name| self.dialect.is_plain() && !record.object.properties.contains_key(*name))
        {
            let own = this.last_instance_of(name);
            list.add(self.left_to_parent(record, schema, &own).guarded(&own.expr.given()));
        } else if root.is_some() {
            list.add(self.left_to_parent(record, schema, &this).given_up(NO_PARENT));
        }
        // Only the first failure is shown, and a rule takes for granted what the other checks ensure.
        list.checks.sort_by_key(|check| matches!(check.subject.what, What::Rule { .. }));
        list
    }

    /// `None` if the schema's own check block cannot say it.
    pub(super) fn of_own(&self, constraint: &'m Constraint, schema: &'m Schema) -> Option<CheckList> {
        let list = self.of_constraint(constraint, schema, &self.this(schema));
        (!list.checks.iter().any(Check::mentions_this)).then_some(list)
    }

    fn of_field(&self, record: Record<'m>, name: &str, field: &'m Schema, owner: &Place<'m>) -> CheckList {
        let has_checks = !field.constraints.is_empty() || field.members.is_some() || field.items.is_some();
        if !has_checks && !field.nullable && Form::of(field) != Form::Untyped && !self.dialect.null_is_a_value() {
            return CheckList::default();
        }
        let at = owner.field(name);
        let mut list = if names::is_declarable(name) { self.of_value(field, &at) } else { self.asserted(field, &at) };
        // KCL's own required attributes refuse `None`.
        if !record.object.required.contains(name) {
            list.add(self.not_null(field, &at));
        } else if (field.nullable || !names::is_declarable(name))
            && (field.default.is_none() || field.default_is_implicit && self.is_plain())
        {
            list.add(CheckList::check(at.expr.defined(), &at, "required", "must be set"));
        }
        list
    }

    fn of_value(&self, schema: &'m Schema, at: &Place<'m>) -> CheckList {
        if Form::of(schema) == Form::Untyped {
            return self.asserted(schema, at);
        }
        let mut list = Form::items(schema).map(|items| self.no_null_items(items, at)).unwrap_or_default();
        let record = at.record();
        let is_owned = record.is_some() && schema.reference().is_none() && schema.types == Types::OBJECT;
        for constraint in schema.constraints.iter().filter(|_| !is_owned) {
            list.add(self.of_constraint(constraint, schema, at));
        }
        if let Some(items) = Form::items(schema) {
            list.add(at.each_item(|item| self.of_value(items, item)));
        }
        if let Some(values) = Form::values(schema) {
            list.add(schema.inline().map(|map| self.required(&map.required, map, at)).unwrap_or_default());
            list.add(at.each_value(&[], |value| {
                [self.not_null(values, value), self.of_value(values, value)].into_iter().collect()
            }));
        }
        if let Some(record) = record {
            list.add(self.of_instance(record, schema, at));
        }
        list
    }

    pub(super) fn of_instance(&self, record: Record<'m>, schema: &'m Schema, at: &Place<'m>) -> CheckList {
        let id = schema.reference().map(|id| &**id);
        let mut list = match self.model.referred(schema).filter(|named| named.dialect.is_plain()) {
            // It checks all of itself.
            Some(root) if root.name_source == NameSource::Root => CheckList::default(),
            Some(named) if self.inside.borrow().contains(&&*named.id) => {
                self.judged(&Constraint::Reference(named.id.clone()), at)
            }
            _ => self.enter(id, at, || self.left_to_parent(record, self.model.resolve(schema), at)),
        };
        if list.checks.is_empty() && self.inside.borrow().is_empty() {
            list.notes.retain(|note| !matches!(note, Note::Unenforced(_, reason) if reason == RECURSIVE));
        }
        list = list.guarded(&at.expr.given().and(at.is_of(Types::OBJECT)));
        if Form::of(schema) == Form::Union {
            let is_instance = Builtin::TypeOf.of(at.expr.clone()).binary(Operator::Ne, "dict");
            list.add(CheckList::check(is_instance, at, "properties", UNKNOWN_IN_UNION));
        }
        list
    }

    pub(super) fn left_to_parent(&self, record: Record<'m>, schema: &'m Schema, at: &Place<'m>) -> CheckList {
        let object = record.object;
        let quoted = object.properties.iter().filter(|(name, _)| !names::is_nameable(name));
        let mut list: CheckList = quoted.map(|(name, field)| self.of_field(record, name, field, at)).collect();
        if let Some(values) = object.values() {
            let declared: Vec<&str> = object.properties.keys().map(String::as_str).collect();
            list.add(at.each_value(&declared, |value| self.of_other(record, values, value)));
        }
        let undeclared = object.required.iter().filter(|name| !object.properties.contains_key(*name));
        list.add(self.required(undeclared, object, at));
        if object.extra == Extra::Shallow {
            list.add(self.shallow(object, at));
        }
        for constraint in record.constraints.iter().filter(|one| self.of_own(one, schema).is_none()) {
            list.add(self.of_constraint(constraint, schema, at));
        }
        list
    }

    /// A value under a key that the record does not declare. Its index signature has given it its type.
    fn of_other(&self, record: Record, values: &'m Schema, at: &Place<'m>) -> CheckList {
        let is_typed = self.is_plain() && record.object.properties.keys().all(|name| names::is_declarable(name));
        let list = if is_typed { self.of_value(values, &at.typed_as(values)) } else { self.asserted(values, at) };
        [self.not_null(values, at), list].into_iter().collect()
    }

    /// The server drops a null field, but refuses a null item.
    pub(super) fn no_null_items(&self, items: &Schema, at: &Place<'m>) -> CheckList {
        let is_replaced = self.dialect.has_zero_values() || items.default.is_some() && self.dialect.fills_in_defaults();
        if is_replaced || items.nullable || items.types == Types::ALL && !self.dialect.null_is_a_value() {
            return CheckList::default();
        }
        let has_no_null = crate::kcl::expr::Expr::from(Node::None).binary(Operator::NotIn, at.narrowed());
        CheckList::check(has_no_null, at, "type", "must not hold None")
            .guarded(&at.expr.given().and(at.is_of(Types::ARRAY)))
    }
}
