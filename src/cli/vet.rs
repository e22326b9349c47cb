//! `kcl-export vet`.

use std::{ffi::OsString, mem::ManuallyDrop, path::PathBuf};

use super::output::{self, Outcome};
use crate::{
    base::error::Result,
    ops::{
        api::{Api, LoadOptions},
        project::Project,
        vet::{Vet, VetOptions},
    },
    vet::report::VetFormat,
};

const EXAMPLES: &str = "\
Examples:
  kcl-export vet . --render --base origin/main
  kcl-export vet deploy/ --against k8s:1.36 --against crds/
  helm template ./chart | kcl-export vet - --against cluster:
  kcl-export vet order.json --against openapi.yaml --schema Order";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file of objects, a folder of such files, or -
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The definitions to judge by: anything that `generate` reads, or a module (by default the project's sources)
    #[arg(long, value_name = "SOURCE")]
    against: Vec<OsString>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: VetFormat,
    #[command(flatten)]
    options: VetOptions,
    #[command(flatten)]
    load: LoadOptions,
}

pub fn run(Arguments { paths, against, format, mut options, load }: Arguments) -> Result<Outcome> {
    let project = Project::find_or_new(".").ok().filter(Project::exists);
    options.load = load.clone();
    project.iter().try_for_each(|project| project.add_vet_options(&mut options))?;
    let project = project.filter(|_| against.is_empty());
    let api = ManuallyDrop::new(project.map_or_else(|| Api::load_with(against, &load), |project| project.api(&load))?);
    output::diagnostics(api.diagnostics());
    let vet = Vet::run(paths, &api, &options)?;
    output::diagnostics(vet.diagnostics());
    output::print(&vet.render_coloured(format))?;
    Ok(if vet.summary().errors > 0 { Outcome::Finding } else { Outcome::Fine })
}
