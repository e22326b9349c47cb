//! Every decision about the generated code, and its rendering. Each folder uses only those before it:
//! `lower`, `syntax`, `runtime`, `expr`, `types`, `layout`, `cel`, `rules`, `checks`, `plan` and `render`.

mod cel;
mod checks;
mod expr;
mod layout;
mod lower;
mod options;
mod plan;
pub mod render;
mod rules;
mod runtime;
mod syntax;
mod types;

pub use layout::{ModuleLayout, identity, placement::CommonPrefix};
pub use lower::{Lowered, lower};
pub use options::{Checks, Layout, PlanOptions};
pub use plan::Planner;
pub use syntax::{literal, names, names::segment};
pub use types::defaults::spell_out_constants;
