//! From the name of a source to its bytes. It does not look at what they mean.

mod cache;
#[cfg(feature = "cluster")]
mod cluster;
mod content;
mod download;
mod fetched;
mod fetcher;
mod local;
mod release;
mod remote;
mod renderers;
mod source;

pub use content::Pin;
pub use fetched::Fetched;
pub use fetcher::{Fetcher, Freshness};
pub use local::file;
pub use remote::{Release, TagStyle};
pub use renderers::{build_kustomization, render_chart};
pub use source::Source;
