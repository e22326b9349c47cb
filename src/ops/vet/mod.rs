//! `vet`: the server's verdict on the user's own objects.

mod base;
mod charts;
mod context;
mod definitions;
mod inputs;
mod options;
mod run;
mod validator;
mod values;

pub(super) use definitions::catalog;
pub use options::VetOptions;
pub use run::Vet;
pub use validator::Validator;
