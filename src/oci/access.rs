//! How a registry or another server is reached.

use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Access {
    #[cfg_attr(not(feature = "oci"), expect(dead_code))]
    pub plain_http: bool,
    /// A PEM file of further trusted authorities.
    pub ca_file: Option<PathBuf>,
}
