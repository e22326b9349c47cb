//! JSON and YAML to values, with the position of each. Nothing here does I/O.

mod chunks;
mod input;
mod list;
mod parse;
mod positions;
mod stream;
pub mod toml;

pub use chunks::each_chunk;
pub use input::{Bundle, Folder, Input, Loader, Location, SNAPSHOT, Served, decode, has_extension, shown};
pub use list::read_parts;
pub use parse::{Document, Excerpt, Keep, Yaml, is_list, is_list_kind, parse_all, parse_first};
pub use positions::{Positions, Span};
pub use stream::{Part, split};
