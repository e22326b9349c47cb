//! CEL with Kubernetes' libraries, on values that are typed by their schema as they are read.
//!
//! The `cel` crate only parses here. Its interpreter has no cost limit, no macros of two variables, and no lists
//! that are equal in any order.

mod function;
mod library;
mod lists;
mod machine;
mod network;
mod operators;
mod program;
mod quantity;
mod run;
mod strings;
mod time;
mod value;

pub use machine::{OBJECT_BUDGET, Stop};
pub use program::Program;
pub use value::Subject;
