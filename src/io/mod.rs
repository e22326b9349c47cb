//! Files, archives, programs and HTTP, within the limits on input. It knows nothing of what they hold.

pub mod archive;
mod environment;
pub mod files;
#[cfg(feature = "http")]
pub mod http;
pub mod kustomize;
pub mod patience;
pub mod process;
#[cfg(feature = "http")]
pub mod tls;

pub use environment::{TIMEOUT_VARIABLE, timeout, variable};
