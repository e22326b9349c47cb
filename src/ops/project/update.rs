//! `update`: modules move on to later versions, and the API's changes are shown.

use std::path::PathBuf;

use super::{
    entry::{Entry, Pins},
    root::Project,
    sync::{self, ProjectRun, Synced},
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        threads,
        warning::WarningKind,
    },
    fetch::{Pin, Source},
    ops::{
        api::{Api, LoadOptions, Loading},
        diff::{Diff, DiffOptions},
        generate::Module,
        installed::Installed,
        migrate::{self, MigrateOptions, Migration},
        programs::Modules,
    },
};

/// What to update. Each field is the argument or flag of the same name of `kcl-export update`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct UpdateOptions {
    /// The module (by default all)
    pub name: Option<String>,
    /// The version, tag or branch to move it to (by default the newest stable version)
    pub version: Option<String>,
    /// Only show what is out of date, and what would break
    #[cfg_attr(feature = "cli", arg(long))]
    pub dry_run: bool,
    /// Overwrite files that kcl-export did not generate, and drop kinds that could not be read
    #[cfg_attr(feature = "cli", arg(long))]
    pub force: bool,
    /// Also migrate the manifests and KCL programs in this file or folder
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub migrate: Vec<PathBuf>,
    /// For --migrate, a file of steps that say how your own kinds changed
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "migrate"))]
    pub steps: Vec<PathBuf>,
    /// For the sources of all modules.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub load: LoadOptions,
}

impl Project {
    /// Moves sources to later versions, and pins anew those that have none, such as a branch or a URL.
    pub fn update(&self, options: &UpdateOptions) -> Result<ProjectRun> {
        let state = self.open()?;
        let entries = match &options.name {
            Some(name) => std::slice::from_ref(state.entry(name)?),
            None => &state.entries,
        };
        let old = (!options.migrate.is_empty()).then(|| before_migration(entries, options)).transpose()?;
        let (mut file, mut lock, mut modules, mut new) =
            (state.file.clone(), state.lock.clone(), Vec::new(), Vec::new());
        for (key, outcome) in
            sync::each("Updating", entries, |entry| update(entry, state.lock.pins(&entry.key), options))?
        {
            if let Ok(Updated { sources, pins, .. }) = &outcome {
                file = file.with_sources(&key, sources)?;
                lock.set(&key, pins.clone());
            }
            let synced = outcome.map(|updated| {
                new.extend(updated.installed);
                updated.synced
            });
            modules.push((key, synced));
        }
        if !options.dry_run {
            state.save(&file, Some(&lock))?;
        }
        let old = old.filter(|_| modules.iter().all(|(_, synced)| synced.is_ok()));
        let migration = old.map(|old| threads::on_pool(|| migration([old, new], options))).transpose()?;
        Ok(ProjectRun { modules, dropped: Vec::new(), migration })
    }
}

/// One module after its update.
struct Updated {
    synced: Synced,
    sources: Vec<String>,
    pins: Pins,
    /// Only if there are files to migrate.
    installed: Option<Installed>,
}

/// The modules as they are now. It also finds what would stop the migration, while nothing has been written.
fn before_migration(entries: &[Entry], options: &UpdateOptions) -> Result<Vec<Installed>> {
    options.migrate.iter().try_for_each(|path| path.metadata().at(path).map(drop))?;
    migrate::read_recipes(&options.steps)?;
    threads::on_pool(|| threads::try_map(entries, |entry| Installed::read(&entry.folder())))
}

fn migration(sides: [Vec<Installed>; 2], options: &UpdateOptions) -> Result<Migration> {
    let [old, new] = sides.each_ref().map(|side| {
        Api::of_modules(side.iter().filter_map(|one| Some((one.module.name.clone(), one.model.clone()?))).collect())
    });
    let modules = || Ok(sides.map(|installed| Modules { installed, are_named: true }));
    let migrating = MigrateOptions { steps: options.steps.clone(), ..MigrateOptions::default() };
    let mut migration = Migration::plan(&options.migrate, [&old?, &new?], modules, &migrating)?;
    if !options.dry_run {
        migration.write()?;
    }
    Ok(migration)
}

fn update(old: &Entry, locked: &Pins, options: &UpdateOptions) -> Result<Updated> {
    let new = Entry { sources: moved_sources(old, options)?, ..old.clone() };
    let (api, pins) = new.load(&options.load, None)?;
    let module = Module::generate(&api, &new.options)?;
    let is_moved = new.sources != old.sources || pins != *locked;
    // Before the folder is written, since it may be all that is left of the old API.
    let before = previous(old, locked, is_moved, &options.load);
    let mut synced = sync::write(&new, &api, &module, sync::mode(options.dry_run, options.force || new.force))?;
    synced.is_repinned = pins != *locked;
    let (from, to) = labels([(old, locked), (&new, &pins)]);
    match before {
        _ if synced.is_current() => {}
        Ok(before) => {
            let after = Api { model: new.options.covered(&api.model)?.into_owned(), ..Api::default() };
            synced.diff = Some(Diff::of(
                &[(&format!("{} {from}", old.key), &before), (&to, &after)],
                &DiffOptions { witnesses: true, ..DiffOptions::default() },
            )?);
        }
        Err(error) => synced
            .diagnostics
            .push(WarningKind::Assumed.warning(format!("its earlier API cannot be compared: {error}"))),
    }
    if let Some(version) = new.options.module_version.as_ref().filter(|_| is_moved) {
        synced.diagnostics.push(WarningKind::Assumed.warning(format!("its table keeps module_version at {version}")));
    }
    synced.moved = is_moved.then_some((from, to));
    let installed = (!options.migrate.is_empty()).then(|| Installed::of(&module)).transpose()?;
    Ok(Updated { synced, sources: new.sources, pins, installed })
}

/// A version that is asked for is that of the first source that can have one, and of those that share its version.
fn moved_sources(entry: &Entry, options: &UpdateOptions) -> Result<Vec<String>> {
    let (sources, load) = (entry.parsed_sources()?, entry.load_options(&options.load)?);
    let mut fetcher = Loading::new(&load).fetcher;
    fetcher.base = entry.root.clone();
    let leader = sources.iter().find(|source| source.written_with("0").is_some());
    if options.version.is_some() && leader.is_none() {
        return Err(ErrorKind::Usage.error(
            "its sources",
            "have no version to move",
            "leave the version out, or edit the sources",
        ));
    }
    let moved = |(source, written): (&Source, &String)| {
        let version = match &options.version {
            Some(wanted) if source.version() == leader.and_then(Source::version) => {
                Some(fetcher.spelling(source, wanted)?)
            }
            Some(_) => None,
            None => fetcher.newer(source)?,
        };
        Ok(version.and_then(|version| source.written_with(&version)).unwrap_or(written.clone()))
    };
    sources.iter().zip(&entry.sources).map(moved).collect()
}

/// What the pins stood for. Where there are none, or upstream has lost it, the folder's snapshot says.
fn previous(entry: &Entry, locked: &Pins, is_moved: bool, load: &LoadOptions) -> Result<Api> {
    let pinned = || {
        Ok(Api {
            model: entry.options.covered(&entry.load(load, Some(locked))?.0.model)?.into_owned(),
            ..Api::default()
        })
    };
    let generated = || Api::of(&[Source::Path(entry.folder())], load);
    if is_moved { pinned().or_else(|error| generated().map_err(|_| error)) } else { generated() }
}

/// What tells the two apart: their versions, or else their commits or checksums.
fn labels(sides: [(&Entry, &Pins); 2]) -> (String, String) {
    let hash = |pin: &Pin| {
        pin.revision
            .commit
            .as_ref()
            .unwrap_or(&pin.checksum)
            .trim_start_matches("sha256:")
            .chars()
            .take(7)
            .collect::<String>()
    };
    let [old, new] = sides.map(|(entry, pins)| {
        let named = |source: &Source| source.version().or_else(|| pins.get(&source.key())?.revision.version.clone());
        let mut versions = Vec::from_iter(entry.parsed_sources().iter().flatten().filter_map(named));
        versions.dedup();
        (versions.join(", "), Vec::from_iter(pins.values().map(hash)).join(", "))
    });
    let label = |(versions, hashes): &(String, String), otherwise: &str| match () {
        () if old.0 != new.0 && !versions.is_empty() => versions.clone(),
        () if old.1 == new.1 || hashes.is_empty() => otherwise.to_owned(),
        () => format!("{versions} ({hashes})").trim_start().to_owned(),
    };
    (label(&old, "before"), label(&new, "now"))
}
