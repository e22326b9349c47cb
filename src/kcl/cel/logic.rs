//! `!`, `&&`, `||` and `?:`.

use super::{
    refusal::Result,
    translator::{Translator, common_type},
    value::{Scalar, Truth, Value},
};
use crate::{cel::Expression, kcl::expr::Expr};

impl<'m> Translator<'m> {
    pub fn not(&mut self, operand: &Expression<'m>) -> Result<Value<'m>> {
        let value = self.evaluate(operand)?;
        let truth = value.truth()?.flipped();
        Ok(if value.ok.is(true) { Value::new(truth.when_true, Scalar::Bool) } else { truth.into() })
    }

    /// `&&` if `decisive` is false, and `||` if it is true. A side with that value decides, even if the other is an error.
    pub fn junction(&mut self, decisive: bool, left: &Expression<'m>, right: &Expression<'m>) -> Result<Value<'m>> {
        // `a || b` is `!(!a && !b)`.
        let as_and = |truth: Truth| if decisive { truth.flipped() } else { truth };
        let left = self.evaluate(left)?;
        let first = as_and(left.truth()?);
        // If the left is no error, the right is evaluated only where the left has not decided.
        let fact = if left.ok.is(true) { first.when_true.clone() } else { true.into() };
        let right = self.knowing(&fact, |this| this.evaluate(right))?;
        let second = as_and(right.truth()?);
        if left.ok.is(true) && right.ok.is(true) {
            let sides = [left.expr.bare(), right.expr.bare()];
            return Ok(Value::new(if decisive { Expr::any(sides) } else { Expr::all(sides) }, Scalar::Bool));
        }
        Ok(as_and(Truth {
            when_true: first.when_true.and(second.when_true),
            when_false: first.when_false.or(second.when_false),
        })
        .into())
    }

    pub fn conditional(
        &mut self,
        condition: &Expression<'m>,
        then: &Expression<'m>,
        otherwise: &Expression<'m>,
    ) -> Result<Value<'m>> {
        let condition = self.evaluate(condition)?;
        let Truth { when_true, when_false } = condition.truth()?;
        let then = self.knowing(&when_true, |this| this.evaluate(then))?;
        let otherwise = self.knowing(&when_false, |this| this.evaluate(otherwise))?;
        let ty = common_type([&then, &otherwise])?;
        let test = condition.expr.bare();
        let mut value = Value::new(false, ty);
        if value.is(Scalar::Bool) {
            let then = then.truth()?;
            let otherwise = otherwise.truth()?;
            let either = |a: Expr, b: Expr| condition.ok.and(test.select(a, b));
            value = Truth {
                when_true: either(then.when_true, otherwise.when_true),
                when_false: either(then.when_false, otherwise.when_false),
            }
            .into();
        } else {
            value.expr = test.choose(then.expr.bare(), otherwise.expr.bare()).untyped();
            value.present = test.select(then.present.clone(), otherwise.present.clone());
        }
        value.ok = condition.ok.and(test.select(then.ok, otherwise.ok));
        Ok(value)
    }
}
