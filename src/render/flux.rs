//! A Flux Kustomization: what it builds, and the variables that it puts into the result.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    build::Build,
    object::{Deployed, Provenance},
    outcome::{Obstacle, Trouble},
    source_ignore::SourceIgnore,
    sources::{Locality, Sources},
    tree::{Layer, Tree, kustomization_in},
    variables::{self, Lookup, Variable},
    workspace::Workspace,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        placeholder::{holds_variable, is_encrypted},
        text,
    },
    document::{Written, has_extension, kustomization},
    io::{files, kustomize::Reach},
    manifests::{Role, name_of},
};

/// Set to `disabled`, as a label or an annotation, it keeps variables out of an object.
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Clone, Copy)]
pub struct FluxKustomization<'k>(pub &'k Deployed);

impl FluxKustomization<'_> {
    pub fn spec(&self) -> &Value {
        &self.0.value["spec"]
    }

    pub fn title(self) -> String {
        let path = self.spec()["path"].as_str().unwrap_or(".");
        format!("Kustomization {} ({})", name_of(&self.0.value), path.trim_start_matches("./"))
    }

    /// The folder that it builds.
    pub fn folder(self, sources: &Sources) -> Result<PathBuf, Obstacle> {
        let (workspace, path) = (sources.workspace, self.spec()["path"].as_str().unwrap_or("."));
        let obstacle = |trouble: Trouble, message: String, advice: &str| {
            trouble.at(self.0.place(workspace, &FieldPath::of(["spec", "path"])), &self.title(), message, advice)
        };
        match (sources.locality(&self.spec()["sourceRef"]), workspace.inside(path).filter(|folder| folder.is_dir())) {
            (Locality::Here, Some(folder)) => Ok(folder),
            (Locality::Perhaps, Some(folder)) if folder != workspace.root => Ok(folder),
            _ if holds_variable(path) => {
                Err(obstacle(Trouble::NotJudged, "its path holds a variable".into(), "define the variable"))
            }
            (Locality::Here, None) => {
                let advice = sibling_like(workspace, path)
                    .map_or("correct the path, or add the folder".to_owned(), |near| format!("did you mean {near}?"));
                Err(obstacle(Trouble::MissingPath, format!("{path} is no folder of this repository"), &advice))
            }
            _ => Err(obstacle(Trouble::NotJudged, "its source is not this repository".into(), "vet that source too")),
        }
    }

    /// The folder itself if it has a kustomization. Otherwise Flux lists the manifests and kustomizations below it.
    pub fn resources(self, sources: &Sources, folder: &Path) -> Vec<PathBuf> {
        let ignored = SourceIgnore::new(&sources.workspace.root, sources.ignore_of(&self.spec()["sourceRef"]));
        resources_in(sources.workspace, folder, ignored)
    }

    pub fn build(self, sources: &Sources, folder: &Path) -> Build {
        let (workspace, spec) = (sources.workspace, self.spec());
        let resources = self.resources(sources, folder);
        let components = spec["components"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let components = components.map(|name| files::resolved(&folder.join(name)));
        let components =
            Vec::from_iter(components.filter(|path| path.exists() || spec["ignoreMissingComponents"] != true));
        let mut tree = Tree::of(workspace, &[&resources[..], &components].concat());

        let place = |path: &FieldPath| self.0.place(workspace, &FieldPath::of(["spec"]).join(path));
        let mut layer = Layer::new(folder, Written { value: spec.clone(), excerpt: place(&FieldPath::default()) });
        let scalars = ["targetNamespace", "namePrefix", "nameSuffix"].into_iter().filter(|key| spec.get(key).is_some());
        let movable =
            scalars.map(|key| FieldPath::of([key])).chain(kustomization::patches(spec).map(|patch| patch.path));
        layer.moved = movable.map(|path| (path.clone(), place(&path))).collect();
        tree.layers.push(layer);

        let common = &spec["commonMetadata"];
        let labels = if common["labels"].is_object() { json!([{"pairs": common["labels"]}]) } else { Value::Null };
        let settings = json!({
            "namespace": spec["targetNamespace"], "namePrefix": spec["namePrefix"], "nameSuffix": spec["nameSuffix"],
            "patches": spec["patches"], "images": spec["images"], "labels": labels, "commonAnnotations": common["annotations"],
        });
        let top = place(&FieldPath::of(["path"]));
        Build { name: self.title(), resources, components, settings, tree: Arc::new(tree), top, reach: Reach::Anywhere }
    }

    pub fn has_variables(self) -> bool {
        self.spec()["postBuild"].is_object()
    }

    /// `find` gives the ConfigMap or Secret with this kind and name.
    pub fn substitute<'f>(
        self,
        workspace: &Workspace,
        object: &mut Deployed,
        find: &dyn Fn(&str, &str) -> Option<&'f Deployed>,
    ) {
        let is_exempt =
            ["labels", "annotations"].iter().any(|key| object.value["metadata"][key][SUBSTITUTE] == "disabled");
        let Provenance::Built(built) = &mut object.provenance else { return };
        if self.has_variables() && !is_exempt && object.value.to_string().contains("${") {
            built.before = Some(object.value.clone());
            built.substitutions = variables::substitute(&mut object.value, &|name| self.lookup(workspace, name, find));
        }
    }

    /// `substitute` counts most, and then the later entries of `substituteFrom`.
    fn lookup<'f>(
        self,
        workspace: &Workspace,
        name: &str,
        find: &dyn Fn(&str, &str) -> Option<&'f Deployed>,
    ) -> Lookup {
        let defined = |holder: &Deployed, path: FieldPath, is_secret: bool| {
            let stated = path.find(&holder.value)?;
            let mut value = stated.as_str().map_or_else(|| stated.to_string(), str::to_owned);
            if is_encrypted(&value) || holds_variable(&value) {
                return Some(Lookup::Hidden);
            } else if is_secret && path.0.first().and_then(Segment::name) == Some("data") {
                value = String::from_utf8(BASE64_STANDARD.decode(value).ok()?).ok()?;
            }
            let definition = holder.place(workspace, &path);
            Some(Lookup::Defined(Variable { value: value.replace('\n', ""), definition, is_secret }))
        };
        let mut otherwise = Lookup::Undefined;
        let own = defined(self.0, FieldPath::of(["spec", "postBuild", "substitute", name]), false);
        let mut references = self.spec()["postBuild"]["substituteFrom"].as_array().into_iter().flatten().rev();
        let referred = |reference: &Value| {
            let Some(holder) = find(reference["kind"].as_str()?, reference["name"].as_str()?) else {
                otherwise = Lookup::Hidden;
                return None;
            };
            ["stringData", "data"]
                .into_iter()
                .find_map(|key| defined(holder, FieldPath::of([key, name]), reference["kind"] == "Secret"))
        };
        own.or_else(|| references.find_map(referred)).unwrap_or(otherwise)
    }
}

fn resources_in(workspace: &Workspace, folder: &Path, mut ignored: SourceIgnore) -> Vec<PathBuf> {
    let mut resources = Vec::new();
    let mut entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(Ok(entry)) = entries.next() {
        let path = entry.path();
        let is_left_out =
            entry.depth() > 0 && files::is_clutter(entry.file_name().as_ref()) || workspace.exclusions.covers(path);
        if entry.file_type().is_dir() {
            let is_kustomization = kustomization_in(path).is_some_and(|file| !ignored.covers(&file));
            resources.extend((is_kustomization && !is_left_out).then(|| path.to_owned()));
            if is_kustomization || is_left_out || path.join("Chart.yaml").is_file() {
                entries.skip_current_dir();
            }
        } else if !is_left_out && has_extension(path, &["yaml", "yml"]) && !ignored.covers(path) {
            // A file that holds anything but objects is left to be judged on its own.
            let (path, is_object) = (files::resolved(path), |one: &Written| {
                matches!(Role::of(&one.value), Role::Object(_)) && one.value["metadata"]["name"].is_string()
            });
            let documents = workspace.documents(&path);
            resources.extend((!documents.is_empty() && documents.iter().all(is_object)).then_some(path));
        }
    }
    resources
}

fn sibling_like(workspace: &Workspace, path: &str) -> Option<String> {
    let (parent, last) = path.trim_end_matches('/').rsplit_once('/').unwrap_or((".", path));
    let entries = std::fs::read_dir(workspace.inside(parent)?).ok()?.flatten().filter(|entry| entry.path().is_dir());
    let names = Vec::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()));
    Some(format!("{parent}/{}", text::nearest(last, names.iter().map(String::as_str))?))
}
