//! Compares two models, down to the field and to the user's own objects.

mod api_change;
mod blame;
mod change;
mod compare;
mod comparison;
mod constraints;
mod graph;
mod implication;
mod manifests;
mod normal;
mod proof;
pub mod report;
mod shapes;
mod side;
mod timeline;
mod witness;

pub use api_change::{ApiChange, ChangePlace};
pub use change::{Category, Impact};
pub use compare::compare;
pub use comparison::{Comparison, ObjectImpact, Summary};
pub use manifests::{Judged, Prospect};
pub use normal::normalise;
pub use shapes::Scope;
pub use side::Side;
pub use timeline::Timeline;
