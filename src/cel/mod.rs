//! CEL as the API server reads it: parsing, and how a schema's names and values look to a rule.

mod parser;
mod view;

pub use parser::Parser;
pub use view::{Order, Text, unescaped};
