//! CEL as the API server reads it: parsing, and how a schema's names and values look to a rule.

mod macros;
mod parser;
mod view;

pub use macros::{Macro, Use, identifier};
pub use parser::{Parser, parse};
pub use view::{Order, Text, escaped, unescaped};
