//! From the documents of a user's files to findings, and from those to reports.

mod catalog;
mod checks;
mod files;
mod finding;
mod identity;
mod judge;
mod placeholders;
mod rendered;
pub mod report;
mod secrets;
mod tally;
mod values;

pub use catalog::Catalog;
pub use finding::{Finding, Severity};
pub use identity::Sightings;
pub use judge::{Judge, UnknownKinds};
pub use tally::{Skip, Tally};
pub use values::ValuesSchema;
