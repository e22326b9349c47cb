//! Reshapes the model for KCL's sake. Afterwards only records are referred to, each value has one schema that declares
//! all its fields, properties have their names in code, and records refuse unknown fields.

mod fold;
mod merge;
mod steps;

pub use steps::lower;
