//! CEL rules as KCL expressions with the API server's meaning.
//!
//! KCL cannot catch an error, while CEL's `&&` and `||` absorb one. So every value comes with a
//! condition under which it is no error, and is evaluated only behind that condition. What cannot be
//! translated exactly is refused, never approximated.

mod access;
mod calls;
mod library;
mod logic;
mod macros;
mod operators;
mod refusal;
mod rule;
mod translator;
mod value;

pub use refusal::Refusal;
pub use rule::translate;
