//! Calls. The functions on optionals, lists and patterns are here, and those on scalars in `library.rs`.

use super::{
    library,
    refusal::{Result, refuse},
    translator::{Translator, common_type},
    value::{Scalar, Type, Value},
};
use crate::{
    cel::{Call, Expression, Function as F, OptionalMap},
    kcl::{
        expr::{Builtin, Callee, Expr, Node, Operator},
        runtime::Helper,
    },
};

use Scalar::{Bool, Double, Duration, Int, IntOrString, Timestamp, Uint};

impl<'m> Translator<'m> {
    pub fn call(&mut self, call: &Call<'m>) -> Result<Value<'m>> {
        let arguments = self.arguments(&call.arguments)?;
        if let (F::Dyn, [value]) = (call.function, &arguments[..]) {
            return Ok(value.clone());
        }
        Ok(self.function(call.function, &arguments)?.strict_in(&arguments))
    }

    /// Always refuses. As in any other call, a fault in an argument is the one that is reported.
    pub fn unknown_call(&mut self, name: &str, arguments: &[Expression<'m>]) -> Result<Value<'m>> {
        self.arguments(arguments)?;
        library::unknown(name)
    }

    fn arguments(&mut self, arguments: &[Expression<'m>]) -> Result<Vec<Value<'m>>> {
        arguments.iter().map(|argument| self.evaluate(argument)).collect()
    }

    /// `or` and `orValue`. An error in the fallback counts only where the optional is empty.
    pub fn fallback(&mut self, optional: &Expression<'m>, fallback: &Expression<'m>) -> Result<Value<'m>> {
        let optional = self.evaluate(optional)?;
        let fallback = self.evaluate(fallback)?;
        let (value, has_value) = optional.unwrapped();
        if matches!(value.ty, Type::Unknown) && has_value != false.into() {
            return refuse("it uses a value that KCL cannot compute");
        }
        let (other, has_other) = fallback.unwrapped();
        let chosen = has_value.choose(value.expr.bare(), other.expr.bare()).untyped();
        let mut result = Value::new(chosen, common_type([&value, &other])?);
        if matches!(fallback.ty, Type::Optional(_)) {
            result = result.optional(has_value.or(has_other));
        }
        Ok(result.only_if(has_value.or(fallback.ok)).strict_in([&optional]))
    }

    /// `optMap` and `optFlatMap`. An error in the body counts only where the optional has a value.
    pub fn optional_map(&mut self, map: &OptionalMap<'m>) -> Result<Value<'m>> {
        let optional = self.evaluate(&map.optional)?;
        let (value, has_value) = optional.unwrapped();
        self.locals.push((map.variable.clone(), value));
        let body = self.evaluate(&map.body)?;
        self.locals.pop();
        let (result, has_result) = body.unwrapped();
        Ok(result.optional(has_value.and(has_result)).only_if((!has_value).or(body.ok)).strict_in([&optional]))
    }

    fn function(&self, function: F, arguments: &[Value<'m>]) -> Result<Value<'m>> {
        Ok(match (function, arguments) {
            (F::Type, [value]) => Value::new(type_name(value)?, Scalar::Type),
            (F::OptionalNone, []) => Value::new(Node::None, Type::Unknown).optional(false.into()),
            (F::OptionalOf, [value]) => value.unwrapped().0.optional(true.into()),
            (F::OptionalOfNonZeroValue, [value]) if !matches!(value.ty, Type::Object(_)) => {
                value.unwrapped().0.optional(Helper::IsNonzero.of([value.comparable()?]))
            }
            (F::HasValue, [value]) => Value::new(value.present.clone(), Bool),
            (F::Value, [value]) => value.unwrapped().0.only_if(self.unless_known(value.present.clone())),
            (F::Size, [map]) if matches!(map.ty, Type::Map(_)) => Value::new(Builtin::Len.of(map.keys()), Int),
            (F::Matches | F::Find | F::FindAll, [text, pattern, rest @ ..]) => {
                self.search(function, text, pattern, rest)?
            }
            (F::Format, [template, values]) => formatted(template, values)?,
            (_, [list, rest @ ..]) if matches!(list.ty, Type::List(..)) => self.on_list(function, list, rest)?,
            _ => library::call(self, function, arguments)?,
        })
    }

    /// `matches`, `find` and `findAll`. KCL's patterns are not RE2, so a pattern must be rewritten beforehand.
    fn search(&self, function: F, text: &Value<'m>, pattern: &Value<'m>, rest: &[Value<'m>]) -> Result<Value<'m>> {
        let text = self.narrowed(text, Scalar::String);
        let (Node::Str(pattern), true) = (pattern.expr.node(), text.is(Scalar::String)) else {
            return refuse("its pattern is not a constant, so it cannot be given RE2's meaning");
        };
        let pattern = crate::evaluate::re2::for_kcl(pattern).or_else(refuse)?;
        let all_matches = || {
            Expr::from(Node::Call(
                Callee::Regex("findall"),
                vec![text.expr.clone(), Node::Pattern(pattern.clone()).into()],
            ))
        };
        Ok(match (function, rest) {
            (F::Matches, []) => Value::new(text.expr.matches(pattern.clone()), Bool),
            (F::Find, []) => Value::new(Helper::FirstOrEmpty.of([all_matches()]), Scalar::String),
            (F::FindAll, []) => Value::new(all_matches(), Type::list(Scalar::String)),
            (F::FindAll, [most]) => {
                Value::new(Helper::AtMost.of([all_matches(), most.expr.clone()]), Type::list(Scalar::String))
            }
            _ => return library::unknown(function),
        }
        .strict_in([&text]))
    }

    fn on_list(&self, function: F, list: &Value<'m>, rest: &[Value<'m>]) -> Result<Value<'m>> {
        let size = Builtin::Len.of(list.expr.clone());
        if function == F::Size && rest.is_empty() {
            return Ok(Value::new(size, Int));
        }
        let (items, ty) = list.items()?;
        let is_filled = self.unless_known(size.binary(Operator::Gt, 0));
        let scalar = if let Type::Scalar(scalar) = ty { Some(scalar) } else { None };
        let is_ordered = matches!(scalar, Some(Int | Uint | Double | Scalar::String | Bool | Duration | Timestamp));
        let call = |helper: Helper, more: &[Expr]| helper.of([items.clone()].into_iter().chain(more.iter().cloned()));
        let compare = |helper: Helper, other: &Value| Ok(helper.of([list.comparable()?, other.comparable()?]));
        Ok(match (function, rest) {
            (F::IsSorted, []) if is_ordered => Value::new(call(Helper::IsSorted, &[]), Bool),
            (F::Sort, []) if is_ordered => Value::new(call(Helper::Sort, &[]), Type::list(ty)),
            (F::Min, []) if is_ordered => Value::new(call(Helper::Sort, &[]).index(0), ty).only_if(is_filled),
            (F::Max, []) if is_ordered => Value::new(call(Helper::Sort, &[]).index(-1), ty).only_if(is_filled),
            (F::Sum, []) if matches!(scalar, Some(Int | Uint | Double | Duration)) => {
                Value::new(call(Helper::Total, &[]), ty)
            }
            (F::First, []) => Value::element(items.index(0), &ty)?.optional(is_filled),
            (F::Last, []) => Value::element(items.index(-1), &ty)?.optional(is_filled),
            (F::Reverse, []) => Value::new(call(Helper::Reversed, &[]), Type::list(ty)),
            (F::Distinct, []) => Value::new(Helper::Distinct.of([list.comparable()?]), Type::list(ty)),
            (F::Flatten, []) if let Type::List(inner, _) = &ty => {
                Value::new(call(Helper::Flattened, &[]), Type::list(Type::clone(inner)))
            }
            (F::Slice, [from, to]) => {
                let range = [from.expr.clone(), to.expr.clone()];
                Value::new(call(Helper::Slice, &range), Type::list(ty)).only_if(call(Helper::IsSlice, &range))
            }
            (F::Join, [] | [_]) if scalar == Some(Scalar::String) => Value::new(
                rest.first().map_or("".into(), |separator| separator.expr.clone()).method("join", [items.clone()]),
                ty,
            ),
            (F::IndexOf, [item]) => Value::new(compare(Helper::FirstPosition, item)?, Int),
            (F::LastIndexOf, [item]) => Value::new(compare(Helper::LastPosition, item)?, Int),
            (F::SetsContains, [other]) => Value::new(compare(Helper::HasAll, other)?, Bool),
            (F::SetsIntersects, [other]) => Value::new(compare(Helper::HasAny, other)?, Bool),
            (F::SetsEquivalent, [other]) => Value::new(compare(Helper::IsEquivalent, other)?, Bool),
            _ => return library::unknown(function),
        })
    }
}

/// The result of `type()`, in the spelling of KCL's `typeof`.
fn type_name(value: &Value) -> Result<Expr> {
    Ok(match value.ty {
        Type::Scalar(IntOrString) => return Ok(Builtin::TypeOf.of(value.expr.bare())),
        Type::Scalar(Scalar::String) => "str",
        Type::Scalar(Int) => "int",
        Type::Scalar(Uint) => "uint",
        Type::Scalar(Double) => "double",
        Type::Scalar(Bool) => "bool",
        Type::Scalar(Scalar::Bytes) => "bytes",
        Type::Scalar(Scalar::Null) => "null_type",
        Type::Scalar(Scalar::Type) => "type",
        Type::List(..) => "list",
        Type::Map(_) => "map",
        _ => return refuse("it asks for a type that has no name in KCL"),
    }
    .into())
}

/// `'%s of %d'.format([a, b])`, for strings and whole numbers.
fn formatted<'m>(template: &Value<'m>, values: &Value<'m>) -> Result<Value<'m>> {
    let (Node::Str(template), Node::List(items), Type::List(ty, _)) =
        (template.expr.node(), values.expr.node(), &values.ty)
    else {
        return library::unknown(F::Format);
    };
    let is_plain = matches!(**ty, Type::Scalar(Scalar::String | Int | Uint | IntOrString));
    // The text around the placeholders. A NUL stands for `%%` meanwhile, so that it is not taken for one.
    let pieces: Vec<String> = template.replace("%%", "\0").replace("%d", "%s").split("%s").map(str::to_owned).collect();
    if !is_plain
        || template.contains('\0')
        || pieces.len() != items.len() + 1
        || pieces.iter().any(|piece| piece.contains('%'))
    {
        return refuse("it formats more than strings and whole numbers");
    }
    let text = |piece: &String| Expr::from(piece.replace('\0', "%").as_str());
    let mut result = text(&pieces[0]);
    for (item, piece) in items.iter().zip(&pieces[1..]) {
        result = result.binary(Operator::Add, Helper::Text.of([item.clone()])).binary(Operator::Add, text(piece));
    }
    Ok(Value::new(result, Scalar::String))
}
