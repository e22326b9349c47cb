//! Which files of a Helm chart and its subcharts count, as Helm decides it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use globset::GlobBuilder;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    base::{
        error::{ErrorKind, Result},
        path::FieldPath,
        warning::{Warning, WarningKind},
    },
    document::{self, Input, Keep, Loader, Yaml, decode, has_extension},
    model::{Dependency, values::layered},
};

const CHART_FILE: &str = "Chart.yaml";

/// What we need of a `Chart.yaml`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub name: Option<String>,
    pub version: Option<String>,
    pub app_version: Option<String>,
    dependencies: Option<Vec<Dependency>>,
}

/// What a file is to Helm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Crd,
    Template,
    /// Something that a template may put out with `.Files`.
    Data,
}

/// The charts among some files.
pub struct Charts<'f> {
    files: &'f BTreeMap<&'f Path, &'f Input>,
    loader: &'f dyn Loader,
    /// Those that are in no other, by their folders.
    pub outermost: BTreeMap<&'f Path, Chart>,
    pub parts: BTreeMap<&'f Path, Part>,
    pub warnings: Vec<Warning>,
}

impl<'f> Charts<'f> {
    /// `values` are the user's, which may switch subcharts on or off.
    pub fn find(files: &'f BTreeMap<&'f Path, &'f Input>, values: &Value, loader: &'f dyn Loader) -> Result<Self> {
        let mut charts =
            Self { files, loader, outermost: BTreeMap::new(), parts: BTreeMap::new(), warnings: Vec::new() };
        let roots: Vec<&Path> =
            files.keys().filter(|path| path.ends_with(CHART_FILE)).filter_map(|path| path.parent()).collect();
        for &root in roots.iter().filter(|root| !root.ancestors().skip(1).any(|above| roots.contains(&above))) {
            let (chart, values) = (charts.chart(root)?, [values.clone(), charts.values(root)]);
            let tags = values.each_ref().map(|layer| layer["tags"].clone());
            charts.take(root, &chart, &values, &tags)?;
            let is_ignored = ignorer(&charts.text(&root.join(".helmignore"))?.unwrap_or_default());
            charts.parts.retain(|path, _| !path.strip_prefix(root).is_ok_and(&is_ignored));
            charts.outermost.insert(root, chart);
        }
        Ok(charts)
    }

    /// Of `values` and `tags`, the first layer that says something wins.
    fn take(&mut self, root: &'f Path, chart: &Chart, values: &[Value], tags: &[Value]) -> Result<()> {
        let inside = |folder: PathBuf| self.files.keys().copied().filter(move |path| path.starts_with(&folder));
        let templates = inside(root.join("templates")).filter_map(|path| self.text(path).ok()?);
        let readers: Vec<String> = templates.filter(|text| text.contains(".Files")).collect();
        let mut parts = Vec::new();
        for path in inside(root.to_owned()) {
            match steps(path, root)[..] {
                ["templates", ..] => parts.push((path, Part::Template)),
                _ if !has_extension(path, &["yaml", "yml", "json"]) => {}
                ["crds", ..] => parts.push((path, Part::Crd)),
                ["charts", ..] => {}
                [top, ..] if top == "files" || readers.iter().any(|text| text.contains(&format!("\"{top}"))) => {
                    parts.push((path, Part::Data))
                }
                _ => {}
            }
        }
        self.parts.extend(parts);
        let subcharts =
            self.subcharts(root).into_iter().map(|root| Ok((root, self.chart(root)?))).collect::<Result<Vec<_>>>()?;
        let listed = chart.dependencies.as_deref().unwrap_or_default();
        for (folder, subchart) in &subcharts {
            let uses: Vec<&Dependency> =
                listed.iter().filter(|one| Some(&one.name) == subchart.name.as_ref()).collect();
            let key = |one: &Dependency| one.key().to_owned();
            let own = self.values(folder);
            let is_on =
                |one: &&&Dependency| one.is_enabled(&[values, &[serde_json::json!({key(one): own})]].concat(), tags);
            let key = uses.iter().find(is_on).map(|one| key(one)).or(subchart.name.clone().filter(|_| uses.is_empty()));
            if let Some(key) = key {
                let values = Vec::from_iter(values.iter().map(|layer| layer[&key].clone()).chain([own]));
                self.take(folder, subchart, &values, tags)?;
            }
        }
        let is_absent = |one: &&Dependency| !subcharts.iter().any(|(_, chart)| chart.name.as_ref() == Some(&one.name));
        for Dependency { name, .. } in listed.iter().filter(is_absent).filter(|one| one.is_enabled(values, tags)) {
            let (root, advice) = (root.display(), "helm dependency build");
            let message = format!(
                "{root}: the dependency {name} is not in charts/, so any CRDs of it are left out\n  try: {advice}"
            );
            self.warnings.push(WarningKind::LeftOut.warning(message));
        }
        Ok(())
    }

    fn text(&self, path: &Path) -> Result<Option<String>> {
        self.files.get(path).map(|input| Ok(decode(&input.name, &input.bytes(self.loader)?)?.into_owned())).transpose()
    }

    fn chart(&self, root: &Path) -> Result<Chart> {
        let path = root.join(CHART_FILE);
        let name = path.to_string_lossy().into();
        let text = self.text(&path)?.unwrap_or_default();
        let advice = "pass the chart's crds/ folder";
        // Untyped, so that `appVersion: 1.10` is not read as a number.
        let documents = document::Part::whole(&name, &text).parse_as(Keep::Lists, Yaml::Untyped);
        let documents = documents.map_err(|error| error.or_try(advice))?;
        let Some(document) = documents.first() else { return Ok(Chart::default()) };
        Chart::deserialize(&document.value).map_err(|error| {
            // serde does not say where it failed. All fields are optional, so each can be tried alone.
            let mut fields = document.value.as_object().into_iter().flatten();
            let faulty = fields.find(|(key, value)| Chart::deserialize(json!({*key: value})).is_err());
            let position = document.locate(&FieldPath::of(faulty.map(|(key, _)| key.as_str())));
            ErrorKind::Syntax.error_at(position, &error, "fix the chart").or_try(advice).caused_by(error)
        })
    }

    /// Values that cannot be read switch nothing off.
    fn values(&self, root: &Path) -> Value {
        self.supplied(root).unwrap_or_default()
    }

    /// Its `values.yaml`.
    pub fn supplied(&self, root: &Path) -> Result<Value> {
        let path = root.join("values.yaml");
        let (name, text) = (path.to_string_lossy().into(), self.text(&path)?.unwrap_or_default());
        let documents = document::Part::whole(&name, &text).parse_as(Keep::Lists, Yaml::Kubectl)?;
        Ok(documents.into_iter().fold(Value::Null, |all, document| layered(&all, &document.value)))
    }

    pub fn file(&self, path: &Path) -> Option<&Input> {
        self.files.get(path).copied()
    }

    /// The folder of each subchart, once for each name under which it is used, whether it is on or off.
    pub fn uses(&self, root: &Path) -> Result<Vec<(Dependency, &'f Path)>> {
        let (listed, mut all) = (self.chart(root)?.dependencies.unwrap_or_default(), Vec::new());
        for folder in self.subcharts(root) {
            let name = self.chart(folder)?.name.unwrap_or_default();
            let uses: Vec<Dependency> = listed.iter().filter(|one| one.name == name).cloned().collect();
            let uses = if uses.is_empty() { vec![Dependency::named(name)] } else { uses };
            all.extend(uses.into_iter().map(|one| (one, folder)));
        }
        Ok(all)
    }

    fn subcharts(&self, root: &Path) -> Vec<&'f Path> {
        let is_subchart = |path: &&&Path| match steps(path, root)[..] {
            ["charts", name, CHART_FILE] => !name.starts_with('_'),
            ["charts", name, _, CHART_FILE] => !name.starts_with('_') && name.ends_with(".tgz"),
            _ => false,
        };
        self.files.keys().filter(is_subchart).filter_map(|path| path.parent()).collect()
    }
}

fn steps<'p>(path: &'p Path, root: &Path) -> Vec<&'p str> {
    path.strip_prefix(root).into_iter().flatten().map(|step| step.to_str().unwrap_or_default()).collect()
}

/// Whether a path in the chart is one that its `.helmignore` names.
fn ignorer(text: &str) -> impl Fn(&Path) -> bool + use<> {
    let rule = |line: &str| {
        let pattern = line.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        let glob =
            GlobBuilder::new(&format!("{anywhere}{}", pattern.trim_start_matches('/'))).literal_separator(true).build();
        Some((glob.ok()?.compile_matcher(), usize::from(line.ends_with('/'))))
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '!']));
    let rules: Vec<_> = lines.filter_map(rule).collect();
    move |path| rules.iter().any(|(glob, skipped)| path.ancestors().skip(*skipped).any(|part| glob.is_match(part)))
}
