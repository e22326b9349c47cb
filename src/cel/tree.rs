//! A compiled expression. Its names are resolved, and its macros are whole rather than expanded into loops.

use std::fmt;

use super::{
    function::{BinaryOperator, Function, NamedFormat, TypeName},
    types::Type,
    view::Property,
};

#[derive(Debug)]
pub struct Tree<'m> {
    pub root: Expression<'m>,
    pub(super) globals_read: Vec<String>,
}

#[derive(Debug)]
pub struct Expression<'m> {
    pub kind: Kind<'m>,
    pub ty: Type<'m>,
}

type Operand<'m> = Box<Expression<'m>>;

#[derive(Debug)]
pub enum Kind<'m> {
    Literal(Literal),
    TypeName(TypeName),
    NamedFormat(NamedFormat),
    Variable(Variable),
    Select(Box<Select<'m>>),
    /// `owner[key]` or `owner[?key]`.
    Index {
        owner: Operand<'m>,
        key: Operand<'m>,
        access: Access,
    },
    Not(Operand<'m>),
    Negate(Operand<'m>),
    And(Operand<'m>, Operand<'m>),
    Or(Operand<'m>, Operand<'m>),
    Conditional {
        condition: Operand<'m>,
        then: Operand<'m>,
        otherwise: Operand<'m>,
    },
    Binary(BinaryOperator, Operand<'m>, Operand<'m>),
    /// `optional.or(fallback)`, or `optional.orValue(fallback)` if it `unwraps`. It is not a [`Call`], because the
    /// fallback is evaluated only if the optional is empty.
    Fallback {
        optional: Operand<'m>,
        fallback: Operand<'m>,
        unwraps: bool,
    },
    OptionalMap(Box<OptionalMap<'m>>),
    Comprehension(Box<Comprehension<'m>>),
    List(Vec<ListItem<'m>>),
    Map(Vec<MapEntry<'m>>),
    Call(Call<'m>),
    /// A part that could not be compiled, with the expressions inside it.
    ///
    /// The rest of the tree is still built. A caller can so tell that a rule applies only to updates, for example,
    /// although the rule calls a function that we do not know.
    Invalid(Invalid, Vec<Expression<'m>>),
}

#[derive(Debug, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(String),
    Bytes(Vec<u8>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    /// By its position in the environment.
    Global(usize),
    /// Bound by a macro. The variables of all enclosing macros are counted from 0, the outermost first.
    Local(usize),
}

/// `owner.key`, `owner.?key` or `has(owner.key)`.
#[derive(Debug)]
pub struct Select<'m> {
    pub owner: Expression<'m>,
    /// The name as the rule spells it, which is what a map is searched for.
    pub key: String,
    /// The name without Kubernetes' escapes, which is what a record is searched for.
    pub field: String,
    /// The property that is selected, if the owner's static type is a record that declares it.
    pub property: Option<Property<'m>>,
    pub access: Access,
}

/// What a selection or an index gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// The value, or an error if it is missing.
    Plain,
    /// An optional, which is empty if the value is missing.
    Optional,
    /// Whether the value is there, for `has()`.
    Test,
}

/// `optional.optMap(variable, body)`, or `optFlatMap` if it `is_flat`.
#[derive(Debug)]
pub struct OptionalMap<'m> {
    pub optional: Expression<'m>,
    pub variable: String,
    pub body: Expression<'m>,
    pub is_flat: bool,
}

/// A macro that loops over a list or a map, such as `range.map(variable, filter, body)`.
#[derive(Debug)]
pub struct Comprehension<'m> {
    pub kind: Macro,
    pub range: Expression<'m>,
    /// One variable is a list's item or a map's key. Two are the index and the item, or the key and the value.
    pub variables: Vec<String>,
    pub filter: Option<Expression<'m>>,
    pub body: Expression<'m>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Macro {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`. The body of `filter` is its variable.
    TransformList,
    TransformMap,
    TransformMapEntry,
    SortBy,
}

#[derive(Debug)]
pub struct ListItem<'m> {
    pub value: Expression<'m>,
    /// It is written `[?value]`, and so is left out if the optional is empty.
    pub is_optional: bool,
}

#[derive(Debug)]
pub struct MapEntry<'m> {
    pub key: Expression<'m>,
    pub value: Expression<'m>,
    /// It is written `{?key: value}`, and so is left out if the optional is empty.
    pub is_optional: bool,
}

#[derive(Debug)]
pub struct Call<'m> {
    pub function: Function,
    /// A method's receiver is the first.
    pub arguments: Vec<Expression<'m>>,
    pub is_method: bool,
}

/// Why a part of an expression could not be compiled.
#[derive(Debug, PartialEq, Eq)]
pub enum Invalid {
    UndefinedName(String),
    UnknownFunction(String),
    UnknownMacro,
    /// A protobuf message, such as `Name{field: 1}`.
    Message,
    TooDeep,
}

impl Tree<'_> {
    /// Whether the expression mentions this variable of its environment.
    pub fn reads(&self, variable: &str) -> bool {
        self.globals_read.iter().any(|name| name == variable)
    }
}

impl Expression<'_> {
    /// The expressions directly inside this one, in the order in which they are evaluated.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Literal(_) | Kind::TypeName(_) | Kind::NamedFormat(_) | Kind::Variable(_) => Vec::new(),
            Kind::Select(select) => vec![&select.owner],
            Kind::Index { owner, key, .. } => vec![owner, key],
            Kind::Not(operand) | Kind::Negate(operand) => vec![operand],
            Kind::And(left, right) | Kind::Or(left, right) | Kind::Binary(_, left, right) => vec![left, right],
            Kind::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Kind::Fallback { optional, fallback, .. } => vec![optional, fallback],
            Kind::OptionalMap(map) => vec![&map.optional, &map.body],
            Kind::Comprehension(comprehension) => match &comprehension.filter {
                Some(filter) => vec![&comprehension.range, filter, &comprehension.body],
                None => vec![&comprehension.range, &comprehension.body],
            },
            Kind::List(items) => items.iter().map(|item| &item.value).collect(),
            Kind::Map(entries) => entries.iter().flat_map(|entry| [&entry.key, &entry.value]).collect(),
            Kind::Call(Call { arguments, .. }) | Kind::Invalid(_, arguments) => arguments.iter().collect(),
        }
    }
}

impl Call<'_> {
    /// The regular expression of `matches`, `find` or `findAll`, if it is a literal.
    pub fn constant_pattern(&self) -> Option<&str> {
        match (self.function, &self.arguments.get(1)?.kind) {
            (Function::Matches | Function::Find | Function::FindAll, Kind::Literal(Literal::String(pattern))) => {
                Some(pattern)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UndefinedName(name) => write!(formatter, "{name} is not defined"),
            Self::UnknownFunction(name) => write!(formatter, "{name}() is no function that is known here"),
            Self::UnknownMacro => formatter.write_str("it uses an unknown macro"),
            Self::Message => formatter.write_str("it builds a message"),
            Self::TooDeep => formatter.write_str("it nests too deeply"),
        }
    }
}
