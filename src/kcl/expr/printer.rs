//! Writes expressions as KCL's formatter would, and notes what they need imported.

use std::collections::BTreeSet;

use super::{
    shorthand,
    tree::{Builtin, Callee, Expr, Loop, Node, Operator, Quantifier},
};
use crate::kcl::{
    runtime::{Helper, table::Table},
    syntax::{
        literal,
        names::{self, REGEX_ALIAS, SUPPORT_ALIAS},
    },
};

/// What the printed code needs from outside itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    pub uses_regex: bool,
    pub helpers: BTreeSet<Helper>,
    pub table: Table,
    /// The builtins that it calls by their name after a `_`, which its file must define.
    pub builtins: BTreeSet<&'static str>,
}

/// An attribute hides a builtin function of the same name, even inside a lambda of another package.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Builtins {
    #[default]
    ByName,
    /// Through the support package, for a schema whose attributes may hide them.
    FromSupport,
    /// Through the file's own variables, for a rule table. That has its own copy of each helper too.
    FromFile,
}

#[derive(Debug, Default)]
pub struct Printer {
    pub builtins: Builtins,
    pub needs: Needs,
    /// An argument is not written out. This has its place in the text, and its index.
    pub arguments: Vec<(usize, usize)>,
    /// In code, keys are quoted: KCL reads a bare one as the type alias of that name, if there is one.
    has_bare_keys: bool,
    /// Set while a path is written whose steps may be absent.
    is_optional: bool,
    out: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Signed,
    Atom,
}

impl Needs {
    pub fn add(&mut self, other: Self) {
        self.uses_regex |= other.uses_regex;
        self.helpers.extend(other.helpers);
        self.table.add(other.table);
        self.builtins.extend(other.builtins);
    }
}

impl Printer {
    pub fn for_tables() -> Self {
        Self { builtins: Builtins::FromFile, ..Self::default() }
    }

    /// For docstrings and examples.
    pub fn for_readers() -> Self {
        Self { has_bare_keys: true, ..Self::default() }
    }

    /// The text of an expression, fit to stand before a check's `if`.
    pub fn print(&mut self, expr: &Expr) -> String {
        self.write(expr, Binding::Or);
        std::mem::take(&mut self.out)
    }

    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn write(&mut self, expr: &Expr, context: Binding) {
        if binding(expr.node()) < context {
            self.push("(");
            self.node(expr.node());
            self.push(")");
        } else {
            self.node(expr.node());
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Bool(value) => self.push(if *value { "True" } else { "False" }),
            Node::Int(i64::MIN) => self.push("(-9223372036854775807 - 1)"),
            Node::Int(value) => self.push(&value.to_string()),
            Node::Float(value) => self.push(&value.to_string()),
            Node::Str(text) => self.push(&literal::string(text)),
            Node::Pattern(text) => self.push(&literal::pattern(text)),
            Node::Schema(key, table) => {
                self.needs.table.add(table.clone());
                self.push(&literal::string(key));
            }
            Node::None => self.push("None"),
            Node::Undefined | Node::This => self.push("Undefined"),
            Node::Name(name) => self.push(&names::attribute(name)),
            Node::Argument(index) => self.arguments.push((self.out.len(), *index)),
            Node::Instances(name) => self.out.extend([name, ".instances(full_pkg=True)"]),
            Node::Member(of, name) => {
                self.write(of, Binding::Atom);
                self.out.extend([if self.is_optional { "?." } else { "." }, &names::attribute(name)]);
            }
            Node::Index(of, key) => {
                self.write(of, Binding::Atom);
                self.enclose("[", std::slice::from_ref(key), "]");
            }
            Node::Call(callee, arguments) => {
                self.callee(*callee);
                self.enclose("(", arguments, ")");
            }
            Node::Method(of, name, arguments) => {
                self.write(of, Binding::Atom);
                self.out.extend([".", name]);
                self.enclose("(", arguments, ")");
            }
            Node::Given(value) => self.suffixed(value, " not in [None, Undefined]"),
            Node::Not(inner) if let Node::Given(value) = inner.node() => self.suffixed(value, " in [None, Undefined]"),
            Node::Not(inner) => {
                self.push("not ");
                self.write(inner, Binding::Atom);
            }
            Node::And(terms) => self.junction(terms, false),
            Node::Or(terms) => self.junction(terms, true),
            Node::Binary(operator, a, b) => {
                let (symbol, own) = operator_syntax(*operator);
                self.write(a, own.max(Binding::Sum));
                self.out.extend([" ", symbol, " "]);
                self.write(b, if own == Binding::Comparison { Binding::Sum } else { Binding::Signed });
            }
            Node::Between(least, value, most) => {
                self.push(&format!("{least} <= "));
                self.suffixed(value, &format!(" <= {most}"));
            }
            Node::If { .. } if let Some((value, is_optional, empty)) = shorthand::value_or_empty(node) => {
                self.term(value, is_optional);
                self.push(" or ");
                self.write(empty, Binding::Not);
            }
            Node::If { condition, then, otherwise } => {
                for (before, part) in [("", then), (" if ", condition), (" else ", otherwise)] {
                    self.push(before);
                    self.write(part, Binding::Or);
                }
            }
            Node::Untyped(value) => {
                self.callee(Callee::Support(Helper::Untyped));
                self.enclose("(", std::slice::from_ref(value), ")");
            }
            Node::List(items) => self.enclose("[", items, "]"),
            Node::Dict(entries) => self.dict(entries),
            Node::Quantified(quantifier, each, body) => {
                self.push(if *quantifier == Quantifier::All { "all " } else { "any " });
                self.head(each);
                self.push(" {");
                self.write(body, Binding::Or);
                self.filter(each, "}");
            }
            Node::Collect(loops, element) => {
                self.push("[");
                self.write(element, Binding::Or);
                for each in loops {
                    self.push(" for ");
                    self.head(each);
                    self.filter(each, "");
                }
                self.push("]");
            }
        }
    }

    fn callee(&mut self, callee: Callee) {
        match callee {
            Callee::Builtin(builtin) => match (self.builtins, builtin_names(builtin)) {
                (Builtins::ByName, (name, _)) => self.push(name),
                (Builtins::FromSupport, (_, alias)) => self.callee(Callee::Support(alias)),
                (Builtins::FromFile, (name, _)) => {
                    self.needs.builtins.insert(name);
                    self.out.extend(["_", name]);
                }
            },
            Callee::Regex(name) => {
                self.needs.uses_regex = true;
                self.out.extend([REGEX_ALIAS, ".", name]);
            }
            Callee::Support(helper) => {
                self.needs.helpers.insert(helper);
                match self.builtins {
                    Builtins::FromFile => self.out.extend(["_", helper.name()]),
                    Builtins::ByName | Builtins::FromSupport => self.out.extend([SUPPORT_ALIAS, ".", helper.name()]),
                }
            }
        }
    }

    fn dict(&mut self, entries: &[(String, Expr)]) {
        self.push("{");
        for (index, (key, value)) in entries.iter().enumerate() {
            let key = if self.has_bare_keys && names::is_nameable(key) {
                names::attribute(key)
            } else {
                literal::string(key)
            };
            self.out.extend([if index > 0 { ", " } else { "" }, &key, " = "]);
            // Without the parentheses, the formatter spreads `{a = {b = 1}}` over three lines.
            let is_lone_dict = entries.len() == 1 && matches!(value.node(), Node::Dict(_));
            let (open, close) = if is_lone_dict { ("(", ")") } else { ("", "") };
            self.enclose(open, std::slice::from_ref(value), close);
        }
        self.push("}");
    }

    fn head(&mut self, each: &Loop) {
        self.out.extend([&each.variables.join(", "), " in "]);
        self.write(&each.over, Binding::Atom);
    }

    fn filter(&mut self, each: &Loop, close: &str) {
        if !each.filter.is(true) {
            self.push(" if ");
            self.write(&each.filter, Binding::Or);
        }
        self.push(close);
    }

    fn suffixed(&mut self, value: &Expr, suffix: &str) {
        self.write(value, Binding::Sum);
        self.push(suffix);
    }

    fn enclose(&mut self, open: &str, items: &[Expr], close: &str) {
        self.push(open);
        self.separate(items, ", ", Binding::Conditional);
        self.push(close);
    }

    fn junction(&mut self, terms: &[Expr], is_or: bool) {
        for (index, (term, is_optional)) in shorthand::unguarded(terms, is_or).into_iter().enumerate() {
            self.push(if index == 0 {
                ""
            } else if is_or {
                " or "
            } else {
                " and "
            });
            self.term(term, is_optional);
        }
    }

    fn term(&mut self, term: &Expr, is_optional: bool) {
        let around = std::mem::replace(&mut self.is_optional, is_optional);
        self.write(term, Binding::Not);
        self.is_optional = around;
    }

    fn separate(&mut self, items: &[Expr], separator: &str, context: Binding) {
        for (index, item) in items.iter().enumerate() {
            self.push(if index > 0 { separator } else { "" });
            self.write(item, context);
        }
    }
}

fn binding(node: &Node) -> Binding {
    match node {
        Node::If { .. } => Binding::Conditional,
        Node::Or(_) => Binding::Or,
        Node::And(_) => Binding::And,
        Node::Not(_) | Node::Quantified(..) => Binding::Not,
        Node::Given(_) | Node::Between(..) => Binding::Comparison,
        Node::Binary(operator, ..) => operator_syntax(*operator).1,
        Node::Int(_) | Node::Float(_) => Binding::Signed,
        _ => Binding::Atom,
    }
}

fn operator_syntax(operator: Operator) -> (&'static str, Binding) {
    match operator {
        Operator::Eq => ("==", Binding::Comparison),
        Operator::Ne => ("!=", Binding::Comparison),
        Operator::Lt => ("<", Binding::Comparison),
        Operator::Le => ("<=", Binding::Comparison),
        Operator::Gt => (">", Binding::Comparison),
        Operator::Ge => (">=", Binding::Comparison),
        Operator::In => ("in", Binding::Comparison),
        Operator::NotIn => ("not in", Binding::Comparison),
        Operator::Add => ("+", Binding::Sum),
        Operator::Subtract => ("-", Binding::Sum),
        Operator::Multiply => ("*", Binding::Product),
        Operator::Divide => ("/", Binding::Product),
        Operator::Modulo => ("%", Binding::Product),
    }
}

fn builtin_names(builtin: Builtin) -> (&'static str, Helper) {
    match builtin {
        Builtin::AllTrue => ("all_true", Helper::BuiltinAllTrue),
        Builtin::AnyTrue => ("any_true", Helper::BuiltinAnyTrue),
        Builtin::Float => ("float", Helper::BuiltinFloat),
        Builtin::IsUnique => ("isunique", Helper::BuiltinIsunique),
        Builtin::Len => ("len", Helper::BuiltinLen),
        Builtin::Sum => ("sum", Helper::BuiltinSum),
        Builtin::TypeOf => ("typeof", Helper::BuiltinTypeof),
    }
}
