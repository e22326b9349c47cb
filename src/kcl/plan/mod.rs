//! The contents of each generated file, as the variables that templates see.

mod example;
pub mod file;
mod planner;
mod rules;
mod schema;
mod variables;

pub use planner::Planner;
pub use variables::{Alias, Coverage, Example, FilePlan, ImportSource, KindPlan, PackagePlan};
