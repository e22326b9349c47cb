//! The entry to the translator: one rule of `x-kubernetes-validations`, with its `messageExpression`.

use super::{
    refusal::{Refusal, Result},
    translator::Translator,
    value::{Scalar, Value},
};
use crate::{
    cel::{Environment, OLD_SELF, Parser, SELF, Type},
    kcl::expr::{Expr, Operator},
    model::{Definition, Model, Rule, Schema},
};

pub struct Translation<'m> {
    /// True where the rule gives true, and false where it gives false or an error.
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
    let self_type = Type::Declared(model, schema);
    let environment =
        Environment::for_validation(self_type, if has_old_self { self_type.optional() } else { self_type });
    let evaluate = |text: &str| {
        let tree = parser.compile(text, &environment).map_err(Refusal::Untranslatable)?;
        if !has_old_self && tree.reads(OLD_SELF) {
            return Err(Refusal::OnUpdate);
        }
        let self_value = Value::stored(subject.clone(), schema);
        let mut globals = vec![(SELF.to_owned(), self_value.clone())];
        if has_old_self {
            // KCL sees only new objects, for which the optional is empty.
            globals.push((OLD_SELF.to_owned(), self_value.optional(false.into())));
        }
        let mut translator = Translator::new(globals, model, kind);
        let value = translator.evaluate(&tree.root)?;
        Ok((value, translator.guard, translator.presumed))
    };
    let (value, guard, mut presumed) = evaluate(&rule.rule)?;

    // If `messageExpression` cannot be translated, the rule is still enforced, with its plain message.
    let mut message = None;
    if let Some(expression) = &rule.message_expression
        && let Ok((text, text_guard, text_presumed)) = evaluate(expression)
        && text.is(Scalar::String)
    {
        presumed.extend(text_presumed);
        let is_usable = Expr::all([text_guard, text.ok, text.expr.bare().binary(Operator::Ne, "")]);
        message = Some((text.expr, is_usable));
    }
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
    fn a_syntax_error_is_the_reason_for_the_gap() {
        let reason = "it is not valid CEL at line 1, column 6: mismatched input 'self' expecting <EOF>";
        assert_eq!(translated("self self", Types::STRING), Err(Refusal::Untranslatable(reason.into())));
    }

    #[test]
    fn a_rule_is_for_updates_only_if_it_reads_the_global_old_self() {
        assert_eq!(translated("unheardOf(self) == oldSelf", Types::STRING), Err(Refusal::OnUpdate));
        let shadowed = translated("[1].all(oldSelf, oldSelf < self)", Types::INTEGER).unwrap();
        assert!(shadowed.contains("_oldSelf_ < x"), "{shadowed}");
    }

    #[test]
    fn what_cannot_be_said_exactly_is_refused() {
        assert_eq!(translated("self == oldSelf", Types::STRING), Err(Refusal::OnUpdate));
        for text in ["self.matches(self)", "self +", "unheardOf(self)"] {
            assert!(matches!(translated(text, Types::STRING), Err(Refusal::Untranslatable(_))), "{text}");
        }
    }
}
