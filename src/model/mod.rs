//! What an API accepts. Every source is read into this, and it knows no file format and nothing of KCL's ways.

mod annotations;
mod api;
mod chart;
mod constraint;
mod definition;
mod dependency;
mod dialect;
mod filter;
mod format;
mod kind;
mod outline;
mod release;
mod resources;
mod schema;
mod stated;
mod succession;
mod types;
pub mod values;
mod wording;

pub use annotations::Annotations;
pub use api::{Model, Title};
pub use chart::{Chart, ChartValues, OwnNulls};
pub use definition::{Definition, NameSource, Notation, OBJECT_META, RootStatus, upstream_path};
pub use dependency::Dependency;
pub use dialect::Dialect;
pub use filter::Filter;
pub use format::Format;
pub use kind::{Gvk, ResourceScope, Stability};
pub use outline::Outline;
pub use release::Release;
pub use schema::{ANY, Bound, Constraint, DefinitionId, Extra, Keys, Measure, Members, Object, Rule, Schema};
pub use stated::Stated;
pub use types::Types;
