//! `migrate`: the user's files, carried from one API to another.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use similar::TextDiff;

use super::{
    api::{Api, LoadOptions},
    installed::is_kcl,
    programs::{self, Modules},
    rules,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::Warning,
    },
    fetch::Source,
    io::files,
    manifests::{ManifestFile, ManifestFiles},
    migrate::{
        Effect, FileOutcome, Held, ManifestMigrator, MigrationFormat, MigrationNote, MigrationSummary, Mover, Recipes,
        Report,
    },
};

/// How to migrate. Each field is the flag of the same name of `kcl-export migrate`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct MigrateOptions {
    /// A file of steps that say how your own kinds changed
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub steps: Vec<PathBuf>,
    /// The release whose rules the new side's built-in kinds get (by default the sources' own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y"))]
    pub kubernetes_version: Option<String>,
    /// Add the rules in this file to the definitions of both sides
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
}

/// The changes that carry some files from one API to another. Nothing is written before [`write`](Self::write).
///
/// ```
/// use kcl_export::{Api, MigrateOptions, Migration};
///
/// let crd = std::fs::read_to_string("examples/crds/backup.yaml")?;
/// let (old, new) = (Api::parse("old", &crd)?, Api::parse("new", crd.replace("name: v1", "name: v2"))?);
/// let migration = Migration::of(["examples/deploy"], &old, &new, &MigrateOptions::default())?;
/// assert_eq!((migration.summary().changed, migration.summary().left), (1, 0));
/// assert!(migration.diff().contains("+apiVersion: example.com/v2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Migration {
    rewrites: Vec<Rewrite>,
    notes: Vec<MigrationNote>,
    files: usize,
    objects: usize,
    unknown_kinds: BTreeSet<String>,
    warnings: Vec<Warning>,
    is_written: bool,
}

#[derive(Debug)]
struct Rewrite {
    path: PathBuf,
    old: String,
    new: String,
}

impl Migration {
    /// Loads both sides, named as on the command line. Each path is a file or a folder.
    pub fn load<P: AsRef<Path>>(
        paths: impl IntoIterator<Item = P>,
        from: impl AsRef<OsStr>,
        to: impl AsRef<OsStr>,
        load: &LoadOptions,
        options: &MigrateOptions,
    ) -> Result<Self> {
        let (from, to) = (Source::parse_side(from.as_ref())?, Source::parse_side(to.as_ref())?);
        let (old, new) = threads::on_pool(|| {
            let (old, new) = rayon::join(|| Api::of_side(&from, load), || Api::of_side(&to, load));
            Ok((old?, new?))
        })?;
        let migration = Self::of(paths, &old, &new, options);
        rayon::spawn(move || drop((old, new)));
        migration
    }

    /// The same for APIs that are loaded.
    pub fn of<P: AsRef<Path>>(
        paths: impl IntoIterator<Item = P>,
        old: &Api,
        new: &Api,
        options: &MigrateOptions,
    ) -> Result<Self> {
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        threads::on_pool(|| Self::plan(&paths, [old, new], || Ok([Modules::of(old)?, Modules::of(new)?]), options))
    }

    /// `modules` is called only if there is a KCL program.
    pub(super) fn plan(
        paths: &[PathBuf],
        [old, new]: [&Api; 2],
        modules: impl FnOnce() -> Result<[Modules; 2]>,
        options: &MigrateOptions,
    ) -> Result<Self> {
        if let Some(path) = paths.iter().find(|path| *path == "-" || path.exists() && !path.is_dir() && !path.is_file())
        {
            return Err(ErrorKind::Usage.error(path.display(), "cannot be edited in place", "save it to a file first"));
        }
        let recipes = read_recipes(&options.steps)?;
        let amend =
            || rules::amend_upgrade([&old.model, &new.model], options.kubernetes_version.as_deref(), &options.overlay);
        let find = || {
            Ok((
                ManifestFiles::find(paths.iter().filter(|path| path.is_dir() || !is_kcl(path)))?.files,
                programs::find(paths)?,
            ))
        };
        let (models, found): (_, Result<_>) = rayon::join(amend, find);
        let (models, (manifests, programs)) = (models?, found?);
        let mover = Mover::new(&models[0], &models[1], &recipes);

        let mut migration = Self { warnings: [old.diagnostics(), new.diagnostics()].concat(), ..Self::default() };
        for (file, (text, outcome)) in manifests.iter().zip(migrate_manifests(&manifests, &mover)?) {
            migration.add(file.path.clone(), text, outcome);
        }
        if !programs.is_empty() {
            let [old, new] = modules()?;
            let outcomes = programs::migrate(&programs, &mover, &old, &new);
            for ((name, text), mut outcome) in programs.into_iter().flatten().zip(outcomes) {
                outcome.renumber(&text);
                migration.add(name.into(), text, outcome);
            }
        }
        if migration.files == 0 {
            return Err(ErrorKind::Usage.error(
                "the paths",
                "hold no YAML, JSON or KCL file",
                "name the folder of your manifests",
            ));
        }
        Ok(migration)
    }

    fn add(&mut self, path: PathBuf, old: String, outcome: FileOutcome) {
        self.rewrites.extend(outcome.text.map(|new| Rewrite { path, old, new }));
        self.notes.extend(outcome.notes);
        self.files += 1;
        self.objects += outcome.objects;
        self.unknown_kinds.extend(outcome.unknown_kinds);
    }

    /// Replaces each file that changes, in one step and with its mode and encoding. A file that has changed since it
    /// was read is not written, and its notes then say that it was left. The error is for a file that cannot be written.
    pub fn write(&mut self) -> Result<()> {
        let write = |one: &Rewrite| files::replace_text(&one.path, &one.old, &one.new);
        let written = threads::on_pool(|| threads::try_map(&self.rewrites, write))?;
        let mut written = written.into_iter();
        for Rewrite { path, .. } in self.rewrites.extract_if(.., |_| written.next() == Some(false)) {
            let file = path.to_string_lossy();
            self.notes.retain(|note| note.file != file);
            let note = MigrationNote::new(
                Effect::Left,
                &file,
                1,
                "",
                "changed while it was being migrated, and was not written",
            );
            self.notes.push(MigrationNote { advice: Some("run again".to_owned()), ..note });
        }
        self.is_written = true;
        Ok(())
    }

    /// Its counts.
    pub fn summary(&self) -> MigrationSummary {
        let count = |effect| self.notes.iter().filter(|note| note.effect == effect).count();
        MigrationSummary {
            files: self.files,
            changed_files: self.rewrites.len(),
            objects: self.objects,
            changed: count(Effect::Changed),
            warnings: count(Effect::Warning),
            left: count(Effect::Left),
        }
    }

    /// In the order of the files and their lines.
    pub fn notes(&self) -> &[MigrationNote] {
        &self.notes
    }

    /// The changes as a unified diff, which `patch -p0` takes.
    pub fn diff(&self) -> String {
        let diff = |Rewrite { path, old, new }: &Rewrite| {
            let name = path.to_string_lossy();
            TextDiff::from_lines(old, new).unified_diff().header(&name, &name).to_string()
        };
        self.rewrites.iter().map(diff).collect()
    }

    /// The report, as the command line prints it. Before [`write`](Self::write) it speaks of what would change.
    pub fn render(&self, format: MigrationFormat) -> String {
        let diff = (!self.is_written).then(|| self.diff());
        Report { summary: self.summary(), notes: &self.notes, unknown_kinds: &self.unknown_kinds, diff }.render(format)
    }

    /// What the user should know about the sources.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }
}

pub(super) fn read_recipes(paths: &[PathBuf]) -> Result<Recipes> {
    let mut recipes = Recipes::default();
    paths.iter().try_for_each(|path| recipes.add(&path.to_string_lossy(), &files::read_text(path)?))?;
    recipes.add_built_in()?;
    Ok(recipes)
}

/// The text and the outcome of each file.
fn migrate_manifests(manifests: &[ManifestFile], mover: &Mover) -> Result<Vec<(String, FileOutcome)>> {
    let migrate = |file: &ManifestFile, text: &str, held: &Held| {
        let read_neighbour = &|name: &str| files::read_text(&file.path.with_file_name(name)).ok();
        let mut outcome = ManifestMigrator { mover, held, read_neighbour }.file(&file.name, text, file.purpose);
        outcome.renumber(text);
        outcome
    };
    let mut all = threads::try_map(manifests, |file| match files::read_text(&file.path) {
        Ok(text) => {
            let outcome = migrate(file, &text, &Held::new());
            Ok((text, outcome))
        }
        Err(not_text) if not_text.kind() == ErrorKind::Syntax => {
            Ok((String::new(), FileOutcome::unreadable(&file.name, &not_text)))
        }
        Err(error) => Err(error),
    })?;
    // Only now is it known which objects stay, and so which patches and references must stay with them.
    let held: Held = all.iter().flat_map(|(_, outcome)| outcome.held.iter().cloned()).collect();
    let followers =
        manifests.iter().zip(&mut all).filter(|(_, (_, outcome))| outcome.has_followers && !held.is_empty());
    threads::map(followers, |(file, (text, outcome))| *outcome = migrate(file, text, &held));
    Ok(all)
}
