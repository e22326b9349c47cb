//! From bytes to the model. It does no I/O: what else it needs, it gets from a `Loader`.

mod applicators;
mod assemble;
mod catalog;
mod chart;
mod crd;
mod draft;
pub mod fault;
mod file;
mod folder;
mod helm;
mod helm_formats;
mod implied;
mod inventory;
mod json_schema;
pub mod keywords;
mod kubernetes;
mod kustomized;
mod manifests;
mod openapi;
mod proto;
mod references;
mod served;
mod supplied;
mod values;
mod xrd;

pub use assemble::assemble;
pub use catalog::catalog_entry;
pub use crd::{crd_schema, is_crd};
pub use folder::Reading;
pub use helm::is_template;
pub use inventory::{Inventory, Unpatched};
pub use manifests::{add_kinds, apply_crds, crd_versions, crd_versions_of};
pub use proto::ProtoOptions;
