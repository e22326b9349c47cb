//! JSON Schema, drafts 4 to 2020-12.

mod definitions;
mod index;
mod resolver;

pub use definitions::{is_one, read};
