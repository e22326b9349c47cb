//! The user's own objects: which files to read, which documents in them are objects, and where each is written.
//!
//! `vet` and `diff --manifests` both read through this folder, so that they see the same objects.

mod entry;
mod exclusions;
mod file;
mod files;
mod kustomize;
mod objects;
mod reader;
mod unreadable;

pub use entry::{Entry, Manifest, Role, name_of};
pub use exclusions::Exclusions;
pub use file::{ManifestFile, Purpose};
pub use files::ManifestFiles;
pub use objects::Objects;
pub use reader::{Batch, Reading, read, read_text, scan};
pub use unreadable::Unreadable;
