//! `kcl-export add`, `sync` and `update`.

use super::{
    generate::listing,
    migrate,
    output::{self, Outcome},
};
use crate::{
    base::{
        error::Result,
        text::{self, count},
    },
    diff::report::ReportFormat,
    migrate::MigrationFormat,
    ops::{
        api::LoadOptions,
        project::{Project, ProjectRun, SyncOptions, Synced, UpdateOptions},
    },
};

const ADD_EXAMPLES: &str = "\
Examples:
  kcl-export add k8s:1.36
  kcl-export add github:kubernetes-sigs/gateway-api@v1.6.1//config/crd/standard --name gateway_api
  kcl-export add helm+https://charts.example.com/operator@1.2.0";

const UPDATE_EXAMPLES: &str = "\
Examples:
  kcl-export update --dry-run
  kcl-export update gateway_api v1.6.1
  kcl-export update --migrate deploy/
  kcl-export update --format markdown > pull-request.md";

#[derive(clap::Args)]
#[command(after_help = ADD_EXAMPLES)]
pub struct AddArguments {
    /// Anything that `generate` reads
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<String>,
    /// The module's name (by default, taken from the sources)
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    load: LoadOptions,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kcl-export sync\n  kcl-export sync --check --locked")]
pub struct SyncArguments {
    /// List the files that change
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    options: SyncOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For a pull request
    Markdown,
}

#[derive(clap::Args)]
#[command(after_help = UPDATE_EXAMPLES)]
pub struct UpdateArguments {
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    options: UpdateOptions,
}

pub fn add(AddArguments { sources, name, load }: AddArguments) -> Result<Outcome> {
    let synced = Project::find_or_new(".")?.add(&sources, name.as_deref(), &load)?;
    output::diagnostics(&synced.diagnostics);
    let (Synced { name, version, import, .. }, folder) = (&synced, synced.folder.to_string_lossy());
    let path = toml_edit::Value::from(&*folder);
    output::print(&text::printable(&format!(
        "Added {name} {version} in {folder}{}\nIn kcl.mod, under [dependencies]: {name} = {{ path = {path} }}\nUse it with: {import}\n",
        gaps(&synced)
    )))
    .map(|()| Outcome::Fine)
}

pub fn sync(SyncArguments { verbose, options }: SyncArguments) -> Result<Outcome> {
    let run = Project::find(".")?.sync(&options)?;
    let mut has_drift = !run.dropped.is_empty();
    let outcome = report(&run, |key, synced| {
        has_drift |= !synced.is_current();
        let (files, pins) =
            (count(synced.changes.changed.len(), "file"), if synced.is_repinned { " and its pins" } else { "" });
        let state = match () {
            () if synced.is_current() => "is up to date".to_owned(),
            () if options.check => format!("is out of date: {files}{pins} would change"),
            () => format!("is synced: {files}{pins} changed{}", gaps(synced)),
        };
        let listed = if options.check || verbose { listing(&synced.changes) } else { String::new() };
        Ok(text::printable(&format!("{listed}{key} {} in {} {state}\n", synced.version, synced.folder.display())))
    })?;
    for key in &run.dropped {
        let fate = if options.check {
            "but is still in the lock"
        } else {
            "so its pins are dropped; its folder is yours to delete"
        };
        output::print(&text::printable(&format!("{key} is no longer in the project, {fate}\n")))?;
    }
    Ok(outcome.max(if options.check && has_drift { Outcome::Finding } else { Outcome::Fine }))
}

pub fn update(UpdateArguments { format, options }: UpdateArguments) -> Result<Outcome> {
    let run = Project::find(".")?.update(&options)?;
    let outcome = report(&run, |key, synced| {
        let title = match (&synced.moved, options.dry_run) {
            _ if synced.is_current() && synced.moved.is_none() => format!("{key} {} is up to date", synced.version),
            (Some((from, to)), true) => format!("{key} is out of date: {from} → {to}"),
            (Some((from, to)), false) => format!("Updated {key}: {from} → {to}"),
            (None, true) => format!("{key} is out of date"),
            (None, false) => format!("Updated {key}"),
        };
        Ok(match (format, &synced.diff) {
            (Format::Text, None) => text::printable(&title) + "\n",
            (Format::Text, Some(diff)) => {
                format!("{}\n{}\n", text::printable(&title), diff.render_coloured(ReportFormat::Text)?)
            }
            (Format::Markdown, None) => text::markdown(&title) + "\n\n",
            (Format::Markdown, Some(diff)) => {
                format!("## {}\n\n{}\n", text::markdown(&title), diff.render(ReportFormat::Markdown)?)
            }
        })
    })?;
    let Some(migration) = &run.migration else {
        if !options.migrate.is_empty() {
            output::warning(
                "your files were not migrated; mend the module that failed, and then run `kcl-export migrate`",
            );
        }
        return Ok(outcome);
    };
    let text = format!(
        "{}{}",
        if options.dry_run { migration.diff() } else { String::new() },
        migration.render(MigrationFormat::Text)
    );
    output::print(&match format {
        Format::Text => text::printable(&text),
        Format::Markdown => {
            format!("## Your files\n\n    {}\n", text::printable(text.trim_end()).replace('\n', "\n    "))
        }
    })?;
    Ok(outcome.max(migrate::outcome(migration)))
}

fn report(run: &ProjectRun, mut describe: impl FnMut(&str, &Synced) -> Result<String>) -> Result<Outcome> {
    let mut outcome = Outcome::Fine;
    if run.modules.is_empty() {
        output::warning("kcl-export.toml lists no module; `kcl-export add SOURCE` adds one");
    }
    for (key, synced) in &run.modules {
        match synced {
            Ok(synced) => {
                output::diagnostics(&Vec::from_iter(synced.diagnostics.iter().map(|one| one.within(key))));
                output::print(&describe(key, synced)?)?;
            }
            Err(error) => outcome = output::error(&error.clone().within(key)),
        }
    }
    Ok(outcome)
}

fn gaps(synced: &Synced) -> String {
    match synced.unenforced {
        0 => String::new(),
        n => format!("; {} not enforced, as its docstrings say", count(n, "constraint")),
    }
}
