//! From the name of a source to its bytes. It does not look at what they mean.

mod cache;
#[cfg(feature = "cluster")]
mod cluster;
mod content;
mod download;
mod fetched;
mod fetcher;
mod helm;
mod local;
mod release;
mod remote;
mod source;

pub use content::Pin;
pub use fetched::Fetched;
pub use fetcher::{Fetcher, Freshness};
pub use helm::render;
pub use local::file;
pub use source::Source;
