//! `vet`: the server's verdict on the user's own objects.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{api::Api, rules::RuleFlags, waivers::Waivers};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::Warning,
    },
    manifests::{self, ManifestFile, ManifestFiles, Unreadable},
    model::{Definition, Stated},
    read,
    vet::{
        Catalog, Finding, Judge, Tally,
        report::{Report, VetFormat, VetSummary},
    },
};

/// How to vet. Each field is the flag of the same name of `kcl-export vet`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct VetOptions {
    /// The schema of documents that have no apiVersion and kind
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub schema: Option<String>,
    /// The release whose rules built-in kinds get (by default the sources' own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y"))]
    pub kubernetes_version: Option<String>,
    /// Add the rules in this file to the definitions
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
    /// Count the objects of a kind that no source has, instead of failing on them
    #[cfg_attr(feature = "cli", arg(long))]
    pub skip_unknown: bool,
    /// Fail on whatever could not be judged
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
    /// Waive the findings whose ids this file lists, one a line
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ignore: Vec<PathBuf>,
}

/// Judges values in memory. It is made once, and any number of threads can share it. The work runs on
/// the library's own threads, whose stacks have room for deep values.
///
/// ```
/// use kcl_export::{Api, Validator, VetOptions};
///
/// let api = Api::parse("api", "definitions: {Order: {properties: {size: {minimum: 1}}}}")?;
/// let validator = Validator::new(&api, &VetOptions::default())?;
/// let findings = validator.vet_as("Order", &serde_json::json!({"size": 0}))?;
/// assert_eq!((&*findings[0].path, &*findings[0].message), ("size", "must be at least 1, got 0"));
/// # Ok::<(), kcl_export::Error>(())
/// ```
pub struct Validator(Catalog);

impl Validator {
    /// Of the options, it takes `kubernetes_version` and `overlay`. Rules are compiled when they are first needed.
    pub fn new(api: &Api, options: &VetOptions) -> Result<Self> {
        threads::on_pool(|| Ok(Self(catalog(api.model.clone(), options, &mut Vec::new())?)))
    }

    /// Every fault of an object, which finds its schema by `apiVersion` and `kind`. What was not judged is a warning.
    pub fn vet(&self, object: &Value) -> Vec<Finding> {
        // `new` has run on the pool, so it has started. If not, the object must still not pass.
        self.judge_on_pool(None, object)
            .unwrap_or_else(|error| vec![Finding::unreadable("not-judged", Unreadable::new("", &error))])
    }

    /// The same for a value of the schema with this name.
    pub fn vet_as(&self, schema: &str, value: &Value) -> Result<Vec<Finding>> {
        self.judge_on_pool(Some(self.0.named(schema)?), value)
    }

    /// Copying, judging and freeing a value all recurse, and the caller's stack may be too small for a deep value.
    fn judge_on_pool(&self, schema: Option<&Definition>, value: &Value) -> Result<Vec<Finding>> {
        let judge = Judge { catalog: &self.0, schema, skips_unknown: false, expects_objects: true, is_strict: false };
        threads::on_pool(|| Ok(judge.value(value.clone())))
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}

/// The findings in some files.
///
/// ```
/// use kcl_export::{Api, Vet, VetFormat, VetOptions};
///
/// let vet = Vet::run(["examples/deploy"], &Api::load(["examples/crds"])?, &VetOptions::default())?;
/// assert_eq!(vet.summary().errors, 0);
/// assert!(vet.render(VetFormat::Text).starts_with("Vetted 1 object"));
/// # Ok::<(), kcl_export::Error>(())
/// ```
#[derive(Debug)]
pub struct Vet {
    pub(super) report: Report,
    pub(super) warnings: Vec<Warning>,
}

impl Vet {
    /// Each path is a file, a folder or `-`. CRDs among them serve as sources too.
    pub fn run<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, api: &Api, options: &VetOptions) -> Result<Self> {
        let mut waivers = Waivers::read(&options.ignore)?;
        let mut files = ManifestFiles::find(paths)?.files;
        if options.strict
            && let Some(warning) = api.diagnostics().iter().find(|one| one.is_a_gap())
        {
            return Err(ErrorKind::Strict.error("--strict", warning, "mend that source, or drop --strict"));
        }
        let mut warnings = Vec::new();
        let mut tally = threads::on_pool(|| judge_all(&mut files, api, options, &mut warnings))?;
        if tally.objects + tally.findings.len() + tally.unjudged.len() == 0 {
            let advice =
                "pass rendered YAML or JSON, such as the output of `helm template`, or name a schema with --schema";
            return Err(ErrorKind::Usage.error("the files", "hold no object with an apiVersion and a kind", advice));
        }
        let found = tally.findings.len();
        tally.findings.retain(|finding| !waivers.waives(&finding.id) & !waivers.waives(finding.general_id()));
        let report = Report {
            ignored: found - tally.findings.len(),
            files: files.into_iter().map(|file| file.name).collect(),
            tally,
        };
        warnings.extend(waivers.unused());
        Ok(Self { report, warnings })
    }

    /// Its counts.
    pub fn summary(&self) -> VetSummary {
        self.report.summary()
    }

    /// In the order of the files and their lines.
    pub fn findings(&self) -> &[Finding] {
        &self.report.tally.findings
    }

    /// The report, as the command line prints it.
    pub fn render(&self, format: VetFormat) -> String {
        let text = self.render_coloured(format);
        if format == VetFormat::Text { anstream::adapter::strip_str(&text).to_string() } else { text }
    }

    /// The same, with a terminal's colours in the text format.
    pub fn render_coloured(&self, format: VetFormat) -> String {
        self.report.render(format)
    }

    /// What the user should know about the options.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }
}

pub(super) fn catalog(model: Stated, options: &VetOptions, warnings: &mut Vec<Warning>) -> Result<Catalog> {
    let flags = RuleFlags { release: options.kubernetes_version.as_deref(), overlays: &options.overlay };
    let (model, note) = flags.amend(model, true)?;
    warnings.extend(note);
    Ok(Catalog::new(model))
}

fn judge_all(
    files: &mut [ManifestFile],
    api: &Api,
    options: &VetOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Tally> {
    // CRDs are read in a pass of their own, since a CRD may come after its objects.
    let crds_by_file: Vec<_> = threads::map(&mut *files, manifests::crds_in);
    let mut tally = Tally::default();
    let mut versions = Vec::new();
    for (file, crds) in files.iter().zip(crds_by_file) {
        for version in crds {
            match version {
                Ok(definition) => versions.push(definition),
                Err(error) => {
                    tally.findings.push(Finding::unreadable("definition", Unreadable::new(&file.name, &error)))
                }
            }
        }
    }
    let mut model = api.model.clone();
    read::apply_crds(&mut model, versions)?;
    if model.definitions.is_empty() && tally.findings.is_empty() {
        return Err(ErrorKind::Usage.error(
            "--against",
            "is missing, and the files hold no CRD",
            "name a source, such as --against k8s:1.36, or run `kcl-export add --for PATH`",
        ));
    }
    let catalog = catalog(model, options, warnings)?;
    let schema = options.schema.as_deref().map(|name| catalog.named(name)).transpose()?.or(catalog.only_root());
    let judge = Judge {
        catalog: &catalog,
        schema,
        skips_unknown: options.skip_unknown,
        expects_objects: false,
        is_strict: options.strict,
    };
    let judge_file = |file: &mut ManifestFile| Judge { expects_objects: file.is_named, ..judge }.file(file);
    for more in threads::map(files, judge_file) {
        tally.absorb(more?);
    }
    // Freeing a large model takes as long as judging a few files.
    rayon::spawn(move || drop(catalog));
    Ok(tally)
}
