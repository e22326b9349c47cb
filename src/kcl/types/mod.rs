//! What an attribute's declaration can say: its type and its default.

pub mod defaults;
mod kcl_type;

pub use kcl_type::{Form, Record, SchemaName, Type};
