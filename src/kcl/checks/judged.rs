//! Checks that hand a value and a schema of the table to `judge.k`.

use super::{
    check::{Check, CheckList, Note},
    checker::Checker,
    place::Place,
};
use crate::{
    kcl::{
        expr::{Expr, Node, Operator},
        runtime::Helper,
        syntax::names,
        types::{Form, Record},
    },
    model::{ANY, Constraint, Measure, Schema, Types},
};

impl<'m> Checker<'m> {
    /// An overlay means what it would in a CRD.
    pub(super) fn is_plain(&self) -> bool {
        self.dialect.is_plain() && !self.is_amending.get()
    }

    /// Checks that are written out follow Kubernetes on nulls and defaults, wherever they look inside a value.
    pub(super) fn is_for_the_table(&self, constraint: &Constraint, at: &Place) -> bool {
        self.is_plain()
            && match constraint {
                Constraint::Enum(values) => values.iter().any(|value| value.is_object() || value.is_array()),
                Constraint::UniqueItems => Form::items(at.declared)
                    .is_none_or(|items| items.nullable || items.types.intersects(Types::OBJECT | Types::ARRAY)),
                Constraint::MultipleOf(factor) => factor.is_f64() && self.dialect.follows_the_standard(),
                Constraint::Size { measure, .. } => *measure == Measure::Properties && self.dialect.null_is_a_value(),
                other => !other.subschemas().is_empty() && !matches!(other, Constraint::Amended(_)),
            }
    }

    pub(super) fn judged(&self, constraint: &Constraint, at: &Place<'m>) -> CheckList {
        let (writer, subject) = (self.stated.writer(), at.subject(constraint.keyword()));
        let notes = Vec::from_iter(writer.gap(constraint).map(|reason| Note::Unenforced(subject.clone(), reason)));
        let mut list = CheckList { checks: Vec::new(), notes };
        if let Some((key, table)) = writer.constraint(constraint, self.dialect) {
            let key = Expr::from(Node::Schema(key, table));
            let value = at
                .record()
                .filter(|_| at.is_this())
                .and_then(|record| self.own_fields(record, constraint))
                .unwrap_or(at.expr.bare());
            let message = Helper::Fault.of([value.clone(), key.clone(), format!("{:#}", at.path).as_str().into()]);
            let check = Check::new(Helper::Conforms.of([value, key]), subject, constraint.demand(), message);
            list.add(CheckList::of(Check { guard: at.expr.given(), ..check }));
        }
        list
    }

    /// A schema cannot name itself, so it gathers the attributes that matter. `None` if it cannot name them all.
    fn own_fields(&self, record: Record, constraint: &Constraint) -> Option<Expr> {
        let (demand, fields) = (ANY.clone().with(constraint.clone()), &record.object.properties);
        let outline = self.stated.model.outline([&demand]);
        let is_at_hand =
            |name: &String| if fields.contains_key(name) { names::is_nameable(name) } else { !record.is_open() };
        let sees_all = outline.sees_all_fields();
        if sees_all && (record.is_open() || !fields.keys().all(is_at_hand)) || !outline.names().all(is_at_hand) {
            return None;
        }
        let value = |name: &str, field: &Schema| {
            if self.dialect.has_openapi_conventions() && !field.nullable {
                Helper::GivenOr.of([Expr::name(name), Node::Undefined.into()])
            } else {
                Expr::name(name)
            }
        };
        let read = fields.iter().filter(|(name, _)| sees_all || outline.names().any(|one| one == *name));
        Some(Node::Dict(read.map(|(name, field)| (name.clone(), value(name, field))).collect()).into())
    }

    /// Every KCL type takes None, and to a JSON Schema that is a value like any other.
    pub(super) fn not_null(&self, schema: &Schema, at: &Place<'m>) -> CheckList {
        if !self.dialect.null_is_a_value() || schema.nullable || self.is_amending.get() || at.is_this() {
            return CheckList::default();
        }
        CheckList::check(at.expr.bare().binary(Operator::Ne, Node::None), at, "type", "must not be None")
    }
}
