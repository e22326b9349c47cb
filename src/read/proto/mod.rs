//! Kubernetes-style `generated.proto` files, read as the JSON that their Go types serialise to.

#[cfg(feature = "proto")]
mod conventions;
#[cfg(feature = "proto")]
mod file;
#[cfg(feature = "proto")]
mod markers;
#[cfg(feature = "proto")]
mod messages;
mod options;
#[cfg(not(feature = "proto"))]
mod unsupported;

pub use options::{ProtoOptions, looks_like};
#[cfg(not(feature = "proto"))]
pub use unsupported::{ProtoFile, read};
#[cfg(feature = "proto")]
pub use {file::ProtoFile, messages::read};
