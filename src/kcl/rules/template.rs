//! Moves the constants of a simple condition into data, so that one lambda serves many fields.
//! The compiler pays for all code on every run, and far less for a string of JSON.

use serde_json::Value;

use crate::kcl::{
    expr::{Builtin, Callee, Expr, Loop, Node, Operator},
    runtime::Helper,
};

/// The parameters of each lambda: the tested value, and its node's arguments.
pub const SUBJECT: &str = "_v";
pub const ARGUMENTS: &str = "_with";

/// A larger condition is seldom repeated, and reads better with its constants in place.
const LARGEST: usize = 32;

/// Reads attributes from `SUBJECT`. That has no static type, so nothing inside it needs `untyped`.
pub fn on_subject(expr: &Expr) -> Expr {
    expr.rewritten(&mut |part| match part.node() {
        Node::This => Some(Expr::name(SUBJECT)),
        Node::Name(name) if !name.starts_with('_') => Some(Expr::name(SUBJECT).attribute(name)),
        Node::Untyped(inner) if is_inside_subject(inner) => Some(on_subject(inner)),
        // Rules read defaults often, and a call costs several times as much as the test.
        Node::Call(Callee::Support(Helper::GivenOr), arguments)
            if let [value, default] = &arguments[..]
                && value.size() <= 2
                && matches!(default.node(), Node::Str(_) | Node::Int(_) | Node::Bool(_)) =>
        {
            let value = on_subject(value);
            Some(value.given().choose(value.clone(), default.clone()))
        }
        _ => None,
    })
}

fn is_inside_subject(expr: &Expr) -> bool {
    match expr.node() {
        Node::This => true,
        Node::Name(name) => name == SUBJECT || !name.starts_with('_'),
        Node::Member(owner, _) | Node::Index(owner, _) => is_inside_subject(owner),
        _ => false,
    }
}

/// The condition with arguments in place of its constants, if it is one of the forms that repeat.
pub fn of(condition: &Expr, arguments: &mut Vec<Value>) -> Expr {
    if let Some(counting) = as_count_of_fields(condition) {
        return without_constants(&counting, arguments);
    }
    match condition.node() {
        Node::Call(Callee::Builtin(Builtin::IsUnique), _) => without_field_names(condition, arguments),
        Node::Given(_) => without_field_names(condition, arguments),
        _ if condition.size() <= LARGEST && !reads_fields(condition) => without_constants(condition, arguments),
        _ => condition.clone(),
    }
}

fn reads_fields(expr: &Expr) -> bool {
    let mut found = false;
    expr.rewritten(&mut |part| {
        found |= matches!(part.node(), Node::Member(..) | Node::Index(..));
        None
    });
    found
}

/// A comparison of how many of some fields are set, with their names as a list.
fn as_count_of_fields(expr: &Expr) -> Option<Expr> {
    let Node::Binary(operator, count, limit) = expr.node() else { return None };
    let Node::Call(Callee::Builtin(Builtin::Len), counted) = count.node() else { return None };
    let Node::Collect(loops, _) = counted.first()?.node() else { return None };
    let [Loop { variables, over, filter }] = &loops[..] else { return None };
    let (Node::List(conditions), [variable]) = (over.node(), &variables[..]) else { return None };
    let name_of_field = |condition: &Expr| match condition.node() {
        Node::Given(field) if let Node::Member(owner, name) = field.node() => {
            (*owner == Expr::name(SUBJECT)).then(|| Expr::from(name.as_str()))
        }
        _ => None,
    };
    let names: Vec<Expr> = conditions.iter().map(name_of_field).collect::<Option<_>>()?;
    let key = Expr::name("_key");
    let is_set = key.binary(Operator::In, Expr::list(names)).and(Expr::name(SUBJECT).index(key.clone()).given());
    let set = Loop::new(&["_key"], Expr::name(SUBJECT), is_set).collect(key);
    (*filter == Expr::name(variable)).then(|| Builtin::Len.of(set).binary(*operator, limit.clone()))
}

fn without_field_names(expr: &Expr, arguments: &mut Vec<Value>) -> Expr {
    expr.rewritten(&mut |part| match part.node() {
        Node::Member(owner, name) if matches!(owner.node(), Node::Name(_)) => {
            Some(owner.index(argument(name.as_str().into(), arguments)))
        }
        _ => None,
    })
}

fn without_constants(expr: &Expr, arguments: &mut Vec<Value>) -> Expr {
    expr.rewritten(&mut |part| match part.node() {
        Node::Binary(_, left, _) if matches!(left.node(), Node::Call(Callee::Builtin(Builtin::TypeOf), _)) => {
            Some(part.clone())
        }
        Node::Bool(_) => None,
        _ => Some(argument(constant(part)?, arguments)),
    })
}

fn argument(value: Value, arguments: &mut Vec<Value>) -> Expr {
    arguments.push(value);
    Node::Argument(arguments.len() - 1).into()
}

fn constant(expr: &Expr) -> Option<Value> {
    Some(match expr.node() {
        Node::Bool(on) => (*on).into(),
        Node::Int(whole) => (*whole).into(),
        Node::Float(number) => (*number).into(),
        Node::Str(text) | Node::Pattern(text) => text.as_str().into(),
        Node::List(items) => items.iter().map(constant).collect::<Option<_>>()?,
        _ => return None,
    })
}
