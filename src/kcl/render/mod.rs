//! Runs the plan through the templates, into a tree of files in memory.

mod module;
mod page;
mod pages;
mod readme;
mod templates;

pub use module::{Rendered, Renderer};
pub use templates::{Overrides, Template, Templates};
