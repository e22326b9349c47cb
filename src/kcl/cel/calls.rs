//! Dispatches calls, and translates the functions whose result depends on their arguments' types.

use cel::common::ast::{CallExpr, IdedExpr, operators};

use super::{
    library,
    refusal::{Result, refuse},
    translator::{Translator, common_type},
    value::{Scalar, Type, Value},
};
use crate::{
    cel::{Use, identifier},
    kcl::{
        expr::{Builtin, Callee, Expr, Node, Operator},
        runtime::Helper,
    },
};

use Scalar::{Bool, Double, Duration, Int, IntOrString, Timestamp, Uint};

const OPERATORS: [(&str, Operator); 12] = [
    (operators::EQUALS, Operator::Eq),
    (operators::NOT_EQUALS, Operator::Ne),
    (operators::LESS, Operator::Lt),
    (operators::LESS_EQUALS, Operator::Le),
    (operators::GREATER, Operator::Gt),
    (operators::GREATER_EQUALS, Operator::Ge),
    (operators::IN, Operator::In),
    (operators::ADD, Operator::Add),
    (operators::SUBSTRACT, Operator::Subtract),
    (operators::MULTIPLY, Operator::Multiply),
    (operators::DIVIDE, Operator::Divide),
    (operators::MODULO, Operator::Modulo),
];

impl<'m> Translator<'m> {
    pub fn call(&mut self, call: &CallExpr) -> Result<Value<'m>> {
        let (mut name, mut target) = (call.func_name.clone(), call.target.as_deref());
        if let Some(namespace) =
            target.and_then(identifier).filter(|name| *name != "oldSelf" && self.variable(name).is_none())
        {
            (name, target) = (format!("{namespace}.{name}"), None);
        }
        match (name.as_str(), target, &call.args[..]) {
            (operators::LOGICAL_NOT, _, [operand]) => return self.not(operand),
            (operators::LOGICAL_AND, _, [left, right]) => return self.junction(false, left, right),
            (operators::LOGICAL_OR, _, [left, right]) => return self.junction(true, left, right),
            (operators::CONDITIONAL, _, [condition, then, otherwise]) => {
                return self.conditional(condition, then, otherwise);
            }
            ("optMap" | "optFlatMap", Some(target), [variable, body]) => {
                return self.optional_map(target, variable, body);
            }
            (_, Some(range), arguments) if let Some(found) = Use::called(&name, range, arguments) => {
                return self.expand(&found);
            }
            _ => {}
        }
        let arguments: Vec<Value> =
            target.into_iter().chain(&call.args).map(|one| self.evaluate(one)).collect::<Result<_>>()?;
        let operator = OPERATORS.iter().find(|(known, _)| *known == name).map(|(_, operator)| *operator);
        match (name.as_str(), operator, &arguments[..]) {
            (_, Some(operator), [a, b]) => self.binary(operator, a, b),
            (operators::NEGATE, _, [value]) => {
                self.binary(Operator::Subtract, &Value::new(0, self.narrowed(value, Int).ty), value)
            }
            (operators::INDEX, _, [owner, key]) => self.access(owner, key, false),
            (operators::OPT_INDEX | operators::OPT_SELECT, _, [owner, key]) => self.access(owner, key, true),
            ("dyn", _, [value]) => Ok(value.clone()),
            ("or" | "orValue", _, [first, second]) => fallback(first, second),
            _ => Ok(self.function(&name, &arguments)?.strict_in(&arguments)),
        }
    }

    fn optional_map(&mut self, target: &IdedExpr, variable: &IdedExpr, body: &IdedExpr) -> Result<Value<'m>> {
        let target = self.evaluate(target)?;
        let (inner, present) = target.unwrapped();
        self.variables.push((identifier(variable).unwrap_or_default().to_owned(), inner));
        let body = self.evaluate(body)?;
        self.variables.pop();
        let (result, has_result) = body.unwrapped();
        Ok(result.optional(present.and(has_result)).only_if((!present).or(body.ok)).strict_in([&target]))
    }

    fn function(&self, name: &str, arguments: &[Value<'m>]) -> Result<Value<'m>> {
        let is = |value: &Value, test: fn(&Type) -> bool| test(&value.ty);
        Ok(match (name, arguments) {
            ("type", [value]) => Value::new(type_name(value)?, Scalar::Type),
            ("optional.none", []) => Value::new(Node::None, Type::Unknown).optional(false.into()),
            ("optional.of", [value]) => value.unwrapped().0.optional(true.into()),
            ("optional.ofNonZeroValue", [value]) if is(value, |ty| !matches!(ty, Type::Object(_))) => {
                value.unwrapped().0.optional(Helper::IsNonzero.of([value.comparable()?]))
            }
            ("hasValue", [value]) => Value::new(value.present.clone(), Bool),
            ("value", [value]) => value.unwrapped().0.only_if(self.unless_known(value.present.clone())),
            ("size", [map]) if is(map, |ty| matches!(ty, Type::Map(_))) => Value::new(Builtin::Len.of(map.keys()), Int),
            ("matches" | "find" | "findAll", [text, pattern, rest @ ..]) => self.search(name, text, pattern, rest)?,
            ("format", [template, values]) => formatted(template, values)?,
            (_, [list, rest @ ..]) if is(list, |ty| matches!(ty, Type::List(..))) => self.on_list(name, list, rest)?,
            _ => library::call(self, name, arguments)?,
        })
    }

    fn search(&self, name: &str, text: &Value<'m>, pattern: &Value<'m>, rest: &[Value<'m>]) -> Result<Value<'m>> {
        let text = self.narrowed(text, Scalar::String);
        let (Node::Str(pattern), true) = (pattern.expr.node(), text.is(Scalar::String)) else {
            return refuse("its pattern is not a constant, so it cannot be given RE2's meaning");
        };
        let pattern = crate::evaluate::re2::for_kcl(pattern).or_else(refuse)?;
        let all = || {
            Expr::from(Node::Call(
                Callee::Regex("findall"),
                vec![text.expr.clone(), Node::Pattern(pattern.clone()).into()],
            ))
        };
        Ok(match (name, rest) {
            ("matches", []) => Value::new(text.expr.matches(pattern.clone()), Bool),
            ("find", []) => Value::new(Helper::FirstOrEmpty.of([all()]), Scalar::String),
            ("findAll", []) => Value::new(all(), Type::list(Scalar::String)),
            ("findAll", [most]) => {
                Value::new(Helper::AtMost.of([all(), most.expr.clone()]), Type::list(Scalar::String))
            }
            _ => return library::unknown(name),
        }
        .strict_in([&text]))
    }

    fn on_list(&self, name: &str, list: &Value<'m>, rest: &[Value<'m>]) -> Result<Value<'m>> {
        let size = Builtin::Len.of(list.expr.clone());
        if (name, rest.len()) == ("size", 0) {
            return Ok(Value::new(size, Int));
        }
        let ((items, ty), is_filled) = (list.items()?, self.unless_known(size.binary(Operator::Gt, 0)));
        let scalar = if let Type::Scalar(scalar) = ty { Some(scalar) } else { None };
        let is_ordered = matches!(scalar, Some(Int | Uint | Double | Scalar::String | Bool | Duration | Timestamp));
        let call = |helper: Helper, more: &[Expr]| helper.of([items.clone()].into_iter().chain(more.iter().cloned()));
        let compare = |helper: Helper, other: &Value| Ok(helper.of([list.comparable()?, other.comparable()?]));
        Ok(match (name, rest) {
            ("isSorted", []) if is_ordered => Value::new(call(Helper::IsSorted, &[]), Bool),
            ("sort", []) if is_ordered => Value::new(call(Helper::Sort, &[]), Type::list(ty)),
            ("min", []) if is_ordered => Value::new(call(Helper::Sort, &[]).index(0), ty).only_if(is_filled),
            ("max", []) if is_ordered => Value::new(call(Helper::Sort, &[]).index(-1), ty).only_if(is_filled),
            ("sum", []) if matches!(scalar, Some(Int | Uint | Double | Duration)) => {
                Value::new(call(Helper::Total, &[]), ty)
            }
            ("first", []) => Value::element(items.index(0), &ty)?.optional(is_filled),
            ("last", []) => Value::element(items.index(-1), &ty)?.optional(is_filled),
            ("reverse", []) => Value::new(call(Helper::Reversed, &[]), Type::list(ty)),
            ("distinct", []) => Value::new(Helper::Distinct.of([list.comparable()?]), Type::list(ty)),
            ("flatten", []) if let Type::List(inner, _) = &ty => {
                Value::new(call(Helper::Flattened, &[]), Type::list(Type::clone(inner)))
            }
            ("slice", [from, to]) => {
                let range = [from.expr.clone(), to.expr.clone()];
                Value::new(call(Helper::Slice, &range), Type::list(ty)).only_if(call(Helper::IsSlice, &range))
            }
            ("join", [] | [_]) if scalar == Some(Scalar::String) => Value::new(
                rest.first().map_or("".into(), |separator| separator.expr.clone()).method("join", [items.clone()]),
                ty,
            ),
            ("indexOf", [item]) => Value::new(compare(Helper::FirstPosition, item)?, Int),
            ("lastIndexOf", [item]) => Value::new(compare(Helper::LastPosition, item)?, Int),
            ("sets.contains", [other]) => Value::new(compare(Helper::HasAll, other)?, Bool),
            ("sets.intersects", [other]) => Value::new(compare(Helper::HasAny, other)?, Bool),
            ("sets.equivalent", [other]) => Value::new(compare(Helper::IsEquivalent, other)?, Bool),
            _ => return library::unknown(name),
        })
    }
}

/// `or` and `orValue`, whose second argument is evaluated only if it is needed.
fn fallback<'m>(first: &Value<'m>, second: &Value<'m>) -> Result<Value<'m>> {
    let ((value, present), (other, has_other)) = (first.unwrapped(), second.unwrapped());
    let result =
        Value::new(present.choose(value.expr.bare(), other.expr.bare()).untyped(), common_type([&value, &other])?);
    let result = if matches!(second.ty, Type::Optional(_)) { result.optional(present.or(has_other)) } else { result };
    Ok(result.only_if(present.or(second.ok.clone())).strict_in([first]))
}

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
        return library::unknown("format");
    };
    let is_plain = matches!(**ty, Type::Scalar(Scalar::String | Int | Uint | IntOrString));
    let pieces: Vec<String> = template.replace("%%", "\0").replace("%d", "%s").split("%s").map(str::to_owned).collect();
    if !is_plain
        || template.contains('\0')
        || pieces.len() != items.len() + 1
        || pieces.iter().any(|piece| piece.contains('%'))
    {
        return refuse("it formats more than strings and whole numbers");
    }
    let text = |piece: &String| Expr::from(piece.replace('\0', "%").as_str());
    let append = |all: Expr, (item, piece): (&Expr, &String)| {
        all.binary(Operator::Add, Helper::Text.of([item.clone()])).binary(Operator::Add, text(piece))
    };
    Ok(Value::new(items.iter().zip(&pieces[1..]).fold(text(&pieces[0]), append), Scalar::String))
}
