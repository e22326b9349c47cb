//! The one typed model. Every source is read into it; generation and the diff read nothing else.

mod constraint;
mod filter;
mod kind;
mod manifest;
mod schema;

use std::{collections::BTreeMap, sync::Arc};

pub use constraint::{Bound, Constraint, Format, Measure, Rule};
pub use filter::Filter;
pub use kind::{Gvk, ResourceScope, Stability};
pub use manifest::Manifest;
pub use schema::{ANY, Extra, Members, Object, Schema, Types};

/// A definition's name in its source, such as `io.k8s.api.apps.v1.Deployment`.
pub type DefinitionId = Arc<str>;

/// The `metadata` of every kind.
pub const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub definitions: BTreeMap<DefinitionId, Definition>,
    /// The kinds that were not chosen and could not be read.
    pub unread: Vec<Gvk>,
    /// What the sources call themselves: a chart's name, or failing that a title or a file's name.
    pub title: Option<Title>,
    /// The version that the sources state, which need not look like one.
    pub version: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Title {
    Chart(String),
    Document(String),
}

#[derive(Debug, Clone)]
pub struct Definition {
    pub id: DefinitionId,
    /// The file or URL that it came from.
    pub origin: Arc<str>,
    pub home: Home,
    pub dialect: Dialect,
    pub notation: Notation,
    /// Set when the definition has exactly one group, version and kind.
    pub gvk: Option<Gvk>,
    /// Only a CRD states it.
    pub scope: Option<ResourceScope>,
    pub status: RootStatus,
    /// Whether references name it. Otherwise they are written out as the type that it stands for.
    pub is_record: bool,
    pub schema: Schema,
}

/// What the server does with the `status` of a new object.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RootStatus {
    /// The source does not say.
    #[default]
    Unknown,
    /// It is a subresource, and so is dropped before the object is validated.
    Dropped,
    /// It is a field like any other.
    Stored,
}

/// What decides where a definition goes in a module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Home {
    /// `x-kcl-type` says so.
    Stated { package: Vec<String>, file: String, name: String },
    /// Its dotted name, with the last segment replaced if `x-kcl-name` is given.
    Dotted { name: Option<String> },
    /// The group and version of a custom resource.
    Group,
    /// Our own ObjectMeta, for CRDs that come without Kubernetes' definitions.
    Supplied,
}

/// Who validates objects of a definition, which decides what some keywords mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Go types compiled into an API server.
    BuiltIn,
    /// The API server's validation of custom resources.
    Custom,
    /// Any JSON Schema validator.
    Plain,
}

/// How a definition was written down. Notations differ in what they are able to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Notation {
    Swagger,
    /// Swagger that was preprocessed to carry `x-kcl-type`.
    Annotated,
    OpenApi3,
    Crd,
    Proto,
}

/// For a name of Kubernetes' own, the part after `io.k8s.`.
pub fn upstream_path(id: &str) -> Option<&str> {
    id.strip_prefix("io.").unwrap_or(id).strip_prefix("k8s.")
}

impl Definition {
    /// The kind, if users write such objects: lists and apimachinery's own types are not kinds.
    pub fn kind(&self) -> Option<&Gvk> {
        let gvk = self.gvk.as_ref()?;
        let is_meta = upstream_path(&self.id).is_some_and(|path| path.starts_with("apimachinery."));
        let has = |name| self.schema.inline().is_some_and(|object| object.properties.contains_key(name));
        let is_list = self.dialect != Dialect::Custom && gvk.kind.ends_with("List") && has("items");
        (!is_meta && !is_list).then_some(gvk)
    }
}

impl Model {
    /// The schema that holds the members: the definition for a reference, else the schema itself.
    pub fn resolve<'m>(&'m self, schema: &'m Schema) -> &'m Schema {
        match &schema.members {
            Some(Members::Named(id)) => self.definitions.get(id).map_or(&ANY, |found| &found.schema),
            _ => schema,
        }
    }

    pub fn object<'m>(&'m self, schema: &'m Schema) -> Option<&'m Object> {
        self.resolve(schema).inline()
    }

    /// The definition that a schema refers to.
    pub fn referred(&self, schema: &Schema) -> Option<&Definition> {
        self.definitions.get(schema.reference()?)
    }

    pub fn kinds(&self) -> BTreeMap<&Gvk, &Definition> {
        self.definitions.values().filter_map(|definition| Some((definition.kind()?, definition))).collect()
    }

    /// Drops the root `status` of every kind.
    pub fn omit_status(&mut self) {
        for definition in self.definitions.values_mut().filter(|definition| definition.kind().is_some()) {
            definition.schema.edit_object(|object| {
                object.properties.shift_remove("status");
            });
        }
    }
}
