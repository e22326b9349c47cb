//! Where a module's definitions came from.

use serde::{Deserialize, Serialize};

/// One remote source, as a module's README and its OCI annotations name it. It holds no login.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The URL of the repository, the chart or the file.
    pub address: String,
    pub version: Option<String>,
    pub commit: Option<String>,
    /// An SPDX expression.
    pub license: Option<String>,
    /// When upstream made this version, as in RFC 3339.
    pub created: Option<String>,
}
