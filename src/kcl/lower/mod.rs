//! Reshapes the model for KCL's sake. Afterwards only records give a value its type, each value has one schema that
//! declares all its fields, properties have their names in code, and closed records refuse unknown fields.

pub mod code_names;
mod fold;
mod hints;
mod join;
mod merge;
mod plain;
mod reach;
mod steps;

pub use steps::{Lowered, lower};
