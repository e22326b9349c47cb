//! The CEL compiler: from an expression's text and an [`Environment`] of typed variables to a [`Tree`].
//!
//! The interpreter in `evaluate/cel` and the translator in `kcl/cel` both work from that tree. Only this folder uses
//! the `cel` crate, and only for its parser.

pub mod check;
mod compiler;
mod environment;
mod function;
mod macros;
mod parser;
mod syntax;
mod tree;
mod types;
mod validation;
mod view;

pub use compiler::compile;
pub use environment::Environment;
pub use function::{BinaryOperator, Function, NamedFormat, TypeName};
pub use parser::Parser;
pub use syntax::parse;
pub use tree::{
    Access, Call, Comprehension, Expression, Invalid, Kind, ListItem, Literal, Macro, MapEntry, OptionalMap, Select,
    Tree, Variable,
};
pub use types::Type;
pub use validation::{OLD_SELF, SELF};
pub use view::{Container, Order, Property, Text, escaped, unescaped};
