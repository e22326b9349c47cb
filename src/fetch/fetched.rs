//! What fetching gives.

use std::path::PathBuf;

use super::content::Content;
use crate::{
    base::{origin::Origin, warning::Warning},
    document::Bundle,
};

#[derive(Debug)]
pub struct Fetched {
    pub bundle: Bundle,
    /// The version that the source has apart from its contents, such as a server's.
    pub revision: Option<String>,
    /// That version, if it is one of Kubernetes.
    pub is_release: bool,
    /// For Helm and kustomize, which read only from the disk: the path that the bundle's paths start with, and what is there.
    pub original: Option<(PathBuf, Content)>,
    /// Where it came from, if that is anywhere but this machine or a cluster.
    pub origin: Option<Origin>,
    pub warnings: Vec<Warning>,
}

impl From<Bundle> for Fetched {
    fn from(bundle: Bundle) -> Self {
        Self { bundle, revision: None, is_release: false, original: None, origin: None, warnings: Vec::new() }
    }
}
