//! Kinds as JSON Schemas of draft 7, for editors and other validators.
//!
//! A schema must take every object that the server takes. What JSON Schema cannot say exactly is said more loosely, or
//! left out.

mod files;
mod patterns;
mod rules;
mod writer;

#[cfg(feature = "cli")]
pub use files::INDEX;
pub use files::files;
