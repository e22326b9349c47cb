//! A project's folder: finding it, and reading and saving its two files.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use super::{
    entry::{Entry, Pinning},
    file::{FILE, NEW_FILE, ProjectFile, VetTable},
    lock::{LOCK, Lock},
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        text, threads,
        warning::{Warning, WarningKind},
    },
    io::files,
    ops::{
        api::{Api, LoadOptions},
        explain::{ExplainOptions, Explanation},
        generate::{Changes, WriteMode},
        schemas::{JsonSchemas, SchemaOptions},
        vet::VetOptions,
    },
    package::STAGING,
};

/// The modules that a `kcl-export.toml` lists. Each operation reads the file anew.
///
/// ```
/// use kcl_export::{Project, SyncOptions};
///
/// let folder = tempfile::tempdir()?;
/// std::fs::copy("examples/shop.yaml", folder.path().join("shop.yaml"))?;
/// std::fs::write(folder.path().join("kcl-export.toml"), "[modules.shop]\nsources = ['shop.yaml']")?;
/// let run = Project::find(&folder)?.sync(&SyncOptions::default())?;
/// assert!(run.modules[0].1.as_ref().is_ok_and(|synced| synced.folder.ends_with("modules/shop")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Project {
    /// As it is reached from where we run.
    pub(super) root: PathBuf,
    /// The way from there down to the folder in which it was looked for.
    pub(super) inside: PathBuf,
}

/// A project as it stands. While one exists, other runs wait.
pub(super) struct State {
    root: PathBuf,
    pub file: ProjectFile,
    pub entries: Vec<Entry>,
    pub lock: Lock,
    _turn: Option<fs::File>,
}

impl Project {
    /// The project of this folder, or of the nearest one above it.
    pub fn find(folder: impl AsRef<Path>) -> Result<Self> {
        let project = Self::find_or_new(folder)?;
        if project.exists() {
            return Ok(project);
        }
        Err(ErrorKind::Usage.error(
            FILE,
            "is not in this folder or any above it",
            "start one with `kcl-export add SOURCE`",
        ))
    }

    /// The same. If there is none, the first [`add`](Self::add) makes one in this folder.
    pub fn find_or_new(folder: impl AsRef<Path>) -> Result<Self> {
        let start: PathBuf = folder.as_ref().components().filter(|part| *part != Component::CurDir).collect();
        let real = Path::new(".").join(&start).canonicalize().at(folder.as_ref())?;
        let inside =
            real.ancestors().find(|above| above.join(FILE).is_file()).and_then(|above| real.strip_prefix(above).ok());
        let inside = inside.unwrap_or("".as_ref()).to_owned();
        Ok(Self { root: inside.iter().fold(start, |root, _| root.join("..")), inside })
    }

    /// Whether its file is there.
    pub fn exists(&self) -> bool {
        self.root.join(FILE).is_file()
    }

    /// The pinned sources of all its modules, with their overlays. Of two modules with one kind, the first counts.
    /// A schema from outside Kubernetes is named `MODULE.NAME`.
    pub fn api(&self, options: &LoadOptions) -> Result<Api> {
        let State { entries, lock, .. } = self.open()?;
        Self::api_of(&entries, &lock, options)
    }

    pub(super) fn api_of(entries: &[Entry], lock: &Lock, options: &LoadOptions) -> Result<Api> {
        let load = |entry: &Entry| {
            let api = load_pinned(entry, lock, options)?;
            Ok(Api { model: entry.options.rule_flags().settle(&api.model)?.into_owned(), ..api })
        };
        let apis: Vec<Result<Api>> = threads::on_pool(|| Ok(threads::map_few_at_a_time(entries, load)))?;
        let mut all = Api::default();
        for (entry, api) in entries.iter().zip(apis) {
            let Api { mut model, warnings, .. } = api?;
            model.qualify(&entry.key);
            all.warnings.extend(warnings.into_iter().chain(all.model.adopt(model.0, &entry.key)));
        }
        Ok(all)
    }

    /// Writes the JSON Schemas of all its kinds, if its file has a folder for them. Returns that folder too.
    pub fn sync_schemas(&self, load: &LoadOptions, mode: WriteMode) -> Result<Option<(PathBuf, Changes)>> {
        let Some(folder) = read_file(&self.root)?.schemas()?.map(|folder| self.root.join(folder)) else {
            return Ok(None);
        };
        let api = self.api(load)?;
        // A new project may have only charts' values so far.
        if api.model.kinds().is_empty() && !folder.exists() {
            return Ok(None);
        }
        let changes = JsonSchemas::generate(&api, &SchemaOptions::default())?.write_with(&folder, mode)?;
        Ok(Some((folder, changes)))
    }

    /// As [`Explanation::of`], with the import paths of its own modules.
    pub fn explain(&self, query: &str, options: &ExplainOptions, load: &LoadOptions) -> Result<Explanation> {
        let State { entries, lock, .. } = self.open()?;
        let load = |entry: &Entry| load_pinned(entry, &lock, load);
        let apis =
            threads::on_pool(|| threads::map_few_at_a_time(&entries, load).into_iter().collect::<Result<Vec<Api>>>())?;
        let modules = apis.iter().zip(&entries).map(|(api, entry)| (api, entry.options.clone(), !entry.vet_only));
        Explanation::among(&Vec::from_iter(modules), query, options)
    }

    /// Adds what the `[vet]` table of its file says.
    pub fn add_vet_options(&self, options: &mut VetOptions) -> Result<()> {
        let file = read_file(&self.root)?;
        let VetTable { exclude, skip_kind, waive, ignore, catalog, context, pod_security, skip_unknown, strict } =
            file.vet()?;
        let rooted = |catalog: String| {
            if catalog.contains("://") { catalog } else { self.root.join(catalog).to_string_lossy().into() }
        };
        let schemas = file.schemas()?.map(|folder| format!("/{}", globset::escape(folder.trim_start_matches("./"))));
        options.project_excludes = (self.root.clone(), exclude.into_iter().chain(schemas).collect());
        options.skip_kind.extend(skip_kind);
        options.waive.extend(waive);
        options.ignore.extend(ignore.iter().map(|path| self.root.join(path)));
        options.catalog.extend(catalog.into_iter().map(rooted));
        options.context.extend(context.iter().map(|path| self.root.join(path)));
        options.pod_security = options.pod_security.or(pod_security);
        options.skip_unknown |= skip_unknown;
        options.strict |= strict;
        Ok(())
    }

    /// The folders of its modules, whether or not [`sync`](Self::sync) has made them. A module that is only for
    /// vetting has none.
    pub fn module_folders(&self) -> Result<Vec<PathBuf>> {
        Ok(self.open()?.entries.iter().filter(|entry| !entry.vet_only).map(Entry::folder).collect())
    }

    pub(super) fn open(&self) -> Result<State> {
        let turn = files::take_turn(&Path::new(".").join(&self.root));
        let file = read_file(&self.root)?;
        let entries = file.entries()?;
        require_apart(&self.root, &entries)?;
        Ok(State { root: self.root.clone(), file, entries, lock: Lock::read(&self.root.join(LOCK))?, _turn: turn })
    }
}

impl State {
    pub fn entry(&self, key: &str) -> Result<&Entry> {
        let advice = || text::likest(key, self.entries.iter().map(|entry| &*entry.key));
        self.entries
            .iter()
            .find(|entry| entry.key == key)
            .ok_or_else(|| ErrorKind::Usage.error(FILE, format!("has no module {key}"), advice()))
    }

    /// The modules with these names, in the file's order. No names mean all.
    pub fn chosen(&self, names: &[String]) -> Result<Vec<&Entry>> {
        names.iter().try_for_each(|name| self.entry(name).map(drop))?;
        Ok(self.entries.iter().filter(|entry| names.is_empty() || names.contains(&entry.key)).collect())
    }

    /// Makes an edit to the project file as it is by now, since the user may have changed it while we waited for a
    /// server. It returns a warning if so.
    pub fn edit(&self, edit: impl FnOnce(&ProjectFile) -> Result<ProjectFile>) -> Result<Option<Warning>> {
        let now = read_file(&self.root)?;
        let edited = edit(&now)?;
        if edited.text() != now.text() {
            self.save(FILE, now.text(), edited.text())?;
        }
        let note =
            format!("{FILE} was edited during this run, and the edit is kept; run `kcl-export sync` to apply it");
        Ok((now.text() != self.file.text()).then(|| WarningKind::Assumed.warning(note)))
    }

    /// The trees are written first and the lock last. So whenever a run is killed, the two files say what to make.
    pub fn save_lock(&self, lock: &Lock) -> Result<()> {
        let path = self.root.join(LOCK);
        if *lock == self.lock && path.exists() {
            let _ = fs::remove_dir_all(self.root.join(STAGING));
            return Ok(());
        }
        self.save(LOCK, &files::read_text(&path).unwrap_or_default(), &lock.text()?)
    }

    fn save(&self, name: &str, old: &str, new: &str) -> Result<()> {
        let (path, staging) = (self.root.join(name), self.root.join(STAGING));
        if !path.exists() {
            files::replace(&path, &staging, new.as_bytes())?;
        } else if !files::replace_text(&path, old, new)? {
            return Err(ErrorKind::Conflict.error(path.display(), "changed while it was being saved", "run again"));
        }
        let _ = fs::remove_dir_all(&staging);
        Ok(())
    }
}

fn load_pinned(entry: &Entry, lock: &Lock, options: &LoadOptions) -> Result<Api> {
    Ok(entry.load(options, Pinning::Keep(lock.pins(&entry.key))).map_err(|error| error.within(&entry.key))?.0)
}

fn read_file(root: &Path) -> Result<ProjectFile> {
    let path = root.join(FILE);
    ProjectFile::parse(root, &if path.is_file() { files::read_text(&path)? } else { NEW_FILE.to_owned() })
}

/// Otherwise each would remove the other's files as stale.
pub(super) fn require_apart(root: &Path, entries: &[Entry]) -> Result<()> {
    let (top, folders) = (
        files::resolved(root),
        Vec::from_iter(entries.iter().map(|entry| (&entry.key, files::resolved(&entry.folder())))),
    );
    for (key, folder) in &folders {
        let other = folders.iter().find(|(other, theirs)| other != key && theirs.starts_with(folder));
        if let Some(what) =
            other.map(|(other, _)| format!("that of {other}")).or(top.starts_with(folder).then(|| "the project".into()))
        {
            return Err(ErrorKind::Conflict.error(
                root.join(FILE).display(),
                format!("the folder of {key} holds {what}"),
                "give it an `out` of its own",
            ));
        }
    }
    Ok(())
}
