//! `kcl-export pack` and `kcl-export publish`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{self, Outcome};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text::count,
    },
    document::decode,
    io::files,
    ops::{
        pack::{Compression, Package},
        project::Project,
        publication::{Publication, PublishOptions, PublishStatus},
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export publish out/widgets oci://registry.example.com/kcl/widgets
  kcl-export publish --bump
  kcl-export publish cert-manager --releases 1.x
  kcl-export publish --semver --dry-run
  echo \"$TOKEN\" | kcl-export publish out/widgets oci://registry.example.com/kcl/widgets -u ci --password-stdin

Without --username, the login comes from KCL_EXPORT_USERNAME and KCL_EXPORT_PASSWORD, then from kpm's
credentials, then from Docker's and Helm's.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
struct Form {
    /// Compress the archive. Flux needs this; KCL's language SDKs cannot read it
    #[arg(long)]
    gzip: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  kcl-export pack out/widgets --out dist")]
pub struct PackArguments {
    /// The folder that holds kcl.mod
    #[arg(value_name = "MODULE_DIR")]
    folder: PathBuf,
    #[command(flatten)]
    form: Form,
    /// The folder for the archive
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct PublishArguments {
    /// A module's folder and oci://HOST/PATH, or names of the project's modules (by default all that have a registry)
    #[arg(value_name = "MODULE_DIR REPOSITORY | NAME")]
    targets: Vec<PathBuf>,
    /// Publish all the project's modules, as without arguments
    #[arg(long, conflicts_with_all = ["targets", "tag"])]
    all: bool,
    #[command(flatten)]
    form: Form,
    #[command(flatten)]
    options: PublishOptions,
    /// Read the password or token from standard input
    #[arg(long)]
    password_stdin: bool,
}

impl Form {
    fn compression(&self) -> Compression {
        if self.gzip { Compression::Gzip } else { Compression::None }
    }

    fn print(&self, text: &str, json: &Value) -> Result<()> {
        match self.format {
            Format::Text => output::print(text),
            Format::Json => output::print(&format!("{json:#}\n")),
        }
    }
}

pub fn pack(PackArguments { folder, form, out }: PackArguments) -> Result<Outcome> {
    let package = Package::read(folder, form.compression())?;
    let (path, sum, digest) = (package.save(out)?, package.sum(), package.digest());
    let (name, version, files) = (package.name(), package.version(), count(package.files().count(), "file"));
    form.print(
        &format!(
            "Packed {name} {version} ({files}) as {}\n  sum: {sum}\n  digest once published: {digest}\n",
            path.display()
        ),
        &json!({"name": name, "version": version, "path": path.to_string_lossy(), "sum": sum, "digest": digest}),
    )
    .map(|()| Outcome::Fine)
}

pub fn publish(
    PublishArguments { targets, form, mut options, password_stdin, .. }: PublishArguments,
) -> Result<Outcome> {
    options.password = password_stdin.then(read_password).transpose()?;
    // No module's name has a slash or a colon.
    if let [folder, repository] = &targets[..]
        && let Some(repository) = repository.to_str().filter(|text| text.contains(['/', ':']))
    {
        let package = Package::read(folder, form.compression())?;
        let (text, json, outcome) = report(&package, package.publish(repository, &options)?);
        return form.print(&text, &json).map(|()| outcome);
    }
    options.modules = targets.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let or_folder = |error: Error| error.or_try("name a module's folder and oci://HOST/PATH");
    let (mut all, mut count, mut worst) = (Vec::new(), 0, Outcome::Fine);
    let each = |key: &str, published: Result<(Package, Publication)>| {
        let (text, json, outcome) = match published {
            Ok((package, publication)) => report(&package, publication),
            Err(error) => {
                let json = json!({"status": "failed", "name": key, "error": error.to_string()});
                (String::new(), json, output::error(&error.within(key)))
            }
        };
        (worst, count) = (worst.max(outcome), count + 1);
        match form.format {
            Format::Text => worst = output::print(&text).map_or_else(|error| output::error(&error), |()| worst),
            Format::Json => all.push(json),
        }
    };
    Project::find(".").map_err(or_folder)?.publish_each(form.compression(), &options, each)?;
    let closing = if count == 0 { "Nothing to publish: the registry has every release in the range\n" } else { "" };
    form.print(closing, &all.into()).map(|()| worst)
}

fn report(
    package: &Package,
    Publication { status, url, tag, version, sum, digest, since, diagnostics }: Publication,
) -> (String, Value, Outcome) {
    output::diagnostics(&diagnostics);
    let (name, command) = (package.name(), format!("kcl mod add {url} --tag {tag}"));
    let (since, usage) = (since.as_ref(), format!("  digest: {digest}\nUse it with: {command}"));
    let needed = since.and_then(|since| since.needed_version.as_deref());
    let verdict = match status {
        PublishStatus::Published => format!("Published {name} {version} to {url}:{tag}\n{usage}"),
        PublishStatus::Unchanged => format!("Nothing changed: {url}:{tag} already holds {name} {version}\n{usage}"),
        PublishStatus::WouldPublish => format!("Would publish {name} {version} to {url}:{tag}\n{usage}"),
        PublishStatus::Refused => format!(
            "Refused {name} {tag}, whose version promises no breaking change; nothing was sent\n  try: publish it as {}, let --bump choose the version, or waive the changes with --ignore",
            needed.unwrap_or_default()
        ),
    };
    let changes = since.map(|since| format!("\nChanges since {}\n{}", since.previous, since.text)).unwrap_or_default();
    let json = json!({
        "status": status, "name": name, "version": version, "url": url, "tag": tag,
        "digest": digest, "sum": sum, "command": command,
        "previous": since.map(|since| &since.previous), "needed_version": needed,
        "changes": since.map(|since| &since.json), "notes": since.map(|since| &since.markdown),
    });
    (
        format!("{verdict}\n{changes}"),
        json,
        if status == PublishStatus::Refused { Outcome::Finding } else { Outcome::Fine },
    )
}

fn read_password() -> Result<String> {
    let password = decode("the password", &files::read_stdin()?)?.trim_end_matches(['\r', '\n']).to_owned();
    if password.is_empty() {
        return Err(ErrorKind::Usage.error("--password-stdin", "read nothing", "pipe the password in"));
    }
    Ok(password)
}
