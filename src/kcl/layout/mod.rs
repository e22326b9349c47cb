//! Where each schema goes: its package, its file and its name. All of it can be asked without rendering a module.

pub mod catalog;
pub mod cycles;
pub mod identity;
mod kcl_import;
mod nested;
pub mod placement;
pub mod sharing;
