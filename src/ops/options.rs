//! The options of `generate`, and the part of an API that they choose.

use std::{borrow::Cow, path::PathBuf};

use super::{rules::RuleFlags, shaping::Shaping};
use crate::{
    base::error::Result,
    kcl::{Checks, Layout, PlanOptions},
    model::{Filter, Stated},
};

/// How to generate a module. Each field is the flag of the same name of `kcl-export generate`.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The module's name (by default, taken from the sources)
    #[cfg_attr(feature = "cli", arg(long))]
    pub name: Option<String>,
    /// The module's version (by default the sources' own, else 0.1.0)
    #[cfg_attr(feature = "cli", arg(long, value_name = "VERSION"))]
    pub module_version: Option<String>,
    /// The module's description
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT"))]
    pub description: Option<String>,
    /// The licence of the upstream definitions, as an SPDX id (by default the one that upstream states)
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub license: Option<String>,
    /// Keep only the kinds whose group/version/Kind matches this glob, and what they reach
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub include: Vec<String>,
    /// Leave out the kinds whose group/version/Kind matches this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub exclude: Vec<String>,
    /// Where the schemas of CRDs go
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub layout: Layout,
    /// Which constraints become checks
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub checks: Checks,
    /// Also check what only a finished object can meet, such as a selector that matches its template
    #[cfg_attr(feature = "cli", arg(long))]
    pub complete: bool,
    /// Check each nested schema on its own as it is built. Slower, and a failure does not name the object
    #[cfg_attr(feature = "cli", arg(long))]
    pub nested_checks: bool,
    /// The release whose rules built-in kinds get (by default the sources' own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y"))]
    pub kubernetes_version: Option<String>,
    /// Add the rules in this file to the definitions
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
    /// Take ObjectMeta from this k8s module: a version, or oci://HOST/PATH:TAG
    #[cfg_attr(feature = "cli", arg(long, value_name = "VERSION|URL"))]
    pub k8s_dependency: Option<String>,
    /// Leave out each kind's status
    #[cfg_attr(feature = "cli", arg(long))]
    pub omit_status: bool,
    /// Leave defaults to the server: they stay in the docstrings, but not in the output
    #[cfg_attr(feature = "cli", arg(long))]
    pub omit_defaults: bool,
    /// Leave out the reference pages
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_docs: bool,
    /// One file for each package, with no docstrings or pages: the fastest to compile
    #[cfg_attr(feature = "cli", arg(long))]
    pub compact: bool,
    /// Copy this file or folder into the module
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub add: Vec<PathBuf>,
    /// Use the templates in this folder in place of the built-in ones of the same name
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub templates: Option<PathBuf>,
    /// Fail if a definition cannot be read or a constraint cannot be enforced
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

impl Options {
    pub(super) fn rule_flags(&self) -> RuleFlags<'_> {
        RuleFlags { release: self.kubernetes_version.as_deref(), overlays: &self.overlay }
    }

    pub(super) fn plan_options(&self) -> PlanOptions {
        PlanOptions {
            checks: self.checks,
            layout: self.layout,
            has_nested_checks: self.nested_checks,
            depends_on_k8s: self.k8s_dependency.is_some(),
            compact: self.compact,
            omits_defaults: self.omit_defaults,
        }
    }

    /// The part of an API that the module covers.
    pub(super) fn covered<'m>(&self, model: &'m Stated) -> Result<Cow<'m, Stated>> {
        let mut model = self.rule_flags().settle(model)?;
        let filter = Filter::new(&self.include, &self.exclude)?;
        if !filter.is_empty() {
            filter.apply(model.to_mut());
        }
        Ok(model)
    }

    pub(super) fn snapshot(&self, model: &Stated) -> Result<Vec<u8>> {
        let &Self { layout, checks, complete, nested_checks, compact, omit_status, omit_defaults, .. } = self;
        let k8s_dependency = self.k8s_dependency.clone();
        Shaping { layout, checks, complete, nested_checks, compact, omit_status, omit_defaults, k8s_dependency }
            .snapshot(&*self.covered(model)?)
    }
}
