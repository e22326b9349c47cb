//! The options of `publish`, and what it returns.

use std::path::PathBuf;

use super::since::Since;
use crate::base::warning::Warning;

/// How to publish. Each field but `modules` and `password` is the flag of the same name of `kcl-export publish`.
#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct PublishOptions {
    /// The tag (by default the module's version)
    #[cfg_attr(feature = "cli", arg(long))]
    pub tag: Option<String>,
    /// Replace a tag that holds other content
    #[cfg_attr(feature = "cli", arg(long))]
    pub force: bool,
    /// Check the module and look up the tag, but send nothing
    #[cfg_attr(feature = "cli", arg(long))]
    pub dry_run: bool,
    /// Refuse a breaking change under a version that promises none
    #[cfg_attr(feature = "cli", arg(long))]
    pub semver: bool,
    /// Choose the version from the last published one: major for a break, minor for an addition, else patch
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["tag", "force"]))]
    pub bump: bool,
    /// In a project, publish each upstream release in this range that the registry lacks, such as 1.x
    #[cfg_attr(feature = "cli", arg(long, value_name = "RANGE", conflicts_with_all = ["tag", "bump", "force"]))]
    pub releases: Option<String>,
    /// In a project, the modules to publish. By default, all that have a registry.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub modules: Vec<String>,
    /// Waive the changes whose ids this file lists, one a line
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ignore: Vec<PathBuf>,
    /// Use HTTP without TLS, as OCI_REG_PLAIN_HTTP=on does
    #[cfg_attr(feature = "cli", arg(long))]
    pub plain_http: bool,
    /// Also trust the certificate authorities in this PEM file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ca_file: Option<PathBuf>,
    /// The user to log in as
    #[cfg_attr(feature = "cli", arg(short, long))]
    pub username: Option<String>,
    /// The password or token. Without a user and a password, a stored login is looked for.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub password: Option<String>,
}

impl PublishOptions {
    /// Whether the outcome depends on what the registry has, so that even a dry run must be able to read it.
    pub(super) fn compares(&self) -> bool {
        self.semver || self.bump || self.releases.is_some()
    }
}

/// What publishing came to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Publication {
    /// What was done.
    pub status: PublishStatus,
    /// The repository, as `oci://HOST/PATH`.
    pub url: String,
    /// The tag in it.
    pub tag: String,
    /// The version in the `kcl.mod` under that tag. With `bump` it is not the folder's.
    pub version: String,
    /// kpm's checksum of the files under that tag.
    pub sum: String,
    /// The digest that the tag has, or would have.
    pub digest: String,
    /// What changed since the version before, if there is one that can be compared.
    pub since: Option<Since>,
    /// What the user should know.
    pub diagnostics: Vec<Warning>,
}

/// What was done to a tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PublishStatus {
    /// It was written.
    Published,
    /// It already held these files.
    Unchanged,
    /// Nothing, since this was a dry run.
    WouldPublish,
    /// Nothing, since `semver` found a change that the version does not allow.
    Refused,
}
