//! `vet`: the server's verdict on the user's own objects.

use std::{
    collections::HashSet,
    fmt,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde_json::Value;

use super::{api::Api, rules, waivers::Waivers};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::Warning,
    },
    document::{Part, each_chunk},
    io::manifests::ManifestFile,
    model::{Definition, Model, Notation},
    read,
    vet::{
        Catalog, Finding, Judge, Skip, Tally,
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

/// Judges values in memory. It is made once, and any number of threads can share it.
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
        self.judge(None).value(object.clone())
    }

    /// The same for a value of the schema with this name.
    pub fn vet_as(&self, schema: &str, value: &Value) -> Result<Vec<Finding>> {
        Ok(self.judge(Some(self.0.named(schema)?)).value(value.clone()))
    }

    fn judge<'v>(&'v self, schema: Option<&'v Definition>) -> Judge<'v> {
        Judge { catalog: &self.0, schema, skips_unknown: false, expects_objects: true, is_strict: false }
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
    report: Report,
    warnings: Vec<Warning>,
}

impl Vet {
    /// Each path is a file, a folder or `-`. CRDs among them serve as sources too.
    pub fn run<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, api: &Api, options: &VetOptions) -> Result<Self> {
        let mut waivers = Waivers::read(&options.ignore)?;
        let files = paths.into_iter().map(|path| ManifestFile::all_at(path.as_ref())).collect::<Result<Vec<_>>>()?;
        let (mut files, mut seen): (Vec<_>, _) = (files.into_iter().flatten().collect(), HashSet::new());
        files.retain(|file| seen.insert(file.path.clone()));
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

/// What a first reading of a file finds, since a CRD may come after its objects.
#[derive(Default)]
struct Preview {
    crds: Vec<Result<Definition>>,
    patches: Vec<PathBuf>,
}

fn preview(file: &mut ManifestFile) -> Result<Preview> {
    let (mut found, name, path) = (Preview::default(), file.name.clone(), file.path.clone());
    // What is wrong with the text is found again when it is judged.
    let _ = each_chunk(&name, file.open()?, |text| {
        found.crds.extend(read::crds_among(text));
        if is_kustomization(&path) {
            found.patches.extend(
                read::patches_of(text).iter().filter_map(|patch| path.with_file_name(patch).canonicalize().ok()),
            );
        }
    });
    Ok(found)
}

fn catalog(mut model: Model, options: &VetOptions, warnings: &mut Vec<Warning>) -> Result<Catalog> {
    warnings.extend(rules::add(&mut model, options.kubernetes_version.as_deref(), &options.overlay, true)?);
    Ok(Catalog::new(model))
}

fn is_kustomization(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("kustomization"))
}

fn judge_all(
    files: &mut [ManifestFile],
    api: &Api,
    options: &VetOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Tally> {
    let mut previews: Vec<Preview> =
        files.par_iter_mut().map(preview).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
    let patches: HashSet<PathBuf> = previews.iter_mut().flat_map(|one| one.patches.drain(..)).collect();
    let is_patch =
        |file: &ManifestFile| !patches.is_empty() && file.path.canonicalize().is_ok_and(|path| patches.contains(&path));
    let (mut tally, mut versions, mut model) = (Tally::default(), Vec::new(), api.model.clone());
    for (file, preview) in files.iter().zip(previews).filter(|(file, _)| !is_patch(file)) {
        for version in preview.crds {
            match version {
                Ok(definition) => versions.push(definition),
                Err(error) => tally.findings.push(Finding::unreadable("definition", &file.name, &error)),
            }
        }
    }
    read::apply_crds(&mut model, versions)?;
    if model.definitions.is_empty() && tally.findings.is_empty() {
        return Err(ErrorKind::Usage.error(
            "--against",
            "is missing, and the files hold no CRD",
            "name a source, such as --against k8s:1.36",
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
    let judge_file = |file: &mut ManifestFile| match () {
        () if is_patch(file) => Ok(Tally::skipping(Skip::Patch)),
        () if is_kustomization(&file.path) && schema.is_none() => Ok(Tally::skipping(Skip::Kustomization)),
        () => judge_file(file, Judge { expects_objects: file.is_named, ..judge }),
    };
    for more in files.par_iter_mut().map(judge_file).collect::<Vec<_>>() {
        tally.absorb(more?);
    }
    // Freeing a large model takes as long as judging a few files.
    rayon::spawn(move || drop(catalog));
    Ok(tally)
}

fn judge_file(file: &mut ManifestFile, judge: Judge) -> Result<Tally> {
    let (mut tally, name) = (Tally::default(), file.name.clone());
    match each_chunk(&name, file.open()?, |text| tally.absorb(judge.text(text))) {
        Err(error) if error.kind() == ErrorKind::Syntax => {
            tally.findings.push(Finding::unreadable("syntax", &name, &error))
        }
        outcome => outcome?,
    }
    // To Helm, an empty file gives no values, which a chart may refuse.
    if tally.objects + tally.findings.len() == 0 && judge.schema.is_some_and(|one| one.notation == Notation::Values) {
        return Ok(judge.text(Part { file: &name, text: "{}", line: 1, column: 1 }));
    }
    Ok(tally)
}
