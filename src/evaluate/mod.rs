//! Judges values by the model, as whoever validates them would.

mod applicators;
mod cel;
mod compiled;
mod decode;
mod equality;
mod evaluator;
mod fault;
mod formats;
mod keywords;
mod pairing;
mod quantity;
pub mod re2;
mod records;
mod rules;
mod validate;
mod walk;

pub use cel::{Program, Scope, Stop, literal_fault};
pub use compiled::Compiled;
pub use equality::Same;
pub use evaluator::{Evaluator, accepts};
pub use fault::{Fault, InUpdate, Problem, REPLACE};
pub use quantity::Quantity;
