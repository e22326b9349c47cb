//! A module as a program's author sees it: its name, its declarations and the API that it was made from.

use std::path::{Path, PathBuf};

use super::{generate::Module, shaping::Shaping};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
    },
    document::{SNAPSHOT, has_extension},
    io::files,
    model::Model,
    package::{self, KCL_MOD, KclModule},
    snapshot,
};

#[derive(Debug)]
pub struct Installed {
    pub module: KclModule,
    /// `None` for a module without a snapshot, such as one that `kcl import` made.
    pub model: Option<Model>,
}

impl Installed {
    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = folder.join(KCL_MOD);
        if !manifest.is_file() {
            let advice = "name the folder that `generate` wrote, or run `kcl-export sync` in a project";
            return Err(ErrorKind::Usage.error(
                folder.display(),
                format!("is no module, since it has no {KCL_MOD}"),
                advice,
            ));
        }
        let name = package::name_in(&manifest, &files::read(&manifest)?)?;
        let snapshot = || {
            let path = Some(folder.join(SNAPSHOT)).filter(|path| path.exists());
            path.map(|path| read_snapshot(&path.to_string_lossy(), &files::read(&path)?)).transpose()
        };
        let of_file = |path: PathBuf| {
            Ok((segments(path.strip_prefix(folder).unwrap_or(&path)), package::declarations(&files::read_text(&path)?)))
        };
        let declarations = || threads::try_map(files::walk(folder)?.into_iter().filter(|path| is_kcl(path)), of_file);
        let (snapshot, declarations) = rayon::join(snapshot, declarations);
        let (model, shaping) = snapshot?.unzip();
        Ok(Self { module: KclModule { name, files: declarations?, ..shaped(shaping) }, model })
    }

    /// For a module that has not been written.
    pub fn of(module: &Module) -> Result<Self> {
        let snapshot = module.files().find(|(path, _)| *path == SNAPSHOT);
        let (model, shaping) = snapshot.map(|(name, bytes)| read_snapshot(name, bytes)).transpose()?.unzip();
        let of_file =
            |(path, code): (&str, _)| (segments(path.as_ref()), package::declarations(&String::from_utf8_lossy(code)));
        let files = module.files().filter(|(path, _)| is_kcl(path.as_ref())).map(of_file).collect();
        Ok(Self { module: KclModule { name: module.name().to_owned(), files, ..shaped(shaping) }, model })
    }
}

pub fn is_kcl(path: &Path) -> bool {
    has_extension(path, &["k"])
}

fn segments(file: &Path) -> Vec<String> {
    file.with_extension("").iter().map(|segment| segment.to_string_lossy().into_owned()).collect()
}

/// A module that has only what its options say.
fn shaped(shaping: Option<Shaping>) -> KclModule {
    KclModule {
        name: String::new(),
        files: Vec::new(),
        has_file_for_each_kind: shaping.as_ref().is_some_and(|shaping| !shaping.compact),
        omits_defaults: shaping.is_some_and(|shaping| shaping.omit_defaults),
    }
}

fn read_snapshot(name: &str, bytes: &[u8]) -> Result<(Model, Shaping)> {
    let shaping: Shaping = snapshot::options(name, bytes)?;
    let mut model = snapshot::read(&name.into(), bytes)?;
    if shaping.omit_status {
        model.omit_status();
    }
    Ok((model, shaping))
}
