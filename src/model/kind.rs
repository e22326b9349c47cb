//! Group, version and kind.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gvk {
    pub group: String,
    pub version: String,
    pub kind: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stability {
    Alpha,
    Beta,
    Stable,
}

impl Gvk {
    pub fn new(api_version: &str, kind: &str) -> Self {
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        Self { group: group.into(), version: version.into(), kind: kind.into() }
    }

    /// What an object says that it is.
    pub fn of(object: &serde_json::Value) -> Option<Self> {
        Some(Self::new(object["apiVersion"].as_str()?, object["kind"].as_str()?))
    }

    pub fn api_version(&self) -> String {
        match self.group.as_str() {
            "" => self.version.clone(),
            group => format!("{group}/{}", self.version),
        }
    }

    /// The name under which the API server publishes a custom resource's schema.
    pub fn custom_id(&self) -> String {
        self.group.rsplit('.').chain([self.version.as_str(), &self.kind]).collect::<Vec<_>>().join(".")
    }

    /// Whether only Kubernetes itself has had its group. A CRD's group needs a dot.
    pub fn was_built_in(&self) -> bool {
        !self.group.contains('.') || ["settings.k8s.io", "auditregistration.k8s.io"].contains(&self.group.as_str())
    }

    /// Its group where that needs a name, which the core group lacks.
    pub fn group_name(&self) -> &str {
        if self.group.is_empty() { "core" } else { &self.group }
    }

    /// Where a catalog of JSON Schemas has it. `None` if its names could lead out of the catalog's folder.
    pub fn catalog_path(&self) -> Option<String> {
        let group = self.group_name();
        let is_plain = |name: &&str| {
            !name.starts_with('.') && name.chars().all(|one| one.is_ascii_alphanumeric() || "._-".contains(one))
        };
        [group, &self.kind, &self.version]
            .iter()
            .all(is_plain)
            .then(|| format!("{group}/{}_{}.json", self.kind, self.version).to_lowercase())
    }

    pub fn is_crd(&self) -> bool {
        self.group == "apiextensions.k8s.io" && self.kind == "CustomResourceDefinition"
    }

    pub fn is_secret(&self) -> bool {
        self.group.is_empty() && self.kind == "Secret"
    }

    pub fn is_stateful_set(&self) -> bool {
        self.group == "apps" && self.kind == "StatefulSet"
    }

    pub fn stability(&self) -> Stability {
        match &self.version {
            version if version.contains("alpha") => Stability::Alpha,
            version if version.contains("beta") => Stability::Beta,
            _ => Stability::Stable,
        }
    }

    /// Kubernetes' order of preference among versions: the greatest is preferred.
    pub fn priority(&self) -> (Stability, Vec<u32>) {
        let numbers = self.version.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        (self.stability(), numbers.collect())
    }
}

impl fmt::Display for Gvk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.api_version(), self.kind)
    }
}

impl serde::Serialize for Gvk {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whether the objects of a kind live in a namespace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ResourceScope {
    Namespaced,
    Cluster,
}

impl fmt::Display for ResourceScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Namespaced { "namespaced" } else { "cluster-scoped" })
    }
}

#[cfg(test)]
mod tests {
    use super::Gvk;

    #[test]
    fn versions_are_preferred_as_kubernetes_prefers_them() {
        let mut versions = ["v1", "v10beta1", "v2", "v2beta3", "v11alpha1"];
        versions.sort_by_key(|version| std::cmp::Reverse(Gvk::new(version, "A").priority()));
        assert_eq!(versions, ["v2", "v1", "v10beta1", "v2beta3", "v11alpha1"]);
    }

    #[test]
    fn a_custom_resource_is_published_under_its_reversed_group() {
        assert_eq!(Gvk::new("net.example.com/v1", "Tunnel").custom_id(), "com.example.net.v1.Tunnel");
    }
}
