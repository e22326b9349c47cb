//! Adds to a model what its sources do not say: the server's own rules, and the user's overlays.

use std::path::PathBuf;

use crate::{
    base::{
        error::{ErrorKind, Result},
        warning::{Warning, WarningKind},
    },
    io::files,
    model::{Model, Release},
    read::overlay::{self, NEWEST, OLDEST, Occasion, Overlay},
};

/// `release` is what the user asked for.
pub fn add(model: &mut Model, release: Option<&str>, overlays: &[PathBuf], is_complete: bool) -> Result<Vec<Warning>> {
    let occasion = Occasion { release: chosen(release)?.or(model.release), is_complete };
    overlay::amend(model, occasion)?;
    for path in overlays {
        Overlay::parse(&path.to_string_lossy(), &files::read_text(path)?)?.amend(model, occasion)?;
    }
    let cause = occasion
        .release
        .map_or("the sources do not say which release they are".to_owned(), |release| format!("{release} is too old"));
    let note = format!(
        "built-in kinds get no rules beyond their schemas, since {cause}; --kubernetes-version takes {OLDEST} to {NEWEST}"
    );
    Ok(Vec::from_iter(overlay::lacks_rules(model, occasion.release).then(|| WarningKind::Assumed.warning(note))))
}

/// The model as a module's users meet it, with what `vet` and `diff` could not add to it later.
pub fn settled(model: &Model, release: Option<&str>, overlays: &[PathBuf]) -> Result<Model> {
    let mut model = Model { release: chosen(release)?.or(model.release), ..model.clone() };
    if !overlays.is_empty() {
        add(&mut model, None, overlays, true)?;
        model.amended = model.definitions.keys().cloned().collect();
    }
    Ok(model)
}

fn chosen(release: Option<&str>) -> Result<Option<Release>> {
    let refuse = |text, why| ErrorKind::Usage.error(format!("--kubernetes-version {text}"), why, "write it like 1.34");
    release.map(|text| text.parse().map_err(|why| refuse(text, why))).transpose()
}
