//! A module as files: the tree, its folder on disk, its archive and its `kcl.mod`.

mod about;
mod additions;
#[cfg(feature = "oci")]
mod archive;
mod comparison;
#[cfg(feature = "oci")]
mod contents;
mod declarations;
#[cfg(feature = "oci")]
mod exports;
mod kcl_mod;
mod ledger;
mod tree;
mod write;

pub use about::About;
pub use additions::{add, require_apart};
pub use comparison::{Change, Comparison};
pub use declarations::{KclModule, declarations};
pub use kcl_mod::{check_name, check_version, name_in, of_program};
pub use tree::{KCL_MOD, MARKER, README, STAGING, Tree};
pub use write::write;
#[cfg(feature = "oci")]
pub use {
    archive::{annotations, archive, checksum, differences, unpack},
    contents::{Contents, Files},
    exports::{Exports, Lost},
    kcl_mod::KclMod,
};
