//! The KCL code that a module carries besides its schemas: helper functions, and the tables that some of them read.

mod helper;
mod step;
pub mod support;
pub mod table;

pub use helper::Helper;
