//! OCI references, artifacts and registries.

mod access;
#[cfg(feature = "oci")]
pub mod artifact;
#[cfg(feature = "oci")]
pub mod credentials;
#[cfg(feature = "oci")]
pub mod failure;
#[cfg(feature = "oci")]
pub mod manifest;
pub mod reference;
#[cfg(feature = "oci")]
pub mod registry;
#[cfg(feature = "oci")]
pub mod series;
#[cfg(feature = "oci")]
mod session;

pub use access::Access;
