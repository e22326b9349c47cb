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
pub mod re2;
mod records;
mod rules;
mod validate;
mod walk;

pub use compiled::Compiled;
pub use equality::Same;
pub use evaluator::{Evaluator, accepts};
pub use fault::{Fault, Problem};
