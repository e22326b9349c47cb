//! `explain`: the docs and rules of one field.

use std::path::PathBuf;

use super::{api::Api, options::Options, rules::RuleFlags};
use crate::{
    base::{
        error::{ErrorKind, Result},
        path::FieldPath,
        text, threads,
    },
    explain::{self, Field, Finding, FindingId, Found, KclName, Report},
    kcl::{self, CommonPrefix, ModuleLayout, identity},
    model::{Definition, Filter, Model, Stated},
    overlay::Amended,
    vet,
};

/// How to explain. Each field is the flag of the same name of `kcl-export explain`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct ExplainOptions {
    /// List all fields below it, without their descriptions
    #[cfg_attr(feature = "cli", arg(long))]
    pub recursive: bool,
    /// The kind's group and version (by default the most stable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "GROUP/VERSION"))]
    pub api_version: Option<String>,
    /// The release whose rules built-in kinds get (by default the sources' own)
    #[cfg_attr(feature = "cli", arg(long, value_name = "X.Y"))]
    pub kubernetes_version: Option<String>,
    /// Add the rules in this file to the definitions
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overlay: Vec<PathBuf>,
}

/// How an [`Explanation`] is rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ExplainFormat {
    /// For a terminal
    Text,
    /// For programs
    Json,
}

/// What is known about a kind, a field or a finding.
///
/// ```
/// use kcl_export::{Api, ExplainFormat, ExplainOptions, Explanation};
///
/// let explanation = Explanation::of(&Api::load(["examples/crds"])?, "backups.spec.keep", &ExplainOptions::default())?;
/// assert!(explanation.render(ExplainFormat::Text).contains("must be at least 1"));
/// # Ok::<(), kcl_export::Error>(())
/// ```
#[derive(Debug)]
pub struct Explanation {
    report: Report,
    is_recursive: bool,
}

impl Explanation {
    /// The query is a kind with a path, such as `deploy.spec.strategy`, or the id of a finding of `vet`.
    pub fn of(api: &Api, query: &str, options: &ExplainOptions) -> Result<Self> {
        Self::among(&[(api, Options::default(), true)], query, options)
    }

    /// The explanation, as the command line prints it.
    pub fn render(&self, format: ExplainFormat) -> String {
        match format {
            ExplainFormat::Text => self.report.text(self.is_recursive),
            ExplainFormat::Json => format!("{:#}\n", serde_json::json!(self.report)),
        }
    }

    /// Each API comes with the options of its module, and whether KCL is generated for it.
    pub(super) fn among(modules: &[(&Api, Options, bool)], query: &str, options: &ExplainOptions) -> Result<Self> {
        let report = threads::on_pool(|| report(modules, query, options))?;
        Ok(Self { report, is_recursive: options.recursive })
    }
}

fn report(modules: &[(&Api, Options, bool)], query: &str, options: &ExplainOptions) -> Result<Report> {
    let id = FindingId::parse(query);
    let mut finding = id.as_ref().map(|id| Finding {
        id: query.to_owned(),
        meaning: vet::meaning(id.check),
        rule: None,
        advice: None,
    });
    let models = Vec::from_iter(modules.iter().map(|(api, ..)| &api.model.0));
    let found = explain::find(&models, id.as_ref().map_or(query, |id| id.place), options.api_version.as_deref());
    // A finding may be about a file, or about a kind that no source has.
    if let Some(finding) = finding.take_if(|_| found.is_err()) {
        return Ok(Report::of_finding_alone(finding));
    }
    let Found { index, definition, others, steps } = found?;
    let (api, module, has_kcl) = &modules[index];
    let overlays = [&module.overlay[..], &options.overlay].concat();
    let release = options.kubernetes_version.as_deref().or(module.kubernetes_version.as_deref());
    // An overlay must find all that it names.
    let part = if overlays.is_empty() { neighbourhood(&api.model, definition)? } else { api.model.clone() };
    let (model, _) = RuleFlags { release, overlays: &overlays }.amend(part, true)?;
    let definition = &model.definitions[&definition.id];

    let mut field = Field::top(&model, definition);
    for step in &steps {
        match (field.step(step), &mut finding) {
            (Ok(inner), _) => field = inner,
            (Err(names), finding) => {
                let advice = text::nearest(step, names.iter().copied()).map(|near| format!("did you mean {near}?"));
                let Some(finding) = finding else {
                    let advice = advice.unwrap_or(if names.is_empty() {
                        "it has no fields".to_owned()
                    } else {
                        format!("it has {}", text::some_of(&names, 12))
                    });
                    let place = if field.path.is_empty() { "the kind".to_owned() } else { field.path.to_string() };
                    return Err(ErrorKind::Usage.error(query, format!("{place} has no field {step}"), advice));
                };
                finding.advice = advice;
                break;
            }
        }
    }
    if let Some((finding, mark)) = finding.as_mut().zip(id.and_then(|id| id.mark)) {
        let record = field.record();
        let rules = record.rules().chain(record.around.iter().map(|(_, rule)| *rule));
        finding.rule = rules.map(|rule| text::one_line(&rule.rule)).find(|rule| text::fingerprint(rule) == mark);
    }
    let mut report = Report::new(&model, definition, &field, options.recursive);
    report.also_in = others.iter().map(|gvk| gvk.api_version()).collect();
    report.kcl = has_kcl.then(|| kcl_name(&api.model, &model, definition, &field.record().path, module)).flatten();
    report.finding = finding;
    Ok(report)
}

/// A kind with what it reaches, which is quick to give its rules. The names of a CRD's schemas depend on the other kinds
/// of its package, so those stay too.
fn neighbourhood(model: &Stated, definition: &Definition) -> Result<Stated> {
    let mut part = model.clone();
    if let Some(gvk) = definition.kind() {
        let kind = if definition.is_built_in_kind() { &gvk.kind } else { "*" };
        Filter::new(&[format!("{}/{kind}", globset::escape(&gvk.api_version()))], &[])?.apply(&mut part);
    }
    Ok(part)
}

/// The schema of the nearest object at or above the path.
fn kcl_name(
    whole: &Model,
    part: &Amended,
    definition: &Definition,
    path: &FieldPath,
    options: &Options,
) -> Option<KclName> {
    let (lowered, prefix) = (kcl::lower(part).ok()?, CommonPrefix::of(whole));
    let module = options.name.clone().unwrap_or_else(|| identity::default_name(whole, &prefix));
    let layout = ModuleLayout::new(&lowered, &prefix, options.plan_options(), &module).ok()?;
    let definition = lowered.definitions.get(&definition.id)?;
    let (length, address) = (0..=path.0.len())
        .rev()
        .find_map(|length| Some((length, layout.address(definition, &path.prefix(length))?)))?;
    let import = address.package.import(&module);
    let schema = format!("{}.{}", import.rsplit('.').next()?, address.name);
    let attribute = path.0[length..].iter().filter_map(|step| step.name()).collect::<Vec<_>>().join(".");
    Some(KclName { import, schema, attribute })
}
