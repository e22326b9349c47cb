//! JSON and YAML to values, with the position of each. Nothing here does I/O.

mod chunks;
mod comments;
mod event;
mod excerpt;
mod input;
mod json_events;
pub mod kustomization;
mod list;
mod nodes;
mod parse;
mod positions;
mod stream;
pub mod toml;
mod yaml;

pub use chunks::{BadBytes, each_chunk};
pub use comments::Comments;
pub use excerpt::{Excerpt, Pointer, Written};
pub use input::{Bundle, Folder, Input, Loader, Location, SNAPSHOT, Served, decode, has_extension, shown};
pub use list::read_parts;
pub use nodes::Node;
pub use parse::{Document, Keep, is_list_kind, parse_all, parse_first};
pub use positions::{Positions, Span};
pub use stream::{Part, split};
pub use yaml::Yaml;
