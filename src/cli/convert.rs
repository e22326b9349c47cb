//! `kcl-export convert`.

use std::path::PathBuf;

use super::output::{self, Outcome};
use crate::{
    base::{
        error::Result,
        text::{self, count},
    },
    ops::{
        convert::{Conversion, ConvertOptions},
        project::Project,
    },
    vet::report::VetFormat,
};

const EXAMPLES: &str = "\
Examples:
  kcl-export convert deploy/ --module out/k8s --module out/gateway --out app
  helm template ./chart | kcl-export convert -
  kubectl get deployment web -o yaml | kcl-export convert - --clean
  kcl-export convert values.yaml --module out/chart --schema Values";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file of objects, a folder of such files, or -
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: ConvertOptions,
}

pub fn run(Arguments { paths, mut options }: Arguments) -> Result<Outcome> {
    if let Some(project) = Project::find(".").ok().filter(|_| options.module.is_empty()) {
        options.module = project.module_folders()?;
    }
    let conversion = Conversion::run(paths, &options)?;
    let vet = conversion.vet();
    let findings = if vet.findings().is_empty() { String::new() } else { vet.render_coloured(VetFormat::Text) };
    if let Some(folder) = &options.out {
        conversion.write()?;
        let (objects, files) = (count(conversion.objects(), "object"), count(conversion.files().count(), "file"));
        let summary =
            format!("Converted {objects} to {files} in {0}\nPrint them with: kcl run {0}\n", folder.display());
        output::diagnostics(conversion.diagnostics());
        output::print(&(findings + &text::printable(&summary)))?;
    } else {
        conversion.files().try_for_each(|(_, code)| output::print_code(code))?;
        output::diagnostics(conversion.diagnostics());
        output::print_aside(&findings);
    }
    Ok(if vet.summary().errors > 0 { Outcome::Finding } else { Outcome::Fine })
}
