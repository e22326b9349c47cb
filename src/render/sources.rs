//! Which of the sources that Flux and Argo CD name is this very repository.

use serde_json::Value;

use super::{object::Deployed, workspace::Workspace};
use crate::model::Gvk;

pub const SOURCES: &str = "source.toolkit.fluxcd.io";
pub const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";
pub const HELM: &str = "helm.toolkit.fluxcd.io";
pub const ARGO: &str = "argoproj.io";

/// A document that has none of these installs no chart, and is not the source of one.
pub const WORDS: [&str; 3] = [SOURCES, HELM, ARGO];

/// The name that `flux bootstrap` and the Flux operator give to the repository that holds a cluster's own configuration.
const BOOTSTRAP: &str = "flux-system";

/// Whether its objects tell Flux or Argo CD what to deploy.
pub fn is_instruction(gvk: &Gvk) -> bool {
    [SOURCES, KUSTOMIZE, HELM].contains(&&*gvk.group) || gvk.group == ARGO && gvk.kind == "Application"
}

impl Deployed {
    pub fn installs_charts(&self) -> bool {
        self.is(HELM, "HelmRelease") || self.is(ARGO, "Application")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Locality {
    /// A path that is missing here is a fault.
    Here,
    /// Nothing says which repository it is, or it is another revision of this one. It counts if its path is here.
    Perhaps,
    Elsewhere,
}

pub struct Sources<'s> {
    pub workspace: &'s Workspace,
    /// As they are written.
    pub instructions: &'s [Deployed],
}

impl Sources<'_> {
    /// For the `sourceRef` of an object.
    pub fn locality(&self, reference: &Value) -> Locality {
        let name = reference["name"].as_str().unwrap_or_default();
        if reference["kind"] != "GitRepository" {
            return Locality::Perhaps;
        } else if name == BOOTSTRAP {
            return Locality::Here;
        }
        let Some(source) = self.repositories(name).next() else { return Locality::Perhaps };
        let spec = &source.value["spec"];
        let is_pinned = ["tag", "semver", "commit", "name"].iter().any(|key| spec["ref"].get(key).is_some());
        let is_other_branch =
            self.repositories(BOOTSTRAP).next().is_some_and(|own| own.value["spec"]["ref"] != spec["ref"]);
        match self.locality_of_url(spec["url"].as_str().unwrap_or_default()) {
            Locality::Elsewhere => Locality::Elsewhere,
            _ if is_pinned || is_other_branch || spec.get("include").is_some() => Locality::Perhaps,
            Locality::Perhaps if self.leads_here(name) => Locality::Here,
            locality => locality,
        }
    }

    pub fn locality_of_url(&self, url: &str) -> Locality {
        let bootstrapped = self.repositories(BOOTSTRAP).filter_map(|source| source.value["spec"]["url"].as_str());
        let bootstrapped = Vec::from_iter(bootstrapped.map(repository_name));
        let remotes = Vec::from_iter(self.workspace.remotes().iter().map(|remote| repository_name(remote)));
        let name = repository_name(url);
        // A fork or a mirror has other remotes, so only the bootstrap's URL can tell that it is another repository.
        match bootstrapped.contains(&name) || remotes.contains(&name) {
            true => Locality::Here,
            false if bootstrapped.is_empty() || url.contains("${") => Locality::Perhaps,
            false => Locality::Elsewhere,
        }
    }

    /// The `ignore` of the GitRepository that the reference names. It is empty if clusters disagree on it.
    pub fn ignore_of(&self, reference: &Value) -> &str {
        let named = self.repositories(reference["name"].as_str().unwrap_or_default());
        let mut all = named.map(|source| source.value["spec"]["ignore"].as_str().unwrap_or_default());
        let first = all.next().unwrap_or_default();
        if reference["kind"] == "GitRepository" && all.all(|other| other == first) { first } else { "" }
    }

    fn repositories(&self, name: &str) -> impl Iterator<Item = &Deployed> {
        self.instructions.iter().filter(move |one| one.is(SOURCES, "GitRepository") && one.name() == name)
    }

    /// Whether some Kustomization of this source has a path that is here.
    fn leads_here(&self, source: &str) -> bool {
        let specs =
            self.instructions.iter().filter(|one| one.is(KUSTOMIZE, "Kustomization")).map(|one| &one.value["spec"]);
        let paths = specs.filter(|spec| spec["sourceRef"]["name"] == source).filter_map(|spec| spec["path"].as_str());
        paths
            .filter_map(|path| self.workspace.inside(path))
            .any(|folder| folder != self.workspace.root && folder.is_dir())
    }
}

/// The same for a repository's HTTPS and SSH addresses.
fn repository_name(url: &str) -> String {
    let (has_scheme, rest) = url.split_once("://").map_or((false, url), |(_, rest)| (true, rest));
    let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
    let (host, path) = rest.split_once(if has_scheme { '/' } else { ':' }).unwrap_or((rest, ""));
    let host = host.split(':').next().unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")).to_lowercase()
}
