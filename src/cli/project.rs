//! `kcl-export sync` and `update`. The keys of their JSON are a promise: see `docs/guides/project.md`.

use serde_json::{Value, json};

use super::{
    diff::FailOn,
    generate::listing,
    migrate,
    output::{self, Outcome},
    schemas,
};
use crate::{
    base::{
        error::Result,
        text::{self, count},
    },
    diff::report::ReportFormat,
    migrate::MigrationFormat,
    ops::{
        generate::WriteMode,
        project::{Project, ProjectRun, SyncOptions, Synced, UpdateOptions},
    },
};

const JSON_FORMAT: u32 = 1;

const UPDATE_EXAMPLES: &str = "\
Examples:
  kcl-export update --dry-run --fail-on breaking
  kcl-export update gateway_api v1.6.1
  kcl-export update --migrate deploy/
  kcl-export update --format markdown > pull-request.md";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SyncFormat {
    /// For a terminal
    Text,
    /// For programs
    Json,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kcl-export sync\n  kcl-export sync --check --locked")]
pub struct SyncArguments {
    /// List the files that change
    #[arg(short, long)]
    verbose: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: SyncFormat,
    #[command(flatten)]
    options: SyncOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum UpdateFormat {
    /// For a terminal
    Text,
    /// For a pull request
    Markdown,
    /// For programs
    Json,
}

#[derive(clap::Args)]
#[command(after_help = UPDATE_EXAMPLES)]
pub struct UpdateArguments {
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: UpdateFormat,
    /// The mildest change to an API that makes the exit code 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "never")]
    fail_on: FailOn,
    #[command(flatten)]
    options: UpdateOptions,
}

/// What a run did to one module.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
enum Status {
    Changed,
    /// A run that writes would change it.
    OutOfDate,
    UpToDate,
    Failed,
}

/// A run, and whether it wrote nothing.
struct Report<'r> {
    run: &'r ProjectRun,
    is_dry: bool,
}

pub fn sync(SyncArguments { verbose, format, options }: SyncArguments) -> Result<Outcome> {
    let project = Project::find(".")?;
    let run = project.sync(&options)?;
    let report = Report { run: &run, is_dry: options.check };
    let has_drift = options.check && (!run.dropped.is_empty() || report.count(Status::OutOfDate) > 0);
    let outcome = report.each(|key, synced| {
        let (files, pins) =
            (count(synced.changes.changed.len(), "file"), if synced.is_repinned { " and its pins" } else { "" });
        let state = match () {
            () if format == SyncFormat::Json => return Ok(String::new()),
            () if synced.is_current() => "is up to date".to_owned(),
            () if options.check => format!("is out of date: {files}{pins} would change"),
            () => format!("is synced: {files}{pins} changed{}", gaps(synced)),
        };
        let listed = if options.check || verbose { listing(&synced.changes) } else { String::new() };
        let place =
            if synced.is_vet_only { "for vetting".to_owned() } else { format!("in {}", synced.folder.display()) };
        Ok(text::printable(&format!("{listed}{key} {} {place} {state}\n", synced.version)))
    })?;
    let fate = if options.check {
        "but is still in the lock"
    } else {
        "so its pins are dropped; its folder is yours to delete"
    };
    let dropped: String =
        run.dropped.iter().map(|key| format!("{key} is no longer in the project, {fate}\n")).collect();
    output::print(&match format {
        SyncFormat::Text => text::printable(&dropped) + &report.totals(),
        SyncFormat::Json => report.json()?,
    })?;
    let outcome = schemas::sync(&project, outcome, &options.load, WriteMode::of(options.check, options.force))?;
    Ok(outcome.max(if has_drift { Outcome::Finding } else { Outcome::Fine }))
}

pub fn update(UpdateArguments { format, fail_on, options }: UpdateArguments) -> Result<Outcome> {
    let project = Project::find(".")?;
    let run = project.update(&options)?;
    let report = Report { run: &run, is_dry: options.dry_run };
    let mut outcome = report.each(|key, synced| {
        let title = title(key, synced, options.dry_run);
        Ok(match (format, &synced.diff) {
            (UpdateFormat::Json, _) => String::new(),
            (UpdateFormat::Text, None) => text::printable(&title) + "\n",
            (UpdateFormat::Text, Some(diff)) => {
                format!("{}\n{}\n", text::printable(&title), diff.render_coloured(ReportFormat::Text)?)
            }
            (UpdateFormat::Markdown, None) => text::markdown(&title) + "\n\n",
            (UpdateFormat::Markdown, Some(diff)) => {
                format!("## {}\n\n{}\n", text::markdown(&title), diff.render(ReportFormat::Markdown)?)
            }
        })
    })?;
    let mut diffs = run.modules.iter().filter_map(|(_, synced)| synced.as_ref().ok()?.diff.as_ref());
    if diffs.any(|diff| fail_on.is_met(diff.summary())) {
        outcome = outcome.max(Outcome::Finding);
    }
    let mut files = String::new();
    if let Some(migration) = &run.migration {
        let diff = if options.dry_run { migration.diff() } else { String::new() };
        files = text::printable(&(diff + &migration.render(MigrationFormat::Text)));
        outcome = outcome.max(migrate::outcome(migration));
    } else if !options.migrate.is_empty() {
        output::warning("your files were not migrated; mend the module that failed, and then run `kcl-export migrate`");
    }
    output::print(&match format {
        UpdateFormat::Json => report.json()?,
        UpdateFormat::Markdown if !files.is_empty() => {
            format!("## Your files\n\n    {}\n\n{}", files.trim_end().replace('\n', "\n    "), report.totals())
        }
        UpdateFormat::Text | UpdateFormat::Markdown => files + &report.totals(),
    })?;
    if !options.dry_run {
        schemas::sync(&project, outcome, &options.load, WriteMode::of(false, options.force))?;
    }
    Ok(outcome)
}

fn title(key: &str, synced: &Synced, is_dry: bool) -> String {
    let (version, has_same_files) = (&synced.version, synced.changes.changed.is_empty());
    match (&synced.moved, is_dry) {
        (Some((from, to)), true) => format!("{key} is out of date: {from} → {to}"),
        (Some((from, to)), false) => format!("Updated {key}: {from} → {to}"),
        _ if synced.is_current() => format!("{key} {version} is up to date"),
        (None, true) if has_same_files => format!("{key} {version} is up to date, but the lock does not pin it yet"),
        (None, false) if has_same_files => format!("{key} {version} is up to date, and the lock now pins it"),
        (None, true) => format!("{key} {version} is the newest version, but its folder needs `kcl-export sync`"),
        (None, false) => format!("Updated {key}"),
    }
}

impl Report<'_> {
    /// Prints each module's warnings and description, or its error.
    fn each(&self, describe: impl Fn(&str, &Synced) -> Result<String>) -> Result<Outcome> {
        let mut outcome = Outcome::Fine;
        if self.run.modules.is_empty() {
            output::warning("kcl-export.toml lists no module; `kcl-export add SOURCE` adds one");
        }
        for (key, synced) in &self.run.modules {
            match synced {
                Ok(synced) => {
                    output::diagnostics(&Vec::from_iter(synced.diagnostics.iter().map(|one| one.within(key))));
                    output::print(&describe(key, synced)?)?;
                }
                Err(error) => outcome = output::error(&error.clone().within(key)),
            }
        }
        output::diagnostics(&self.run.diagnostics);
        Ok(outcome)
    }

    fn status(&self, synced: &Result<Synced>) -> Status {
        match synced {
            Err(_) => Status::Failed,
            Ok(synced) if synced.is_current() && synced.moved.is_none() => Status::UpToDate,
            Ok(_) if self.is_dry => Status::OutOfDate,
            Ok(_) => Status::Changed,
        }
    }

    fn count(&self, status: Status) -> usize {
        self.run.modules.iter().filter(|(_, synced)| self.status(synced) == status).count()
    }

    fn totals(&self) -> String {
        let other = if self.is_dry { Status::OutOfDate } else { Status::Changed };
        let parts = [other, Status::UpToDate, Status::Failed]
            .map(|status| format!("{} {status}", self.count(status)).replace('-', " "));
        // "0 out of date" would look like a finding to someone who searches the output for those words.
        let shown = Vec::from_iter(parts.into_iter().filter(|part| !part.starts_with("0 ")));
        format!(
            "{}{}{}\n",
            count(self.run.modules.len(), "module"),
            if shown.is_empty() { "" } else { ": " },
            shown.join(", ")
        )
    }

    fn json(&self) -> Result<String> {
        let parsed = |text: String| serde_json::from_str::<Value>(&text).unwrap_or_default();
        let row = |(key, outcome): &(String, Result<Synced>)| {
            let status = self.status(outcome).to_string();
            let synced = match outcome {
                Ok(synced) => synced,
                Err(error) => return Ok(json!({"name": key, "status": status, "error": error.to_string()})),
            };
            let (from, to) = synced.moved.clone().unzip();
            Ok(json!({
                "name": key, "status": status, "version": synced.version,
                "folder": (!synced.is_vet_only).then(|| synced.folder.to_string_lossy()),
                "files": Vec::from_iter(synced.changes.changed.iter().map(|(_, path)| path)),
                "repinned": synced.is_repinned, "from": from, "to": to,
                "changes": synced.diff.as_ref().map(|diff| diff.render(ReportFormat::Json).map(parsed)).transpose()?,
                "warnings": Vec::from_iter(synced.diagnostics.iter().map(ToString::to_string)),
            }))
        };
        let json = json!({
            "format": JSON_FORMAT,
            "modules": self.run.modules.iter().map(row).collect::<Result<Vec<_>>>()?,
            "dropped": self.run.dropped,
            "migration": self.run.migration.as_ref().map(|migration| parsed(migration.render(MigrationFormat::Json))),
            "totals": {
                "modules": self.run.modules.len(), "changed": self.count(Status::Changed),
                "out_of_date": self.count(Status::OutOfDate), "up_to_date": self.count(Status::UpToDate),
                "failed": self.count(Status::Failed),
            },
        });
        Ok(format!("{json:#}\n"))
    }
}

pub fn gaps(synced: &Synced) -> String {
    match synced.unenforced {
        n if n == 0 || synced.is_vet_only => String::new(),
        n => format!("; {} not enforced, as its docstrings say", count(n, "constraint")),
    }
}
