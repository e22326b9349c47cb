//! Witnesses: small objects that the old side accepts and the new one refuses, confirmed by the evaluator.

mod builder;
mod hints;
mod scalars;
mod search;
mod view;

pub use search::{of_change, of_kind};
