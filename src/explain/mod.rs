//! All that is known about one field of a kind.

mod field;
mod query;
mod report;

pub use field::Field;
pub use query::{FindingId, Found, find};
pub use report::{Finding, KclName, Report};
