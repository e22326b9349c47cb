//! From the documents of a user's files to findings, and from those to reports.

mod catalog;
mod finding;
mod judge;
pub mod report;
mod tally;

pub use catalog::Catalog;
pub use finding::{Finding, Severity};
pub use judge::Judge;
pub use tally::Tally;
