//! The choices that shape a module.

/// Which constraints become checks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Checks {
    /// Types only
    None,
    /// All but CEL rules
    Schema,
    /// Everything that KCL can express
    #[default]
    All,
}

/// Where the schemas of CRDs go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Layout {
    /// GROUP/VERSION/kind.k
    #[default]
    Group,
    /// VERSION/kind.k
    Version,
    /// The files and schema names of `kcl import -m crd`
    KclImport,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct PlanOptions {
    pub checks: Checks,
    pub layout: Layout,
    /// Each schema has its own checks, and there are no rule tables.
    pub has_nested_checks: bool,
    /// ObjectMeta comes from the k8s module.
    pub depends_on_k8s: bool,
    /// One file for each package, without docstrings.
    pub compact: bool,
    /// Defaults are left to the server.
    pub omits_defaults: bool,
}
