//! Files, archives and HTTP, within the limits on input. It knows nothing of what they hold.

pub mod archive;
pub mod files;
#[cfg(feature = "http")]
pub mod http;
pub mod manifests;
#[cfg(any(feature = "http", feature = "cluster"))]
pub mod patience;

/// An environment variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
