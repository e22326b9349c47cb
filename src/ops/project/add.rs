//! `add`: more modules, by their sources, by their names, or by the manifests that need them.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{
    entry::{Entry, Pinning, Pins},
    file::FILE,
    root::{Project, State, require_apart},
    sync::{self, Synced},
    versions::Versions,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        range::Range,
        text, threads,
    },
    fetch::Source,
    io::files,
    known::{KnownProject, Table},
    manifests::{Objects, Reading},
    model::Gvk,
    ops::{
        api::LoadOptions,
        generate::{Module, WriteMode},
    },
};

/// How to add modules. Each field is the flag of the same name of `kcl-export add`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct AddOptions {
    /// The module's name (by default, taken from the sources)
    #[cfg_attr(feature = "cli", arg(long))]
    pub name: Option<String>,
    /// Hold the module to this range of versions, such as 1.x
    #[cfg_attr(feature = "cli", arg(long))]
    pub range: Option<String>,
    /// Only pin the sources for `vet`, and write no KCL
    #[cfg_attr(feature = "cli", arg(long))]
    pub vet_only: bool,
    /// Also know the projects in this file by name
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub table: Vec<PathBuf>,
    /// For the sources.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub load: LoadOptions,
}

/// What adding came to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Added {
    /// An outcome for each module. One that failed is not in the project, and stopped no other.
    pub modules: Vec<Result<Synced>>,
    /// The API groups of the manifests that neither the project nor any table has.
    pub unknown_groups: Vec<String>,
}

impl Project {
    /// Generates a module, and enters it in the project file and the lock. If that fails, neither changes.
    /// Sources are named as on the command line, with paths relative to the folder that the project was looked for in.
    pub fn add(&self, sources: &[impl AsRef<str>], name: Option<&str>, load: &LoadOptions) -> Result<Synced> {
        let options = AddOptions { name: name.map(str::to_owned), load: load.clone(), ..AddOptions::default() };
        self.add_module(sources, &options)
    }

    /// The same with all options. Several names of known projects make a module each, unless `name` is set.
    pub fn add_with(&self, sources: &[impl AsRef<str>], options: &AddOptions) -> Result<Added> {
        let table = self.table(&self.open()?, options)?;
        let are_names = sources.iter().all(|word| self.known(&table, word.as_ref()).is_some());
        let modules = if are_names && options.name.is_none() && sources.len() > 1 {
            sources.iter().map(|word| self.add_module(&[word.as_ref()], options)).collect()
        } else {
            vec![Ok(self.add_module(sources, options)?)]
        };
        Ok(Added { modules, ..Added::default() })
    }

    /// Adds the known projects that define the kinds of some manifests, unless the project has them.
    pub fn add_for(&self, manifests: &[PathBuf], options: &AddOptions) -> Result<Added> {
        let objects = Objects::read(manifests, Reading::Objects, |_| false)?.manifests;
        let (table, api) = {
            let state = self.open()?;
            (self.table(&state, options)?, Self::api_of(&state.entries, &state.lock, &options.load)?)
        };
        let at_hand = Vec::from_iter(api.model.kinds().into_keys());
        // `vet` reads the CRDs among the manifests by itself.
        let crds =
            objects.iter().filter(|object| object.gvk.as_ref().is_some_and(Gvk::is_crd)).map(|crd| &crd.value["spec"]);
        let defined =
            BTreeSet::from_iter(crds.filter_map(|spec| spec["group"].as_str().zip(spec["names"]["kind"].as_str())));
        let (mut names, mut unknown) = (BTreeSet::new(), BTreeSet::new());
        for gvk in BTreeSet::from_iter(objects.iter().filter_map(|object| object.gvk.as_ref())) {
            if at_hand.contains(&gvk) || defined.contains(&(&gvk.group, &gvk.kind)) {
                continue;
            }
            names.extend(table.missing_owner(gvk, at_hand.iter().copied()));
            if table.owner(gvk).is_none() && !at_hand.iter().any(|known| known.group == gvk.group) {
                unknown.insert(gvk.group.clone());
            }
        }
        let add = |name: &str| {
            let options = AddOptions { name: Some(name.to_owned()), ..options.clone() };
            let source = self.source_of(&self.open()?, &table.0[name], None, &options)?;
            self.add_sources(&[source], table.0[name].license.as_deref(), &options)
        };
        let modules = names.into_iter().map(|name| add(name).map_err(|error| error.within(name))).collect();
        Ok(Added { modules, unknown_groups: Vec::from_iter(unknown) })
    }

    /// The projects that can be added by name.
    #[cfg(feature = "cli")]
    pub(crate) fn known_projects(&self, options: &AddOptions) -> Result<Table> {
        self.table(&self.open()?, options)
    }

    /// A later table replaces the projects of the same name in an earlier one.
    fn table(&self, state: &State, options: &AddOptions) -> Result<Table> {
        let mut table = Table::built_in().clone();
        for path in state.file.tables()?.iter().chain(&options.table) {
            table.0.extend(Table::parse(&path.to_string_lossy(), &files::read(path)?)?.0);
        }
        Ok(table)
    }

    /// A word such as `cert-manager` or `cert-manager@v1.20.0`, as its name and version. A path of that name wins.
    fn known<'w>(&self, table: &Table, word: &'w str) -> Option<(&'w str, Option<&'w str>)> {
        let (name, version) = word.split_once('@').map_or((word, None), |(name, version)| (name, Some(version)));
        (table.0.contains_key(name) && !self.is_a_path(word)).then_some((name, version))
    }

    fn is_a_path(&self, word: &str) -> bool {
        self.root.join(&self.inside).join(word).exists()
    }

    fn add_module(&self, words: &[impl AsRef<str>], options: &AddOptions) -> Result<Synced> {
        let (mut options, mut sources, mut license) = (options.clone(), Vec::new(), None);
        let state = self.open()?;
        let table = self.table(&state, &options)?;
        for word in words.iter().map(AsRef::as_ref) {
            let Some((name, version)) = self.known(&table, word) else {
                self.require_no_misspelling(&table, word)?;
                sources.push(self.portable(word)?);
                continue;
            };
            require_free(&state, options.name.get_or_insert_with(|| name.to_owned()))?;
            sources.push(self.source_of(&state, &table.0[name], version, &options)?);
            license = license.or(table.0[name].license.as_deref());
        }
        drop(state);
        self.add_sources(&sources, license, &options)
    }

    fn require_no_misspelling(&self, table: &Table, word: &str) -> Result<()> {
        let name = word.split('@').next().unwrap_or_default();
        if word == "-" || name.contains(['/', '\\', ':', '.', '+']) || self.is_a_path(word) {
            return Ok(());
        }
        let names = || table.0.keys().map(String::as_str);
        let alike = text::nearest(name, names())
            .map_or_else(|| names().filter(|known| known.contains(name)).collect(), |one| vec![one]);
        let guess = if alike.is_empty() { String::new() } else { format!("write {}, or ", alike.join(" or ")) };
        let advice = format!("{guess}see the names with `kcl-export add --list`");
        Err(ErrorKind::Usage.error(word, "is neither a path nor the name of a known project", advice))
    }

    /// A known project's source in full, at the wanted version or else at its newest stable one.
    fn source_of(
        &self,
        state: &State,
        known: &KnownProject,
        wanted: Option<&str>,
        options: &AddOptions,
    ) -> Result<String> {
        let source = Source::parse(known.source.as_ref())?;
        if source.written_with("0").is_none() && wanted.is_none() {
            return Ok(known.source.clone());
        }
        let entry = state.file.blank(None, std::slice::from_ref(&known.source))?;
        let versions = Versions::of(&entry, &options.load)?;
        let range = wanted.and_then(|version| version.parse().ok()).or(range_of(options)?);
        let releases = versions.releases(range.as_ref(), &known.tag_prefix)?;
        let tag = releases.last().map(|release| release.tag.as_str()).or(wanted).ok_or_else(|| {
            let within = range.map(|range| format!(" in {range}")).unwrap_or_default();
            ErrorKind::Usage.error(
                &source,
                format!("has no stable release{within}"),
                "name a version, as in NAME@VERSION",
            )
        })?;
        Ok(source.written_with(tag).unwrap_or(known.source.clone()))
    }

    /// `license` is entered if upstream states none that we recognise.
    fn add_sources(&self, sources: &[String], license: Option<&str>, options: &AddOptions) -> Result<Synced> {
        let (state, name) = (self.open()?, options.name.as_deref());
        range_of(options)?;
        name.map(|name| require_free(&state, name)).transpose()?;
        let mut blank = state.file.blank(name, sources)?;
        let (api, pins) = threads::on_pool(|| blank.load(&options.load, Pinning::Replace(&Pins::new())))?;
        let mut settings = self.settings(options);
        if let Some(license) = license.filter(|_| api.origins.iter().all(|origin| origin.license.is_none())) {
            blank.options.license = Some(license.to_owned());
            settings.push(("license", license.into()));
        }
        let module = Module::generate(&api, &blank.options)?;
        require_free(&state, module.name())?;

        let entries = state.file.with_module(module.name(), sources, &settings)?.entries()?;
        require_apart(&self.root, &entries)?;
        let entry: &Entry = entries.iter().find(|entry| entry.key == module.name()).unwrap_or(&blank);
        let mut synced = threads::on_pool(|| sync::write(entry, &api, &module, WriteMode::of(false, entry.force)))?;
        let mut lock = state.lock.clone();
        lock.set(&entry.key, pins);
        synced.diagnostics.extend(state.edit(|file| file.with_module(module.name(), sources, &settings))?);
        state.save_lock(&lock).map(|()| synced)
    }

    /// A source as the project file has it.
    fn portable(&self, source: &str) -> Result<String> {
        Ok(if let Source::Path(path) = Source::parse(source.as_ref())? {
            self.relative(&path)
        } else {
            source.to_owned()
        })
    }

    fn relative(&self, path: &Path) -> String {
        let path = self.inside.join(path);
        let (whole, root) = (files::resolved(&self.root.join(&path)), files::resolved(&self.root));
        let shortest = whole.strip_prefix(root).unwrap_or(&path);
        Some(shortest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            .filter(|text| !text.is_empty())
            .unwrap_or(".".into())
    }

    /// The flags that later runs need, as keys of the module's table.
    fn settings(&self, options: &AddOptions) -> Vec<(&'static str, toml_edit::Value)> {
        let load = &options.load;
        let list = |all: Vec<String>| (!all.is_empty()).then(|| toml_edit::Value::from_iter(all));
        let all = [
            ("range", options.range.as_ref().map(Into::into)),
            ("vet_only", options.vet_only.then(|| true.into())),
            ("fetch_refs", load.fetch_refs.then(|| true.into())),
            ("values", load.values.then(|| true.into())),
            ("root_name", load.root_name.as_ref().map(Into::into)),
            ("closed", load.closed.then(|| true.into())),
            ("plain_http", load.plain_http.then(|| true.into())),
            ("ca_file", load.ca_file.as_deref().map(|path| self.relative(path).into())),
            (
                "proto_group",
                list(load.proto_group.iter().map(|(package, group)| format!("{package}={group}")).collect()),
            ),
            ("proto_inline", list(load.proto_inline.clone())),
        ];
        all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

fn range_of(options: &AddOptions) -> Result<Option<Range>> {
    let range = options.range.as_deref().map(str::parse).transpose();
    range.map_err(|cause: String| ErrorKind::Usage.error("--range", cause, "quote it for the shell"))
}

fn require_free(state: &State, key: &str) -> Result<()> {
    if state.entry(key).is_err() {
        return Ok(());
    }
    let advice = format!("choose another --name, or run `kcl-export update {key}`");
    Err(ErrorKind::Conflict.error(FILE, format!("already has the module {key}"), advice))
}
