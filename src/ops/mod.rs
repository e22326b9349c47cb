//! One file for each command's workflow. This is the library's surface.

pub mod api;
pub mod convert;
pub mod diff;
pub mod explain;
pub mod generate;
mod installed;
pub mod migrate;
pub mod options;
#[cfg(feature = "oci")]
pub mod pack;
mod programs;
pub mod project;
#[cfg(feature = "oci")]
pub mod publication;
#[cfg(feature = "oci")]
mod publish;
#[cfg(feature = "oci")]
mod repository;
mod rules;
pub mod schemas;
mod shaping;
#[cfg(feature = "oci")]
pub mod since;
mod user_files;
pub mod vet;
mod waivers;
