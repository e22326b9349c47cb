//! CEL rules as KCL expressions with the API server's meaning.
//!
//! KCL cannot catch an error, while CEL's `&&` and `||` absorb one. So every value comes with a
//! condition under which it is no error, and is evaluated only behind that condition. What cannot be
//! translated exactly is refused, never approximated.

mod access;
mod calls;
mod library;
mod logic;
mod macros;
mod operators;
mod translator;
mod value;

use std::sync::{Arc, Mutex, OnceLock};

use cel::common::ast::IdedExpr;
use foldhash::HashMap;

use translator::Translator;

use super::expr::{Expr, Operator};
use crate::{
    limits,
    model::{Definition, Model, Rule, Schema},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// The rule reads `oldSelf`, so the server skips it for a new object.
    OnUpdate,
    Untranslatable(String),
}

type Result<T> = std::result::Result<T, Refusal>;

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Refusal::Untranslatable(reason.into()))
}

pub struct Translation<'m> {
    pub holds: Expr,
    /// Where this is false, the object fails for another reason or the verdict is the server's alone.
    pub guard: Expr,
    /// The required fields below the subject that it takes for granted.
    pub presumed: Vec<&'m Schema>,
    /// The value of `messageExpression`, and when it can be used.
    pub message: Option<(Expr, Expr)>,
}

type Parsed = Arc<OnceLock<Result<IdedExpr>>>;

/// Parses each distinct rule once. CRDs repeat theirs many times.
#[derive(Default)]
pub struct Rules(Mutex<HashMap<String, Parsed>>);

impl Rules {
    /// `subject` is the value that the rule calls `self`, and `schema` is its schema. `kind` is set in the check block of
    /// a kind's root.
    pub fn translate<'m>(
        &self,
        rule: &Rule,
        subject: &Expr,
        schema: &'m Schema,
        model: &'m Model,
        kind: Option<&'m Definition>,
    ) -> Result<Translation<'m>> {
        let has_old_self = rule.optional_old_self == Some(true);
        let evaluate = |text: &str| {
            let entry =
                self.0.lock().map(|mut all| all.entry(text.to_owned()).or_default().clone()).unwrap_or_default();
            let tree = entry.get_or_init(|| parse(text)).as_ref().map_err(Clone::clone)?;
            if !has_old_self && tree.references().has_variable("oldSelf") {
                return Err(Refusal::OnUpdate);
            }
            let mut translator = Translator::new(subject, schema, model, kind, has_old_self);
            translator.evaluate(tree).map(|value| (value, translator.guard, translator.presumed))
        };
        let (value, guard, mut presumed) = evaluate(&rule.rule)?;
        let message = rule.message_expression.as_deref().and_then(|text| evaluate(text).ok());
        let message = message.filter(|(text, ..)| text.is(value::Scalar::String)).map(|(text, guard, more)| {
            presumed.extend(more);
            let is_usable = Expr::all([guard, text.ok, text.expr.bare().binary(Operator::Ne, "")]);
            (text.expr, is_usable)
        });
        Ok(Translation { holds: value.truth()?.when_true, guard, presumed, message })
    }
}

fn parse(text: &str) -> Result<IdedExpr> {
    if text.len() > limits::RULE_LENGTH {
        return refuse(format!("it is longer than {} bytes", limits::RULE_LENGTH));
    }
    cel::parser::Parser::new().enable_optional_syntax(true).parse(text).or_else(|_| refuse("it is not valid CEL"))
}
