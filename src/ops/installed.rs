//! Reads a module's folder as a program's author sees it: its name, its declarations and the API it was made from.

use std::path::{Path, PathBuf};

use super::shaping::Shaping;
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
    },
    convert::KclModule,
    document::{SNAPSHOT, has_extension},
    io::files,
    model::Model,
    package::{self, KCL_MOD},
    snapshot,
};

/// The model is `None` for a module without a snapshot, such as one that `kcl import` made.
pub fn read(folder: &Path) -> Result<(KclModule, Option<Model>)> {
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
    let (snapshot, files) = rayon::join(|| read_snapshot(&folder.join(SNAPSHOT)), || declarations(folder));
    let (model, shaping) = snapshot?.unzip();
    let module = KclModule {
        name,
        files: files?,
        has_file_for_each_kind: shaping.as_ref().is_some_and(|shaping| !shaping.compact),
        omits_defaults: shaping.is_some_and(|shaping| shaping.omit_defaults),
    };
    Ok((module, model))
}

fn read_snapshot(path: &Path) -> Result<Option<(Model, Shaping)>> {
    if !path.exists() {
        return Ok(None);
    }
    let (name, bytes) = (path.to_string_lossy(), files::read(path)?);
    let shaping: Shaping = snapshot::options(&name, &bytes)?;
    let mut model = snapshot::read(&name.into(), &bytes)?;
    if shaping.omit_status {
        model.omit_status();
    }
    Ok(Some((model, shaping)))
}

fn declarations(folder: &Path) -> Result<Vec<(Vec<String>, Vec<package::Declaration>)>> {
    let of_file = |path: PathBuf| {
        let inside = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        let segments = inside.iter().map(|segment| segment.to_string_lossy().into_owned()).collect();
        Ok((segments, package::declarations(&files::read_text(&path)?)))
    };
    threads::try_map(files::walk(folder)?.into_iter().filter(|path| has_extension(path, &["k"])), of_file)
}
