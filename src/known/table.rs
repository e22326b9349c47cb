//! A table of projects: the built-in one, with the user's own on top.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, de::IgnoredAny};

use crate::{base::error::Result, document::toml, model::Gvk};

const FORMAT: i64 = 1;

#[derive(Debug, Clone, Default)]
pub struct Table(pub BTreeMap<String, KnownProject>);

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownProject {
    pub source: String,
    /// What stands before the version in the tags of its releases, apart from a `v`.
    #[serde(default)]
    pub tag_prefix: String,
    #[serde(default)]
    pub groups: Vec<String>,
    /// Only for a project that shares a group with others.
    #[serde(default)]
    pub kinds: Vec<String>,
    pub license: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    projects: BTreeMap<String, KnownProject>,
}

impl Table {
    pub fn built_in() -> &'static Self {
        static TABLE: LazyLock<Table> =
            LazyLock::new(|| Table::parse("projects.toml", include_bytes!("projects.toml")).unwrap_or_default());
        &TABLE
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let advice = "write each project as [projects.NAME], with source = \"…\" and groups = [\"…\"]";
        Ok(Self(toml::read_stored::<Stored>(name, bytes, FORMAT, advice)?.projects))
    }

    /// The name of the project that defines a kind.
    pub fn owner(&self, gvk: &Gvk) -> Option<&str> {
        let of_group = || self.0.iter().filter(|(_, project)| project.groups.contains(&gvk.group));
        let by_kind = of_group().find(|(_, project)| project.kinds.contains(&gvk.kind));
        by_kind.or_else(|| of_group().find(|(_, project)| project.kinds.is_empty())).map(|(name, _)| name.as_str())
    }

    /// The same, unless that project has one of the kinds at hand. Then adding it again would mend nothing.
    pub fn missing_owner<'k>(&self, gvk: &Gvk, mut at_hand: impl Iterator<Item = &'k Gvk>) -> Option<&str> {
        let name = self.owner(gvk)?;
        let groups = &self.0.get(name)?.groups;
        (!at_hand.any(|kind| groups.contains(&kind.group) && self.owner(kind) == Some(name))).then_some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::{Gvk, Table};

    #[test]
    fn a_shared_group_is_told_apart_by_the_kind() {
        let owner = |api_version, kind| Table::built_in().owner(&Gvk::new(api_version, kind));
        assert_eq!(owner("argoproj.io/v1alpha1", "Rollout"), Some("argo-rollouts"));
        assert_eq!(owner("argoproj.io/v1alpha1", "Unheard"), None);
        assert_eq!(owner("cert-manager.io/v1", "Issuer"), Some("cert-manager"));
        assert_eq!(owner("v1", "Pod"), Some("k8s"));
    }
}
