//! What was found in some inputs.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{crd, helm, openapi::Spec, proto::ProtoFile};
use crate::{
    base::{
        error::{ErrorKind, Result},
        origin::Origin,
        text,
        warning::Warning,
    },
    model::{Chart, Definition, DefinitionId, Gvk, Model, Release, Title},
};

/// CRDs stand alone and are read at once; specs and protos refer
/// to one another, so they wait until all have been seen.
#[derive(Debug, Default)]
pub struct Inventory {
    pub custom: Vec<Definition>,
    pub unreadable: Vec<crd::Unreadable>,
    pub specs: Vec<Spec>,
    /// JSON Schemas.
    pub schemas: Vec<Spec>,
    /// Each chart whose values were read, by the id of their definition.
    pub charts: Vec<(DefinitionId, Arc<Chart>)>,
    pub protos: Vec<ProtoFile>,
    /// The snapshots of modules, by their folders or archives.
    pub modules: Vec<(String, Model)>,
    /// How many of each other thing there were, for the message when there is nothing else.
    pub skipped: BTreeMap<String, usize>,
    pub unrendered: Vec<helm::Unrendered>,
    pub unpatched: Option<Unpatched>,
    /// The `apiVersion` of each API that a server has and could not give.
    pub unavailable: Vec<String>,
    /// The group of each CRD that serves no version.
    pub unserved_groups: Vec<String>,
    pub title: Option<Title>,
    pub version: Option<String>,
    pub release: Option<Release>,
    pub origins: Vec<Origin>,
    pub warnings: Vec<Warning>,
}

/// A kustomization whose patches may change the schemas that were read from its files.
#[derive(Debug)]
pub struct Unpatched {
    pub folder: PathBuf,
    /// Whether all that it lists is there, so that building it downloads nothing.
    pub is_whole: bool,
}

impl Inventory {
    /// Joins results in their order, so that the first error is the same on every run.
    pub fn gather(results: Vec<Result<Self>>) -> Result<Self> {
        let mut all = Self::default();
        for found in results {
            all.absorb(found?);
        }
        Ok(all)
    }

    pub fn skipping(what: &str) -> Self {
        Self { skipped: [(what.to_owned(), 1)].into(), ..Self::default() }
    }

    pub fn absorb(&mut self, other: Self) {
        self.custom.extend(other.custom);
        self.unreadable.extend(other.unreadable);
        self.specs.extend(other.specs);
        self.schemas.extend(other.schemas);
        self.charts.extend(other.charts);
        self.protos.extend(other.protos);
        self.modules.extend(other.modules);
        self.unrendered.extend(other.unrendered);
        self.origins.extend(other.origins);
        self.unavailable.extend(other.unavailable);
        self.unserved_groups.extend(other.unserved_groups);
        self.warnings.extend(other.warnings);
        self.title = self.title.take().or(other.title);
        self.version = self.version.take().or(other.version);
        self.release = self.release.or(other.release);
        for (what, n) in other.skipped {
            *self.skipped.entry(what).or_default() += n;
        }
    }

    /// Takes what Helm made of one of its charts. It counts for more than the files that it was made from.
    pub fn absorb_rendered(&mut self, chart: &Path, rendered: Self) {
        let ids = |all: &[Definition]| foldhash::HashSet::from_iter(all.iter().map(|one| one.id.clone()));
        let (before, after) = (ids(&self.custom), ids(&rendered.custom));
        if after.is_subset(&before) && rendered.unreadable.is_empty() {
            self.note_attempt(chart, "with these values, helm leaves them out");
        } else {
            self.unrendered.retain(|one| one.source != chart);
        }
        self.custom.retain(|one| !after.contains(&one.id));
        self.absorb(Self { skipped: BTreeMap::new(), ..rendered });
    }

    /// Takes the CRDs that kustomize built in place of those that they were built from.
    pub fn absorb_patched(&mut self, patched: Self) {
        let kind = |gvk: &Gvk| (gvk.group.clone(), gvk.kind.clone());
        let kinds = foldhash::HashSet::from_iter(patched.custom.iter().filter_map(|one| one.kind().map(kind)));
        self.custom.retain(|one| !one.kind().is_some_and(|gvk| kinds.contains(&kind(gvk))));
        self.unreadable.retain(|one| !kinds.contains(&kind(&one.gvk)));
        self.absorb(Self { skipped: BTreeMap::new(), ..patched });
    }

    pub fn note_attempt(&mut self, chart: &Path, outcome: &str) {
        self.unrendered.iter_mut().filter(|one| one.source == chart).for_each(|one| one.attempt = Some(outcome.into()));
    }

    pub fn has_definitions(&self) -> bool {
        !(self.custom.is_empty()
            && self.unreadable.is_empty()
            && self.specs.is_empty()
            && self.schemas.is_empty()
            && self.modules.is_empty())
            || self.protos.iter().any(ProtoFile::has_messages)
    }

    pub fn require_something(&self, place: &dyn Display) -> Result<()> {
        if self.has_definitions() {
            return Ok(());
        }
        if let Some(first) = self.unrendered.first() {
            return Err(helm::Unrendered::error(first, &self.unrendered));
        }
        let protos = (!self.protos.is_empty()).then_some(("proto file without messages", self.protos.len()));
        let skipped = self.skipped.iter().map(|(what, n)| (what.as_str(), *n)).chain(protos);
        let seen: Vec<String> = skipped.map(|(what, n)| format!("{what} ({n})")).collect();
        let cause = match seen.as_slice() {
            [] => "is empty".to_owned(),
            seen => format!("has no definitions; found only: {}", text::some_of(seen, 8)),
        };
        if !self.unserved_groups.is_empty() {
            return Err(ErrorKind::Definition.error(place, cause, "set `served: true` on a version of the CRD"));
        }
        let advice = "pass CRDs, XRDs, a Helm chart, a Swagger or OpenAPI document, a JSON Schema, or .proto files";
        let error = ErrorKind::Definition.error(place, cause, advice);
        Err(error
            .or_try("for a chart's values, pass --values")
            .or_try("if `helm template` wrote it, --set the value that switches the chart's CRDs on"))
    }
}
