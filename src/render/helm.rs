//! One run of `helm template` on a chart of the repository.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    object::{Deployed, Provenance, Rendering, Templated},
    outcome::{Obstacle, Trouble},
    release::HelmRelease,
    workspace::Workspace,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    document::{Keep, Part, Written, Yaml},
    io::{
        files,
        process::{self, Failure},
    },
    manifests::name_of,
    model::Release,
};

/// The folders of the charts among these files that can be installed and are not inside another.
pub fn local_charts(workspace: &Workspace, files: &[PathBuf]) -> Vec<PathBuf> {
    let is_library =
        |file: &Path| workspace.documents(file).first().is_some_and(|chart| chart.value["type"] == "library");
    let is_subchart = |folder: &Path| {
        folder.parent().is_some_and(|above| above.ends_with("charts") && above.with_file_name("Chart.yaml").is_file())
    };
    let folders =
        files.iter().filter(|file| file.ends_with("Chart.yaml") && !is_library(file)).filter_map(|file| file.parent());
    folders.filter(|folder| !is_subchart(folder)).map(Path::to_owned).collect()
}

/// Without a release, the chart gets its own values alone.
pub fn render_chart(
    workspace: &Workspace,
    chart: &Path,
    release: Option<&HelmRelease>,
    kubernetes: Option<Release>,
) -> Result<Result<Rendering, Obstacle>> {
    let mut layers = workspace.documents(&chart.join("values.yaml")).to_vec();
    let mut name = workspace.shown(chart);
    let mut helm = Command::new("helm");
    // We judge the values ourselves. Helm would download what their schema refers to.
    helm.args(["template", "--include-crds", "--skip-schema-validation", "--values=-"]);
    helm.arg(format!("--namespace={}", release.and_then(|release| release.namespace).unwrap_or("default")));
    helm.args(kubernetes.map(|release| format!("--kube-version={release}.0"))).arg("--");
    if let Some(release) = release {
        let inline = release
            .inline_values()
            .map(|value| Written { value: value.clone(), excerpt: release.object.place(workspace, &release.inline) });
        layers.extend(release.layers.iter().cloned().chain(inline));
        name = format!(
            "{} {} ({name})",
            release.object.value["kind"].as_str().unwrap_or_default(),
            name_of(&release.object.value)
        );
        helm.arg(&release.name);
    }
    let given = release.map_or(json!({}), HelmRelease::values);
    let output = match process::output(helm.arg(chart), given.to_string().as_bytes()) {
        Ok(output) => String::from_utf8_lossy(&output).into_owned(),
        Err(Failure::NotInstalled) => {
            let advice = "install it: https://helm.sh/docs/intro/install/, or leave the charts out with --exclude";
            return Err(ErrorKind::Usage.error("--render", "needs helm, which is not on the PATH", advice));
        }
        Err(failure) => return Ok(Err(explain(workspace, chart, &name, &failure.summary(), release.is_some()))),
    };
    let (values, file): (Arc<[Written]>, _) = (layers.into(), format!("the output of helm for {name}").into());
    let (mut objects, mut template) = (Vec::new(), chart.join("Chart.yaml"));
    for part in Part::whole(&file, &output).split() {
        let source = part.text.lines().find_map(|line| line.strip_prefix("# Source: "));
        template = source.map_or(template, |source| file_of(chart, source));
        let provenance = Provenance::Templated(Templated { template: template.clone(), values: values.clone() });
        let documents = part.parse_as(Keep::Everything, Yaml::Kubectl)?.into_iter().map(|document| document.value);
        objects
            .extend(documents.filter(Value::is_object).map(|value| Deployed { value, provenance: provenance.clone() }));
    }
    let around = release.and_then(|release| release.rendering);
    let may_have_variables = around.is_none_or(|rendering| rendering.may_have_variables);
    let (family, is_whole_cluster) =
        around.map_or((usize::MAX, false), |rendering| (rendering.family, rendering.is_whole_cluster));
    let label = [
        around.map(|one| one.label.clone()),
        release.map(|one| name_of(&one.object.value)),
        Some(files::relative(&workspace.root, chart)),
    ];
    let label = Vec::from_iter(label.into_iter().flatten()).join(": ");
    Ok(Ok(Rendering { name, label, objects, family, is_whole_cluster, may_have_variables }))
}

/// Helm names a template by the chart's name and its path. One inside an archive has no file of its own.
fn file_of(chart: &Path, source: &str) -> PathBuf {
    let file = source.trim().split_once('/').map(|(_, inside)| chart.join(inside));
    file.filter(|file| file.is_file()).unwrap_or_else(|| chart.join("Chart.yaml"))
}

fn explain(workspace: &Workspace, chart: &Path, name: &str, said: &str, has_values: bool) -> Obstacle {
    let said = said.split_once("Error: ").map_or(said, |(_, error)| error);
    let said = said.split(" Use --debug").next().unwrap_or_default();
    let mention = said.split([' ', '(', ')', '"']).find(|word| word.contains("/templates/")).unwrap_or_default();
    let mut parts = mention.split(':');
    let file = file_of(chart, parts.next().unwrap_or_default());
    let place = workspace.line_of(&file, parts.next().and_then(|line| line.parse().ok()).unwrap_or(1));
    let is_broken = said.starts_with("parse error") || said.contains("YAML parse error");
    if said.contains("missing in charts/") {
        Trouble::NotJudged.at(
            place,
            name,
            "its dependencies are not in its charts/ folder",
            "run `helm dependency build` first",
        )
    } else if said.contains("unknown flag") {
        Trouble::NotJudged.at(place, name, "this helm is too old", "install Helm 3.16 or later")
    } else if !is_broken && !mention.is_empty() && !has_values {
        let message = format!("it needs more values than its own: {}", text::shortened(said, 200));
        Trouble::NotJudged.at(place, name, message, "render it with your values, and pipe the result into `vet -`")
    } else {
        Trouble::Build.at(place, name, format!("helm fails: {said}"), "run `helm template --debug` on the chart")
    }
}
