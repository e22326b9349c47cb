//! Findings in each output format. Text from a file stays text in all of them.

mod ci;
mod formats;
mod summary;
mod terminal;

pub use formats::VetFormat;
pub use summary::{Report, VetSummary};
