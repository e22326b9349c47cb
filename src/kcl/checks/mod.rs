//! The checks that a schema needs beyond its types.
//!
//! `declared` walks the structure that KCL's types already enforce, `asserted` the schemas that no
//! type stands behind (`oneOf` arms, free-form values), and `keywords` makes the single tests. `tabled` arranges
//! the same tests as the nodes of a rule table.

mod asserted;
mod check;
mod checker;
mod declared;
mod judged;
mod keywords;
mod message;
mod place;
mod rules;
mod tabled;

pub use check::{Check, CheckList, Note, Subject, What};
pub use checker::Checker;
pub use declared::UNKNOWN_IN_UNION;
pub use tabled::{Reach, Tabler};
