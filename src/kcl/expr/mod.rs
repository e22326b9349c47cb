//! KCL expressions as trees, and their text.

mod printer;
mod shorthand;
mod tree;

pub use printer::{Builtins, Needs, Printer};
pub use tree::{Builtin, Callee, Expr, Loop, Node, Operator, Quantifier};
