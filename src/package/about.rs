//! What a module says about itself beyond `kcl.mod`. It is stored as the table `about` of the module's snapshot.

use serde::{Deserialize, Serialize};

use crate::base::origin::Origin;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// It stands in where `kcl.mod` has no description.
    pub summary: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Origin>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    about: About,
}

impl About {
    /// As TOML that can follow the snapshot's other tables.
    pub fn text(&self) -> String {
        format!("\n{}", toml_edit::ser::to_string_pretty(&Stored { about: self.clone() }).unwrap_or_default())
    }

    /// `None` for the snapshot of an earlier release, so that its module keeps its digest.
    #[cfg(feature = "oci")]
    pub fn in_snapshot(bytes: &[u8]) -> Option<Self> {
        toml_edit::de::from_slice::<Stored>(bytes).ok().map(|stored| stored.about)
    }
}
