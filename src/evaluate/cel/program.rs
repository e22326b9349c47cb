//! A rule's tree, with its names and constant patterns resolved.

use ::cel::common::ast::{self, CallExpr, EntryExpr, IdedExpr, LiteralValue, operators};
use regex::Regex;

use super::function::{Function, NamedFormat, Operator};
use crate::{
    cel::{self, Macro, Use, identifier, unescaped},
    evaluate::re2,
};

pub struct Program {
    pub(super) root: Op,
    pub reads_old_self: bool,
}

pub enum Op {
    Literal(LiteralValue),
    Type(&'static str),
    Format(NamedFormat),
    /// `self` is the first and `oldSelf` the second.
    Variable(usize),
    /// `key` is for a map, and `field` for a record, whose names are escaped.
    Select {
        of: Box<Op>,
        key: String,
        field: String,
        access: Access,
    },
    Index(Box<[Op; 2]>, Access),
    Not(Box<Op>),
    Negate(Box<Op>),
    /// With the value that decides it: true for `||`.
    Junction(bool, Box<[Op; 2]>),
    Conditional(Box<[Op; 3]>),
    Binary(Operator, Box<[Op; 2]>),
    Fallback {
        sides: Box<[Op; 2]>,
        unwraps: bool,
    },
    OptionalMap {
        sides: Box<[Op; 2]>,
        is_flat: bool,
    },
    Loop(Box<Loop>),
    /// Each with whether it is marked as optional.
    List(Vec<(Op, bool)>),
    Map(Vec<(Op, Op, bool)>),
    Call(Function, Vec<Op>, Option<Regex>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Plain,
    Optional,
    Test,
}

pub struct Loop {
    pub kind: Macro,
    pub range: Op,
    pub has_two_variables: bool,
    pub filter: Option<Op>,
    pub body: Op,
}

type Result<T> = std::result::Result<T, String>;

const TYPES: [&str; 11] =
    ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type", "optional_type"];
/// The server's own parser stops here.
const DEEPEST: usize = 250;

impl Program {
    pub fn compile(text: &str) -> Result<Self> {
        let tree = cel::parse(text)?;
        let mut compiler = Compiler { variables: vec!["self", "oldSelf"], reads_old_self: false, depth: 0 };
        Ok(Self { root: compiler.compile(&tree)?, reads_old_self: compiler.reads_old_self })
    }
}

struct Compiler<'t> {
    variables: Vec<&'t str>,
    reads_old_self: bool,
    depth: usize,
}

impl<'t> Compiler<'t> {
    fn compile(&mut self, tree: &'t IdedExpr) -> Result<Op> {
        self.depth += 1;
        let op = match &tree.expr {
            _ if self.depth > DEEPEST => Err("it nests too deeply".to_owned()),
            ast::Expr::Literal(value) => Ok(Op::Literal(value.clone())),
            ast::Expr::Ident(name) => self.name(name),
            ast::Expr::Select(select) => {
                self.select(&select.operand, &select.field, if select.test { Access::Test } else { Access::Plain })
            }
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Comprehension(expanded) => {
                self.expand(Use::expanded(expanded).ok_or("it uses an unknown macro")?)
            }
            ast::Expr::List(list) => {
                let item = |(index, item)| Ok((self.compile(item)?, list.optional_indices.contains(&index)));
                list.elements.iter().enumerate().map(item).collect::<Result<_>>().map(Op::List)
            }
            ast::Expr::Map(map) => {
                let entry = |entry: &'t ast::IdedEntryExpr| match &entry.expr {
                    EntryExpr::MapEntry(entry) => {
                        Ok((self.compile(&entry.key)?, self.compile(&entry.value)?, entry.optional))
                    }
                    EntryExpr::StructField(_) => Err("it builds a message".to_owned()),
                };
                map.entries.iter().map(entry).collect::<Result<_>>().map(Op::Map)
            }
            ast::Expr::Struct(_) | ast::Expr::Unspecified => Err("it builds a message".to_owned()),
        };
        self.depth -= 1;
        op
    }

    fn name(&mut self, name: &str) -> Result<Op> {
        let slot = self.variables.iter().rposition(|known| *known == name);
        self.reads_old_self |= slot == Some(1);
        let as_type = || TYPES.into_iter().find(|known| *known == name).map(Op::Type);
        slot.map(Op::Variable).or_else(as_type).ok_or_else(|| format!("{name} is not defined"))
    }

    fn select(&mut self, of: &'t IdedExpr, key: &str, access: Access) -> Result<Op> {
        Ok(Op::Select { of: self.compile(of)?.into(), key: key.to_owned(), field: unescaped(key), access })
    }

    fn both(&mut self, a: &'t IdedExpr, b: &'t IdedExpr) -> Result<Box<[Op; 2]>> {
        Ok([self.compile(a)?, self.compile(b)?].into())
    }

    fn call(&mut self, call: &'t CallExpr) -> Result<Op> {
        let (mut name, mut target) = (call.func_name.clone(), call.target.as_deref());
        if let Some(namespace) = target.and_then(identifier).filter(|name| !self.variables.contains(name)) {
            (name, target) = (format!("{namespace}.{name}"), None);
        }
        if let Some(found) = target.and_then(|range| Use::called(&name, range, &call.args)) {
            return self.expand(found);
        }
        let arguments: Vec<&IdedExpr> = target.into_iter().chain(&call.args).collect();
        Ok(match (name.as_str(), &arguments[..]) {
            (operators::LOGICAL_NOT, [only]) => Op::Not(self.compile(only)?.into()),
            (operators::NEGATE, [only]) => Op::Negate(self.compile(only)?.into()),
            (operators::LOGICAL_AND | operators::LOGICAL_OR, [a, b]) => {
                Op::Junction(name == operators::LOGICAL_OR, self.both(a, b)?)
            }
            (operators::CONDITIONAL, [a, b, c]) => {
                Op::Conditional([self.compile(a)?, self.compile(b)?, self.compile(c)?].into())
            }
            (operators::INDEX, [a, b]) => Op::Index(self.both(a, b)?, Access::Plain),
            (operators::OPT_INDEX, [a, b]) => Op::Index(self.both(a, b)?, Access::Optional),
            (operators::OPT_SELECT, [of, key]) if let Some(key) = constant(key) => {
                self.select(of, key, Access::Optional)?
            }
            ("or" | "orValue", [a, b]) => Op::Fallback { sides: self.both(a, b)?, unwraps: name == "orValue" },
            ("optMap" | "optFlatMap", [of, variable, body]) => {
                let of = self.compile(of)?;
                self.variables.push(identifier(variable).unwrap_or_default());
                let body = self.compile(body)?;
                self.variables.pop();
                Op::OptionalMap { sides: [of, body].into(), is_flat: name == "optFlatMap" }
            }
            (_, [a, b]) if let Ok(operator) = name.parse() => Op::Binary(operator, self.both(a, b)?),
            (_, []) if let Some(Ok(format)) = name.strip_prefix("format.").map(str::parse) => Op::Format(format),
            _ => {
                let function = name.parse().map_err(|_| format!("{name}() is no function that is known here"))?;
                let is_search = matches!(function, Function::Matches | Function::Find | Function::FindAll);
                let pattern = arguments.get(1).filter(|_| is_search).and_then(|one| constant(one)).map(re2::compile);
                Op::Call(
                    function,
                    arguments.iter().map(|one| self.compile(one)).collect::<Result<_>>()?,
                    pattern.transpose()?,
                )
            }
        })
    }

    fn expand(&mut self, found: Use<'t>) -> Result<Op> {
        let (range, outer) = (self.compile(found.range)?, self.variables.len());
        self.variables.extend(&found.variables);
        let filter = found.filter.map(|filter| self.compile(filter)).transpose()?;
        let body = self.compile(found.body.ok_or("a macro has no body")?)?;
        self.variables.truncate(outer);
        Ok(Op::Loop(
            Loop { kind: found.kind, range, has_two_variables: found.variables.len() > 1, filter, body }.into(),
        ))
    }
}

fn constant(tree: &IdedExpr) -> Option<&str> {
    if let ast::Expr::Literal(LiteralValue::String(text)) = &tree.expr { Some(text.inner()) } else { None }
}
