//! `kcl-export explain`.

use std::{ffi::OsString, mem::ManuallyDrop};

use super::output::{self, Outcome};
use crate::{
    base::error::Result,
    ops::{
        api::{Api, LoadOptions},
        explain::{ExplainFormat, ExplainOptions, Explanation},
        project::Project,
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export explain Deployment.spec.strategy --against k8s:1.36
  kcl-export explain certificates.cert-manager.io.spec --recursive
  kcl-export explain 'immutable:Job.spec.completions@migrate'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A kind, its plural or its short name, with a path to a field; or the id of a finding of `vet`
    #[arg(value_name = "KIND[.FIELD]...")]
    query: String,
    /// The definitions to look in (by default the project's sources)
    #[arg(long, value_name = "SOURCE")]
    against: Vec<OsString>,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: ExplainFormat,
    #[command(flatten)]
    options: ExplainOptions,
    #[command(flatten)]
    load: LoadOptions,
}

pub fn run(Arguments { query, against, format, options, load }: Arguments) -> Result<Outcome> {
    let explanation = if against.is_empty() {
        Project::find(".")
            .map_err(|error| error.or_try("name a source, such as --against k8s:1.36"))?
            .explain(&query, &options, &load)?
    } else {
        Explanation::of(&ManuallyDrop::new(Api::load_with(against, &load)?), &query, &options)?
    };
    output::print(&explanation.render(format)).map(|()| Outcome::Fine)
}
