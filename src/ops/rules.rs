//! Adds to a model what its sources do not say: the server's own rules, and the user's overlays.

use std::path::PathBuf;

use crate::{
    base::{
        error::{ErrorKind, Result},
        warning::{Warning, WarningKind},
    },
    io::files,
    model::Model,
    read::overlay::{self, NEWEST, OLDEST, Occasion, Overlay},
};

/// `release` is what the user asked for.
pub fn add(model: &mut Model, release: Option<&str>, overlays: &[PathBuf], is_complete: bool) -> Result<Vec<Warning>> {
    let parse = |text: &str| {
        text.parse()
            .map_err(|why| ErrorKind::Usage.error(format!("--kubernetes-version {text}"), why, "write it like 1.34"))
    };
    let occasion = Occasion { release: release.map(parse).transpose()?.or(model.release), is_complete };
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
