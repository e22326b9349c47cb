//! `diff`: what changes from one source to the next.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{
    api::{Api, LoadOptions},
    rules,
    user_files::UserFiles,
    waivers::Waivers,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::{Warning, WarningKind},
    },
    diff::{
        self, ApiChange, Judged, ObjectImpact, Scope, Side, Summary, Timeline,
        report::{Report, ReportFormat},
    },
    fetch::Source,
    kcl::{self, CommonPrefix, Lowered},
    model::{Definition, Filter},
    overlay::Amended,
};

/// What to compare. Each field is the flag of the same name of `kcl-export diff`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct DiffOptions {
    /// Report only what the objects and KCL programs in this file, folder or - use
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub manifests: Vec<PathBuf>,
    /// For --manifests, a file of steps that say how your own kinds changed
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "manifests"))]
    pub steps: Vec<PathBuf>,
    /// Waive the findings whose ids this file lists, one a line
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub ignore: Vec<PathBuf>,
    /// Compare only the kinds whose group/version/Kind matches this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub include: Vec<String>,
    /// Leave out the kinds whose group/version/Kind matches this glob
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub exclude: Vec<String>,
    /// The release whose rules built-in kinds get: one for all sources, or one for each (by default their own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y", value_delimiter = ','))]
    pub kubernetes_version: Vec<String>,
    /// Add the rules in this file to the definitions of every source
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
    /// List additions too, and shorten nothing
    #[cfg_attr(feature = "cli", arg(long))]
    pub all: bool,
    /// Show the object that proves each breaking change in the text report too
    #[cfg_attr(feature = "cli", arg(long))]
    pub witnesses: bool,
    /// Compare each kind's status too
    #[cfg_attr(feature = "cli", arg(long))]
    pub status: bool,
    /// Report changed descriptions too
    #[cfg_attr(feature = "cli", arg(long))]
    pub descriptions: bool,
}

/// What changes between versions of an API.
///
/// ```
/// use kcl_export::{Api, ChangeCategory, Diff, DiffOptions, Impact, ReportFormat};
///
/// let old = Api::parse("old", "definitions: {Order: {properties: {size: {type: integer}}}}")?;
/// let new = Api::parse("new", "definitions: {Order: {properties: {size: {type: string}}}}")?;
/// let diff = Diff::of(&[("1.0", &old), ("2.0", &new)], &DiffOptions::default())?;
/// assert_eq!(diff.summary().breaking, 1);
/// let change = &diff.changes()[0];
/// assert_eq!((change.category, change.impact), (ChangeCategory::Retyped, Impact::Breaking));
/// assert_eq!((&*change.places[0].kind, &*change.places[0].path), ("Order", "size"));
/// assert!(diff.render(ReportFormat::Text)?.contains("changed its type from integer to string"));
/// # Ok::<(), kcl_export::Error>(())
/// ```
#[derive(Debug)]
pub struct Diff {
    pub(super) report: Report,
    warnings: Vec<Warning>,
}

impl Diff {
    /// Loads two or more sides, named as on the command line, and compares each with the next.
    pub fn load<S: AsRef<OsStr>>(
        sources: impl IntoIterator<Item = S>,
        load: &LoadOptions,
        options: &DiffOptions,
    ) -> Result<Self> {
        let sources = sources.into_iter().map(|side| Source::parse_side(side.as_ref())).collect::<Result<Vec<_>>>()?;
        let mut load =
            LoadOptions { include: options.include.clone(), exclude: options.exclude.clone(), ..load.clone() };
        threads::on_pool(|| {
            // One after the other, so that only one source's text is in memory at a time.
            let mut apis = Vec::new();
            for source in &sources {
                let api = Api::of_side(source, &load)?;
                // Two files of one schema need not have one name.
                load.root_name = load.root_name.take().or(api.model.root().map(|root| root.id.to_string()));
                apis.push(api);
            }
            let labels = labels(&sources);
            let diff = Self::of(&Vec::from_iter(labels.iter().map(String::as_str).zip(&apis)), options);
            rayon::spawn(move || drop(apis));
            diff
        })
    }

    /// Compares each API with the next. Reports call each by its label.
    pub fn of(apis: &[(&str, &Api)], options: &DiffOptions) -> Result<Self> {
        if apis.len() < 2 {
            return Err(ErrorKind::Usage.error(
                "the sources",
                "are fewer than two",
                "pass the old one and the new one",
            ));
        }
        let mut waivers = Waivers::read(&options.ignore)?;
        let mut diff = threads::on_pool(|| Self::compare(apis, options, &mut waivers))?;
        diff.warnings.extend(waivers.unused());
        Ok(diff)
    }

    /// The findings of all the steps together.
    pub fn summary(&self) -> Summary {
        self.report.steps.iter().fold(Summary::default(), |all, step| Summary {
            breaking: all.breaking + step.summary.breaking,
            warning: all.warning + step.summary.warning,
            safe: all.safe + step.summary.safe,
            ignored: all.ignored + step.summary.ignored,
        })
    }

    /// The changes of all the steps, without those that are waived. With [`DiffOptions::manifests`], only the changes
    /// that affect those objects.
    pub fn changes(&self) -> Vec<ApiChange> {
        self.report.steps.iter().flat_map(ApiChange::all_in).collect()
    }

    /// What the changes of all the steps mean for the objects of [`DiffOptions::manifests`].
    pub fn object_impacts(&self) -> Vec<ObjectImpact> {
        let manifests = self.report.steps.iter().filter_map(|step| step.manifests.as_ref());
        manifests.flat_map(|manifests| manifests.findings.iter().cloned()).collect()
    }

    /// The report, as the command line prints it.
    pub fn render(&self, format: ReportFormat) -> Result<String> {
        let text = self.render_coloured(format)?;
        Ok(if format == ReportFormat::Text { anstream::adapter::strip_str(&text).to_string() } else { text })
    }

    /// The same, with a terminal's colours in the text format.
    pub fn render_coloured(&self, format: ReportFormat) -> Result<String> {
        self.report.render(format)
    }

    /// What the user should know about the sources and the options.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn compare(apis: &[(&str, &Api)], options: &DiffOptions, waivers: &mut Waivers) -> Result<Self> {
        let filter = Filter::new(&options.include, &options.exclude)?;
        let stated = Vec::from_iter(apis.iter().map(|(_, api)| &api.model));
        let files = (!options.manifests.is_empty())
            .then(|| UserFiles::read(&options.manifests, &options.steps, &stated))
            .transpose()?;
        let rules::Sides { amended, bare, note } =
            rules::amend_sides(&stated, &options.kubernetes_version, &options.overlay, files.is_some())?;
        let (models, bare) = (comparable(&amended)?, comparable(&bare)?);
        let mut warnings: Vec<Warning> = apis.iter().flat_map(|(_, api)| api.diagnostics()).cloned().collect();
        warnings.extend(note);
        warnings.extend(filter.check(&Vec::from_iter(models.iter().map(|model| &**model)))?);
        let (sides, bare) = (sides(apis, &models, &filter), sides(apis, &bare, &filter));

        let lacks_descriptions = options.descriptions && apis.iter().any(|(_, api)| api.model.is_from_snapshot);
        let note =
            || WarningKind::Unused.warning("a module's snapshot keeps no descriptions, so they are not compared");
        warnings.extend(lacks_descriptions.then(note));
        let scope = Scope { status: options.status, descriptions: options.descriptions && !lacks_descriptions };
        let mut steps = Vec::new();
        for index in 1..sides.len() {
            let pair = [&sides[index - 1], &sides[index]];
            let bare = bare.get(index).map_or(pair, |new| [&bare[index - 1], new]);
            let compare = |objects: Option<&Judged>| diff::compare(pair, bare, scope, objects);
            let mut step = match &files {
                Some(files) => {
                    files.judge([apis[index - 1].1, apis[index].1], [&amended[index - 1], &amended[index]], compare)?
                }
                None => compare(None),
            };
            step.settle(&mut |id| waivers.waives(id));
            steps.push(step);
        }
        Ok(Self {
            report: Report { steps, timeline: Timeline::new(&sides), all: options.all, witnesses: options.witnesses },
            warnings,
        })
    }
}

/// Changes are named by the fields and schemas that a module has.
fn comparable(amended: &[Amended]) -> Result<Vec<Lowered<'_>>> {
    threads::try_map(amended, |model| {
        let mut lowered = kcl::lower(model)?;
        diff::normalise(&mut lowered);
        Ok(lowered)
    })
}

fn sides<'m>(apis: &[(&str, &Api)], models: &'m [Lowered<'m>], filter: &Filter) -> Vec<Side<'m>> {
    let side = |((label, _), model): (&(&str, &Api), &'m Lowered)| {
        let prefix = CommonPrefix::of(model);
        let name_of = Box::new(move |definition: &Definition| prefix.qualified_name(definition));
        Side::new(label.to_string(), model.amended, model, filter, name_of)
    };
    apis.iter().zip(models).map(side).collect()
}

/// The last part of each path, if that tells them apart.
fn labels(sides: &[Vec<Source>]) -> Vec<String> {
    let short = |source: &Source| match source {
        Source::Path(path) => Path::new(path.file_name().unwrap_or(path.as_os_str())).display().to_string(),
        other => other.to_string(),
    };
    let all = |name: &dyn Fn(&Source) -> String| {
        Vec::from_iter(sides.iter().map(|side| Vec::from_iter(side.iter().map(name)).join(",")))
    };
    Some(all(&short))
        .filter(|labels| BTreeSet::from_iter(labels).len() == sides.len())
        .unwrap_or_else(|| all(&Source::to_string))
}
