//! What the server does with an expression before it stores it: it checks the types, and estimates the cost.

mod checker;
mod cost;
mod declared;
mod signatures;
mod types;

pub use checker::{Checked, Checker};
pub use declared::Declared;
pub use types::Static;
