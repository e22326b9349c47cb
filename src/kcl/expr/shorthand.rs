//! Finds what KCL can say in fewer words with `?.` and `or`. Each word costs every program that imports it.

use super::tree::{Expr, Node};

/// The value that a term tests for being given, or in an `or` for being absent.
fn tested(term: &Expr, in_or: bool) -> Option<&Expr> {
    match (term.node(), in_or) {
        (Node::Not(inner), true) => tested(inner, false),
        (Node::Given(value), false) => Some(value),
        _ => None,
    }
}

/// The terms without those that only guard the next, each with whether it lost such a guard.
pub fn unguarded(terms: &[Expr], in_or: bool) -> Vec<(&Expr, bool)> {
    let mut kept: Vec<(&Expr, bool)> = Vec::new();
    for term in terms {
        let owner = tested(term, in_or)
            .and_then(|value| if let Node::Member(owner, _) = value.node() { Some(owner) } else { None });
        let guard = kept.pop_if(|(last, _)| owner.is_some() && tested(last, in_or) == owner);
        kept.push((term, guard.is_some()));
    }
    kept
}

/// For `x if x is given else ""` and other empty values: `x`, and whether it is reached through what may be absent.
pub fn value_or_empty(node: &Node) -> Option<(&Expr, bool, &Expr)> {
    let Node::If { condition, then, otherwise } = node else { return None };
    let is_empty = match otherwise.node() {
        Node::Str(text) => text.is_empty(),
        Node::List(items) => items.is_empty(),
        Node::Dict(entries) => entries.is_empty(),
        other => matches!(other, Node::Bool(false) | Node::Int(0)),
    };
    let terms =
        if let Node::And(terms) = condition.node() { terms.as_slice() } else { std::slice::from_ref(condition) };
    match unguarded(terms, false)[..] {
        [(only, is_optional)] if is_empty && tested(only, false) == Some(then) => Some((then, is_optional, otherwise)),
        _ => None,
    }
}
