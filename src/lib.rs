//! Turns Kubernetes API definitions into KCL modules.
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

#![warn(missing_docs)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod api;
mod cli;
mod diff;
mod error;
mod evaluate;
mod files;
mod identity;
mod kcl;
mod limits;
mod model;
mod module;
mod progress;
mod publish;
mod re2;
mod render;
mod runtime;
mod source;
mod text;
mod tree;

pub use api::Api;
#[doc(hidden)]
pub use cli::run;
pub use error::Error;
pub use kcl::{Checks, Layout};
pub use module::{Module, Options};

const USER_AGENT: &str = concat!("kcl-export/", env!("CARGO_PKG_VERSION"));
