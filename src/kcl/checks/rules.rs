//! A CEL rule as a check.

use super::{
    check::{Check, CheckList, Note, Subject, What},
    checker::Checker,
    message::Evidence,
    place::Place,
};
use crate::{
    base::path::FieldPath,
    kcl::{
        cel::{self, Refusal},
        expr::{Expr, Node, Operator},
        options::Checks,
    },
    model::{Object, Rule, Schema, Types},
};

impl<'m> Checker<'m> {
    pub(super) fn rule(&self, rule: &Rule, owner: &'m Schema, at: &Place<'m>) -> CheckList {
        if self.level != Checks::All {
            return CheckList::default();
        }
        // What an overlay demands has no structure of its own.
        let owner = if self.is_amending.get() && owner.types == Types::ALL { at.declared } else { owner };
        let subject =
            Subject { path: at.path.clone(), what: What::Rule { text: rule.rule.clone(), is_added: rule.is_added } };
        let translation = match cel::translate(self.rules, rule, &at.expr, owner, self.model, self.kind) {
            Ok(translation) => translation,
            Err(Refusal::OnUpdate) => return CheckList { checks: Vec::new(), notes: vec![Note::OnUpdate(subject)] },
            Err(Refusal::Untranslatable(reason)) => return CheckList::unenforced(subject, reason),
        };
        let prefix = Expr::from(if at.path.is_empty() { String::new() } else { format!("{:#}: ", at.path) }.as_str());
        let mut message = at.message(&rule.demand(), Evidence::Value(owner.types));
        let computed = translation.message.clone().filter(|_| !at.is_secret && !has_secret(owner));
        if let Some((computed, is_usable)) =
            computed.clone().filter(|(text, when)| !text.mentions_this() && !when.mentions_this())
        {
            let then = if at.path.is_empty() { computed } else { prefix.binary(Operator::Add, computed) };
            message = Node::If { condition: is_usable, then, otherwise: message }.into();
        }
        let is_complete = self.has_fields(&translation.presumed, owner, at).checks;
        let guard = [at.expr.given(), at.is_of(owner.types), translation.guard].into_iter();
        let given = at.expr.given();
        let guard = Expr::all(guard.chain(is_complete.iter().map(|check| check.holds().assuming(&given))));
        let blamed = rule.field_path.as_deref().and_then(FieldPath::parse).unwrap_or_default();
        let check = Check::new(translation.holds, subject, rule.demand(), message);
        CheckList::of(Check { guard, computed, blamed, ..check })
    }

    /// KCL looks for required attributes last of all. A rule waits for those that it reads, or it would take the blame.
    fn has_fields(&self, fields: &[&Schema], schema: &'m Schema, at: &Place<'m>) -> CheckList {
        let mut list = CheckList::default();
        if !schema.children().any(|child| holds_any(child, fields)) {
            return list;
        }
        let properties = schema.inline().into_iter().flat_map(|object| &object.properties);
        for (name, field) in properties.filter(|(_, field)| holds_any(field, fields)) {
            let at = at.field(name);
            if fields.iter().any(|one| std::ptr::eq(*one, field)) {
                list.add(CheckList::check(at.expr.given(), &at, "required", "must be set"));
            }
            list.add(self.has_fields(fields, field, &at));
        }
        // One condition for all the fields, so that a list is walked once.
        let joined = Expr::all(list.checks.iter().map(Check::holds));
        let mut list = CheckList::check(joined, at, "required", "must be set").guarded(&at.expr.given());
        if let Some(items) = schema.items.as_deref() {
            list.add(at.each_item(|item| self.has_fields(fields, items, item)));
        } else if let Some(values) = schema.inline().and_then(Object::values) {
            list.add(at.each_value(&[], |value| self.has_fields(fields, values, value)));
        }
        list
    }
}

/// A computed message could show it.
fn has_secret(schema: &Schema) -> bool {
    schema.secret || schema.parts().any(has_secret)
}

fn holds_any(schema: &Schema, fields: &[&Schema]) -> bool {
    !fields.is_empty()
        && (fields.iter().any(|one| std::ptr::eq(*one, schema))
            || schema.children().any(|child| holds_any(child, fields)))
}
