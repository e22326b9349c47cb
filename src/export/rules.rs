//! The part of a CEL rule that JSON Schema's keywords can say. Most patterns of built-in kinds are such rules.

use serde_json::{Value, json};

use super::patterns::portable;
use crate::cel::{
    self, BinaryOperator as Operator, Call, Environment, Expression, Function, Kind, Literal, Type, TypeName, Variable,
};

/// A schema that takes at least the values that the rule takes, if one can be found.
pub fn keywords(rule: &str) -> Option<Value> {
    implied(&cel::compile(rule, &Environment::for_validation(Type::Dynamic, Type::Dynamic)).ok()?.root)
}

fn implied(expression: &Expression) -> Option<Value> {
    match &expression.kind {
        Kind::And(left, right) => both(implied(left), implied(right)),
        Kind::Or(left, right) => Some(json!({"anyOf": [implied(left)?, implied(right)?]})),
        // Each keyword applies to one type alone, so the branches cannot get in each other's way.
        Kind::Conditional { condition, then, otherwise } if asks_for_integer(condition) => both(
            implied(then).filter(is_for_numbers),
            implied(otherwise).filter(|schema| schema.get("pattern").is_some()),
        ),
        Kind::Call(call) => Some(json!({"pattern": pattern(call)?})),
        Kind::Not(inner) if let Kind::Call(call) = &inner.kind => {
            Some(json!({"not": {"type": "string", "pattern": pattern(call)?}}))
        }
        Kind::Binary(operator, left, right) => match (&left.kind, operator, &right.kind) {
            (_, Operator::Equal, Kind::Literal(Literal::String(text))) if is_self(left) => {
                Some(json!({"enum": [text]}))
            }
            (_, _, Kind::Literal(Literal::Int(limit))) if is_self(left) => {
                bound(*operator, *limit, ["minimum", "maximum"])
            }
            (Kind::Call(Call { function: Function::Size, arguments, .. }), _, Kind::Literal(Literal::Int(limit)))
                if arguments.iter().all(is_self) =>
            {
                bound(*operator, *limit, ["minLength", "maxLength"]).filter(|_| *limit > 0)
            }
            _ => None,
        },
        _ => None,
    }
}

fn both(a: Option<Value>, b: Option<Value>) -> Option<Value> {
    let (Some(Value::Object(mut first)), Some(Value::Object(second))) = (a.clone(), b.clone()) else { return a.or(b) };
    if second.keys().any(|keyword| first.contains_key(keyword)) {
        return Some(json!({"allOf": [first, second]}));
    }
    first.extend(second);
    Some(first.into())
}

fn bound(operator: Operator, limit: i64, [least, most]: [&str; 2]) -> Option<Value> {
    Some(match operator {
        Operator::AtLeast => json!({least: limit}),
        Operator::Greater => json!({least: limit.checked_add(1)?}),
        Operator::AtMost => json!({most: limit}),
        Operator::Less => json!({most: limit.checked_sub(1)?}),
        _ => return None,
    })
}

fn is_self(expression: &Expression) -> bool {
    matches!(expression.kind, Kind::Variable(Variable::Global(0)))
}

fn is_for_numbers(schema: &Value) -> bool {
    schema
        .as_object()
        .is_some_and(|keywords| keywords.keys().all(|keyword| keyword == "minimum" || keyword == "maximum"))
}

/// `type(self) == int`.
fn asks_for_integer(condition: &Expression) -> bool {
    let Kind::Binary(Operator::Equal, left, right) = &condition.kind else { return false };
    matches!((&left.kind, &right.kind), (Kind::Call(call), Kind::TypeName(TypeName::Int)) if call.function == Function::Type && call.arguments.iter().all(is_self))
}

fn pattern(call: &Call) -> Option<String> {
    portable(call.constant_pattern().filter(|_| call.function == Function::Matches && is_self(&call.arguments[0]))?)
}
