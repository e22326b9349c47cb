//! Sources whose names can come to mean other content, and so can be pinned.

mod chart;
mod git;
mod git_tree;
#[cfg(feature = "oci")]
mod oci;
mod upstream;

pub use chart::{Chart, ChartRepository};
pub use git::{Git, GitRepository};
#[cfg(feature = "oci")]
pub use oci::OciRepository;
pub use upstream::{Download, Upstream, newest};
