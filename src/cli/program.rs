//! The commands, and the exit code.

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

#[cfg(feature = "oci")]
use super::publish;
use super::{
    add, bars, convert, diff, explain, generate, migrate,
    output::{self, Outcome},
    project, schemas, vet,
};
use crate::base::{
    error::{ErrorKind, Result},
    progress, threads,
};

const JOBS: [(&str, &[&str]); 6] = [
    ("Write KCL", &["generate", "convert"]),
    ("Check and edit YAML", &["vet", "explain", "schemas"]),
    ("Upgrade", &["diff", "migrate"]),
    ("Keep a project's modules current", &["add", "sync", "update"]),
    ("Share a module", &["publish", "pack"]),
    ("Set up a shell", &["completions", "man"]),
];

const EXAMPLES: &str = "\
Examples:
  kcl-export add k8s:1.36
  kcl-export update --dry-run
  kcl-export generate crds/ --name widgets --module-version 1.2.0
  kcl-export publish out/widgets oci://registry.example.com/kcl/widgets
  kcl-export convert deploy/ --module out/k8s --out app
  kcl-export vet deploy/ --against k8s:1.36 --against crds/
  kcl-export diff k8s:1.33 k8s:1.36 --manifests deploy/
  kcl-export migrate deploy/ --from k8s:1.33 --to k8s:1.36

Exit codes: 0 fine, 1 a finding (drift, an invalid object, a breaking change), 2 could not do the job.";

/// Turn Kubernetes API definitions into KCL modules, publish them and diff them
#[derive(Parser)]
#[command(name = "kcl-export", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Add a module to the project file, and generate it
    Add(add::Arguments),
    /// Generate all the project's modules from their pinned sources
    Sync(project::SyncArguments),
    /// Move the project's modules to later versions, and show what changes
    Update(project::UpdateArguments),
    /// Generate a KCL module from API definitions
    Generate(generate::Arguments),
    /// Convert YAML manifests to typed KCL
    Convert(convert::Arguments),
    /// Give the API server's verdict on manifests, offline
    Vet(vet::Arguments),
    /// Show the docs, type, default and rules of a field
    Explain(explain::Arguments),
    /// Write JSON Schemas for an editor
    Schemas(schemas::Arguments),
    /// Show what breaks between two versions of an API, and whether it touches your objects
    Diff(diff::Arguments),
    /// Carry manifests and KCL programs from one version of an API to another
    Migrate(migrate::Arguments),
    /// Write a module's archive to a file
    #[cfg(feature = "oci")]
    Pack(publish::PackArguments),
    /// Publish a module to an OCI registry
    #[cfg(feature = "oci")]
    Publish(publish::PublishArguments),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page, or that of one command
    Man {
        /// A command, such as generate
        command: Option<String>,
    },
}

/// The `kcl-export` program. It is public for the binary's sake, and no part of the library's interface.
pub fn run() -> ExitCode {
    let matches = with_commands_by_job(Cli::command()).get_matches();
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    let _ = progress::WATCHER.set(bars::start);
    ExitCode::from(threads::on_pool(|| execute(command)).unwrap_or_else(|error| output::error(&error)) as u8)
}

/// clap lists all commands under one heading.
fn with_commands_by_job(program: clap::Command) -> clap::Command {
    let (heading, literal) = (*program.get_styles().get_header(), *program.get_styles().get_literal());
    let mut listing = String::new();
    for (job, names) in JOBS {
        let row = |command: &clap::Command| {
            format!("  {literal}{:<13}{literal:#}{}\n", command.get_name(), command.get_about().unwrap_or_default())
        };
        let rows: String = names.iter().filter_map(|name| program.find_subcommand(name)).map(row).collect();
        listing += &if rows.is_empty() { rows } else { format!("{heading}{job}:{heading:#}\n{rows}\n") };
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

fn execute(command: Command) -> Result<Outcome> {
    let mut text = Vec::new();
    match command {
        Command::Add(arguments) => return add::run(arguments),
        Command::Sync(arguments) => return project::sync(arguments),
        Command::Update(arguments) => return project::update(arguments),
        Command::Generate(arguments) => return generate::run(arguments),
        Command::Convert(arguments) => return convert::run(arguments),
        Command::Vet(arguments) => return vet::run(arguments),
        Command::Explain(arguments) => return explain::run(arguments),
        Command::Schemas(arguments) => return schemas::run(arguments),
        Command::Diff(arguments) => return diff::run(arguments),
        Command::Migrate(arguments) => return migrate::run(arguments),
        #[cfg(feature = "oci")]
        Command::Pack(arguments) => return publish::pack(arguments),
        #[cfg(feature = "oci")]
        Command::Publish(arguments) => return publish::publish(arguments),
        Command::Completions { shell } => clap_complete::generate(shell, &mut Cli::command(), "kcl-export", &mut text),
        Command::Man { command } => text = manual(command.as_deref())?,
    }
    output::print(&String::from_utf8_lossy(&text)).map(|()| Outcome::Fine)
}

fn manual(name: Option<&str>) -> Result<Vec<u8>> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let unknown = |name| ErrorKind::Usage.error(name, "is no command", "see `kcl-export --help`");
    let command = name.map_or(Ok(&program), |name| program.find_subcommand(name).ok_or_else(|| unknown(name)))?;
    let mut page = Vec::new();
    let _ = clap_mangen::Man::new(command.clone())
        .source(concat!("kcl-export ", env!("CARGO_PKG_VERSION")))
        .render(&mut page);
    Ok(page)
}
