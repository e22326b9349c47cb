//! `kcl-export migrate`.

use std::{ffi::OsString, mem::ManuallyDrop, path::PathBuf};

use super::output::{self, Outcome};
use crate::{
    base::error::Result,
    migrate::MigrationFormat,
    ops::{
        api::LoadOptions,
        migrate::{MigrateOptions, Migration},
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export migrate deploy/ --from k8s:1.28,crds-old/ --to k8s:1.36,crds/ --dry-run
  kcl-export migrate app/ --from old/k8s --to modules/k8s

Exit codes: 0 all is done, 1 something is left for you, 2 could not do the job.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file of objects, a KCL file, or a folder of such files. They are edited in place
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What the files were written for: anything that `generate` reads, a module, or several joined by commas
    #[arg(long, value_name = "SOURCES")]
    from: OsString,
    /// What they are to work with
    #[arg(long, value_name = "SOURCES")]
    to: OsString,
    /// Write nothing, and print the changes as a unified diff
    #[arg(long)]
    dry_run: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: MigrationFormat,
    #[command(flatten)]
    options: MigrateOptions,
    #[command(flatten)]
    load: LoadOptions,
}

pub fn run(Arguments { paths, from, to, dry_run, format, options, load }: Arguments) -> Result<Outcome> {
    let mut migration = ManuallyDrop::new(Migration::load(paths, from, to, &load, &options)?);
    output::diagnostics(migration.diagnostics());
    if !dry_run {
        migration.write()?;
    }
    if dry_run && format == MigrationFormat::Text {
        // The diff is alone on standard output, so that it can go to `patch`.
        output::print_code(&migration.diff())?;
        output::print_aside(&migration.render(format));
    } else {
        output::print(&migration.render(format))?;
    }
    Ok(outcome(&migration))
}

pub fn outcome(migration: &Migration) -> Outcome {
    if migration.summary().left > 0 { Outcome::Finding } else { Outcome::Fine }
}
