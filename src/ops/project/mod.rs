//! `kcl-export.toml`: many modules, pinned by a lock and kept current. `docs/guides/project.md` describes both files.

mod add;
mod entry;
mod file;
mod lock;
#[cfg(feature = "oci")]
mod publish;
mod root;
mod sync;
mod update;
mod versions;

pub use add::{AddOptions, Added};
pub use root::Project;
pub use sync::{ProjectRun, SyncOptions, Synced};
pub use update::UpdateOptions;
