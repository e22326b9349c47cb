//! Swagger 2.0, OpenAPI 3 and bare `definitions` documents.

mod definitions;
mod extensions;
mod resolver;
mod spec;
mod target;

pub use definitions::{read, require_equal};
pub use spec::{Spec, sections};
pub use target::unescaped;
