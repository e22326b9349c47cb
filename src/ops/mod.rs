//! One file for each command's workflow. This is the library's surface.

pub mod api;
pub mod diff;
pub mod generate;
#[cfg(feature = "oci")]
pub mod pack;
#[cfg(feature = "oci")]
pub mod publish;
mod rules;
pub mod vet;
mod waivers;
