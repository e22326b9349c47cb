//! Reads the objects as they were, from a file, a folder or a git revision.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, OnceLock},
};

use foldhash::{HashMap, HashSet};
use serde_json::Value;
use tempfile::TempDir;

use super::{charts::Charts, inputs::Inputs, options::VetOptions};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        threads,
    },
    io::{files, process},
    manifests::{self, Batch, ManifestFile, ManifestFiles, Reading},
    model::Release,
    render::{Rendering, Trouble},
    vet::{Base, Identity},
};

/// Also returns the names of the files and renderings of the base that gave no objects, because they are faulty.
pub fn read(
    old: &Path,
    paths: &[PathBuf],
    inputs: &Inputs,
    charts: &Charts,
    options: &VetOptions,
    kubernetes: Option<Release>,
) -> Result<(Base, Vec<String>)> {
    let checkout = (!old.exists() && old != "-").then(|| Checkout::of(old, paths)).transpose()?;
    // Each path of the base, with the vetted one that it stands for.
    let pairs = match (&checkout, paths) {
        (Some(checkout), _) => paths
            .iter()
            .filter_map(|path| Some((checkout.place_of(path).filter(|old| old.exists())?, Some(path))))
            .collect(),
        (None, [only]) if only.is_dir() == old.is_dir() => vec![(old.to_owned(), Some(only))],
        (None, _) => vec![(old.to_owned(), None)],
    };
    let label = |file: &ManifestFile| -> Arc<str> {
        let renamed = pairs.iter().find_map(|(old, new)| {
            Some(new.as_ref()?.iter().chain(file.path.strip_prefix(old).ok()?).collect::<PathBuf>())
        });
        renamed.map_or(file.name.clone(), |path| path.to_string_lossy().into())
    };
    let old_paths = Vec::from_iter(pairs.iter().map(|(old, _)| old.clone()));
    let (mut objects, mut faulty) = (Vec::new(), Vec::new());
    let mut files = if options.render && !old_paths.is_empty() {
        let moved = |folder: &Path| {
            checkout.as_ref().and_then(|checkout| checkout.place_of(folder)).unwrap_or(folder.to_owned())
        };
        let options = VetOptions {
            project_excludes: (moved(&options.project_excludes.0), options.project_excludes.1.clone()),
            ..options.clone()
        };
        let old = Inputs::read(&old_paths, &options)?;
        let old_charts = Charts::prepare(&old, &options, kubernetes)?;
        for rendering in old.renderings().chain(&old_charts.renderings) {
            let label: Arc<str> = rendering.label.as_str().into();
            objects.extend(rendering.objects.iter().map(|object| (label.clone(), object.value.clone())));
        }
        let outcome = old.repository.map(|repository| repository.outcome).unwrap_or_default();
        let failures =
            outcome.obstacles.iter().filter(|one| matches!(one.trouble, Trouble::Build | Trouble::MissingPath)).count()
                + outcome.unreadable.len();
        faulty.extend(std::iter::repeat_n("a kustomization".to_owned(), failures));
        old.files.into_iter().filter(|file| !outcome.listed.contains(&file.canonical_path())).collect()
    } else {
        ManifestFiles::find(&old_paths)?.files
    };
    for (label, (found, is_faulty)) in threads::try_map(&mut files, |file| Ok((label(file), objects_in(file)?)))? {
        faulty.extend(is_faulty.then(|| label.to_string()));
        objects.extend(found.into_iter().map(|object| (label.clone(), object)));
    }
    Ok((Base::new(objects, Box::new(still_holds(inputs, &charts.renderings))), faulty))
}

/// Also says whether a document does not parse.
fn objects_in(file: &mut ManifestFile) -> Result<(Vec<Value>, bool)> {
    let (mut objects, mut is_faulty) = (Vec::new(), false);
    let values = |batch: Batch| Vec::from_iter(batch.into_entries().into_iter().map(|entry| entry.document.value));
    manifests::read(file, Reading::ObjectsAsApplied, values, |result| {
        result.map_or_else(|_| is_faulty = true, |found| objects.extend(found))
    })?;
    Ok((objects, is_faulty))
}

/// A file is read again only if it is asked about, which happens when an object has been moved or copied.
fn still_holds(inputs: &Inputs, charts: &[Rendering]) -> impl Fn(&str, Identity) -> bool + Sync + use<> {
    let in_rendering = |one: &Rendering| {
        (
            one.label.clone(),
            OnceLock::from(HashSet::from_iter(one.objects.iter().filter_map(|object| Identity::of(&object.value)))),
        )
    };
    let in_files =
        inputs.files.iter().filter(|file| !file.is_piped()).map(|file| (file.name.to_string(), OnceLock::new()));
    let places: HashMap<String, OnceLock<HashSet<Identity>>> =
        in_files.chain(inputs.renderings().chain(charts).map(in_rendering)).collect();
    move |label, identity| {
        let Some(known) = places.get(label) else { return false };
        // Reading runs on the pool, and so must not happen while other threads of the pool wait for it.
        if known.get().is_none() {
            let objects = ManifestFiles::find([label])
                .and_then(|mut found| found.files.iter_mut().map(objects_in).collect::<Result<Vec<_>>>());
            let _ = known
                .set(objects.unwrap_or_default().iter().flat_map(|(all, _)| all).filter_map(Identity::of).collect());
        }
        known.get().is_some_and(|identities| identities.contains(&identity))
    }
}

/// The files of a revision, in a temporary folder.
struct Checkout {
    /// The top of the user's own checkout.
    top: PathBuf,
    scratch: TempDir,
}

impl Checkout {
    /// It uses an index of its own, so the user's index and files stay as they are.
    fn of(revision: &Path, paths: &[PathBuf]) -> Result<Self> {
        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let git = |folder: &Path, arguments: &[&std::ffi::OsStr]| {
            let output = process::output(
                Command::new("git")
                    .arg("-C")
                    .arg(folder)
                    .args(arguments)
                    .env("GIT_INDEX_FILE", scratch.path().join("index")),
                b"",
            );
            output.map_err(|failure| {
                let advice = "name a file or a folder, or fetch the revision first; a shallow clone has only its own";
                ErrorKind::Usage.error(
                    format!("--base {}", revision.display()),
                    format!("is no file, and git says: {}", failure.summary()),
                    advice,
                )
            })
        };
        let start = paths.first().map(|path| files::resolved(path)).unwrap_or_default();
        let top = git(
            start.ancestors().find(|one| one.is_dir()).unwrap_or(".".as_ref()),
            &["rev-parse".as_ref(), "--show-toplevel".as_ref()],
        )?;
        let top = files::resolved(String::from_utf8_lossy(&top).trim_end().as_ref());
        let copy = scratch.path().join("base");
        git(
            &top,
            &["read-tree".as_ref(), "--no-sparse-checkout".as_ref(), "--end-of-options".as_ref(), revision.as_ref()],
        )?;
        git(&top, &["checkout-index".as_ref(), "--all".as_ref(), format!("--prefix={}/", copy.display()).as_ref()])?;
        // This marks the top of the repository for Flux's paths.
        std::fs::create_dir_all(copy.join(".git")).at(&copy)?;
        Ok(Self { top, scratch })
    }

    /// Standard input may hold any of the repository's objects.
    fn place_of(&self, path: &Path) -> Option<PathBuf> {
        let real = if path == "-" { self.top.clone() } else { files::resolved(path) };
        Some(self.scratch.path().join("base").iter().chain(real.strip_prefix(&self.top).ok()?).collect())
    }
}
