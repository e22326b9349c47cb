//! A comparison in each output format. Text from a spec stays text in all of them.

mod formats;
mod markdown;
mod outline;
mod terminal;

pub use formats::{Report, ReportFormat};
