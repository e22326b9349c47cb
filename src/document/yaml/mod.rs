//! The product's one YAML reader. Its parser is a port of libyaml, as kubectl's and Helm's is.

mod aliases;
mod fault;
mod parser;
mod scalars;
mod surrogates;
mod values;

pub use fault::{Fault, Problem};
pub use parser::Events;
pub use scalars::{Yaml, respelled_key};
pub use values::read;
