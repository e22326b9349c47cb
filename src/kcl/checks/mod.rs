//! The checks that a schema needs beyond its types.
//!
//! `declared` walks the structure that KCL's types already enforce, `asserted` the schemas that no
//! type stands behind (`oneOf` arms, free-form values), and `keywords` makes the single tests.

mod asserted;
mod check;
mod checker;
mod declared;
mod judged;
mod keywords;
mod message;
mod place;
mod rules;

pub use check::{Check, Note, Subject, What};
pub use checker::Checker;
