//! Recognises `all`, `exists`, `exists_one`, `map`, `filter` and their two-variable forms.

use ::cel::common::ast::{self, ComprehensionExpr, IdedExpr, operators};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Macro {
    All,
    Exists,
    ExistsOne,
    /// Without a body, it keeps the items.
    List,
    Map,
    MapEntries,
    SortBy,
}

pub struct Use<'t> {
    pub kind: Macro,
    pub range: &'t IdedExpr,
    pub variables: Vec<&'t str>,
    pub filter: Option<&'t IdedExpr>,
    pub body: Option<&'t IdedExpr>,
}

impl<'t> Use<'t> {
    /// The macros that the parser leaves as calls.
    pub fn called(name: &str, range: &'t IdedExpr, arguments: &'t [IdedExpr]) -> Option<Self> {
        let (kind, variables) = match name {
            "all" => (Macro::All, 2),
            "exists" => (Macro::Exists, 2),
            "existsOne" | "exists_one" => (Macro::ExistsOne, arguments.len().checked_sub(1).filter(|n| *n > 0)?),
            "transformList" => (Macro::List, 2),
            "transformMap" => (Macro::Map, 2),
            "transformMapEntry" => (Macro::MapEntries, 2),
            "sortBy" => (Macro::SortBy, 1),
            _ => return None,
        };
        let (names, rest) = arguments.split_at_checked(variables)?;
        let (body, filter) = rest.split_last()?;
        Some(Self {
            kind,
            range,
            variables: names.iter().map(identifier).collect::<Option<_>>()?,
            filter: filter.first(),
            body: Some(body),
        })
    }

    /// The macros that the parser has expanded, known again by their step.
    pub fn expanded(comprehension: &'t ComprehensionExpr) -> Option<Self> {
        let appended = |step: &'t IdedExpr| match call(step)? {
            (operators::ADD, [_, IdedExpr { expr: ast::Expr::List(list), .. }]) => list.elements.first(),
            _ => None,
        };
        let (kind, filter, body) = match call(&comprehension.loop_step)? {
            (operators::LOGICAL_AND, [_, body]) => (Macro::All, None, body),
            (operators::LOGICAL_OR, [_, body]) => (Macro::Exists, None, body),
            (operators::CONDITIONAL, [test, step, _]) => {
                appended(step).map_or((Macro::ExistsOne, None, test), |body| (Macro::List, Some(test), body))
            }
            _ => (Macro::List, None, appended(&comprehension.loop_step)?),
        };
        let variables =
            [&comprehension.iter_var].into_iter().chain(&comprehension.iter_var2).map(String::as_str).collect();
        Some(Self { kind, range: &comprehension.iter_range, variables, filter, body: Some(body) })
    }
}

pub fn identifier(tree: &IdedExpr) -> Option<&str> {
    if let ast::Expr::Ident(name) = &tree.expr { Some(name) } else { None }
}

fn call(tree: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    if let ast::Expr::Call(call) = &tree.expr { Some((&call.func_name, &call.args)) } else { None }
}
