//! Comparisons, `in` and arithmetic.

use super::{
    refusal::{Result, refuse},
    translator::{Translator, common_type},
    value::{Scalar, Type, Value},
};
use crate::{
    cel::{BinaryOperator, Expression, Order},
    kcl::{
        expr::{Builtin, Expr, Node, Operator},
        runtime::Helper,
    },
};

use Scalar::{Bool, Double, Duration, Int, IntOrString, Null, Timestamp, Uint};

impl<'m> Translator<'m> {
    pub fn binary(
        &mut self,
        operator: BinaryOperator,
        left: &Expression<'m>,
        right: &Expression<'m>,
    ) -> Result<Value<'m>> {
        let left = self.evaluate(left)?;
        let right = self.evaluate(right)?;
        self.operation(kcl_operator(operator), &left, &right)
    }

    /// `-x` is written as `0 - x`.
    pub fn negate(&mut self, operand: &Expression<'m>) -> Result<Value<'m>> {
        let value = self.evaluate(operand)?;
        let zero = Value::new(0, self.narrowed(&value, Int).ty);
        self.operation(Operator::Subtract, &zero, &value)
    }

    fn operation(&self, operator: Operator, a: &Value<'m>, b: &Value<'m>) -> Result<Value<'m>> {
        let result = match operator {
            Operator::Eq => Value::new(equal(a, b)?, Bool),
            Operator::Ne => Value::new(!equal(a, b)?, Bool),
            Operator::In | Operator::NotIn => Value::new(self.contains(b, a)?, Bool),
            _ => {
                let (a, b) = (self.matched(a, b), self.matched(b, a));
                let same_type =
                    || Builtin::TypeOf.of(a.expr.bare()).binary(Operator::Eq, Builtin::TypeOf.of(b.expr.bare()));
                let is_comparison = matches!(operator, Operator::Lt | Operator::Le | Operator::Gt | Operator::Ge);
                let result = if is_comparison { ordered(operator, &a, &b) } else { self.arithmetic(operator, &a, &b) }?;
                result.only_if(if a.is(IntOrString) { same_type() } else { true.into() }).strict_in([&a, &b])
            }
        };
        Ok(result.strict_in([a, b]))
    }

    /// An int-or-string as whichever of the two is wanted. It is an error where it is the other.
    pub fn narrowed(&self, value: &Value<'m>, wanted: Scalar) -> Value<'m> {
        match (value.scalar(), wanted) {
            (Some(IntOrString), Scalar::String | Int) => {
                let ok = value.ok.and(self.unless_known(value.holds(wanted)));
                Value::new(value.expr.clone(), wanted).only_if(ok)
            }
            _ => value.clone(),
        }
    }

    /// Narrows an int-or-string to the half that can be combined with `other`.
    fn matched(&self, value: &Value<'m>, other: &Value<'m>) -> Value<'m> {
        match other.scalar() {
            Some(Double) => self.narrowed(value, Int),
            Some(scalar) => self.narrowed(value, scalar),
            None => value.clone(),
        }
    }

    fn contains(&self, container: &Value<'m>, item: &Value<'m>) -> Result<Expr> {
        match container.ty {
            Type::Map(_) if item.is(Scalar::String) => Ok(self.has_key(container, item)),
            Type::List(..) => Ok(item.comparable()?.binary(Operator::In, container.comparable()?)),
            _ => refuse("it looks into a value that is neither a list nor a map"),
        }
    }

    fn arithmetic(&self, operator: Operator, a: &Value<'m>, b: &Value<'m>) -> Result<Value<'m>> {
        let plain = || a.expr.binary(operator, b.expr.clone());
        let call = |helper: Helper, first: &Value, second: Expr| helper.of([first.expr.clone(), second]);
        let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
        let signed =
            || if operator == Operator::Add { b.expr.clone() } else { Expr::from(0).binary(operator, b.expr.clone()) };
        Ok(match (a.scalar(), b.scalar(), operator) {
            (Some(whole @ (Int | Uint)), Some(Int | Uint), Operator::Divide | Operator::Modulo) => {
                let result = call(
                    if operator == Operator::Divide { Helper::Quotient } else { Helper::Remainder },
                    a,
                    b.expr.clone(),
                );
                Value::new(result, whole).only_if(self.unless_known(b.expr.bare().binary(Operator::Ne, 0)))
            }
            (Some(Uint), Some(Uint), Operator::Subtract) => {
                Value::new(plain(), Uint).only_if(a.expr.binary(Operator::Ge, b.expr.clone()))
            }
            (Some(whole @ (Int | Uint)), Some(Int | Uint), _) => Value::new(plain(), whole),
            // A whole number in KCL is an int, which would overflow or round differently.
            (Some(Double), Some(Double), _) => {
                Value::new(Builtin::Float.of(a.expr.bare()).binary(operator, b.expr.untyped()), Double)
            }
            (Some(text @ (Scalar::String | IntOrString)), Some(Scalar::String | IntOrString), Operator::Add) => {
                Value::new(plain(), text)
            }
            (Some(Duration), Some(Duration), _) if is_sum => Value::new(plain(), Duration),
            (Some(Timestamp), Some(Duration), _) if is_sum => Value::new(call(Helper::Later, a, signed()), Timestamp),
            (Some(Duration), Some(Timestamp), Operator::Add) => {
                Value::new(call(Helper::Later, b, a.expr.clone()), Timestamp)
            }
            (Some(Timestamp), Some(Timestamp), Operator::Subtract) => {
                Value::new(call(Helper::Between, a, b.expr.clone()), Duration)
            }
            (None, None, Operator::Add) => concatenation(a, b)?,
            _ => return refuse("it does arithmetic on values that KCL cannot"),
        })
    }
}

fn kcl_operator(operator: BinaryOperator) -> Operator {
    match operator {
        BinaryOperator::Equal => Operator::Eq,
        BinaryOperator::NotEqual => Operator::Ne,
        BinaryOperator::Less => Operator::Lt,
        BinaryOperator::AtMost => Operator::Le,
        BinaryOperator::Greater => Operator::Gt,
        BinaryOperator::AtLeast => Operator::Ge,
        BinaryOperator::In => Operator::In,
        BinaryOperator::Add => Operator::Add,
        BinaryOperator::Subtract => Operator::Subtract,
        BinaryOperator::Multiply => Operator::Multiply,
        BinaryOperator::Divide => Operator::Divide,
        BinaryOperator::Modulo => Operator::Modulo,
    }
}

fn concatenation<'m>(a: &Value<'m>, b: &Value<'m>) -> Result<Value<'m>> {
    let (first, first_type) = a.items()?;
    let (second, second_type) = b.items()?;
    let items = common_type(&[Value::new(false, first_type), Value::new(false, second_type)])?;
    match a.ty {
        Type::List(_, Order::Fixed) => {
            Ok(Value::new(first.untyped().binary(Operator::Add, second.untyped()), Type::list(items)))
        }
        Type::List(_, Order::Set) => Ok(Value::new(
            Helper::Distinct.of([a.comparable()?.untyped().binary(Operator::Add, b.comparable()?)]),
            Type::List(items.into(), Order::Set),
        )),
        _ => refuse("it merges lists by their keys"),
    }
}

fn equal<'m>(a: &Value<'m>, b: &Value<'m>) -> Result<Expr> {
    if a.is(Null) || b.is(Null) {
        return Ok((a.is(Null) == b.is(Null)).into());
    }
    let first = a.comparable()?;
    let second = b.comparable()?;
    Ok(match (&a.ty, first.node(), second.node()) {
        (_, Node::Str(first), Node::Str(second)) => (first == second).into(),
        (Type::List(_, Order::Set | Order::Keyed), ..) => Helper::SameItems.of([first, second]),
        (Type::Scalar(_), ..) => first.binary(Operator::Eq, second),
        _ => first.untyped().binary(Operator::Eq, second),
    })
}

fn ordered<'m>(operator: Operator, a: &Value<'m>, b: &Value<'m>) -> Result<Value<'m>> {
    let (first, second) = match (a.scalar(), b.scalar()) {
        (Some(Int | Uint | Double), Some(Int | Uint | Double)) | (Some(Duration), Some(Duration)) => {
            (a.expr.clone(), b.expr.clone())
        }
        (Some(Bool), Some(Bool)) => (a.expr.choose(1, 0), b.expr.choose(1, 0)),
        // KCL's type checker refuses `<` between strings, although its runtime can compare them.
        (Some(first @ (Scalar::String | IntOrString | Timestamp)), Some(second)) if first == second => {
            (a.expr.untyped(), b.expr.untyped())
        }
        _ => return refuse("it orders values that KCL cannot"),
    };
    Ok(Value::new(first.binary(operator, second), Bool))
}
