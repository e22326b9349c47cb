//! Finds the macros that loop, in either of the two forms in which the parser hands them over.
//!
//! The parser expands CEL's standard macros into a general fold, and leaves those of the extensions as calls. KCL has
//! no fold, so the compiler needs to know which macro the rule's author wrote.

use ::cel::common::ast::{self, ComprehensionExpr, IdedExpr, operators};

use super::tree::Macro;

/// The parts of a macro, before they are compiled.
pub struct MacroCall<'s> {
    pub kind: Macro,
    pub range: &'s IdedExpr,
    pub variables: Vec<&'s str>,
    pub filter: Option<&'s IdedExpr>,
    pub body: &'s IdedExpr,
}

impl<'s> MacroCall<'s> {
    /// Reads `range.name(variables.., body)` or `range.name(variables.., filter, body)`.
    pub fn from_call(name: &str, range: &'s IdedExpr, arguments: &'s [IdedExpr]) -> Option<Self> {
        let (kind, variable_count) = match name {
            "all" => (Macro::All, 2),
            "exists" => (Macro::Exists, 2),
            "existsOne" | "exists_one" if arguments.len() > 1 => (Macro::ExistsOne, arguments.len() - 1),
            "transformList" => (Macro::TransformList, 2),
            "transformMap" => (Macro::TransformMap, 2),
            "transformMapEntry" => (Macro::TransformMapEntry, 2),
            "sortBy" => (Macro::SortBy, 1),
            _ => return None,
        };
        let (names, rest) = arguments.split_at_checked(variable_count)?;
        let (body, filters) = rest.split_last()?;
        let variables = names.iter().map(identifier).collect::<Option<_>>()?;
        Some(Self { kind, range, variables, filter: filters.first(), body })
    }

    /// Recognises an expanded macro by the step that updates the fold's result.
    pub fn from_fold(fold: &'s ComprehensionExpr) -> Option<Self> {
        let (kind, filter, body) = match call(&fold.loop_step)? {
            // result && body
            (operators::LOGICAL_AND, [_, body]) => (Macro::All, None, body),
            // result || body
            (operators::LOGICAL_OR, [_, body]) => (Macro::Exists, None, body),
            (operators::CONDITIONAL, [condition, step, _]) => match appended_item(step) {
                // condition ? result + [body] : result
                Some(body) => (Macro::TransformList, Some(condition), body),
                // condition ? result + 1 : result
                None => (Macro::ExistsOne, None, condition),
            },
            // result + [body]
            _ => (Macro::TransformList, None, appended_item(&fold.loop_step)?),
        };
        let mut variables = vec![fold.iter_var.as_str()];
        variables.extend(fold.iter_var2.as_deref());
        Some(Self { kind, range: &fold.iter_range, variables, filter, body })
    }
}

pub fn identifier(syntax: &IdedExpr) -> Option<&str> {
    if let ast::Expr::Ident(name) = &syntax.expr { Some(name) } else { None }
}

fn call(syntax: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    if let ast::Expr::Call(call) = &syntax.expr { Some((&call.func_name, &call.args)) } else { None }
}

/// The `item` of `result + [item]`.
fn appended_item(step: &IdedExpr) -> Option<&IdedExpr> {
    match call(step)? {
        (operators::ADD, [_, IdedExpr { expr: ast::Expr::List(list), .. }]) => list.elements.first(),
        _ => None,
    }
}
