//! `kcl-export schemas`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::output::{self, Outcome};
use crate::{
    base::{error::Result, text},
    export::INDEX,
    ops::{
        api::{Api, LoadOptions},
        generate::WriteMode,
        project::Project,
        schemas::{JsonSchemas, SchemaOptions},
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export schemas k8s:1.36 crds/ --out schemas
  kcl-export schemas cluster: --out schemas --include 'cert-manager.io/*'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Anything that `generate` reads (by default the project's sources)
    #[arg(value_name = "SOURCE")]
    sources: Vec<OsString>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "schemas")]
    out: PathBuf,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Overwrite files that kcl-export did not generate
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: SchemaOptions,
    #[command(flatten)]
    load: LoadOptions,
}

pub fn run(Arguments { sources, out, check, force, options, mut load }: Arguments) -> Result<Outcome> {
    (load.include, load.exclude) = (options.include.clone(), options.exclude.clone());
    let api = if sources.is_empty() { Project::find(".")?.api(&load)? } else { Api::load_with(sources, &load)? };
    let schemas = JsonSchemas::generate(&api, &options)?;
    output::diagnostics(&[api.diagnostics(), schemas.diagnostics()].concat());
    let changes = schemas.write_with(&out, WriteMode::of(check, force))?;
    if check {
        output::print(&state(&out, changes.changed.len(), true))?;
        return Ok(if changes.changed.is_empty() { Outcome::Fine } else { Outcome::Finding });
    }
    let index =
        if out.is_absolute() { out.join(INDEX) } else { Path::new(".").join(&out).join(INDEX).components().collect() };
    let setting = serde_json::json!({index.to_string_lossy().replace('\\', "/"): ["*.yaml", "*.yml"]});
    let kinds = text::count(schemas.files().count() - 1, "kind");
    let advice =
        "For an editor that uses yaml-language-server, add this to its settings, such as .vscode/settings.json:";
    output::print(&text::printable(&format!(
        "Wrote the schemas of {kinds} to {}\n{advice}\n  \"yaml.schemas\": {setting}\n",
        out.display()
    )))?;
    Ok(Outcome::Fine)
}

/// Brings a project's schemas in line, after work on its modules that ended as `so_far`.
/// They are made from all modules, and so wait until none fails. The note is no part of a report, which may be JSON.
pub fn sync(project: &Project, so_far: Outcome, load: &LoadOptions, mode: WriteMode) -> Result<Outcome> {
    if so_far > Outcome::Finding {
        return Ok(so_far);
    }
    let Some((folder, changes)) = project.sync_schemas(load, mode)? else { return Ok(so_far) };
    output::print_aside(&state(&folder, changes.changed.len(), mode == WriteMode::Check));
    Ok(if mode == WriteMode::Check && !changes.changed.is_empty() { Outcome::Finding } else { so_far })
}

fn state(folder: &Path, changed: usize, is_dry: bool) -> String {
    let files = text::count(changed, "file");
    let state = match (changed, is_dry) {
        (0, _) => "are up to date".to_owned(),
        (_, true) => format!("are out of date: {files} would change"),
        (_, false) => format!("are synced: {files} changed"),
    };
    text::printable(&format!("The JSON Schemas in {} {state}\n", folder.display()))
}
