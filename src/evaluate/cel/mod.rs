//! Interprets the tree of a compiled CEL rule, with Kubernetes' libraries. Values get their types from their
//! schemas as they are read.
//!
//! We do not use the interpreter of the `cel` crate, because it has no cost limit, no macros of two variables, and
//! no lists that are equal in any order.

mod formatting;
mod library;
mod lists;
mod machine;
mod named_formats;
mod network;
mod operators;
mod program;
mod run;
mod scope;
mod strings;
mod time;
mod value;

pub use machine::{OBJECT_BUDGET, Stop};
pub use program::{Program, literal_fault};
pub use run::Subjects;
pub use scope::Scope;
pub use value::Subject;
