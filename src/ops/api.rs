//! Loading: each source is fetched and read, and all become one model.

use std::ffi::OsStr;

use rayon::prelude::*;

use crate::{
    base::{error::Result, threads, warning::Warning},
    document::Input,
    fetch::{self, Fetched, Source, World},
    model::{Filter, Model, Title},
    read::{self, Inventory, ProtoOptions},
};

/// API definitions, read from any of the supported sources.
///
/// ```
/// let api = kcl_export::Api::load(["examples/shop.yaml"])?;
/// assert!(api.diagnostics().is_empty());
/// # Ok::<(), kcl_export::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Api {
    pub(super) model: Model,
    warnings: Vec<Warning>,
}

/// How to read sources.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
#[cfg_attr(feature = "cli", command(next_help_heading = "Proto files", about = None, long_about = None))]
pub struct LoadOptions {
    /// The API group of a proto package and of those below it
    #[cfg_attr(feature = "cli", arg(long, value_name = "PACKAGE=GROUP", value_parser = assignment))]
    pub proto_group: Vec<(String, String)>,
    /// A field that Go embeds, so that its own fields stand in its place
    #[cfg_attr(feature = "cli", arg(long, value_name = "MESSAGE.FIELD"))]
    pub proto_inline: Vec<String>,
    /// Globs over `group/version/Kind`. A fault in a kind that none of them matches is no error.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub include: Vec<String>,
    /// Globs over `group/version/Kind`. A fault in a kind that one of them matches is no error.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub exclude: Vec<String>,
}

#[cfg(feature = "cli")]
fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(package, group)| (package.into(), group.into())).ok_or("write PACKAGE=GROUP")
}

impl Api {
    /// Reads sources named as on the command line: files, folders, URLs, `k8s:1.36` or `cluster:`.
    pub fn load<S: AsRef<OsStr>>(sources: impl IntoIterator<Item = S>) -> Result<Self> {
        Self::load_with(sources, &LoadOptions::default())
    }

    /// The same, with options.
    pub fn load_with<S: AsRef<OsStr>>(sources: impl IntoIterator<Item = S>, options: &LoadOptions) -> Result<Self> {
        let sources = Source::parse_all(sources)?;
        threads::on_pool(|| Self::of(&sources, options))
    }

    /// Reads one source that is already in memory. Errors call it `name`.
    pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let input = Input::named(name, contents.as_ref().to_vec());
        threads::on_pool(|| Self::assemble(inventory(&name, fetch::bundle(input)?.into())?, &LoadOptions::default()))
    }

    /// What the sources hold but could not be read, such as an aggregated API that is down.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }

    /// The text of each of the [`diagnostics`](Self::diagnostics).
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(Warning::message)
    }

    pub(super) fn of(sources: &[Source], options: &LoadOptions) -> Result<Self> {
        let read = |source: &Source| fetch::fetch(source, |fetched| inventory(source, fetched));
        // Files share the cores. The other sources wait on a server or a pipe, and take turns.
        let local: Vec<_> = sources.par_iter().map(|one| matches!(one, Source::Path(_)).then(|| read(one))).collect();
        let mut all = Inventory::default();
        for (source, found) in sources.iter().zip(local) {
            all.absorb(found.unwrap_or_else(|| read(source))?);
        }
        let mut api = Self::assemble(all, options)?;
        api.model.title = api.model.title.or_else(|| sources.first()?.stem().map(Title::Document));
        Ok(api)
    }

    fn assemble(found: Inventory, options: &LoadOptions) -> Result<Self> {
        let proto = ProtoOptions { groups: options.proto_group.clone(), inlined: options.proto_inline.clone() };
        let (model, warnings) =
            read::assemble(found, &proto, &Filter::new(&options.include, &options.exclude)?, &World)?;
        Ok(Self { model, warnings })
    }
}

fn inventory(name: &dyn std::fmt::Display, fetched: Fetched) -> Result<Inventory> {
    let mut found = read::read(&fetched.bundle, &World)?;
    found.require_something(name)?;
    found.release = fetched.revision.as_ref().filter(|_| fetched.is_release).and_then(|text| text.parse().ok());
    found.version = fetched.revision.or(found.version);
    found.warnings.extend(fetched.warnings);
    Ok(found)
}
