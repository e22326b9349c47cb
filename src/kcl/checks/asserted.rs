//! Checks for schemas that no KCL type enforces: the parts of `allOf`, `anyOf`, `oneOf` and `not`,
//! and whatever is said about a value of type `any`.

use super::{
    check::{Check, CheckList, Note},
    checker::Checker,
    message::Evidence,
    place::Place,
};
use crate::{
    kcl::{
        expr::{Builtin, Expr, Node, Operator},
        runtime::Helper,
    },
    model::{Constraint, Extra, Object, Schema, Types},
};

impl<'m> Checker<'m> {
    pub(super) fn asserted(&self, schema: &'m Schema, at: &Place<'m>) -> CheckList {
        let secret = schema.secret.then(|| at.secret());
        let at = secret.as_ref().unwrap_or(at);
        let mut list = self.of_type(schema, at);
        for constraint in &schema.constraints {
            list.add(self.of_constraint(constraint, schema, at));
        }
        if let Some(items) = schema.items.as_deref().filter(|_| at.types().intersects(Types::ARRAY)) {
            list.add(self.no_null_items(items, at));
            list.add(at.each_item(|item| self.asserted(items, item)));
        }
        match schema.reference() {
            _ if !at.types().intersects(Types::OBJECT) => {}
            Some(id) if at.declared.reference() == Some(id) => {}
            Some(id) if self.is_plain() => {
                list.add(self.judged(&Constraint::Reference(id.clone()), at).guarded(&at.is_of(Types::OBJECT)))
            }
            Some(id) => {
                let record = self.enter(Some(id), at, || self.asserted(self.model.resolve(schema), at));
                list.add(record.guarded(&at.expr.given().and(at.is_of(Types::OBJECT))));
            }
            None => list.add(schema.inline().map(|object| self.members(object, at)).unwrap_or_default()),
        }
        list
    }

    pub(super) fn of_type(&self, schema: &Schema, at: &Place<'m>) -> CheckList {
        let holds = at.is_of(schema.types);
        if holds.is(true) {
            return CheckList::default();
        }
        let found =
            if at.is_this() { Evidence::Nothing } else { Evidence::Measure(Builtin::TypeOf.of(at.expr.bare())) };
        CheckList::showing(found, holds, at, "type", &format!("must be of type {}", schema.types))
            .guarded(&at.expr.given())
    }

    fn members(&self, object: &'m Object, at: &Place<'m>) -> CheckList {
        let names: Vec<&str> = object.properties.keys().map(String::as_str).collect();
        let mut list = self.required(&object.required, object, at);
        let fields: CheckList =
            object.properties.iter().map(|(name, field)| self.of_part(field, &at.defaulted_field(name))).collect();
        list.add(fields.guarded(&at.expr.given().and(at.is_of(Types::OBJECT))));
        list.add(match &object.extra {
            Extra::Values(values) => at.each_value(&names, |value| self.of_part(values, value)),
            Extra::Forbidden => self.only(&names, at),
            Extra::Shallow => self.shallow(object, at),
            Extra::Unstated | Extra::Pruned | Extra::Anything => CheckList::default(),
        });
        list
    }

    fn of_part(&self, schema: &'m Schema, at: &Place<'m>) -> CheckList {
        [self.not_null(schema, at), self.asserted(schema, at)].into_iter().collect()
    }

    pub(super) fn shallow(&self, object: &Object, at: &Place<'m>) -> CheckList {
        let declared: Vec<&str> = object.properties.keys().map(String::as_str).collect();
        let text = "must hold no object with fields, since the server knows none of them";
        at.each_value(&declared, |value| {
            CheckList::check(Helper::HasNoFields.of([value.expr.bare()]), value, "additionalProperties", text)
        })
    }

    pub(super) fn required<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
        object: &Object,
        at: &Place<'m>,
    ) -> CheckList {
        let is_set = |name: &String| {
            let field = at.field(name);
            let refuses_null = object.properties.get(name).is_some_and(|own| own.types != Types::ALL && !own.nullable);
            CheckList::check(
                if refuses_null { field.expr.given() } else { field.is_present() },
                &field,
                "required",
                if *field.expr.node() == Node::Undefined {
                    "must be set, but is no known field"
                } else {
                    "must be set"
                },
            )
        };
        let list: CheckList = names.into_iter().map(is_set).collect();
        list.guarded(&at.expr.given().and(at.is_of(Types::OBJECT)))
    }

    pub(super) fn only(&self, names: &[&str], at: &Place<'m>) -> CheckList {
        const KEYWORD: &str = "additionalProperties";
        let Some(record) = at.record().filter(|record| !record.is_open()) else {
            let is_known = |key: &Place| key.expr.binary(Operator::In, Expr::list(names.iter().copied()));
            return at.each_key(|key| CheckList::check(is_known(key), key, KEYWORD, "must be known fields"));
        };
        let others = record.object.properties.keys().filter(|name| !names.contains(&name.as_str()));
        let is_unset = |field: Place| CheckList::check(!field.is_present(), &field, KEYWORD, "must not be set");
        let list: CheckList = others.map(|name| is_unset(at.field(name))).collect();
        list.guarded(&at.expr.given().and(at.is_of(Types::OBJECT)))
    }

    /// `anyOf`, `oneOf` and `not`. Half an arm could refuse a valid value, so it is all or nothing.
    pub(super) fn alternatives(&self, constraint: &'m Constraint, at: &Place<'m>) -> CheckList {
        let (around, steps) = (self.alternatives.get(), self.steps.get());
        self.alternatives.set(around + 1);
        let list = self.arms(constraint, at);
        self.alternatives.set(around);
        // Giving these up says nothing about the attribute's other checks.
        if around == 0 && self.steps.get() == 0 {
            self.steps.set(steps / 2);
        }
        list
    }

    fn arms(&self, constraint: &'m Constraint, at: &Place<'m>) -> CheckList {
        let mut holds = Vec::new();
        for arm in constraint.subschemas() {
            let mut list = self.asserted(arm, at);
            if let Some(Note::Unenforced(_, reason)) = list.notes.iter().find(|n| matches!(n, Note::Unenforced(..))) {
                return CheckList::unenforced(at.subject(constraint.keyword()), reason);
            }
            list.checks.iter_mut().for_each(|check| check.guard = check.guard.assuming(&at.expr.given()));
            holds.push(Expr::all(list.checks.iter().map(Check::holds)));
        }
        let condition = match constraint {
            Constraint::AnyOf(_) => Expr::any(holds),
            Constraint::OneOf(_) => Expr::count(holds).binary(Operator::Eq, 1),
            _ => !Expr::all(holds),
        };
        CheckList::showing(Evidence::Value(Types::ALL), condition, at, constraint.keyword(), &constraint.demand())
            .guarded(&at.expr.given())
    }
}
