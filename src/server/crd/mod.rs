//! A CustomResourceDefinition as an object: what the server demands before it serves the kind.

mod definition;
mod rules;
mod structure;

pub use definition::judge_crd;
pub use structure::is_read_leniently;
