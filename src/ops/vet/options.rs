//! The options of `vet`.

use std::path::PathBuf;

use crate::{ops::api::LoadOptions, server::PodSecurity};

/// How to vet. Each field is the flag of the same name of `kcl-export vet`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct VetOptions {
    /// The schema of documents that have no apiVersion and kind
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub schema: Option<String>,
    /// The release whose rules built-in kinds get (by default the sources' own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y"))]
    pub kubernetes_version: Option<String>,
    /// Add the rules in this file to the definitions
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
    /// Count the objects of a kind that no source has, instead of failing on them
    #[cfg_attr(feature = "cli", arg(long))]
    pub skip_unknown: bool,
    /// Fail on whatever could not be judged
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
    /// Waive the findings whose ids this file lists, one a line
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ignore: Vec<PathBuf>,
    /// Waive the findings with this id, in which * stands for any text
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub waive: Vec<String>,
    /// Judge what kustomize, Flux and Helm make of the files, and download the charts that they name
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "schema"))]
    pub render: bool,
    /// Leave out the files and folders that match this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub exclude: Vec<String>,
    /// Leave out the objects whose kind or group/version/Kind matches this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub skip_kind: Vec<String>,
    /// Look here for the kinds that no source has, as GROUP/kind_version.json
    #[cfg_attr(feature = "cli", arg(long, value_name = "URL_OR_FOLDER"))]
    pub catalog: Vec<String>,
    /// Judge each object as an update of the one in this file, folder or git revision
    #[cfg_attr(feature = "cli", arg(long, value_name = "OLD"))]
    pub base: Option<PathBuf>,
    /// Objects that the cluster already has, such as namespaces, policies and CRDs. They are not judged
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub context: Vec<PathBuf>,
    /// The Pod Security level of the namespaces that are not given
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "LEVEL"))]
    pub pod_security: Option<PodSecurity>,
    /// How to reach charts and catalogs.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub load: LoadOptions,
    /// The project's folder, and the globs that are relative to it.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) project_excludes: (PathBuf, Vec<String>),
}
