//! Sources whose names can come to mean other content, and so can be pinned.

mod chart;
mod git;
mod git_repository;
mod git_tree;
mod helm_login;
mod license;
#[cfg(feature = "oci")]
mod oci;
mod upstream;

pub use chart::{Chart, ChartRepository};
pub use git::Git;
pub use git_repository::GitRepository;
#[cfg(feature = "oci")]
pub use oci::OciRepository;
pub use upstream::{Download, Release, TagStyle, Upstream};
