//! A kustomization with all that it uses, read without running kustomize.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::workspace::Workspace;
use crate::{
    base::{limits, path::FieldPath},
    document::{
        Excerpt, Written,
        kustomization::{self, Use},
    },
    io::files,
};

#[derive(Default)]
pub struct Tree {
    /// In the order in which they are applied, so a base comes before its overlay.
    pub layers: Vec<Layer>,
    pub files: HashSet<PathBuf>,
    /// The references that cannot be followed, each with its name.
    pub dead_ends: Vec<(DeadEnd, String, Excerpt)>,
    /// The files below each folder that has been entered.
    entered: HashMap<PathBuf, Arc<HashSet<PathBuf>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeadEnd {
    Missing,
    NoKustomization,
    Remote,
}

/// One kustomization, or the `spec` of a Flux Kustomization, which has many of the same keys.
pub struct Layer {
    pub folder: PathBuf,
    pub settings: Written,
    /// The settings that are written elsewhere, since a patch put them there.
    pub moved: Vec<(FieldPath<'static>, Excerpt)>,
    /// The files whose objects it can change. `None` stands for all, as with a Component.
    reach: Option<Arc<HashSet<PathBuf>>>,
    patches: OnceLock<Vec<Patch>>,
}

pub struct Patch {
    /// Null if the patch itself says which object it is for.
    pub target: Value,
    pub body: Written,
}

pub fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    kustomization::FILE_NAMES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

impl Tree {
    /// Each resource is a file, or a folder with a kustomization.
    pub fn of(workspace: &Workspace, resources: &[PathBuf]) -> Self {
        let mut tree = Self::default();
        for resource in resources {
            tree.enter(workspace, resource, 0);
        }
        tree
    }

    /// Returns the files that the resource brings.
    fn enter(&mut self, workspace: &Workspace, resource: &Path, depth: usize) -> Arc<HashSet<PathBuf>> {
        let Some(file) = kustomization_in(resource).filter(|_| depth < limits::DEPTH) else {
            self.files.insert(resource.to_owned());
            return Arc::new(HashSet::from_iter([resource.to_owned()]));
        };
        if let Some(known) = self.entered.get(resource) {
            return known.clone();
        }
        // A circle ends here, and kustomize reports it.
        self.entered.insert(resource.to_owned(), Arc::default());
        let file = files::resolved(&file);
        self.files.insert(file.clone());
        let blank = || Written { value: Value::Null, excerpt: workspace.line_of(&file, 1) };
        let settings = workspace.documents(&file).first().cloned().unwrap_or_else(blank);
        let mut below = HashSet::from_iter([file]);
        for reference in kustomization::references(&settings.value) {
            let dead_end = match resource.join(reference.name).canonicalize() {
                Err(_) if kustomization::is_remote(reference.name) => DeadEnd::Remote,
                Err(_) => DeadEnd::Missing,
                Ok(path) if path.is_dir() && reference.used_as != Use::Input && kustomization_in(&path).is_none() => {
                    DeadEnd::NoKustomization
                }
                Ok(path) => {
                    below.extend(self.enter(workspace, &path, depth + 1).iter().cloned());
                    continue;
                }
            };
            self.dead_ends.push((dead_end, reference.name.to_owned(), settings.excerpt.inside(&reference.path)));
        }
        let below = Arc::new(below);
        let reach = (settings.value["kind"] != "Component").then(|| below.clone());
        self.layers.push(Layer { reach, ..Layer::new(resource, settings) });
        self.entered.insert(resource.to_owned(), below.clone());
        below
    }

    pub fn remote(&self) -> Option<&Excerpt> {
        self.dead_ends.iter().find(|(why, ..)| *why == DeadEnd::Remote).map(|(.., place)| place)
    }
}

impl Layer {
    pub fn new(folder: &Path, settings: Written) -> Self {
        Self { folder: folder.to_owned(), settings, moved: Vec::new(), reach: None, patches: OnceLock::new() }
    }

    pub fn is_component(&self) -> bool {
        self.settings.value["kind"] == "Component"
    }

    /// `None` stands for an object from a remote base, which any layer may change.
    pub fn reaches(&self, file: Option<&Path>) -> bool {
        self.reach.as_ref().zip(file).is_none_or(|(reach, file)| reach.contains(file))
    }

    pub fn place(&self, path: &FieldPath) -> Excerpt {
        let moved = self.moved.iter().find(|(moved, _)| moved == path);
        moved.map_or_else(|| self.settings.excerpt.inside(path), |(_, place)| place.clone())
    }

    /// One for each document of each patch, in their order.
    pub fn patches(&self, workspace: &Workspace) -> &[Patch] {
        let read = |patch: kustomization::Patch| {
            let bodies = if patch.is_inline {
                self.place(&patch.path).embedded(patch.text)
            } else {
                let path = files::resolved(&self.folder.join(patch.text));
                Written::whole_documents(&workspace.name(&path), &files::read_text(&path).unwrap_or_default())
            };
            Vec::from_iter(bodies.into_iter().map(|body| Patch { target: patch.target.clone(), body }))
        };
        self.patches.get_or_init(|| kustomization::patches(&self.settings.value).flat_map(read).collect())
    }
}
