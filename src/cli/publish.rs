//! `kcl-export pack` and `kcl-export publish`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{self, Outcome};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text::count,
    },
    document::decode,
    io::files,
    ops::{
        pack::{Compression, Package},
        publish::{Publication, PublishOptions, PublishStatus},
    },
};

const EXAMPLES: &str = "\
Examples:
  kcl-export publish out/widgets oci://registry.example.com/kcl/widgets
  echo \"$TOKEN\" | kcl-export publish out/widgets oci://registry.example.com/kcl/widgets -u ci --password-stdin

Without --username, the login comes from KCL_EXPORT_USERNAME and KCL_EXPORT_PASSWORD, then from kpm's
credentials, then from Docker's.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
struct Module {
    /// The folder that holds kcl.mod
    #[arg(value_name = "MODULE_DIR")]
    folder: PathBuf,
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
    #[command(flatten)]
    module: Module,
    /// The folder for the archive
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct PublishArguments {
    #[command(flatten)]
    module: Module,
    /// The repository to publish to
    #[arg(value_name = "oci://HOST/PATH")]
    reference: String,
    #[command(flatten)]
    options: PublishOptions,
    /// Read the password or token from standard input
    #[arg(long)]
    password_stdin: bool,
}

impl Module {
    fn read(&self) -> Result<Package> {
        Package::read(&self.folder, if self.gzip { Compression::Gzip } else { Compression::None })
    }

    fn report(&self, text: &str, json: &serde_json::Value) -> Result<Outcome> {
        match self.format {
            Format::Text => output::print(text),
            Format::Json => output::print(&format!("{json:#}\n")),
        }
        .map(|()| Outcome::Fine)
    }
}

pub fn pack(PackArguments { module, out }: PackArguments) -> Result<Outcome> {
    let package = module.read()?;
    let (path, sum, digest) = (package.save(out)?, package.sum(), package.digest());
    let (name, version, files) = (package.name(), package.version(), count(package.files().count(), "file"));
    module.report(
        &format!(
            "Packed {name} {version} ({files}) as {}\n  sum: {sum}\n  digest once published: {digest}\n",
            path.display()
        ),
        &json!({"name": name, "version": version, "path": path.to_string_lossy(), "sum": sum, "digest": digest}),
    )
}

pub fn publish(
    PublishArguments { module, reference, mut options, password_stdin }: PublishArguments,
) -> Result<Outcome> {
    let package = module.read()?;
    options.password = password_stdin.then(read_password).transpose()?;
    let Publication { status, url, tag, digest, diagnostics } = package.publish(&reference, &options)?;
    output::diagnostics(&diagnostics);
    let (name, version, command) = (package.name(), package.version(), format!("kcl mod add {url} --tag {tag}"));
    let verdict = match status {
        PublishStatus::Published => format!("Published {name} {version} to {url}:{tag}"),
        PublishStatus::Unchanged => format!("Nothing changed: {url}:{tag} already holds {name} {version}"),
        PublishStatus::WouldPublish => format!("Would publish {name} {version} to {url}:{tag}"),
    };
    module.report(
        &format!("{verdict}\n  digest: {digest}\nUse it with: {command}\n"),
        &json!({
            "status": status, "name": name, "version": version, "url": url, "tag": tag,
            "digest": digest, "sum": package.sum(), "command": command,
        }),
    )
}

fn read_password() -> Result<String> {
    let password = decode("the password", &files::read_stdin()?)?.trim_end_matches(['\r', '\n']).to_owned();
    if password.is_empty() {
        return Err(ErrorKind::Usage.error("--password-stdin", "read nothing", "pipe the password in"));
    }
    Ok(password)
}
