//! The templates: ours, compiled in, or the user's in their place.

use std::collections::BTreeMap;

use serde::Serialize;
use tera::{Context, Tera};

use crate::{
    base::error::{Error, ErrorKind, Result, with_causes},
    package::MARKER,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Template {
    Schema,
    Manifest,
    Readme,
    Package,
}

impl Template {
    pub const ALL: [Self; 4] = [Self::Schema, Self::Manifest, Self::Readme, Self::Package];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Schema => "schema.k.tera",
            Self::Manifest => "kcl.mod.tera",
            Self::Readme => "README.md.tera",
            Self::Package => "package.md.tera",
        }
    }

    fn built_in(self) -> &'static str {
        match self {
            Self::Schema => include_str!("../../../templates/schema.k.tera"),
            Self::Manifest => include_str!("../../../templates/kcl.mod.tera"),
            Self::Readme => include_str!("../../../templates/README.md.tera"),
            Self::Package => include_str!("../../../templates/package.md.tera"),
        }
    }
}

/// The user's templates.
pub type Overrides = BTreeMap<Template, String>;

pub struct Templates(Tera);

impl Templates {
    pub fn new(overrides: &Overrides) -> Result<Self> {
        let mut tera = Tera::default();
        tera.global_context().insert("marker", MARKER);
        for template in Template::ALL {
            let text = overrides.get(&template).map_or(template.built_in(), String::as_str);
            tera.add_raw_template(template.file_name(), &text.replace("\r\n", "\n"))
                .map_err(|e| failed(template, e))?;
        }
        Ok(Self(tera))
    }

    pub fn render(&self, template: Template, variables: &impl Serialize) -> Result<String> {
        Context::from_serialize(variables)
            .and_then(|context| self.0.render(template.file_name(), &context))
            .map_err(|error| failed(template, error))
    }
}

fn failed(template: Template, error: tera::Error) -> Error {
    let advice = "fix the template; docs/reference/templates.md lists its variables";
    ErrorKind::Template.error(template.file_name(), with_causes(&error), advice).caused_by(error)
}
