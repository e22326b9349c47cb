//! Judges values by the model.

mod formats;
mod keywords;
pub mod re2;

pub use keywords::{accepts, holds};
