//! Carries the user's manifests and KCL programs from one version of an API to another.

mod actions;
mod defaults;
mod manifest;
mod mover;
mod outcome;
mod program;
mod references;
mod report;
mod steps;

pub use manifest::{Held, ManifestMigrator};
pub use mover::{Extent, Mover, Verdict};
pub use outcome::{Effect, FileOutcome, MigrationNote};
pub use program::{ModuleMove, ProgramMigrator, Siblings};
pub use report::{MigrationFormat, MigrationSummary, Report};
pub use steps::Recipes;
