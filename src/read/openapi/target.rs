//! A schema in a document, as a `$ref` names it.

use std::sync::Arc;

use serde_json::Value;

use super::{extensions, spec::Spec};
use crate::{
    base::{error::Error, path::FieldPath},
    model::{DefinitionId, Dialect, RootStatus, upstream_path},
    read::fault::Fault,
};

#[derive(Clone)]
pub struct Target {
    pub spec: Arc<Spec>,
    pub site: Site,
    pub id: DefinitionId,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Site {
    /// Under its id, in this section.
    Section(&'static str),
    /// At this pointer: a whole file, or an entry at its top.
    Top(String),
    /// At this pointer inside another schema, and so without a name of its own.
    Inner(String),
}

impl Target {
    pub fn find(&self) -> Option<&Value> {
        match &self.site {
            Site::Section(section) => {
                section.split('/').skip(1).try_fold(&self.spec.root, |at, key| at.get(key))?.get(&*self.id)
            }
            Site::Top(pointer) | Site::Inner(pointer) => self.spec.root.pointer(pointer),
        }
    }

    pub fn value(&self) -> &Value {
        self.find().unwrap_or(&Value::Null)
    }

    pub fn key(&self) -> (usize, Site, DefinitionId) {
        (Arc::as_ptr(&self.spec).addr(), self.site.clone(), self.id.clone())
    }

    pub fn error(&self, fault: Fault) -> Error {
        let steps = |pointer: &str| FieldPath::of(pointer.split('/').skip(1).map(unescaped));
        let path = match &self.site {
            Site::Section(section) => steps(section).child(self.id.to_string()),
            Site::Top(pointer) | Site::Inner(pointer) => steps(pointer),
        };
        fault.into_error(&self.spec.name, &path, |path| self.spec.excerpt.locate(path))
    }

    pub fn status(&self) -> RootStatus {
        let gvk = extensions::gvk(self.value()).filter(|_| self.dialect().is_custom_resource());
        gvk.map_or(RootStatus::Unknown, |gvk| self.spec.status_of(&gvk))
    }

    pub fn dialect(&self) -> Dialect {
        let (id, is_served) = (&*self.id, self.spec.is_kubernetes);
        match self.site {
            Site::Inner(_) => Dialect::Plain,
            _ if is_served && extensions::gvk(self.value()).is_some_and(|gvk| gvk.custom_id() == id) => Dialect::Custom,
            _ if upstream_path(id).is_some() => Dialect::BuiltIn,
            _ if is_served && id.contains('.') && self.value().get("x-kcl-type").is_none() => Dialect::BuiltIn,
            _ => Dialect::Plain,
        }
    }

    /// Known before it is read, so that recursion is no special case.
    pub fn is_record(&self) -> bool {
        let value = self.value();
        let is_stated = || {
            value.get("x-kcl-type").is_some()
                && value["type"] == "object"
                && value.get("additionalProperties").is_none()
        };
        !matches!(self.site, Site::Inner(_))
            && (value["properties"].is_object() || is_stated() || extensions::gvk(value).is_some())
    }
}

/// One step of a JSON pointer.
pub fn unescaped(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}
