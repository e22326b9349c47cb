//! Overlays: rules that a source does not state, added to its model. `rules/` has those of Kubernetes' own kinds.

mod amend;
mod amendment;
mod built_in;
mod file;

pub use built_in::{NEWEST, OLDEST, amend, lacks_rules};
pub use file::{Occasion, Overlay};
