//! From the name of a source to its bytes. It does not look at what they mean.

#[cfg(feature = "cluster")]
mod cluster;
mod dispatch;
mod download;
mod fetched;
#[cfg(feature = "cluster")]
mod kubeconfig;
mod local;
mod release;
mod source;

pub use dispatch::{World, fetch};
pub use fetched::Fetched;
pub use local::bundle;
pub use source::Source;
