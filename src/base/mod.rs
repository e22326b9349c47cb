//! What every other part uses: errors, limits, field paths, versions and wording.

pub mod error;
pub mod file_path;
pub mod limits;
pub mod origin;
pub mod path;
pub mod placeholder;
pub mod progress;
pub mod range;
pub mod text;
pub mod threads;
pub mod version;
pub mod warning;
