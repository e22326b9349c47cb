//! How a registry is reached.

use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
#[cfg_attr(not(feature = "oci"), expect(dead_code))]
pub struct Access {
    pub plain_http: bool,
    /// A PEM file of further trusted authorities.
    pub ca_file: Option<PathBuf>,
}
