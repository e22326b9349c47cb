//! Turns Kubernetes API definitions into KCL modules, publishes and diffs them, and vets objects. Start from [`Api`].
//!
//! ```
//! use kcl_export::{Api, Module, Options};
//!
//! let spec = r#"
//! definitions:
//!   shop.v1.Order:
//!     required: [quantity]
//!     properties:
//!       quantity: {type: integer, minimum: 1}
//! "#;
//! let mut options = Options::default();
//! options.module_version = Some("1.0.0".into());
//! let module = Module::generate(&Api::parse("shop.yaml", spec)?, &options)?;
//!
//! assert_eq!(module.name(), "shop");
//! let (_, order) = module.files().find(|(path, _)| *path == "v1/order.k").unwrap();
//! assert!(String::from_utf8_lossy(order).contains("quantity >= 1"));
//! # Ok::<(), kcl_export::Error>(())
//! ```
//!
//! These Cargo features are on by default: `cli` (the program), `http` (URLs and `k8s:`), `cluster` (`cluster:`),
//! `oci` (packing and publishing) and `proto` (`generated.proto` files).

#![warn(missing_docs)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod base;
mod cel;
#[cfg(feature = "cli")]
mod cli;
mod convert;
mod diff;
mod document;
mod edit;
mod evaluate;
mod explain;
mod export;
mod fetch;
mod io;
mod kcl;
mod known;
mod manifests;
mod migrate;
mod model;
mod oci;
mod ops;
mod overlay;
mod package;
mod read;
mod render;
mod server;
mod snapshot;
mod vet;

pub use base::{
    error::{Error, ErrorKind, Position},
    warning::{Warning, WarningKind},
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use diff::{
    ApiChange, Category as ChangeCategory, ChangePlace, Impact, ObjectImpact, Summary, report::ReportFormat,
};
pub use kcl::{Checks, Layout};
pub use migrate::{Effect as MigrationEffect, MigrationFormat, MigrationNote, MigrationSummary};
pub use ops::{
    api::{Api, LoadOptions},
    convert::{Conversion, ConvertOptions},
    diff::{Diff, DiffOptions},
    explain::{ExplainFormat, ExplainOptions, Explanation},
    generate::{Changes, Counts, Module, WriteMode},
    migrate::{MigrateOptions, Migration},
    options::Options,
    project::{AddOptions, Added, Project, ProjectRun, SyncOptions, Synced, UpdateOptions},
    schemas::{JsonSchemas, SchemaOptions},
    vet::{Validator, Vet, VetOptions},
};
#[cfg(feature = "oci")]
pub use ops::{
    pack::{Compression, Package},
    publication::{Publication, PublishOptions, PublishStatus},
    since::Since,
};
pub use package::Change;
pub use server::PodSecurity;
pub use vet::{
    Finding, Severity,
    report::{VetFormat, VetSummary},
};
