//! The charts that Flux's HelmReleases and Argo CD's Applications install, and the values that they give them.

use std::{fmt, path::PathBuf};

use serde_json::{Value, json};

use super::{
    object::{Deployed, Rendering},
    sources::{ARGO, HELM, Locality, SOURCES, Sources},
    workspace::Workspace,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        placeholder::{holds_variable, is_encrypted},
    },
    document::Written,
    io::files,
    model::values::layered,
};

pub struct HelmRelease<'r> {
    pub object: &'r Deployed,
    /// `None` if the object is judged as it is written.
    pub rendering: Option<&'r Rendering>,
    pub name: String,
    pub namespace: Option<&'r str>,
    /// The error says why the chart is not known.
    pub chart: Result<ChartPlace, String>,
    /// The values from files and ConfigMaps, those that count most last.
    pub layers: Vec<Written>,
    /// Where the object has the values that count more than those.
    pub inline: FieldPath<'static>,
    /// Set if it gets more values that we do not have. It says from where.
    pub gap: Option<&'static str>,
    /// Whether it is part of a kustomization that has not been built.
    pub may_be_patched: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChartPlace {
    Folder(PathBuf),
    Remote(RemoteChart),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum RemoteChart {
    /// The version may be a range. Without one it is the newest.
    Repository {
        url: String,
        name: String,
        version: Option<String>,
    },
    Registry {
        url: String,
        version: Option<String>,
    },
    Git {
        url: String,
        reference: Option<String>,
        path: String,
    },
}

/// An object, with the rendering that it is in.
type Member<'r> = (&'r Deployed, Option<&'r Rendering>);

struct Scope<'r, 's> {
    sources: Sources<'s>,
    members: Vec<Member<'r>>,
}

/// `written` are the instructions as the files have them, and `is_loose` tells those that are in no rendering.
pub fn releases<'r>(
    workspace: &Workspace,
    renderings: &'r [Rendering],
    written: &'r [Deployed],
    is_loose: impl Fn(&Deployed) -> bool,
) -> Vec<HelmRelease<'r>> {
    let rendered =
        renderings.iter().flat_map(|rendering| rendering.objects.iter().map(move |object| (object, Some(rendering))));
    let members = Vec::from_iter(rendered.chain(written.iter().map(|object| (object, None))));
    let scope = Scope { sources: Sources { workspace, instructions: written }, members };
    let mut releases = Vec::new();
    for &member in scope.members.iter().filter(|(object, rendering)| rendering.is_some() || is_loose(object)) {
        if member.0.is(HELM, "HelmRelease") {
            releases.push(scope.of_flux(member));
        } else if member.0.is(ARGO, "Application") {
            releases.extend(argo_sources(&member.0.value).into_iter().filter_map(|path| scope.of_argo(member, &path)));
        }
    }
    releases
}

/// The values that a HelmRelease or an Application holds itself. `None` for any other document.
pub fn inline_values(document: &Written) -> Option<Vec<Written>> {
    let at = |path: FieldPath| match path.find(&document.value) {
        Some(Value::String(text)) => document.excerpt.inside(&path).embedded(text),
        found => {
            Vec::from_iter(found.map(|value| Written { value: value.clone(), excerpt: document.excerpt.inside(&path) }))
        }
    };
    let object = Deployed::from(document.clone());
    let in_source = |source: FieldPath<'static>| ["values", "valuesObject"].map(|key| source.child("helm").child(key));
    if object.is(HELM, "HelmRelease") {
        return Some(at(FieldPath::of(["spec", "values"])));
    }
    object
        .is(ARGO, "Application")
        .then(|| argo_sources(&object.value).into_iter().flat_map(in_source).flat_map(at).collect())
}

fn argo_sources(application: &Value) -> Vec<FieldPath<'static>> {
    let several = (0..items(&application["spec"]["sources"]).len())
        .map(|index| FieldPath::of(["spec", "sources"]).child(Segment::Index(index)));
    Some(Vec::from_iter(several))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| vec![FieldPath::of(["spec", "source"])])
}

impl<'r> Scope<'r, '_> {
    fn of_flux(&self, member: Member<'r>) -> HelmRelease<'r> {
        let (object, spec) = (member.0, &member.0.value["spec"]);
        let mut release = HelmRelease {
            object,
            rendering: member.1,
            name: spec["releaseName"].as_str().unwrap_or(object.name()).to_owned(),
            namespace: spec["targetNamespace"].as_str().or(object.namespace()),
            chart: self.chart_of_flux(member),
            layers: Vec::new(),
            inline: FieldPath::of(["spec", "values"]),
            gap: None,
            may_be_patched: false,
        };
        for name in items(&spec["chart"]["spec"]["valuesFiles"]) {
            let file = name.as_str().filter(|_| matches!(release.chart, Ok(ChartPlace::Folder(_))));
            release.add_file(
                self.sources.workspace,
                file.and_then(|name| self.sources.workspace.inside(name)),
                "valuesFiles",
            );
        }
        for reference in items(&spec["valuesFrom"]) {
            let path = FieldPath::of(["data", reference["valuesKey"].as_str().unwrap_or("values.yaml")]);
            let is_whole = reference["kind"] == "ConfigMap" && reference["targetPath"].is_null() && member.1.is_some();
            let has_text =
                |map: &&Deployed| path.find(&map.value).and_then(Value::as_str).is_some_and(|text| !is_encrypted(text));
            match self.referred(member, "", reference).filter(|_| is_whole).map(|(map, _)| map).filter(has_text) {
                Some(map) => release.layers.extend(map.embedded(self.sources.workspace, &path)),
                None => release.gap = Some("valuesFrom"),
            }
        }
        release
    }

    fn chart_of_flux(&self, member: Member<'r>) -> Result<ChartPlace, String> {
        let spec = &member.0.value["spec"];
        let missing = |reference: &Value| {
            format!("its {} {} is not among the files", text(&reference["kind"]), text(&reference["name"]))
        };
        let (holder, chart) = match spec.get("chartRef") {
            None => (member, &spec["chart"]["spec"]),
            Some(reference) => {
                let found = self.referred(member, SOURCES, reference).ok_or_else(|| missing(reference))?;
                let spec = &found.0.value["spec"];
                if reference["kind"] == "OCIRepository" {
                    let (url, reference) = (text(&spec["url"]), &spec["ref"]);
                    return remote(match reference["digest"].as_str() {
                        Some(digest) => RemoteChart::Registry { url: format!("{url}@{digest}"), version: None },
                        None => RemoteChart::Registry {
                            url,
                            version: first_of(reference, &["semver", "tag"]).or(Some("latest".into())),
                        },
                    });
                }
                (found, spec)
            }
        };
        let (name, reference) = (text(&chart["chart"]), &chart["sourceRef"]);
        if reference["kind"] != "HelmRepository"
            && let Some(folder) = self.local_chart(self.sources.locality(reference), &name)
        {
            return Ok(folder);
        }
        let source = &self.referred(holder, SOURCES, reference).ok_or_else(|| missing(reference))?.0.value["spec"];
        let url = text(&source["url"]);
        match reference["kind"].as_str() {
            Some("HelmRepository") => remote(in_repository(&url, name, first_of(chart, &["version"]))),
            Some("GitRepository") if self.sources.locality(reference) == Locality::Here => {
                Err(format!("{name} is no chart of this repository"))
            }
            Some("GitRepository") => remote(RemoteChart::Git {
                url,
                reference: first_of(&source["ref"], &["commit", "name", "tag", "branch"]),
                path: name,
            }),
            _ => Err("its chart is in a bucket".to_owned()),
        }
    }

    /// `None` if the source at the path is no chart.
    fn of_argo(&self, (object, rendering): Member<'r>, path: &FieldPath<'static>) -> Option<HelmRelease<'r>> {
        let (workspace, source) = (self.sources.workspace, path.find(&object.value)?);
        let (helm, url, revision) = (&source["helm"], text(&source["repoURL"]), first_of(source, &["targetRevision"]));
        let local = source["path"].as_str().and_then(|path| self.local_chart(self.sources.locality_of_url(&url), path));
        let chart = match (source["chart"].as_str(), local) {
            (Some(name), _) => remote(in_repository(&url, name.to_owned(), revision)),
            (_, Some(folder)) => Ok(folder),
            _ if !helm.is_object() => return None,
            _ if url.starts_with("oci://") => remote(RemoteChart::Registry { url, version: revision }),
            _ => remote(RemoteChart::Git {
                url,
                reference: revision.filter(|one| one != "HEAD"),
                path: text(&source["path"]),
            }),
        };
        let mut release = HelmRelease {
            object,
            rendering,
            name: helm["releaseName"].as_str().unwrap_or(object.name()).to_owned(),
            namespace: object.value["spec"]["destination"]["namespace"].as_str(),
            chart: if helm["skipSchemaValidation"] == true {
                Err("it skips the chart's schema".to_owned())
            } else {
                chart
            },
            layers: Vec::new(),
            inline: path.child("helm").child("valuesObject"),
            gap: ["parameters", "fileParameters"].into_iter().find(|key| !items(&helm[key]).is_empty()),
            may_be_patched: false,
        };
        for name in items(&helm["valueFiles"]).iter().map(text) {
            let file = match (name.strip_prefix('$').and_then(|rest| rest.split_once('/')), &release.chart) {
                (Some((_, from_top)), _) => workspace.inside(from_top),
                _ if name.starts_with('/') => workspace.inside(&name),
                (_, Ok(ChartPlace::Folder(chart))) => {
                    Some(files::resolved(&chart.join(name))).filter(|file| file.starts_with(&workspace.root))
                }
                _ => None,
            };
            release.add_file(workspace, file, "valueFiles");
        }
        // Argo CD ignores `values` where there is a `valuesObject`.
        if helm["valuesObject"].is_null() {
            release.layers.extend(
                helm["values"]
                    .as_str()
                    .into_iter()
                    .flat_map(|_| object.embedded(workspace, &path.child("helm").child("values"))),
            );
        }
        Some(release)
    }

    fn local_chart(&self, locality: Locality, path: &str) -> Option<ChartPlace> {
        let folder = self.sources.workspace.inside(path).filter(|folder| folder.join("Chart.yaml").is_file());
        folder.filter(|_| locality != Locality::Elsewhere).map(ChartPlace::Folder)
    }

    /// Of several with that kind and name, the one that is deployed or written closest to what refers to it.
    fn referred(&self, (from, rendering): Member<'r>, group: &str, reference: &Value) -> Option<Member<'r>> {
        let (kind, name) = (reference["kind"].as_str()?, reference["name"].as_str()?);
        let namespace = reference["namespace"].as_str().or(from.namespace());
        let file = |object: &Deployed| object.place(self.sources.workspace, &FieldPath::default()).file().clone();
        let closeness = |(object, theirs): &Member| {
            let both = rendering.zip(*theirs);
            let shared_path =
                file(from).bytes().zip(file(object).bytes()).take_while(|(ours, theirs)| ours == theirs).count();
            (both.map(|(ours, theirs)| (std::ptr::eq(ours, theirs), ours.family == theirs.family)), shared_path)
        };
        self.members
            .iter()
            .copied()
            .filter(|(one, _)| one.is(group, kind) && one.is_called(name, namespace))
            .max_by_key(closeness)
    }
}

impl HelmRelease<'_> {
    pub fn inline_values(&self) -> Option<&Value> {
        self.inline.find(&self.object.value).filter(|values| values.is_object())
    }

    /// All that it gives to the chart.
    pub fn values(&self) -> Value {
        let layers = self.layers.iter().map(|layer| &layer.value).filter(|values| values.is_object());
        layers.chain(self.inline_values()).fold(json!({}), |all, layer| layered(&all, layer))
    }

    fn add_file(&mut self, workspace: &Workspace, file: Option<PathBuf>, key: &'static str) {
        match file.and_then(|file| workspace.read(&file).ok()) {
            Some(documents) => self.layers.extend(documents.iter().cloned()),
            None => self.gap = Some(key),
        }
    }
}

/// Argo CD writes a registry without a scheme.
fn in_repository(url: &str, name: String, version: Option<String>) -> RemoteChart {
    let url = url.trim_end_matches('/');
    match url.strip_prefix("oci://").or((!url.contains("://")).then_some(url)) {
        Some(registry) => RemoteChart::Registry { url: format!("oci://{registry}/{name}"), version },
        None => RemoteChart::Repository { url: url.to_owned(), name, version },
    }
}

/// The files may be a stranger's, so they must not make us read this machine's files or use its SSH keys.
fn remote(chart: RemoteChart) -> Result<ChartPlace, String> {
    let is_allowed = match &chart {
        RemoteChart::Registry { url, .. } => url.starts_with("oci://"),
        RemoteChart::Repository { url, .. } | RemoteChart::Git { url, .. } => {
            url.starts_with("https://") || url.starts_with("http://")
        }
    };
    let (RemoteChart::Repository { url, .. } | RemoteChart::Registry { url, .. } | RemoteChart::Git { url, .. }) =
        &chart;
    if holds_variable(url) || holds_variable(&chart.to_string()) {
        return Err("the address or version of its chart holds a variable".to_owned());
    }
    if is_allowed { Ok(ChartPlace::Remote(chart)) } else { Err("its chart is not reached by HTTP".to_owned()) }
}

impl fmt::Display for RemoteChart {
    /// Without its host, which may come with a login.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Repository { name, version, .. }
        | Self::Registry { url: name, version }
        | Self::Git { path: name, reference: version, .. }) = self;
        f.write_str(name.rsplit('/').next().unwrap_or_default())?;
        version.iter().try_for_each(|version| write!(f, " {version}"))
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn first_of(mapping: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().map(|key| text(&mapping[key])).find(|text| !text.is_empty())
}
