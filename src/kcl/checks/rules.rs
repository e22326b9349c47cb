//! A CEL rule as a check.

use super::{Check, Checker, Demands, Note, Place, Subject, What};
use crate::{
    kcl::{
        Checks,
        cel::Refusal,
        expr::{Expr, Node, Operator},
    },
    model::{Rule, Schema},
    text,
};

impl<'m> Checker<'m> {
    pub(super) fn rule(&self, rule: &Rule, owner: &'m Schema, at: &Place<'m>) -> Demands {
        if self.level != Checks::All {
            return Demands::default();
        }
        let subject = Subject { path: at.path.clone(), what: What::Rule(rule.rule.clone()) };
        let translation = match self.rules.translate(rule, &at.expr, owner, self.model) {
            Ok(translation) => translation,
            Err(Refusal::OnUpdate) => return Demands { checks: Vec::new(), notes: vec![Note::OnUpdate(subject)] },
            Err(Refusal::Untranslatable(reason)) => return Demands::unenforced(subject, reason),
        };
        let prefix = Expr::from(if at.path.is_empty() { String::new() } else { format!("{}: ", at.path) }.as_str());
        let stated = rule.message.as_deref().map(str::trim).filter(|message| !message.is_empty());
        let constant = stated.map_or_else(|| format!("failed rule: {}", text::one_line(&rule.rule)), str::to_owned);
        let mut message = prefix.binary(Operator::Add, constant.as_str());
        if let Some((computed, is_usable)) =
            translation.message.filter(|(text, when)| !text.mentions_this() && !when.mentions_this())
        {
            let then = if at.path.is_empty() { computed } else { prefix.binary(Operator::Add, computed) };
            message = Node::If { condition: is_usable, then, otherwise: message }.into();
        }
        let guard = Expr::all([at.expr.given(), at.is_of(owner.types), translation.guard]);
        Demands::of(Check { condition: translation.holds, guard, message, subject })
    }
}
