//! From the user's manifests to a KCL program that prints them.

mod builder;
mod clean;
mod converter;
mod modules;
mod naming;
mod printer;
mod program;
mod records;
mod remarks;
mod scalars;
mod stanza;
mod term;

pub use converter::Converter;
pub use modules::Constructors;
pub use program::{Program, SourceFile};
pub use remarks::Remarks;
