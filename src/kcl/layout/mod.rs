//! Where each schema goes: its package, its file and its name. All of it can be asked without rendering a module.

pub mod catalog;
mod cycles;
pub mod identity;
mod kcl_import;
mod module;
mod nested;
pub mod placement;
mod sharing;

pub use module::{Members, ModuleLayout};
