//! What every other part uses: errors, limits, field paths, versions and wording.

pub mod error;
pub mod limits;
pub mod path;
pub mod progress;
pub mod text;
pub mod threads;
pub mod version;
pub mod warning;
