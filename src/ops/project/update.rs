//! `update`: modules move on to later versions, and the API's changes are shown.

use std::path::PathBuf;

use super::{
    entry::{Entry, Pinning, Pins},
    file::ProjectFile,
    lock::Lock,
    root::{Project, State},
    sync::{self, ProjectRun, Synced},
    versions::Versions,
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        threads,
        version::Version,
        warning::WarningKind,
    },
    fetch::{Pin, Source},
    ops::{
        api::{Api, LoadOptions},
        diff::{Diff, DiffOptions},
        generate::{Module, WriteMode},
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
    /// The version, tag or branch to move it to (by default the newest stable version), or a second module
    pub version: Option<String>,
    /// More modules
    #[cfg_attr(feature = "cli", arg(value_name = "NAME"))]
    pub more: Vec<String>,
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

impl UpdateOptions {
    fn names_and_version(&self, state: &State) -> (Vec<String>, Option<&str>) {
        let version = self.version.as_deref().filter(|word| self.more.is_empty() && state.entry(word).is_err());
        let second = self.version.iter().filter(|_| version.is_none());
        (self.name.iter().chain(second).chain(&self.more).cloned().collect(), version)
    }
}

impl Project {
    /// Moves sources to later versions, and pins anew those that have none, such as a branch or a URL.
    pub fn update(&self, options: &UpdateOptions) -> Result<ProjectRun> {
        let state = self.open()?;
        let (names, version) = options.names_and_version(&state);
        let entries = state.chosen(&names)?;
        let old =
            (!options.migrate.is_empty()).then(|| before_migration(&entries, &state.lock, options)).transpose()?;
        let outcomes =
            sync::each("Updating", &entries, |entry| update(entry, version, state.lock.pins(&entry.key), options))?;
        let (mut lock, mut moves, mut modules, mut new) = (state.lock.clone(), Vec::new(), Vec::new(), Vec::new());
        for (entry, (key, outcome)) in entries.iter().zip(outcomes) {
            let synced = outcome.map(|Updated { synced, sources, pins, installed }| {
                lock.set(&key, pins);
                moves.push((entry, sources));
                new.extend(installed);
                synced
            });
            modules.push((key, synced));
        }
        let mut diagnostics = Vec::new();
        if !options.dry_run {
            let move_one = |file: ProjectFile, (entry, sources): &(&&Entry, Vec<String>)| {
                file.with_sources(&entry.key, &entry.sources, sources)
            };
            diagnostics.extend(state.edit(|file| moves.iter().try_fold(file.clone(), move_one))?);
            state.save_lock(&lock)?;
        }
        let old = old.filter(|_| modules.iter().all(|(_, synced)| synced.is_ok()));
        let migration = old.map(|old| threads::on_pool(|| migration([old, new], options))).transpose()?;
        Ok(ProjectRun { modules, dropped: Vec::new(), migration, diagnostics })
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
fn before_migration(entries: &[&Entry], lock: &Lock, options: &UpdateOptions) -> Result<Vec<Installed>> {
    options.migrate.iter().try_for_each(|path| path.metadata().at(path).map(drop))?;
    migrate::read_recipes(&options.steps)?;
    let installed = |entry: &&Entry| {
        if !entry.vet_only {
            return Installed::read(&entry.folder());
        }
        let (api, _) = entry.load(&options.load, Pinning::Keep(lock.pins(&entry.key)))?;
        Installed::of(&Module::generate(&api, &entry.options)?)
    };
    threads::on_pool(|| threads::try_map(entries, installed))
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

fn update(old: &Entry, version: Option<&str>, locked: &Pins, options: &UpdateOptions) -> Result<Updated> {
    let new = Entry { sources: moved_sources(old, version, &options.load)?, ..old.clone() };
    let (api, pins) = new.load(&options.load, Pinning::Replace(locked))?;
    let module = Module::generate(&api, &new.options)?;
    // A source that had no pin has not moved by getting one.
    let has_moved = |(key, pin): (&String, &Pin)| locked.get(key).is_some_and(|earlier| !earlier.is_alike(pin));
    let is_moved = new.sources != old.sources || pins.iter().any(has_moved);
    let mut synced = sync::write(&new, &api, &module, WriteMode::Check)?;
    // Before the folder is written, since it may be all that is left of the old API.
    let before =
        (is_moved || !synced.changes.changed.is_empty()).then(|| previous(old, locked, is_moved, &options.load));
    if !options.dry_run {
        synced = sync::write(&new, &api, &module, WriteMode::of(false, options.force || new.force))?;
    }
    synced.is_repinned = pins != *locked;
    let (from, to) = labels([(old, locked), (&new, &pins)]);
    match before {
        None => {}
        Some(Ok(before)) => {
            let after = Api { model: new.options.covered(&api.model)?.into_owned(), ..Api::default() };
            synced.diff = Some(Diff::of(
                &[(&format!("{} {from}", old.key), &before), (&to, &after)],
                &DiffOptions { witnesses: true, ..DiffOptions::default() },
            )?);
        }
        Some(Err(error)) => synced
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

fn moved_sources(entry: &Entry, wanted: Option<&str>, load: &LoadOptions) -> Result<Vec<String>> {
    let versions = Versions::of(entry, load)?;
    let Some(wanted) = wanted else { return versions.newest() };
    if let Some((range, (_, version))) = entry.range.as_ref().zip(Version::in_tag(wanted))
        && !range.contains(&version)
    {
        let advice = "change or remove `range` in its table";
        return Err(ErrorKind::Usage.error(wanted, format!("is outside the module's range, {range}"), advice));
    }
    versions.at(wanted)
}

/// What the pins stood for. Where there are none, or upstream has lost it, the folder's snapshot says.
fn previous(entry: &Entry, locked: &Pins, is_moved: bool, load: &LoadOptions) -> Result<Api> {
    let pinned = || {
        Ok(Api {
            model: entry.options.covered(&entry.load(load, Pinning::Keep(locked))?.0.model)?.into_owned(),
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
        () if old.1 == new.1 || old.1.is_empty() || new.1.is_empty() => otherwise.to_owned(),
        () => format!("{versions} ({hashes})").trim_start().to_owned(),
    };
    (label(&old, "before"), label(&new, "now"))
}
