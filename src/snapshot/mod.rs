//! The API that a module was made from, as a file inside that module. `docs/guides/publish.md` describes the format.

mod file;
mod pack;
mod table;
mod unpack;

pub use file::{options, read, write};
