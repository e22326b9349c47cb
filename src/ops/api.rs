//! Loading: each source is fetched and read, and all become one model.

use std::{collections::BTreeSet, ffi::OsStr, path::PathBuf};

use serde_json::Value;

use crate::{
    base::{
        error::{Error, Result},
        origin::Origin,
        threads,
        warning::{Warning, WarningKind},
    },
    document::{Input, SNAPSHOT},
    fetch::{self, Fetched, Fetcher, Freshness, Source},
    io::process::Failure,
    model::{Filter, Model, Stated, Title},
    oci::Access,
    overlay,
    read::{self, Inventory, ProtoOptions, Reading, Unpatched},
};

/// API definitions, read from any of the supported sources.
///
/// ```
/// let api = kcl_export::Api::load(["examples/shop.yaml"])?;
/// assert!(api.diagnostics().is_empty());
/// # Ok::<(), kcl_export::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Api {
    pub(super) model: Stated,
    pub(super) warnings: Vec<Warning>,
    /// Where its remote sources came from.
    pub(super) origins: Vec<Origin>,
    /// The sources that are the folders of modules.
    pub(super) module_folders: Vec<PathBuf>,
}

/// How to read sources.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
#[cfg_attr(feature = "cli", command(next_help_heading = "Sources", about = None, long_about = None))]
pub struct LoadOptions {
    /// Use only what is on the disk or in the cache
    #[cfg_attr(feature = "cli", arg(long))]
    pub offline: bool,
    /// Reach registries without TLS, as OCI_REG_PLAIN_HTTP=on does
    #[cfg_attr(feature = "cli", arg(long))]
    pub plain_http: bool,
    /// For downloads and registries, also trust the certificate authorities in this PEM file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ca_file: Option<PathBuf>,
    /// Download what a $ref names on another host, as Helm does for a chart's schema
    #[cfg_attr(feature = "cli", arg(long))]
    pub fetch_refs: bool,
    /// Read a Helm chart's values, and not its CRDs
    #[cfg_attr(feature = "cli", arg(long))]
    pub values: bool,
    /// The name for a JSON Schema's root (by default its title, else its file's name)
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub root_name: Option<String>,
    /// Refuse unknown fields in a JSON Schema's objects, to catch typing errors
    #[cfg_attr(feature = "cli", arg(long))]
    pub closed: bool,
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

pub(super) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(package, group)| (package.into(), group.into())).ok_or("write PACKAGE=GROUP")
}

impl Api {
    /// Reads sources named as on the command line: files, folders, URLs, `k8s:1.36`, `cluster:` and so on.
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
        let options = LoadOptions::default();
        let loading = Loading::new(&options);
        threads::on_pool(|| loading.assemble(loading.inventory(&name, fetch::file(input)?)?))
    }

    /// What the sources hold but could not be read, such as an aggregated API that is down.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }

    /// The text of each of the [`diagnostics`](Self::diagnostics).
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(Warning::message)
    }

    #[cfg(test)]
    pub(crate) fn model(&self) -> &Stated {
        &self.model
    }

    #[cfg(feature = "oci")]
    pub(super) fn of_snapshot(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::of_modules(vec![(name.to_owned(), crate::snapshot::read(&name.into(), bytes)?)])
    }

    /// From the snapshots of modules, each with its place. Of two with one kind, the first counts.
    pub(super) fn of_modules(modules: Vec<(String, Model)>) -> Result<Self> {
        Loading::new(&LoadOptions::default()).assemble(Inventory { modules, ..Inventory::default() })
    }

    pub(super) fn of(sources: &[Source], options: &LoadOptions) -> Result<Self> {
        Loading::new(options).api(sources)
    }

    /// The same for one side of a comparison, where a CRD that serves nothing any more has something to say.
    pub(super) fn of_side(sources: &[Source], options: &LoadOptions) -> Result<Self> {
        Loading { takes_unserved: true, ..Loading::new(options) }.api(sources)
    }
}

/// One run of loading.
pub(super) struct Loading<'o> {
    options: &'o LoadOptions,
    pub fetcher: Fetcher,
    /// For charts.
    pub values: Value,
    takes_unserved: bool,
}

impl<'o> Loading<'o> {
    pub fn new(options: &'o LoadOptions) -> Self {
        let freshness = if options.offline { Freshness::Offline } else { Freshness::Usual };
        let access = Access { plain_http: options.plain_http, ca_file: options.ca_file.clone() };
        Self {
            options,
            fetcher: Fetcher { freshness, access, fetches_refs: options.fetch_refs, ..Fetcher::default() },
            values: Value::Null,
            takes_unserved: false,
        }
    }

    pub fn api(&self, sources: &[Source]) -> Result<Api> {
        let read = |source: &Source| self.fetcher.fetch(source, |fetched| self.inventory(source, fetched));
        // Files share the cores. The other sources wait on a server or a pipe, and take turns.
        let local: Vec<_> = threads::map(sources, |one| matches!(one, Source::Path(_)).then(|| read(one)));
        let mut all = Inventory::default();
        for (source, found) in sources.iter().zip(local) {
            all.absorb(found.unwrap_or_else(|| read(source))?);
        }
        let mut api = self.assemble(all)?;
        api.model.title = api.model.title.take().or_else(|| sources.first()?.stem().map(Title::Document));
        let folders =
            sources.iter().filter_map(|source| if let Source::Path(path) = source { Some(path) } else { None });
        api.module_folders = folders.filter(|folder| folder.join(SNAPSHOT).is_file()).cloned().collect();
        Ok(api)
    }

    fn filter(&self) -> Result<Filter> {
        Filter::new(&self.options.include, &self.options.exclude)
    }

    fn assemble(&self, mut found: Inventory) -> Result<Api> {
        let origins = std::mem::take(&mut found.origins);
        let proto =
            ProtoOptions { groups: self.options.proto_group.clone(), inlined: self.options.proto_inline.clone() };
        let root_name = self.options.root_name.as_deref();
        let (mut model, warnings) = read::assemble(found, &proto, root_name, &self.filter()?, &self.fetcher)?;
        model.definitions.values_mut().for_each(|one| one.is_open &= !self.options.closed);
        if self.options.closed {
            model.charts.clear();
        }
        Ok(Api { model, warnings, origins, module_folders: Vec::new() })
    }

    fn inventory(&self, name: &dyn std::fmt::Display, fetched: Fetched) -> Result<Inventory> {
        let values_name = self.options.values.then(|| self.options.root_name.as_deref().unwrap_or("Values"));
        let reading = Reading { loader: &self.fetcher, filter: &self.filter()?, values: &self.values, values_name };
        if fetched.is_release {
            overlay::prepare();
        }
        let mut found = reading.read(&fetched.bundle)?;
        let charts: BTreeSet<PathBuf> =
            found.unrendered.iter().filter(|one| one.is_chart).map(|one| one.source.clone()).collect();
        for chart in charts {
            match fetch::render_chart(&fetched, &chart, &self.values) {
                Ok(text) => {
                    let output = fetch::file(Input::named(format!("helm template {}", chart.display()), text))?;
                    found.absorb_rendered(&chart, reading.read(&output.bundle)?);
                }
                Err(Failure::NotInstalled) => {}
                Err(failure) => found.note_attempt(&chart, &format!("helm failed: {}", failure.summary())),
            }
        }
        if let Some(Unpatched { folder, is_whole }) = found.unpatched.take() {
            let built =
                is_whole.then(|| fetch::build_kustomization(&fetched, &folder).map_err(|failure| failure.summary()));
            match built.unwrap_or_else(|| Err("it is not run, since it would download".to_owned())) {
                Ok(text) => {
                    let output = fetch::file(Input::named(format!("kustomize build {}", folder.display()), text))?;
                    found.absorb_patched(reading.read(&output.bundle)?);
                }
                Err(why) => found.warnings.push(WarningKind::LeftOut.warning(format!(
                    "{name}: its kustomization's patches may change a schema, and only kustomize can apply them: {why}"
                ))),
            }
        }
        if !self.takes_unserved || found.unserved_groups.is_empty() {
            let with_gaps = |error| {
                fetched.warnings.iter().fold(error, |error: Error, gap| error.or_try(format!("see to this: {gap}")))
            };
            found.require_something(name).map_err(with_gaps)?;
        }
        found.release = fetched.revision.as_ref().filter(|_| fetched.is_release).and_then(|text| text.parse().ok());
        found.version = fetched.revision.or(found.version);
        found.origins.extend(fetched.origin);
        found.warnings.extend(fetched.warnings);
        Ok(found)
    }
}
