//! One run over the user's files.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{
    base,
    charts::Charts,
    context::{Clusters, Context},
    definitions,
    inputs::Inputs,
    options::VetOptions,
    values,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::Warning,
    },
    manifests::{ManifestFile, Purpose, Unreadable},
    model::{Filter, Notation},
    ops::{api::Api, waivers::Waivers},
    vet::{
        Base, Catalog, Finding, Judge, Severity, Sightings, Skip, Tally, UnknownKinds,
        report::{Report, VetFormat, VetSummary},
    },
};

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
    pub(in crate::ops) report: Report,
    pub(in crate::ops) warnings: Vec<Warning>,
}

impl Vet {
    /// Each path is a file, a folder or `-`. CRDs among them serve as sources too.
    pub fn run<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, api: &Api, options: &VetOptions) -> Result<Self> {
        let mut waivers = Waivers::read(&options.ignore)?;
        waivers.add(&options.waive);
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        if options.strict
            && let Some(warning) = api.diagnostics().iter().find(|one| one.is_a_gap())
        {
            return Err(ErrorKind::Strict.error("--strict", warning, "mend that source, or drop --strict"));
        }
        let mut warnings = Vec::new();
        let (mut tally, files) = threads::on_pool(|| vet(&paths, api, options, &mut warnings))?;
        let has_left_out = [Skip::Excluded, Skip::Kind].iter().any(|what| tally.skipped.contains_key(what));
        if tally.objects + tally.findings.len() + tally.unjudged.len() == 0 && !has_left_out {
            let advice = "pass --render for a chart or a kustomization, or name a schema with --schema";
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

/// What the objects are judged among.
struct Setting {
    kinds: Filter,
    charts: Charts,
    context: Context,
    base: Option<Base>,
}

fn vet(
    paths: &[PathBuf],
    api: &Api,
    options: &VetOptions,
    warnings: &mut Vec<Warning>,
) -> Result<(Tally, Vec<ManifestFile>)> {
    let (kinds, context) = (Filter::new(&[], &options.skip_kind)?, Context::read(options)?);
    let kubernetes = options.kubernetes_version.as_deref().and_then(|text| text.parse().ok()).or(api.model.release);
    let mut inputs = Inputs::read(paths, options)?;
    let charts = Charts::prepare(&inputs, options, kubernetes)?;
    let (base, faulty) = options
        .base
        .as_ref()
        .map(|old| base::read(old, paths, &inputs, &charts, options, kubernetes))
        .transpose()?
        .unzip();
    let (mut model, of_definitions) = definitions::with_crds(&inputs, &charts.renderings, &context, api, options)?;
    let setting = Setting { kinds, charts, context, base };
    let mut has_asked_catalogs = options.catalog.is_empty();
    loop {
        warnings.clear();
        let for_later = (!has_asked_catalogs).then(|| model.clone());
        let catalog = definitions::catalog(model, options, warnings)?;
        let mut tally = judge_all(&mut inputs, &setting, &catalog, options)?;
        // Only now is it known which kinds the files have. If a catalog has any of them, all is judged again.
        if let Some(mut enlarged) = for_later
            && definitions::add_from_catalogs(
                &mut enlarged,
                tally.unknown_kinds.iter().filter(|gvk| !catalog.rules_out(gvk)),
                options,
            )?
        {
            (model, has_asked_catalogs) = (enlarged, true);
            continue;
        }
        tally.findings.splice(0..0, of_definitions);
        faulty
            .iter()
            .flatten()
            .for_each(|place| tally.leave_unjudged(format!("updates of what {place} had: it is faulty in the base")));
        if options.render {
            tally.findings.retain(|finding| !finding.position.as_ref().is_some_and(|at| inputs.is_excluded(&at.file)));
            tally.merge_renderings();
        }
        // Freeing a large model takes as long as judging a few files.
        rayon::spawn(move || drop((catalog, setting.base)));
        return Ok((tally, inputs.files));
    }
}

fn judge_all(inputs: &mut Inputs, setting: &Setting, catalog: &Catalog, options: &VetOptions) -> Result<Tally> {
    let Setting { kinds, charts, context, base } = setting;
    let clusters = Clusters::new(inputs, &charts.renderings, context, catalog, options);
    let judge = Judge {
        schema: options.schema.as_deref().map(|name| catalog.named(name)).transpose()?.or(catalog.only_root()),
        kinds: (!kinds.is_empty()).then_some(kinds),
        unknown_kinds: if options.skip_unknown { UnknownKinds::CountedIfPossible } else { UnknownKinds::Refused },
        is_strict: options.strict,
        expects_variables: true,
        cluster: clusters.of(None),
        base: base.as_ref(),
        ..Judge::new(catalog)
    };
    let mut tally = Tally::default();
    (0..inputs.excluded).for_each(|_| tally.skip(Skip::Excluded));
    match judge.schema {
        Some(schema) if schema.notation == Notation::Values => {
            tally.absorb(values::judge(&mut inputs.files, judge, schema)?)
        }
        Some(schema) => {
            tally.absorb(judge_files(inputs, Judge { expects_variables: !schema.dialect.is_plain(), ..judge })?)
        }
        None => tally.absorb(judge_files(inputs, judge)?),
    }
    let Some(repository) = &inputs.repository else { return Ok(tally) };
    let renderings = repository.outcome.renderings.iter().chain(&charts.renderings);
    threads::map(renderings, |rendering| {
        Judge { cluster: clusters.of(Some(rendering)), ..judge }.rendering(&repository.workspace, rendering)
    })
    .into_iter()
    .for_each(|more| tally.absorb(more));
    repository.outcome.obstacles.iter().for_each(|obstacle| judge.obstacle(obstacle.clone(), &mut tally));
    tally
        .findings
        .extend(repository.outcome.unreadable.iter().map(|one| Finding::unreadable(Unreadable::CHECK, one.clone())));
    tally.absorb(charts.judge(repository, judge));
    Ok(tally)
}

/// Those that are in no rendering.
fn judge_files(inputs: &mut Inputs, judge: Judge) -> Result<Tally> {
    let Inputs { files, repository, kustomized, .. } = inputs;
    let listed =
        repository.as_ref().filter(|repository| repository.is_rendered).map(|repository| &repository.outcome.listed);
    let is_loose = |file: &&mut ManifestFile| {
        listed.is_none_or(|listed| file.purpose != Purpose::Template && !listed.contains(&file.canonical_path()))
    };
    let judge_file = |file: &mut ManifestFile| {
        let folder = file.path.parent().unwrap_or(&file.path).to_owned();
        let label = file.name.clone();
        Judge { expects_objects: file.is_named, label: &label, ..judge }
            .file(file)
            .map(|(tally, sightings)| (tally, sightings, folder))
    };
    let (mut tally, mut folders) = (Tally::default(), HashMap::<PathBuf, Sightings>::default());
    for (mut more, sightings, folder) in threads::try_map(files.iter_mut().filter(is_loose), judge_file)? {
        if !folder.ancestors().any(|above| kustomized.contains(above)) {
            // `kubectl apply` takes the files of a folder together.
            more.findings.extend(folders.entry(folder).or_default().absorb(sightings));
        } else if listed.is_some() {
            more.findings
                .iter_mut()
                .filter(|one| one.severity == Severity::Error && ["required", "rule"].contains(&&*one.check))
                .for_each(excuse_unlisted);
        }
        tally.absorb(more);
    }
    Ok(tally)
}

/// It may be a patch that is no longer used, and a patch holds only a part of an object.
fn excuse_unlisted(finding: &mut Finding) {
    finding.severity = Severity::Warning;
    finding.advice = Some("no kustomization lists this file, so list it or remove it".to_owned());
}
