//! The KCL plan, which is every decision about the generated code, and its rendering. Templates only arrange.

mod catalog;
mod cel;
mod checks;
mod cycles;
mod defaults;
mod docstring;
mod example;
mod expr;
mod file;
mod helper;
pub mod identity;
mod kcl_import;
mod literal;
mod lower;
mod names;
mod nested;
mod options;
mod placement;
mod plan;
mod planner;
mod printer;
pub mod render;
mod schema;
mod sharing;
mod shorthand;
mod support;
mod table;
mod types;

pub use defaults::spell_out_constants;
pub use lower::lower;
pub use names::segment;
pub use options::{Checks, Layout, PlanOptions};
pub use placement::CommonPrefix;
pub use planner::Planner;
