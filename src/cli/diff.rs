//! `kcl-export diff`.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use super::{Outcome, output, sources::Sources};
use crate::{
    diff::{
        self, Scope, Side, Summary, Timeline,
        report::{Format, Report},
    },
    error::Result,
    files,
    model::{Filter, Model},
    source::{Operand, manifests},
};

const EXAMPLES: &str = "\
Examples:
  kcl-export diff k8s:1.28 k8s:1.36
  kcl-export diff cluster: k8s:1.36 --manifests deploy/
  kcl run | kcl-export diff crds-old/ crds-new/ --manifests -
  kcl-export diff k8s:1.32 k8s:1.34 k8s:1.36 --format html > report.html";

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Breaking,
    Warning,
    Any,
    Never,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The source to start from: anything that `generate` reads
    old: OsString,
    /// The source to compare it with, and any later ones
    #[arg(required = true)]
    new: Vec<OsString>,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Report only what the objects in this file, folder or - use
    #[arg(long, value_name = "PATH")]
    manifests: Vec<PathBuf>,
    /// The mildest finding that makes the exit code 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "breaking")]
    fail_on: FailOn,
    /// Waive the findings whose ids this file lists, one a line
    #[arg(long, value_name = "FILE")]
    ignore: Vec<PathBuf>,
    /// Compare only the kinds whose group/version/Kind matches this glob
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out the kinds whose group/version/Kind matches this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// List additions too, and shorten nothing
    #[arg(long)]
    all: bool,
    /// Compare each kind's status too
    #[arg(long)]
    status: bool,
    /// Report changed descriptions too
    #[arg(long)]
    descriptions: bool,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let operands = Operand::parse_all([&arguments.old].into_iter().chain(&arguments.new))?;
    let piped = arguments.manifests.iter().filter(|path| *path == "-").map(|path| path.as_os_str());
    Operand::parse_all(piped.chain(operands.contains(&Operand::Stdin).then_some("-".as_ref())))?;
    let filter = Filter::new(&arguments.include, &arguments.exclude)?;
    let mut waivers = read_waivers(&arguments.ignore)?;
    let objects = arguments.manifests.iter().map(|path| manifests::read(path)).collect::<Result<Vec<_>>>()?;
    let objects = (!objects.is_empty()).then(|| objects.into_iter().flatten().collect::<Vec<_>>());

    // One after the other, so that only one source's text is in memory at a time.
    let load = |operand| arguments.sources.load(std::slice::from_ref(operand), &filter).map(|(model, _)| model);
    // The process is about to end, so they are not freed.
    let models = ManuallyDrop::new(operands.iter().map(load).collect::<Result<Vec<Model>>>()?);
    filter.check(&models.iter().collect::<Vec<_>>())?.iter().for_each(|remark| output::note(remark));
    let sides: Vec<Side> = labels(&operands)
        .into_iter()
        .zip(models.iter())
        .map(|(label, model)| Side::new(label, model, &filter))
        .collect();

    let scope = Scope { status: arguments.status, descriptions: arguments.descriptions };
    let mut steps: Vec<_> =
        sides.windows(2).map(|pair| diff::compare(&pair[0], &pair[1], scope, objects.as_deref())).collect();
    for step in &mut steps {
        step.settle(&mut |id| waivers.get_mut(id).map(|is_used| *is_used = true).is_some());
    }
    waivers
        .iter()
        .filter(|(_, is_used)| !**is_used)
        .for_each(|(id, _)| output::note(&format!("--ignore lists {id}, which was not found")));
    let fails = steps.iter().any(|step| arguments.fail_on.is_met(step.summary));
    output::print(&Report { steps, timeline: Timeline::new(&sides), all: arguments.all }.render(arguments.format)?)?;
    Ok(if fails { Outcome::Finding } else { Outcome::Fine })
}

impl FailOn {
    fn is_met(self, Summary { breaking, warning, safe, .. }: Summary) -> bool {
        match self {
            Self::Breaking => breaking > 0,
            Self::Warning => breaking + warning > 0,
            Self::Any => breaking + warning + safe > 0,
            Self::Never => false,
        }
    }
}

/// Each id, and whether it has waived anything yet. What follows an id on its line is a comment.
fn read_waivers(paths: &[PathBuf]) -> Result<BTreeMap<String, bool>> {
    let mut waivers = BTreeMap::new();
    for path in paths {
        let bytes = files::read(path)?;
        let text = files::decode(&path.to_string_lossy(), &bytes)?;
        let ids = text.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| !word.starts_with('#'));
        // The text report shows ids in brackets, which get copied along.
        waivers.extend(
            ids.map(|id| (id.strip_prefix('[').and_then(|id| id.strip_suffix(']')).unwrap_or(id).to_owned(), false)),
        );
    }
    Ok(waivers)
}

/// The last part of each path, if that tells them apart.
fn labels(operands: &[Operand]) -> Vec<String> {
    let short = |operand: &Operand| match operand {
        Operand::Path(path) => Path::new(path.file_name().unwrap_or(path.as_os_str())).display().to_string(),
        other => other.to_string(),
    };
    let are_distinct = operands.iter().map(short).collect::<BTreeSet<_>>().len() == operands.len();
    operands.iter().map(|operand| if are_distinct { short(operand) } else { operand.to_string() }).collect()
}
