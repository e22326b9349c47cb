//! A module's snapshot: the options that it records, and making it.

use serde::{Deserialize, Serialize};

use crate::{
    base::error::{Error, Result},
    document::SNAPSHOT,
    kcl::{Checks, Layout},
    model::Stated,
    package::MARKER,
    snapshot,
};

/// The options that decide what a program must look like.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shaping {
    pub layout: Layout,
    pub checks: Checks,
    pub complete: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub nested_checks: bool,
    pub compact: bool,
    pub omit_status: bool,
    pub omit_defaults: bool,
    pub k8s_dependency: Option<String>,
}

impl Shaping {
    pub fn snapshot(&self, model: &Stated) -> Result<Vec<u8>> {
        let text = snapshot::write(model, self).map_err(|error| Error::io(SNAPSHOT.as_ref(), error))?;
        Ok(format!("# {MARKER} The module's API, for diff and vet.\n{text}").into())
    }
}
