//! What fetching gives.

use crate::{base::warning::Warning, document::Bundle};

#[derive(Debug)]
pub struct Fetched {
    pub bundle: Bundle,
    /// The version that the source has apart from its contents, such as a server's.
    pub revision: Option<String>,
    /// That version, if it is one of Kubernetes.
    pub is_release: bool,
    pub warnings: Vec<Warning>,
}

impl From<Bundle> for Fetched {
    fn from(bundle: Bundle) -> Self {
        Self { bundle, revision: None, is_release: false, warnings: Vec::new() }
    }
}
