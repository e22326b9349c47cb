//! One rule, with its message.

use super::{
    refusal::{Refusal, Result},
    translator::Translator,
    value,
};
use crate::{
    cel::Parser,
    kcl::expr::{Expr, Operator},
    model::{Definition, Model, Rule, Schema},
};

pub struct Translation<'m> {
    pub holds: Expr,
    /// Where this is false, the object fails for another reason or the verdict is the server's alone.
    pub guard: Expr,
    /// The required fields below the subject that it takes for granted.
    pub presumed: Vec<&'m Schema>,
    /// The value of `messageExpression`, and when it can be used.
    pub message: Option<(Expr, Expr)>,
}

/// `subject` is the value that the rule calls `self`, and `schema` is its schema. `kind` is set in the check block of
/// a kind's root.
pub fn translate<'m>(
    parser: &Parser,
    rule: &Rule,
    subject: &Expr,
    schema: &'m Schema,
    model: &'m Model,
    kind: Option<&'m Definition>,
) -> Result<Translation<'m>> {
    let has_old_self = rule.optional_old_self == Some(true);
    let evaluate = |text: &str| {
        let tree = parser.parse(text).map_err(Refusal::Untranslatable)?;
        if !has_old_self && tree.references().has_variable("oldSelf") {
            return Err(Refusal::OnUpdate);
        }
        let mut translator = Translator::new(subject, schema, model, kind, has_old_self);
        translator.evaluate(&tree).map(|value| (value, translator.guard, translator.presumed))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{kcl::expr::Printer, model::Types};

    fn translated(text: &str, types: Types) -> Result<String> {
        let rule = Rule { rule: text.into(), ..Rule::default() };
        let (schema, model) = (Schema::of(types), Model::default());
        let translation = translate(&Parser::default(), &rule, &Expr::name("x"), &schema, &model, None)?;
        Ok(Printer::default().print(&translation.holds))
    }

    #[test]
    fn size_counts_characters() {
        assert_eq!(translated("size(self) < 3", Types::STRING).unwrap(), "len(x.chars()) < 3");
    }

    #[test]
    fn what_may_fail_is_evaluated_behind_its_condition() {
        assert_eq!(translated("6 / self == 2", Types::INTEGER).unwrap(), "x != 0 and _support.quotient(6, x) == 2");
    }

    #[test]
    fn what_cannot_be_said_exactly_is_refused() {
        assert_eq!(translated("self == oldSelf", Types::STRING), Err(Refusal::OnUpdate));
        for text in ["self.matches(self)", "self +", "unheardOf(self)"] {
            assert!(matches!(translated(text, Types::STRING), Err(Refusal::Untranslatable(_))), "{text}");
        }
    }
}
