//! Renders a chart or a kustomization among what was fetched, with the user's own `helm` or `kustomize`.

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use super::{Fetched, content::Content};
use crate::{
    base::limits,
    io::{
        archive, kustomize,
        process::{self, Failure},
    },
};

/// `chart` is a folder or an archive.
pub fn render_chart(fetched: &Fetched, chart: &Path, values: &Value) -> Result<Vec<u8>, Failure> {
    let values = if values.is_null() { "{}".to_owned() } else { values.to_string() };
    // With a namespace of its own, what it puts out does not depend on the user's kubeconfig.
    let arguments = ["template", "--include-crds", "--skip-tests", "--namespace", "default", "--values", "-"];
    on_disk(fetched, chart, |path| process::output(Command::new("helm").args(arguments).arg(path), values.as_bytes()))
}

pub fn build_kustomization(fetched: &Fetched, folder: &Path) -> Result<Vec<u8>, Failure> {
    on_disk(fetched, folder, |path| kustomize::build(path, kustomize::Reach::OwnFolder))
}

/// Gives `run` a path at which a program finds `inside`.
fn on_disk<T>(fetched: &Fetched, inside: &Path, run: impl FnOnce(&Path) -> Result<T, Failure>) -> Result<T, Failure> {
    let failed = |error: io::Error| Failure::Failed(error.to_string());
    let scratch = tempfile::tempdir().map_err(failed)?;
    let path = match &fetched.original {
        Some((root, content)) => copy(content, inside.strip_prefix(root).unwrap_or(inside), scratch.path()),
        None => std::path::absolute(inside),
    };
    run(&path.map_err(failed)?)
}

fn copy(content: &Content, inside: &Path, scratch: &Path) -> io::Result<PathBuf> {
    let (target, is_whole) = (scratch.join("chart"), inside.as_os_str().is_empty());
    match content {
        Content::File(bytes) if !is_whole => {
            let files = archive::unpack(inside, bytes, &mut limits::ARCHIVE_BYTES.clone()).map_err(io::Error::other)?;
            Content::Tree(files.into_iter().collect()).write(&target)?;
        }
        _ => content.write(&target)?,
    }
    Ok(if is_whole { target } else { target.join(inside) })
}
