//! An object as it reaches the cluster, with what it was made from.

use std::{path::PathBuf, sync::Arc};

use serde_json::Value;

use super::{tree::Tree, variables::Substitution};
use crate::{
    base::path::FieldPath,
    document::{Excerpt, Written},
};

/// The objects that one run of kustomize or Helm gave.
pub struct Rendering {
    /// The folder of its kustomization or chart, or the object that deploys it.
    pub name: String,
    /// Tells it from all others, and is the same in any copy of the repository.
    pub label: String,
    pub objects: Vec<Deployed>,
    /// Renderings with the same number stem from the same first one, and so go to one cluster.
    pub family: usize,
    /// Whether its family is all that its cluster has, since it starts from a Flux Kustomization that deploys itself.
    pub is_whole_cluster: bool,
    /// Whether a `${VARIABLE}` that is left in it may still be replaced.
    pub may_have_variables: bool,
}

#[derive(Clone)]
pub struct Deployed {
    pub value: Value,
    pub(super) provenance: Provenance,
}

#[derive(Clone)]
pub(super) enum Provenance {
    Written(Excerpt),
    Built(Built),
    Templated(Templated),
}

#[derive(Clone)]
pub(super) struct Built {
    pub tree: Arc<Tree>,
    pub origin: Origin,
    /// What to point at if nothing better is found.
    pub top: Excerpt,
    /// The object as kustomize gave it, if variables have changed it since.
    pub before: Option<Value>,
    pub substitutions: Vec<Substitution>,
}

#[derive(Clone)]
pub(super) enum Origin {
    File(PathBuf),
    /// The kustomization whose generator made it.
    Generator(PathBuf),
    Remote,
}

#[derive(Clone)]
pub(super) struct Templated {
    pub template: PathBuf,
    /// The values, those that count most last.
    pub values: Arc<[Written]>,
}

impl From<Written> for Deployed {
    fn from(Written { value, excerpt }: Written) -> Self {
        Self { value, provenance: Provenance::Written(excerpt) }
    }
}

impl Deployed {
    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.value["metadata"]["namespace"].as_str()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        let api_version = self.value["apiVersion"].as_str().unwrap_or_default();
        self.value["kind"] == kind && api_version.rsplit_once('/').map_or("", |(group, _)| group) == group
    }

    /// Whether it is the one that a reference means. A namespace that is not stated may be set later.
    pub fn is_called(&self, name: &str, namespace: Option<&str>) -> bool {
        self.name() == name && self.namespace().zip(namespace).is_none_or(|(own, wanted)| own == wanted)
    }

    /// The variables that Flux would replace in it, and whose values we do not have.
    pub fn unknown_variables(&self) -> impl Iterator<Item = (&FieldPath<'static>, &str)> {
        self.substitutions().iter().filter_map(|one| Some((&one.path, one.unknown.as_deref()?)))
    }

    pub fn has_secret_variable(&self) -> bool {
        self.substitutions().iter().flat_map(|one| &one.variables).any(|variable| variable.is_secret)
    }

    fn substitutions(&self) -> &[Substitution] {
        if let Provenance::Built(built) = &self.provenance { &built.substitutions } else { &[] }
    }
}
