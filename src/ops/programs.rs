//! The user's KCL programs on their way from one API to another, for `migrate` and `diff --manifests`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    api::Api,
    generate::Module,
    installed::{Installed, is_kcl},
    options::Options,
};
use crate::{
    base::{error::Result, threads},
    io::files,
    kcl::Checks,
    migrate::{FileOutcome, ModuleMove, Mover, ProgramMigrator, Siblings},
    package::MARKER,
};

/// A file's name and its text.
pub type Program = (String, String);

/// The modules that stand for one API.
#[derive(Debug)]
pub struct Modules {
    pub installed: Vec<Installed>,
    /// If not, programs may import them under any name.
    pub are_named: bool,
}

impl Modules {
    /// The modules among the API's sources, or else the one that `generate` would make of it.
    pub fn of(api: &Api) -> Result<Self> {
        let mut installed = threads::try_map(&api.module_folders, |folder| Installed::read(folder))?;
        let are_named = !installed.is_empty();
        if !api.model.is_from_snapshot && !api.model.definitions.is_empty() {
            let options = Options { checks: Checks::None, no_docs: true, ..Options::default() };
            installed.push(Installed::of(&Module::generate(api, &options)?)?);
        }
        Ok(Self { installed, are_named })
    }
}

/// The `.k` files at the paths, by folder. Generated files are no programs.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Vec<Program>>> {
    let mut by_folder: BTreeMap<PathBuf, BTreeMap<PathBuf, Program>> = BTreeMap::new();
    for path in paths {
        let all = if path.is_dir() { files::walk(path)? } else { vec![path.clone()] };
        for file in all.into_iter().filter(|file| is_kcl(file)) {
            let (text, real) = (files::read_text(&file)?, files::resolved(&file));
            if !text.lines().next().unwrap_or_default().contains(MARKER) {
                let folder = by_folder.entry(real.parent().map(Path::to_owned).unwrap_or_default()).or_default();
                folder.entry(real).or_insert((file.to_string_lossy().into_owned(), text));
            }
        }
    }
    Ok(by_folder.into_values().map(|folder| folder.into_values().collect()).collect())
}

/// One outcome for each program, in their order.
pub fn migrate(folders: &[Vec<Program>], mover: &Mover, old: &Modules, new: &Modules) -> Vec<FileOutcome> {
    let modules = Vec::from_iter(old.installed.iter().filter_map(|before| {
        let namesake = new.installed.iter().find(|after| after.module.name == before.module.name);
        let after =
            namesake.or(new.installed.first().filter(|_| old.installed.len() == 1 && new.installed.len() == 1))?;
        let root = old.are_named.then_some(&*before.module.name);
        Some(ModuleMove::new(root, (&before.module, before.model.as_ref()?), (&after.module, after.model.as_ref()?)))
    }));
    let migrator = ProgramMigrator { mover, modules: &modules };
    let in_folder = |programs: &Vec<Program>| {
        let mut siblings = Siblings::default();
        programs.iter().for_each(|(_, code)| siblings.add(code));
        Vec::from_iter(programs.iter().map(|(name, code)| migrator.file(name, code, &mut siblings)))
    };
    threads::map(folders, in_folder).into_iter().flatten().collect()
}
