//! OCI references, artifacts and registries.

#[cfg(feature = "oci")]
pub mod artifact;
#[cfg(feature = "oci")]
pub mod credentials;
#[cfg(feature = "oci")]
pub mod failure;
pub mod reference;
#[cfg(feature = "oci")]
pub mod registry;
#[cfg(feature = "oci")]
mod session;
