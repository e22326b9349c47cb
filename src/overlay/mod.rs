//! Overlays: rules that a source does not state, added to its model. `rules/` has those of Kubernetes' own kinds.

mod amend;
mod amended;
mod amendment;
mod built_in;
mod file;

pub use amended::{Amended, Amendments};
pub use built_in::{NEWEST, OLDEST, lacks_rules, prepare};
pub use file::Overlay;
