//! `sync`: generates every module of the project file from the sources that the lock pins.

use std::path::PathBuf;

use super::{
    entry::{Entry, Pinning, Pins},
    lock::LOCK,
    root::Project,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress, threads,
        warning::Warning,
    },
    ops::{
        api::{Api, LoadOptions},
        diff::Diff,
        generate::{Changes, Module, WriteMode},
        migrate::Migration,
    },
};

/// How to sync. Each field is the argument or flag of the same name of `kcl-export sync`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct SyncOptions {
    /// The modules (by default all)
    #[cfg_attr(feature = "cli", arg(value_name = "NAME"))]
    pub modules: Vec<String>,
    /// Write nothing; list what would change, and exit 1 if anything would
    #[cfg_attr(feature = "cli", arg(long))]
    pub check: bool,
    /// Fail rather than change the lock
    #[cfg_attr(feature = "cli", arg(long))]
    pub locked: bool,
    /// Overwrite files that kcl-export did not generate, and drop kinds that could not be read
    #[cfg_attr(feature = "cli", arg(long))]
    pub force: bool,
    /// For the sources of all modules.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub load: LoadOptions,
}

/// What a run did to a project, or would do.
#[derive(Debug)]
#[non_exhaustive]
pub struct ProjectRun {
    /// By name, in the file's order. One that failed has its folder and its pins as they were.
    pub modules: Vec<(String, Result<Synced>)>,
    /// The modules that were in the lock and are no longer in the project. Their folders stay.
    pub dropped: Vec<String>,
    /// What [`UpdateOptions::migrate`](crate::UpdateOptions::migrate) did to the user's files, or would do. It is `None` if a
    /// module failed, since the files would then be half way.
    pub migration: Option<Migration>,
    /// What the user should know about the project as a whole.
    pub diagnostics: Vec<Warning>,
}

/// What a run did to one module, or would do.
#[derive(Debug)]
#[non_exhaustive]
pub struct Synced {
    /// The name under which programs import it.
    pub name: String,
    /// The version in its `kcl.mod`.
    pub version: String,
    /// Where it is.
    pub folder: PathBuf,
    /// Whether it is only pinned for `vet`, so that nothing is written to its folder.
    pub is_vet_only: bool,
    /// An import statement for one of its packages.
    pub import: String,
    /// How the folder differed.
    pub changes: Changes,
    /// Whether its entry in the lock differed.
    pub is_repinned: bool,
    /// For an update, what it was before, such as `v1.2.0`, and what it is now.
    pub moved: Option<(String, String)>,
    /// For an update that changes something, the API before and after.
    pub diff: Option<Diff>,
    /// How many constraints it does not enforce.
    pub unenforced: usize,
    /// What the user should know.
    pub diagnostics: Vec<Warning>,
}

impl Synced {
    /// Whether its folder and its pins were as they should be.
    pub fn is_current(&self) -> bool {
        self.changes.changed.is_empty() && !self.is_repinned
    }
}

impl Project {
    /// Generates modules from their pinned sources, and pins those that are not.
    pub fn sync(&self, options: &SyncOptions) -> Result<ProjectRun> {
        let state = self.open()?;
        let refusal = |cause: &str| {
            ErrorKind::Conflict.error(
                LOCK,
                format!("{cause}, and --locked is set"),
                "run `kcl-export sync`, and commit the lock",
            )
        };
        let dropped: Vec<String> = state
            .lock
            .modules()
            .filter(|key| options.modules.is_empty() && state.entry(key).is_err())
            .cloned()
            .collect();
        if let Some(key) = dropped.first().filter(|_| options.locked) {
            return Err(refusal(&format!("pins {key}, which is no longer in the project")));
        }
        let sync = |entry: &Entry| {
            let locked = state.lock.pins(&entry.key);
            let (api, pins) = entry.load(&options.load, Pinning::Keep(locked))?;
            if options.locked && pins != *locked {
                return Err(refusal("does not pin the sources that the module has now"));
            }
            let module = Module::generate(&api, &entry.options)?;
            let synced = write(entry, &api, &module, WriteMode::of(options.check, options.force || entry.force))?;
            Ok((Synced { is_repinned: pins != *locked, ..synced }, pins))
        };
        let mut lock = state.lock.clone();
        let mut modules = Vec::new();
        for (key, outcome) in each("Syncing", &state.chosen(&options.modules)?, sync)? {
            let synced = outcome.map(|(synced, pins)| {
                lock.set(&key, pins);
                synced
            });
            modules.push((key, synced));
        }
        for key in &dropped {
            lock.set(key, Pins::new());
        }
        if !options.check && !options.locked {
            state.save_lock(&lock)?;
        }
        Ok(ProjectRun { modules, dropped, migration: None, diagnostics: Vec::new() })
    }
}

/// Does the work for all modules in parallel, and returns each outcome with its module's key.
pub(super) fn each<T: Send>(
    label: &str,
    entries: &[&Entry],
    work: impl Fn(&Entry) -> Result<T> + Sync,
) -> Result<Vec<(String, Result<T>)>> {
    let advance = progress::items(label, entries.len());
    let one = |entry: &&Entry| {
        let outcome = work(entry);
        advance(1);
        (entry.key.clone(), outcome)
    };
    threads::on_pool(|| Ok(threads::map_few_at_a_time(entries, one)))
}

/// Writes a generated module to the entry's folder.
pub(super) fn write(entry: &Entry, api: &Api, module: &Module, mode: WriteMode) -> Result<Synced> {
    let folder = entry.folder();
    // If a source was read only in part, such as a chart on a machine without helm, its kinds must not be deleted.
    if let Some(gap) =
        api.diagnostics().iter().find(|one| one.is_a_gap() && mode == WriteMode::Update && !entry.vet_only)
    {
        let is_only_down = api.diagnostics().iter().filter(|one| one.is_a_gap()).count() == api.model.unavailable.len();
        let is_at_risk = |gvk: &crate::model::Gvk| !is_only_down || api.model.unavailable.contains(&gvk.api_version());
        module.require_no_loss(&folder, is_at_risk).map_err(|error| error.or_try(format!("see to this: {gap}")))?;
    }
    Ok(Synced {
        name: module.name().to_owned(),
        version: module.version().to_owned(),
        import: module.import(),
        changes: if entry.vet_only {
            Changes { changed: Vec::new(), unchanged: 0 }
        } else {
            module.write_with(&folder, mode)?
        },
        is_vet_only: entry.vet_only,
        folder,
        is_repinned: false,
        moved: None,
        diff: None,
        unenforced: module.unenforced().count(),
        diagnostics: [api.diagnostics(), module.diagnostics()].concat(),
    })
}
