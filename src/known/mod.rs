//! Public projects by name, and the kinds that each defines.

mod table;

pub use table::{KnownProject, Table};
