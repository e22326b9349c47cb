//! The command line: arguments, and all printing. The work is the library's.

mod add;
mod bars;
mod convert;
mod diff;
mod explain;
mod generate;
mod migrate;
mod output;
mod program;
mod project;
#[cfg(feature = "oci")]
mod publish;
mod schemas;
mod vet;

pub use program::run;
