//! `kcl-export add`.

use std::path::PathBuf;

use super::{
    output::{self, Outcome},
    project::gaps,
    schemas,
};
use crate::{
    base::{error::Result, text},
    ops::{
        generate::WriteMode,
        project::{AddOptions, Project, Synced},
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export add k8s:1.36
  kcl-export add cert-manager --range 1.x
  kcl-export add --for deploy/ --vet-only
  kcl-export add github:kubernetes-sigs/gateway-api@v1.6.1//config/crd/standard --name gateway_api
  kcl-export add helm+https://charts.example.com/operator@1.2.0";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Anything that `generate` reads, or the name of a known project
    #[arg(required_unless_present_any = ["manifests", "list"], value_name = "SOURCE")]
    sources: Vec<String>,
    /// Add the known projects whose kinds are used in this file or folder
    #[arg(long = "for", value_name = "PATH", num_args = 1.., conflicts_with_all = ["sources", "name", "range"])]
    manifests: Vec<PathBuf>,
    /// List the known projects
    #[arg(long, conflicts_with_all = ["sources", "manifests"])]
    list: bool,
    #[command(flatten)]
    options: AddOptions,
}

pub fn run(Arguments { sources, manifests, list, options }: Arguments) -> Result<Outcome> {
    let project = Project::find_or_new(".")?;
    if list {
        let known = project.known_projects(&options)?.0;
        let width = known.keys().map(String::len).max().unwrap_or_default();
        let lines: String = known.iter().map(|(name, one)| format!("{name:width$}  {}\n", one.source)).collect();
        return output::print(&text::printable(&lines)).map(|()| Outcome::Fine);
    }
    let added = if manifests.is_empty() {
        project.add_with(&sources, &options)
    } else {
        project.add_for(&manifests, &options)
    }?;
    let mut outcome = Outcome::Fine;
    for module in &added.modules {
        match module {
            Ok(synced) => {
                output::diagnostics(&synced.diagnostics);
                output::print(&text::printable(&describe(synced)))?;
            }
            Err(error) => outcome = output::error(error),
        }
    }
    if !added.unknown_groups.is_empty() {
        let groups = added.unknown_groups.join(", ");
        output::warning(&format!(
            "no known project defines these groups: {groups}; add each with `kcl-export add SOURCE`"
        ));
    } else if added.modules.is_empty() {
        output::print("Nothing to add: the project covers the groups of these manifests\n")?;
    }
    if added.modules.is_empty() {
        Ok(outcome)
    } else {
        schemas::sync(&project, outcome, &options.load, WriteMode::Update)
    }
}

fn describe(synced: &Synced) -> String {
    let (Synced { name, version, import, .. }, folder) = (synced, synced.folder.to_string_lossy());
    if synced.is_vet_only {
        return format!("Added {name} {version} for vetting\n");
    }
    let path = toml_edit::Value::from(&*folder);
    format!(
        "Added {name} {version} in {folder}{}\nIn kcl.mod, under [dependencies]: {name} = {{ path = {path} }}\nUse it with: {import}\n",
        gaps(synced)
    )
}
