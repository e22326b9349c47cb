//! One condition of a table: its code, its constants, and what a failure says.

use serde_json::Value;

use super::template::{self, SUBJECT};
use crate::kcl::{
    expr::{Builtin, Callee, Expr, Loop, Needs, Node, Operator, Printer},
    runtime::Helper,
};

/// When a test runs, and what its failure means for others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Keyword,
    /// A type or a format. CEL rules take these for granted, so a failure holds back the object's rules.
    Structure,
    /// The same, for a format that the server's decoder enforces even where nothing else is validated.
    Decoding,
    Rule,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    pub role: Role,
    pub keyword: String,
    pub condition: Code,
    /// What is worked out only on a failure: a message of its own, or the index of the faulty item.
    pub detail: Option<Code>,
    /// The constants that were taken out of the code.
    pub arguments: Vec<Value>,
    /// The CEL rule, if the code serves no other.
    pub source: Option<String>,
    pub message: String,
    /// From the tested value to the one that is blamed.
    pub blamed: String,
}

/// The text of an expression, cut at each use of an argument, since their numbers depend on the tests before it.
#[derive(Debug, Clone, PartialEq)]
pub struct Code {
    /// Text, and the index of the argument that follows it.
    pieces: Vec<(String, Option<usize>)>,
    pub needs: Needs,
}

impl Test {
    /// The expressions speak of `SUBJECT`, or of the instance and its attributes.
    pub fn new(role: Role, keyword: &str, condition: &Expr, detail: Option<Expr>, message: String) -> Self {
        let mut arguments = Vec::new();
        let condition = template::on_subject(condition);
        let template = template::of(&condition, &mut arguments);
        let detail = match (detail, repeated_list(&template)) {
            (Some(detail), _) => Some(template::on_subject(&detail)),
            (None, Some(list)) if role == Role::Keyword => Some(Helper::FirstRepeat.of([list])),
            (None, _) => None,
        };
        Self {
            role,
            keyword: keyword.to_owned(),
            condition: Code::of(&template),
            detail: detail.as_ref().map(Code::of),
            arguments,
            source: None,
            message,
            blamed: String::new(),
        }
    }

    /// The test that the value holds no null, where it is a list.
    pub fn without_null_items(is_list: Expr, message: String) -> Self {
        let list = Expr::name(SUBJECT);
        let is_null = Expr::name("_item").binary(Operator::Eq, Node::None);
        let first_null = Loop::new(&["_index", "_item"], list.clone(), is_null).collect(Expr::name("_index")).index(0);
        let condition = (!is_list).or(Expr::from(Node::None).binary(Operator::NotIn, list.clone()));
        Self::new(Role::Structure, "items", &condition, Some(first_null), message)
    }

    pub fn is_structural(&self) -> bool {
        matches!(self.role, Role::Structure | Role::Decoding)
    }
}

/// For the condition that a list has no duplicates, that list.
fn repeated_list(condition: &Expr) -> Option<Expr> {
    match condition.node() {
        Node::Call(Callee::Builtin(Builtin::IsUnique) | Callee::Support(Helper::IsUnique), list) => {
            list.first().cloned()
        }
        _ => None,
    }
}

impl Code {
    fn of(expr: &Expr) -> Self {
        let mut printer = Printer::for_tables();
        let text = printer.print(expr);
        let mut start = 0;
        let mut pieces = Vec::new();
        for (offset, argument) in printer.arguments {
            pieces.push((text[start..offset].to_owned(), Some(argument)));
            start = offset;
        }
        pieces.push((text[start..].to_owned(), None));
        Self { pieces, needs: printer.needs }
    }

    /// `first` is the place of the test's first argument among those of its node.
    pub fn text(&self, first: usize) -> String {
        let mut out = String::new();
        for (text, argument) in &self.pieces {
            out += text;
            out.extend(argument.map(|index| format!("{}[{}]", template::ARGUMENTS, first + index)));
        }
        out
    }
}
