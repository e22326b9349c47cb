//! `schemas`: kinds as JSON Schemas, for editors and other validators.

use std::path::{Path, PathBuf};

use super::{
    api::Api,
    generate::{Changes, WriteMode},
    rules::RuleFlags,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::{Warning, WarningKind},
    },
    export,
    model::Filter,
    package::{KCL_MOD, Tree},
};

/// How to write JSON Schemas. Each field is the flag of the same name of `kcl-export schemas`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct SchemaOptions {
    /// Keep only the kinds whose group/version/Kind matches this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub include: Vec<String>,
    /// Leave out the kinds whose group/version/Kind matches this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub exclude: Vec<String>,
    /// The release whose rules built-in kinds get (by default the sources' own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y"))]
    pub kubernetes_version: Option<String>,
    /// Add the rules in this file to the definitions
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
}

/// A JSON Schema for each kind, as `GROUP/kind_version.json`, and `all.json`, which chooses among them.
///
/// ```
/// use kcl_export::{Api, JsonSchemas, SchemaOptions};
///
/// let schemas = JsonSchemas::generate(&Api::load(["examples/crds"])?, &SchemaOptions::default())?;
/// assert!(schemas.files().map(|(path, _)| path).eq(["all.json", "example.com/backup_v1.json"]));
/// # Ok::<(), kcl_export::Error>(())
/// ```
#[derive(Debug)]
pub struct JsonSchemas {
    tree: Tree,
    warnings: Vec<Warning>,
}

impl JsonSchemas {
    /// Nothing is written yet.
    pub fn generate(api: &Api, options: &SchemaOptions) -> Result<Self> {
        threads::on_pool(|| {
            let flags = RuleFlags { release: options.kubernetes_version.as_deref(), overlays: &options.overlay };
            let (model, note) = flags.amend(api.model.clone(), true)?;
            let (mut model, filter) = (model.restated(), Filter::new(&options.include, &options.exclude)?);
            let mut warnings = [filter.check(&[&model])?, Vec::from_iter(note)].concat();
            filter.apply(&mut model);
            if model.kinds().is_empty() {
                return Err(ErrorKind::Usage.error(
                    "the sources",
                    "define no Kubernetes kind",
                    "name CRDs, a release such as k8s:1.36, or cluster:",
                ));
            }
            let (files, left_out) = export::files(&model);
            warnings.extend(left_out.iter().map(|gvk| {
                WarningKind::LeftOut.warning(format!("{gvk} is left out, since it can have no file of its name"))
            }));
            let files = threads::map(files, |(path, schema)| (path, format!("{schema:#}\n").into_bytes()));
            Ok(Self { tree: Tree { files: files.into_iter().collect(), ..Tree::default() }, warnings })
        })
    }

    /// Each file's path and contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.tree.files.iter().map(|(path, contents)| (path.as_str(), contents.as_slice()))
    }

    /// What the user should know.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }

    /// Brings a folder in line with them. The schemas of kinds that are gone are removed, and other files stay.
    pub fn write_with(&self, folder: impl AsRef<Path>, mode: WriteMode) -> Result<Changes> {
        let folder = folder.as_ref();
        if folder.join(KCL_MOD).exists() {
            return Err(ErrorKind::Conflict.error(
                folder.display(),
                "is a KCL module",
                "give the schemas a folder of their own",
            ));
        }
        mode.apply(&self.tree, folder)
    }
}
