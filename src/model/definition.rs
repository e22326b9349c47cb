//! A named schema, and what its source says about it.

use std::sync::Arc;

use super::{DefinitionId, Dialect, Gvk, ResourceScope, Schema};

/// The `metadata` of every kind.
pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

#[derive(Debug, Clone)]
pub struct Definition {
    pub id: DefinitionId,
    /// The file or URL that it came from.
    pub origin: Arc<str>,
    pub name_source: NameSource,
    pub dialect: Dialect,
    pub notation: Notation,
    /// Set when the definition has exactly one group, version and kind.
    pub gvk: Option<Gvk>,
    /// Only a CRD states it.
    pub scope: Option<ResourceScope>,
    /// The name of its resource, which also only a CRD states.
    pub plural: Option<String>,
    pub status: RootStatus,
    /// Whether it is an object with fields of its own, and not a mere name for some other type.
    pub is_record: bool,
    /// Whether its objects take the fields that they do not mention, as only a JSON Schema's do.
    pub is_open: bool,
    /// The definitions that extend it, if it has a discriminator.
    pub subtypes: Vec<DefinitionId>,
    pub schema: Schema,
}

/// What the server does with the `status` of a new object.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RootStatus {
    /// The source does not say.
    #[default]
    Unknown,
    /// It is a subresource, and so is dropped before the object is validated.
    Dropped,
    /// It is a field like any other.
    Stored,
}

/// Where a definition gets the package and name by which programs know it.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NameSource {
    /// `x-kcl-type` says so.
    Stated { package: Vec<String>, file: String, name: String },
    /// Its dotted name, with the last segment replaced if `x-kcl-name` is given.
    Dotted { name: Option<String> },
    /// The group and version of a custom resource.
    Group,
    /// Our own ObjectMeta, for CRDs that come without Kubernetes' definitions.
    Supplied,
    /// The top of a JSON Schema. Its id is its name.
    Root,
    /// A part of another definition that holds itself, and so needs a name.
    Inner { name: String },
    /// It has none: it is a part of another definition, and something refers to it.
    Anonymous,
}

/// How a definition was written down. Notations differ in what they are able to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    Swagger,
    /// Swagger that was preprocessed to carry `x-kcl-type`.
    Annotated,
    OpenApi3,
    Crd,
    Proto,
    JsonSchema,
    /// What a user may give a Helm chart.
    Values,
}

/// For a name of Kubernetes' own, the part after `io.k8s.`.
pub fn upstream_path(id: &str) -> Option<&str> {
    id.strip_prefix("io.").unwrap_or(id).strip_prefix("k8s.")
}

impl NameSource {
    /// Whether users know the definition by a name of its own.
    pub fn is_public(&self) -> bool {
        !matches!(self, Self::Inner { .. } | Self::Anonymous)
    }
}

impl Definition {
    /// One of Kubernetes' own, and not of an aggregated API or a CRD.
    pub fn is_built_in_kind(&self) -> bool {
        let is_own =
            |path: &str| ["api.", "apiextensions", "kube-aggregator."].iter().any(|start| path.starts_with(start));
        self.dialect.is_built_in() && upstream_path(&self.id).is_some_and(is_own) && self.kind().is_some()
    }

    /// Whether the server stores its objects, which then need a name. Reviews and their like are only answered,
    /// and a LimitRange is given one.
    pub fn is_stored(&self) -> bool {
        let metadata = self.schema.inline().and_then(|object| object.properties.get("metadata")?.reference());
        let is_exempt = |gvk: &Gvk| {
            gvk.kind.ends_with("Review")
                || ["TokenRequest", "Scale", "Eviction", "Binding", "LimitRange"].contains(&&*gvk.kind)
        };
        metadata.is_some_and(|id| **id == *OBJECT_META)
            && self.kind().is_some_and(|gvk| self.dialect.is_custom_resource() || !is_exempt(gvk))
    }

    /// The kind, if users write such objects: lists and apimachinery's own types are not kinds.
    pub fn kind(&self) -> Option<&Gvk> {
        let is_meta = upstream_path(&self.id).is_some_and(|path| path.starts_with("apimachinery."));
        self.kind_of_one().filter(|_| !is_meta)
    }

    /// The kind, unless it is a list of another kind.
    pub fn kind_of_one(&self) -> Option<&Gvk> {
        let gvk = self.gvk.as_ref()?;
        let has = |name| self.schema.inline().is_some_and(|object| object.properties.contains_key(name));
        let is_list = !self.dialect.is_custom_resource() && gvk.kind.ends_with("List") && has("items");
        (!is_list).then_some(gvk)
    }
}
