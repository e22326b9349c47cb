//! What `helm repo add` stored about a chart repository.

use std::path::PathBuf;

use serde::Deserialize;
use url::Url;

use crate::{
    document,
    io::{files, variable},
};

/// An entry of Helm's `repositories.yaml`. It has no `Debug`, so that it cannot be printed by accident.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HelmLogin {
    url: String,
    pub username: String,
    pub password: String,
    #[serde(rename = "caFile")]
    pub ca_file: String,
    /// Whether the login also goes to other hosts that the index names.
    pub pass_credentials_all: bool,
}

impl HelmLogin {
    /// The entry for this very repository, whose URL ends in `/`.
    pub fn stored(repository: &Url) -> Option<Self> {
        let folder = || variable("XDG_CONFIG_HOME").map(PathBuf::from).or_else(dirs::preference_dir);
        let home = || variable("HELM_CONFIG_HOME").map(PathBuf::from).or_else(|| Some(folder()?.join("helm")));
        let path = variable("HELM_REPOSITORY_CONFIG")
            .map(PathBuf::from)
            .or_else(|| Some(home()?.join("repositories.yaml")))?;
        let file = document::parse_first(&"repositories.yaml".into(), &files::read_text(&path).ok()?).ok()?;
        let mut entries = file["repositories"].as_array()?.iter().filter_map(|entry| Self::deserialize(entry).ok());
        entries.find(|entry| {
            let url = Url::parse(&format!("{}/", entry.url.trim_end_matches('/')));
            url.is_ok_and(|url| document::shown(&url) == document::shown(repository))
        })
    }
}
