//! The charts of a repository, and those that it installs from elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    inputs::{Inputs, Repository},
    options::VetOptions,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        range::Range,
        threads,
        version::Version,
    },
    fetch::{Source, TagStyle},
    model::Release,
    ops::api::{LoadOptions, Loading},
    render::{self, ChartPlace, HelmRelease, Obstacle, RemoteChart, Rendering},
    vet::{Judge, Tally, ValuesSchema},
};

#[derive(Default)]
pub struct Charts {
    /// The error says why a chart gives nothing to judge by.
    schemas: BTreeMap<ChartPlace, Result<ValuesSchema, String>>,
    pub renderings: Vec<Rendering>,
    obstacles: Vec<Obstacle>,
    /// The charts of the repository that nothing in it installs.
    unused: Vec<ChartPlace>,
}

impl Charts {
    pub fn prepare(inputs: &Inputs, options: &VetOptions, kubernetes: Option<Release>) -> Result<Self> {
        let Some(repository) = &inputs.repository else { return Ok(Self::default()) };
        let (workspace, releases) = (&repository.workspace, repository.releases());
        let used: BTreeSet<ChartPlace> = releases.iter().filter_map(|release| release.chart.clone().ok()).collect();
        let local = if options.render { render::local_charts(workspace, &repository.paths) } else { Vec::new() };
        let unused = Vec::from_iter(local.into_iter().map(ChartPlace::Folder).filter(|chart| !used.contains(chart)));
        let all = Vec::from_iter(used.into_iter().chain(unused.clone()));
        let schemas = threads::map_few_at_a_time(&all, |chart| schema_of(chart, options));
        let mut charts = Self { schemas: all.into_iter().zip(schemas).collect(), unused, ..Self::default() };

        // Helm would not get as far as rendering values that its schema refuses.
        let is_due = |release: &&HelmRelease| {
            options.render
                && release.gap.is_none()
                && !release.may_be_patched
                && charts.schema(release).ok().is_none_or(|schema| schema.takes(release))
        };
        let with_values =
            releases.iter().filter(is_due).filter_map(|release| Some((release.chart.as_ref().ok()?, Some(release))));
        let jobs = with_values.chain(charts.unused.iter().map(|chart| (chart, None)));
        let jobs = Vec::from_iter(jobs.filter_map(|(chart, release)| match chart {
            ChartPlace::Folder(folder) if !workspace.exclusions.covers(folder) => Some((folder, release)),
            _ => None,
        }));
        for outcome in threads::map_few_at_a_time(&jobs, |(folder, release)| {
            render::render_chart(workspace, folder, *release, kubernetes)
        }) {
            match outcome? {
                Ok(rendering) => charts.renderings.push(rendering),
                Err(obstacle) => charts.obstacles.push(obstacle),
            }
        }
        Ok(charts)
    }

    pub fn judge(&self, repository: &Repository, judge: Judge) -> Tally {
        let (workspace, mut tally) = (&repository.workspace, Tally::default());
        let of_releases =
            threads::map(repository.releases(), |release| judge.release(workspace, &release, self.schema(&release)));
        of_releases.into_iter().for_each(|more| tally.absorb(more));
        for chart in &self.unused {
            if let (ChartPlace::Folder(folder), Some(Ok(schema))) = (chart, self.schemas.get(chart)) {
                tally.absorb(judge.own_values(
                    schema,
                    &workspace.shown(folder),
                    &workspace.documents(&folder.join("values.yaml")),
                ));
            }
        }
        self.obstacles.iter().for_each(|obstacle| judge.obstacle(obstacle.clone(), &mut tally));
        tally
    }

    fn schema<'s>(&'s self, release: &'s HelmRelease) -> Result<&'s ValuesSchema, &'s str> {
        let chart = release.chart.as_ref().map_err(String::as_str)?;
        self.schemas.get(chart).ok_or("its chart is not known")?.as_ref().map_err(String::as_str)
    }
}

fn schema_of(chart: &ChartPlace, options: &VetOptions) -> Result<ValuesSchema, String> {
    // The files may be a stranger's, so they cause no download unless the user has asked for that.
    let LoadOptions { offline, plain_http, ca_file, fetch_refs, .. } = options.load.clone();
    let load = LoadOptions {
        offline: offline || !options.render,
        plain_http,
        ca_file,
        fetch_refs,
        values: true,
        ..LoadOptions::default()
    };
    let loading = Loading::new(&load);
    let (name, source) = match chart {
        ChartPlace::Folder(folder) => {
            (folder.file_name().unwrap_or_default().to_string_lossy().into_owned(), Ok(Source::Path(folder.clone())))
        }
        ChartPlace::Remote(remote) => (remote.to_string(), source_of(remote, &loading)),
    };
    match source.and_then(|source| loading.api(&[source])) {
        Ok(api) => api
            .model
            .charts
            .values()
            .next()
            .cloned()
            .map(ValuesSchema::new)
            .ok_or(format!("the chart {name} has no values.schema.json")),
        Err(error) if error.kind() == ErrorKind::Network && !options.render => {
            Err(format!("the chart {name} is downloaded only with --render"))
        }
        Err(error) => Err(format!("the chart {name} could not be read: {}", error.cause_and_advice().0)),
    }
}

fn source_of(chart: &RemoteChart, loading: &Loading) -> Result<Source> {
    let (address, version) = match chart {
        RemoteChart::Repository { url, name, version } => (format!("helm+{url}/{name}"), version),
        RemoteChart::Registry { url, version } => (url.clone(), version),
        RemoteChart::Git { url, reference, path } => {
            let reference = reference.as_ref().map(|name| format!("@{name}")).unwrap_or_default();
            return Source::parse(format!("git+{url}{reference}//{path}").as_ref());
        }
    };
    let unversioned = Source::parse(address.as_ref())?;
    let Some(mut version) = version.clone().filter(|version| version != "*") else { return Ok(unversioned) };
    let is_exact = Version::parse(&version).is_some_and(|exact| exact.precision() == 3);
    if let Some(range) = version.parse::<Range>().ok().filter(|_| !is_exact) {
        let newest = TagStyle::default()
            .releases(&loading.fetcher.versions(&unversioned)?)
            .into_iter()
            .rfind(|release| range.contains(&release.version));
        version = newest
            .ok_or_else(|| {
                ErrorKind::Usage.error(&unversioned, format!("it has no version in {range}"), "widen the range")
            })?
            .tag;
    }
    Source::parse(unversioned.written_with(&version).unwrap_or(address).as_ref())
}
