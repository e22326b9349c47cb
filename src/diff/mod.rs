//! Compares two models, down to the field and to the user's own objects.

mod blame;
mod change;
mod compare;
mod comparison;
mod constraints;
mod graph;
mod manifests;
pub mod report;
mod shapes;
mod side;
mod timeline;

pub use compare::compare;
pub use comparison::{Comparison, Summary};
pub use shapes::Scope;
pub use side::Side;
pub use timeline::Timeline;
