//! `kcl-export pack` and `kcl-export publish`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{Outcome, output};
use crate::{
    error::{AtPath, Error, Result},
    files,
    progress::Progress,
    publish::{Artifact, Compression, Destination, Package, Publication, Registry, Status, credentials, digest},
    runtime,
    text::count,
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
    /// The tag (by default the module's version)
    #[arg(long)]
    tag: Option<String>,
    /// Replace a tag that holds other content
    #[arg(long)]
    force: bool,
    /// Check the module and look up the tag, but send nothing
    #[arg(long)]
    dry_run: bool,
    /// Use HTTP without TLS, as OCI_REG_PLAIN_HTTP=on does
    #[arg(long)]
    plain_http: bool,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// The user to log in as
    #[arg(short, long)]
    username: Option<String>,
    /// Read the password or token from standard input
    #[arg(long)]
    password_stdin: bool,
}

impl Module {
    fn read(&self) -> Result<(Package, Artifact)> {
        let package = Package::read(&self.folder)?;
        let artifact = Artifact::new(&package, if self.gzip { Compression::Gzip } else { Compression::None })?;
        Ok((package, artifact))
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
    let (package, artifact) = module.read()?;
    let (path, digest) = (out.join(&artifact.file_name), digest(&artifact.manifest));
    save(&path, &out, &artifact.archive).at(&path)?;
    let (name, version, files) = (&package.name, &package.version, count(package.files.len(), "file"));
    module.report(
        &format!("Packed {name} {version} ({files}) as {}\n  sum: {}\n  digest once published: {digest}\n", path.display(), artifact.sum),
        &json!({"name": name, "version": version, "path": path.to_string_lossy(), "sum": artifact.sum, "digest": digest}),
    )
}

fn save(path: &Path, folder: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut staged = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    staged.write_all(bytes)?;
    Ok(staged.persist(path).map(drop)?)
}

pub fn publish(arguments: PublishArguments) -> Result<Outcome> {
    let (package, artifact) = arguments.module.read()?;
    let destination = Destination::parse(&arguments.reference, arguments.tag.as_ref().unwrap_or(&package.version))?;
    let password = arguments.password_stdin.then(read_password).transpose()?;
    let registry = Registry {
        login: credentials::find(&destination.host, arguments.username, password, &output::warning)?,
        plain_http: arguments.plain_http
            || std::env::var("OCI_REG_PLAIN_HTTP").is_ok_and(|value| value.eq_ignore_ascii_case("on")),
        authorities: arguments.ca_file.as_deref().map(read_authorities).transpose()?,
        destination,
    };
    let publication = Publication {
        package: &package,
        artifact: &artifact,
        registry: &registry,
        force: arguments.force,
        dry_run: arguments.dry_run,
        progress: Progress::OnTerminal,
        warn: &output::warning,
    };
    let (status, digest) = runtime::block_on(publication.run())??;

    let (name, version, destination) = (&package.name, &package.version, &registry.destination);
    let verdict = match status {
        Status::Published => format!("Published {name} {version} to {destination}"),
        Status::Unchanged => format!("Nothing changed: {destination} already holds {name} {version}"),
        Status::WouldPublish => format!("Would publish {name} {version} to {destination}"),
    };
    let (url, tag, command) = (destination.url(), &destination.tag, destination.add_command());
    arguments.module.report(
        &format!("{verdict}\n  digest: {digest}\nUse it with: {command}\n"),
        &json!({
            "status": status, "name": name, "version": version, "url": url, "tag": tag,
            "digest": digest, "sum": artifact.sum, "command": command,
        }),
    )
}

fn read_password() -> Result<String> {
    let password = files::decode("the password", &files::read_stdin()?)?.trim_end_matches(['\r', '\n']).to_owned();
    if password.is_empty() {
        Err(Error::new("--password-stdin", "read nothing", "pipe the password in"))
    } else {
        Ok(password)
    }
}

fn read_authorities(path: &Path) -> Result<Vec<u8>> {
    let pem = files::decode(&path.to_string_lossy(), &files::read(path)?)?.into_owned();
    if pem.contains("BEGIN CERTIFICATE") {
        return Ok(pem.into());
    }
    Err(Error::new(path.display(), "holds no certificate", "pass a PEM file, with a BEGIN CERTIFICATE line"))
}
