//! One run of kustomize.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    object::{Built, Deployed, Origin, Provenance},
    outcome::{Obstacle, Trouble},
    tree::{DeadEnd, Tree},
    workspace::Workspace,
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        path::FieldPath,
        text,
    },
    document::{self, Excerpt, Keep, Part, Yaml, kustomization},
    io::{
        files,
        kustomize::{self, Reach},
        process::Failure,
    },
    manifests::Unreadable,
};

const ORIGIN: &str = "config.kubernetes.io/origin";

pub struct Build {
    pub name: String,
    /// Files, and folders with a kustomization.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// More keys for the kustomization that is put around them.
    pub settings: Value,
    pub tree: Arc<Tree>,
    /// What to point at if nothing better is found.
    pub top: Excerpt,
    pub reach: Reach,
}

pub enum Product {
    Objects(Vec<Deployed>),
    Obstacles(Vec<Obstacle>),
    Unreadable(Vec<Unreadable>),
}

impl Build {
    pub fn run(&self, workspace: &Workspace, is_offline: bool) -> Result<Product> {
        let obstacles = self.foreseen_obstacles(workspace, is_offline);
        if !obstacles.is_empty() {
            return Ok(Product::Obstacles(obstacles));
        }
        if self.resources.is_empty() {
            return Ok(Product::Objects(Vec::new()));
        }
        // A kustomization of our own asks for each object's origin, and leaves the user's files as they are.
        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let folder = files::resolved(scratch.path());
        let relative = |paths: &[PathBuf]| Value::from_iter(paths.iter().map(|path| files::relative(&folder, path)));
        let mut wrapper = self.settings.clone();
        wrapper["resources"] = relative(&self.resources);
        wrapper["components"] = relative(&self.components);
        wrapper["buildMetadata"] = json!(["originAnnotations"]);
        let file = folder.join(kustomization::FILE_NAMES[0]);
        std::fs::write(&file, wrapper.to_string()).at(&file)?;
        match kustomize::build(&folder, self.reach) {
            Ok(output) => self.objects(&folder, &String::from_utf8_lossy(&output)).map(Product::Objects),
            Err(Failure::NotInstalled) => Err(ErrorKind::Usage.error(
                "--render",
                "needs kustomize or kubectl, and neither is on the PATH",
                "install one: https://kubectl.docs.kubernetes.io/installation/kustomize/",
            )),
            Err(Failure::Failed(said)) => Ok(self.explain(workspace, &said)),
            Err(silent) => Ok(self.explain(workspace, &silent.summary())),
        }
    }

    fn foreseen_obstacles(&self, workspace: &Workspace, is_offline: bool) -> Vec<Obstacle> {
        let obstacle = |(why, name, place): &(DeadEnd, String, Excerpt)| {
            let (trouble, message, advice) = match why {
                DeadEnd::Missing => {
                    (Trouble::MissingPath, format!("{name} does not exist"), "correct the path, or add the file")
                }
                DeadEnd::NoKustomization => (
                    Trouble::MissingPath,
                    format!("{name} has no kustomization.yaml"),
                    "add one, or list the folder's files",
                ),
                DeadEnd::Remote if is_offline => (
                    Trouble::NotJudged,
                    "it has a remote base, and --offline is set".to_owned(),
                    "run without --offline",
                ),
                DeadEnd::Remote => return None,
            };
            Some(trouble.at(place.clone(), &self.name, message, advice))
        };
        let mut obstacles = Vec::from_iter(self.tree.dead_ends.iter().filter_map(obstacle));
        // Without kustomize's own restriction, a pull request could put any file of this machine into a report.
        if self.reach == Reach::Anywhere && self.tree.files.iter().any(|file| !file.starts_with(&workspace.root)) {
            let message = "it reads a file outside the repository";
            obstacles.push(Trouble::NotJudged.at(
                self.top.clone(),
                &self.name,
                message,
                "move the file into the repository",
            ));
        }
        obstacles
    }

    fn objects(&self, folder: &Path, output: &str) -> Result<Vec<Deployed>> {
        let name = format!("the output of kustomize for {}", self.name).into();
        let documents = Part::whole(&name, output).parse_as(Keep::Everything, Yaml::Kubectl)?;
        let deployed = |mut value: Value| {
            let origin = take_origin(&mut value, folder).unwrap_or(Origin::Remote);
            let built = Built {
                tree: self.tree.clone(),
                origin,
                top: self.top.clone(),
                before: None,
                substitutions: Vec::new(),
            };
            Deployed { value, provenance: Provenance::Built(built) }
        };
        Ok(documents.into_iter().map(|document| deployed(document.value)).collect())
    }

    fn explain(&self, workspace: &Workspace, said: &str) -> Product {
        let is_yaml = |file: &&PathBuf| document::has_extension(file, &["yaml", "yml", "json"]);
        let is_mentioned = |file: &&PathBuf| {
            file.file_name().is_some_and(|name| {
                said.contains(&*name.to_string_lossy()) || name.to_string_lossy().starts_with("kustomization.")
            })
        };
        let suspects = self.tree.files.iter().filter(is_yaml).filter(is_mentioned);
        let unreadable = Vec::from_iter(
            suspects.filter_map(|file| Some(Unreadable::new(&workspace.name(file), &workspace.read(file).err()?))),
        );
        if !unreadable.is_empty() {
            return Product::Unreadable(unreadable);
        }
        let cause = cause(said, &workspace.root);
        let needs_plugin =
            ["--enable-helm", "--enable-alpha-plugins", "plugins disabled", "unable to load exec plugin"]
                .iter()
                .any(|words| said.contains(words));
        let failed_download =
            self.tree.remote().filter(|_| said.contains("accumulating resources from '") && self.names_remote(said));
        let obstacle = match failed_download {
            _ if needs_plugin => {
                let advice = "render it yourself, and pipe the result into `vet -`";
                Trouble::NotJudged.at(self.top.clone(), &self.name, "it needs a plugin of kustomize", advice)
            }
            Some(place) => {
                Trouble::NotJudged.at(place.clone(), &self.name, "its remote base could not be built", cause)
            }
            None => {
                let advice = "run `kustomize build` on the folder to see all of the message";
                Trouble::Build.at(
                    self.place_of_failure(workspace, said),
                    &self.name,
                    format!("kustomize fails: {cause}"),
                    advice,
                )
            }
        };
        Product::Obstacles(vec![obstacle])
    }

    fn names_remote(&self, said: &str) -> bool {
        self.tree.dead_ends.iter().any(|(why, name, _)| *why == DeadEnd::Remote && said.contains(name.as_str()))
    }

    /// The innermost kustomization that the message names, and in it the reference or the patch that it names.
    fn place_of_failure(&self, workspace: &Workspace, said: &str) -> Excerpt {
        let innermost = self
            .tree
            .layers
            .iter()
            .filter_map(|layer| Some((said.rfind(&format!("path '{}'", layer.folder.display()))?, layer)));
        let Some((at, layer)) = innermost.max_by_key(|(at, _)| *at) else { return self.top.clone() };
        let rest = &said[at..];
        let references = kustomization::references(&layer.settings.value);
        let mut named = references
            .iter()
            .filter(|one| rest.contains(&format!("'{}'", one.name)) || rest.contains(&format!("\"{}\"", one.name)));
        let without_target = || {
            let is_named = |body: &Value| {
                let (kind, name) = (body["kind"].as_str()?, body["metadata"]["name"].as_str()?);
                Some(rest.contains(&format!(" {kind}.")) && rest.contains(&format!("/{name}.")))
            };
            let patch = layer.patches(workspace).iter().find(|patch| is_named(&patch.body.value) == Some(true))?;
            Some(patch.body.excerpt.inside(&FieldPath::of(["metadata", "name"])))
        };
        without_target()
            .or_else(|| Some(layer.place(&named.next_back()?.path)))
            .unwrap_or_else(|| layer.settings.excerpt.clone())
    }
}

fn take_origin(object: &mut Value, folder: &Path) -> Option<Origin> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let stated = annotations.shift_remove(ORIGIN)?;
    if annotations.is_empty() {
        metadata.shift_remove("annotations");
    }
    let stated =
        document::parse_first(&ORIGIN.into(), stated.as_str()?).ok().filter(|stated| stated["repo"].is_null())?;
    let path = |key: &str| folder.join(stated[key].as_str()?).canonicalize().ok();
    path("path").map(Origin::File).or_else(|| path("configuredIn").map(Origin::Generator))
}

/// The end of kustomize's chain of causes. It may quote an object or a generator's literals, so that part is cut off if
/// a Secret is involved.
fn cause(said: &str, root: &Path) -> String {
    let error = said.split_once("Error: ").or(said.split_once("error: ")).map_or(said, |(_, error)| error);
    let last = error.rsplit_once("recursed accumulation of path '").and_then(|(_, rest)| rest.split_once("': "));
    let cause = last.map_or(error, |(_, cause)| cause);
    // It shows all of a transformer's settings before it says what is wrong with them.
    let cause =
        cause.split_once("with config: `").and_then(|(_, rest)| rest.split_once("\n`: ")).map_or(cause, |(_, why)| why);
    let is_delicate = ["secret", "literal", "env source"].iter().any(|word| cause.to_lowercase().contains(word));
    let shown = cause.split(|one: char| one == '\n' || is_delicate && "{[`\"".contains(one)).next().unwrap_or_default();
    text::shortened(&text::one_line(&shown.replace(&format!("{}/", root.display()), "")), 400)
}
