//! KCL expressions. Constructors fold constants, so checks that cannot fail disappear.

use std::rc::Rc;

use serde_json::{Number, Value};

use crate::kcl::{
    runtime::{Helper, table::Table},
    syntax::names,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    node: Rc<Node>,
    /// Nodes when written out. Subexpressions are shared, so this can far exceed the memory used.
    size: usize,
    mentions_this: bool,
}

#[derive(Debug, PartialEq)]
pub enum Node {
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    Pattern(String),
    /// The key of a schema, with a table that has it.
    Schema(String, Table),
    None,
    Undefined,
    /// The instance being checked. KCL has no word for it, so a check that keeps it belongs to the parent.
    This,
    Name(String),
    /// One of the constants that a rule table passes to a lambda.
    Argument(usize),
    /// Those of the schema with this name, so far.
    Instances(String),
    Member(Expr, String),
    Index(Expr, Expr),
    Call(Callee, Vec<Expr>),
    Method(Expr, &'static str, Vec<Expr>),
    /// Neither `None` nor `Undefined`.
    Given(Expr),
    Not(Expr),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Binary(Operator, Expr, Expr),
    /// `least <= value <= most`.
    Between(i64, Expr, i64),
    If {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    /// The value with static typing turned off, since KCL does not narrow unions.
    Untyped(Expr),
    List(Vec<Expr>),
    Dict(Vec<(String, Expr)>),
    Quantified(Quantifier, Loop, Expr),
    /// The outermost loop comes first.
    Collect(Vec<Loop>, Expr),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Callee {
    Builtin(Builtin),
    Regex(&'static str),
    Support(Helper),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Builtin {
    AllTrue,
    AnyTrue,
    Float,
    IsUnique,
    Len,
    Sum,
    TypeOf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Loop {
    /// The item, or the index or key and then the item.
    pub variables: Vec<String>,
    pub over: Expr,
    pub filter: Expr,
}

impl Operator {
    fn negated(self) -> Option<Self> {
        let pairs = [(Self::Eq, Self::Ne), (Self::Lt, Self::Ge), (Self::Gt, Self::Le), (Self::In, Self::NotIn)];
        pairs.into_iter().find_map(|(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }
}

impl From<Node> for Expr {
    fn from(node: Node) -> Self {
        let (mut size, mut mentions_this) = (1usize, node == Node::This);
        let mut add = |child: &Self| {
            size = size.saturating_add(child.size);
            mentions_this |= child.mentions_this;
        };
        match &node {
            Node::Member(one, _) | Node::Given(one) | Node::Not(one) | Node::Untyped(one) => add(one),
            Node::Between(_, one, _) => add(one),
            Node::Index(a, b) | Node::Binary(_, a, b) => [a, b].into_iter().for_each(add),
            Node::Call(_, all) | Node::And(all) | Node::Or(all) | Node::List(all) => all.iter().for_each(add),
            Node::Method(of, _, arguments) => arguments.iter().chain([of]).for_each(add),
            Node::If { condition, then, otherwise } => [condition, then, otherwise].into_iter().for_each(add),
            Node::Dict(entries) => entries.iter().for_each(|(_, value)| add(value)),
            Node::Quantified(_, each, body) => [&each.over, &each.filter, body].into_iter().for_each(add),
            Node::Collect(loops, body) => {
                loops.iter().flat_map(|each| [&each.over, &each.filter]).chain([body]).for_each(add);
            }
            _ => {}
        }
        Self { node: Rc::new(node), size, mentions_this }
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Node::Bool(value).into()
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Node::Int(value).into()
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Self {
        Node::Str(text.to_owned()).into()
    }
}

impl From<&Number> for Expr {
    /// The formatter turns `1.0` into `1` and `1e21` into an integer that does not parse.
    fn from(number: &Number) -> Self {
        match (number.as_i64(), number.as_f64().unwrap_or_default()) {
            (Some(whole), _) => whole.into(),
            (_, n) if n.abs() >= 9e18 => Builtin::Float.of(number.to_string().as_str().into()),
            (_, n) if n.fract() == 0.0 => (n as i64).into(),
            (_, n) => Node::Float(n).into(),
        }
    }
}

impl From<&Value> for Expr {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Node::None.into(),
            Value::Bool(on) => (*on).into(),
            Value::Number(number) => number.into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => Self::list(items),
            Value::Object(entries) => Node::Dict(entries.iter().map(|(k, v)| (k.clone(), v.into())).collect()).into(),
        }
    }
}

impl Builtin {
    pub fn of(self, argument: Expr) -> Expr {
        Node::Call(Callee::Builtin(self), vec![argument]).into()
    }
}

impl Helper {
    pub fn of(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Node::Call(Callee::Support(self), arguments.into_iter().collect()).into()
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self.node() {
            Node::Bool(value) => (!value).into(),
            Node::Not(inner) => inner.clone(),
            Node::Binary(operator, a, b) if let Some(negated) = operator.negated() => a.binary(negated, b.clone()),
            _ => Node::Not(self).into(),
        }
    }
}

impl Expr {
    pub fn node(&self) -> &Node {
        &self.node
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn mentions_this(&self) -> bool {
        self.mentions_this
    }

    pub fn is(&self, value: bool) -> bool {
        *self.node == Node::Bool(value)
    }

    pub fn name(name: &str) -> Self {
        Node::Name(name.to_owned()).into()
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Node::List(items.into_iter().map(Into::into).collect()).into()
    }

    /// A declared attribute of an instance.
    pub fn attribute(&self, name: &str) -> Self {
        match self.node() {
            _ if !names::is_nameable(name) => self.index(name),
            Node::This => Self::name(name),
            _ => Node::Member(self.clone(), name.to_owned()).into(),
        }
    }

    pub fn index(&self, key: impl Into<Self>) -> Self {
        Node::Index(self.clone(), key.into()).into()
    }

    pub fn method(&self, name: &'static str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Node::Method(self.clone(), name, arguments.into_iter().collect()).into()
    }

    /// `pattern` is in the syntax of KCL's engine.
    pub fn matches(&self, pattern: String) -> Self {
        Node::Call(Callee::Regex("match"), vec![self.clone(), Node::Pattern(pattern).into()]).into()
    }

    pub fn untyped(&self) -> Self {
        match self.node() {
            Node::Untyped(_) | Node::This | Node::Undefined | Node::Call(Callee::Support(_), _) => self.clone(),
            _ => Node::Untyped(self.clone()).into(),
        }
    }

    /// The expression without `Untyped`, for places that take any type.
    pub fn bare(&self) -> Self {
        if let Node::Untyped(inner) = self.node() { inner.clone() } else { self.clone() }
    }

    pub fn given(&self) -> Self {
        match self.node() {
            Node::This => true.into(),
            Node::Undefined | Node::None => false.into(),
            _ => Node::Given(self.bare()).into(),
        }
    }

    /// Set, if only to `None`.
    pub fn defined(&self) -> Self {
        match self.node() {
            Node::Undefined => false.into(),
            _ => self.bare().binary(Operator::Ne, Node::Undefined),
        }
    }

    pub fn binary(&self, operator: Operator, other: impl Into<Self>) -> Self {
        let other = other.into();
        match (self.node(), operator, other.node()) {
            (Node::Int(a), Operator::Ge, Node::Int(b)) => (a >= b).into(),
            (Node::Int(a), Operator::Ne, Node::Int(b)) => (a != b).into(),
            (Node::Str(a), Operator::Add, Node::Str(b)) => format!("{a}{b}").as_str().into(),
            _ => Node::Binary(operator, self.clone(), other).into(),
        }
    }

    pub fn all(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(terms, true)
    }

    pub fn any(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(terms, false)
    }

    pub fn and(&self, other: Self) -> Self {
        Self::all([self.clone(), other])
    }

    pub fn or(&self, other: Self) -> Self {
        Self::any([self.clone(), other])
    }

    fn joined(terms: impl IntoIterator<Item = Self>, neutral: bool) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for term in terms {
            let parts = match (term.node(), neutral) {
                (Node::And(parts), true) | (Node::Or(parts), false) => parts.as_slice(),
                _ => std::slice::from_ref(&term),
            };
            for part in parts.iter().filter(|part| !part.is(neutral)) {
                if part.is(!neutral) {
                    return part.clone();
                }
                if !kept.iter().any(|earlier| earlier.is_small_and_equal(part)) {
                    kept.push(part.clone());
                }
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(neutral.into()),
            _ if neutral => Node::And(kept).into(),
            _ => Node::Or(kept).into(),
        }
    }

    /// The expression, simplified for a place where `fact` is known to hold.
    pub fn assuming(&self, fact: &Self) -> Self {
        match self.node() {
            _ if self.is_small_and_equal(fact) => true.into(),
            _ if self.size > 512 => self.clone(),
            Node::And(terms) => Self::all(terms.iter().map(|term| term.assuming(fact))),
            Node::Or(terms) => Self::any(terms.iter().map(|term| term.assuming(fact))),
            Node::Not(inner) => !inner.assuming(fact),
            _ => self.clone(),
        }
    }

    /// Comparing large shared expressions would take as long as writing them out.
    pub fn is_small_and_equal(&self, other: &Self) -> bool {
        self.size == other.size && self.size < 64 && self.node == other.node
    }

    pub fn choose(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        match self.node() {
            Node::Bool(true) => then.into(),
            Node::Bool(false) => otherwise.into(),
            _ => Node::If { condition: self.clone(), then: then.into(), otherwise: otherwise.into() }.into(),
        }
    }

    /// `choose` between two conditions, as `and` or `or` where one of them is a constant.
    pub fn select(&self, then: Self, otherwise: Self) -> Self {
        match (then.node(), otherwise.node()) {
            (Node::Bool(a), Node::Bool(b)) if a == b => then,
            (_, Node::Bool(true)) => (!self.clone()).or(then),
            (_, Node::Bool(false)) => self.and(then),
            (Node::Bool(true), _) => self.or(otherwise),
            (Node::Bool(false), _) => (!self.clone()).and(otherwise),
            _ => self.choose(then, otherwise),
        }
    }

    /// Conditions that all hold where this one does.
    pub fn conjuncts(&self) -> Vec<Self> {
        match self.node() {
            Node::And(terms) => terms.iter().flat_map(Self::conjuncts).collect(),
            Node::Not(inner) if let Node::Or(terms) = inner.node() => {
                terms.iter().flat_map(|term| (!term.clone()).conjuncts()).collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// The expression with each outermost part replaced for which `replace` gives something.
    pub fn rewritten(&self, replace: &mut dyn FnMut(&Self) -> Option<Self>) -> Self {
        if let Some(replacement) = replace(self) {
            return replacement;
        }
        let mut one = |part: &Self| part.rewritten(replace);
        let node = match self.node() {
            Node::Member(of, name) => Node::Member(one(of), name.clone()),
            Node::Index(of, key) => Node::Index(one(of), one(key)),
            Node::Call(callee, arguments) => Node::Call(*callee, arguments.iter().map(one).collect()),
            Node::Method(of, name, arguments) => Node::Method(one(of), name, arguments.iter().map(one).collect()),
            Node::Given(value) => Node::Given(one(value)),
            Node::Not(inner) => Node::Not(one(inner)),
            Node::Untyped(value) => Node::Untyped(one(value)),
            Node::And(terms) => Node::And(terms.iter().map(one).collect()),
            Node::Or(terms) => Node::Or(terms.iter().map(one).collect()),
            Node::List(items) => Node::List(items.iter().map(one).collect()),
            Node::Binary(operator, a, b) => Node::Binary(*operator, one(a), one(b)),
            Node::Between(least, value, most) => Node::Between(*least, one(value), *most),
            Node::If { condition, then, otherwise } => {
                Node::If { condition: one(condition), then: one(then), otherwise: one(otherwise) }
            }
            Node::Dict(entries) => Node::Dict(entries.iter().map(|(key, value)| (key.clone(), one(value))).collect()),
            Node::Quantified(quantifier, each, body) => {
                Node::Quantified(*quantifier, each.rewritten(&mut one), one(body))
            }
            Node::Collect(loops, element) => {
                Node::Collect(loops.iter().map(|each| each.rewritten(&mut one)).collect(), one(element))
            }
            Node::Bool(_)
            | Node::Int(_)
            | Node::Float(_)
            | Node::Str(_)
            | Node::Pattern(_)
            | Node::Schema(..)
            | Node::None
            | Node::Undefined
            | Node::This
            | Node::Name(_)
            | Node::Argument(_)
            | Node::Instances(_) => return self.clone(),
        };
        node.into()
    }

    /// How many of the conditions hold.
    pub fn count(conditions: impl IntoIterator<Item = Self>) -> Self {
        Builtin::Sum.of(Self::list(conditions.into_iter().map(|condition| condition.choose(1, 0))))
    }
}

impl Loop {
    pub fn new(variables: &[&str], over: Expr, filter: Expr) -> Self {
        Self { variables: variables.iter().map(|name| (*name).to_owned()).collect(), over, filter }
    }

    fn rewritten(&self, rewrite: &mut impl FnMut(&Expr) -> Expr) -> Self {
        Self { variables: self.variables.clone(), over: rewrite(&self.over), filter: rewrite(&self.filter) }
    }

    pub fn quantify(self, quantifier: Quantifier, body: Expr) -> Expr {
        let neutral = quantifier == Quantifier::All;
        if body.is(neutral) || self.filter.is(false) {
            return neutral.into();
        }
        if is_path(&self.over) {
            return Node::Quantified(quantifier, self, body).into();
        }
        // A quantifier's target cannot be a call or stand in parentheses.
        if neutral { Builtin::AllTrue } else { Builtin::AnyTrue }.of(self.collect(body))
    }

    pub fn collect(self, element: Expr) -> Expr {
        Node::Collect(vec![self], element).into()
    }
}

fn is_path(expr: &Expr) -> bool {
    match expr.node() {
        Node::Name(_) => true,
        Node::Member(of, _) => is_path(of),
        _ => false,
    }
}
