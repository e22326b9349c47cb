//! `kcl-export diff`.

use std::ffi::OsString;

use super::output::{self, Outcome};
use crate::{
    base::error::Result,
    diff::{Summary, report::ReportFormat},
    ops::{
        api::LoadOptions,
        diff::{Diff, DiffOptions},
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export diff k8s:1.28 k8s:1.36
  kcl-export diff cluster: k8s:1.36,crds/ --manifests deploy/
  kcl run | kcl-export diff crds-old/ crds-new/ --manifests -
  kcl-export diff k8s:1.32 k8s:1.34 k8s:1.36 --format html > report.html";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FailOn {
    Breaking,
    Warning,
    Any,
    Never,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The source to start from: anything that `generate` reads, a module, or several joined by commas
    old: OsString,
    /// The source to compare it with, and any later ones
    #[arg(required = true)]
    new: Vec<OsString>,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// The mildest finding that makes the exit code 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "breaking")]
    fail_on: FailOn,
    #[command(flatten)]
    options: DiffOptions,
    #[command(flatten)]
    load: LoadOptions,
}

pub fn run(Arguments { old, new, format, fail_on, options, load }: Arguments) -> Result<Outcome> {
    let diff = Diff::load([old].into_iter().chain(new), &load, &options)?;
    output::diagnostics(diff.diagnostics());
    output::print(&diff.render_coloured(format)?)?;
    Ok(if fail_on.is_met(diff.summary()) { Outcome::Finding } else { Outcome::Fine })
}

impl FailOn {
    pub fn is_met(self, Summary { breaking, warning, safe, .. }: Summary) -> bool {
        match self {
            Self::Breaking => breaking > 0,
            Self::Warning => breaking + warning > 0,
            Self::Any => breaking + warning + safe > 0,
            Self::Never => false,
        }
    }
}
