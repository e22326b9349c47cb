//! From the documents of a user's files to findings, and from those to reports.

mod admission;
mod base;
mod catalog;
mod checks;
mod files;
mod finding;
mod identity;
mod judge;
mod object;
mod placeholders;
mod rendered;
pub mod report;
mod secrets;
mod tally;
mod values;

pub use base::Base;
pub use catalog::Catalog;
pub use checks::meaning;
pub use finding::{Finding, Severity};
pub use identity::{Identity, Sightings};
pub use judge::{Judge, UnknownKinds};
pub use tally::{Skip, Tally};
pub use values::ValuesSchema;
