//! Changes values in a YAML or JSON text, and leaves every other byte as it is.

mod change;
mod editor;
mod spelling;
mod splice;
#[cfg(test)]
mod tests;

pub use change::{Edit, at_path};
pub use editor::rewrite;
pub use splice::{Splice, line_break, line_end, line_start, spliced};
