//! The variables of a reference page's template. Text from a spec is escaped here.

use serde::Serialize;

use crate::{
    base::text::{markdown, markdown_code, shortened},
    kcl::{
        layout::{identity::Identity, placement::Package},
        plan::{Alias, FilePlan, ImportSource},
        types::{SchemaName, Type},
    },
};

#[derive(Debug, Default, Serialize)]
pub struct Page {
    pub import: String,
    /// The kind or type whose page it is. It is empty on a package's page.
    pub title: String,
    pub pages: Vec<PageLink>,
    pub schemas: Vec<Section>,
    pub aliases: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub struct PageLink {
    pub name: String,
    pub link: String,
}

#[derive(Debug, Serialize)]
pub struct Section {
    pub name: String,
    /// The name without escapes.
    #[serde(skip)]
    pub key: String,
    description: String,
    pub attributes: Vec<Row>,
}

#[derive(Debug, Default, Serialize)]
pub struct Row {
    name: String,
    #[serde(rename = "type")]
    kcl_type: String,
    /// The package and the name of the schema that `link` leads to, once it is known which page has that.
    #[serde(skip)]
    pub target: Option<(Package, String)>,
    pub link: String,
    required: bool,
    default: String,
    description: String,
}

impl Page {
    pub fn new(module: &Identity, package: &Package, files: &[FilePlan]) -> Self {
        let mut page = Self { import: package.import(&module.name), ..Self::default() };
        for file in files {
            let row = |name: &str, kcl_type: &Type| Row {
                name: markdown_code(name),
                kcl_type: markdown_code(&format!("{kcl_type:#}")),
                target: target(kcl_type, package, file),
                ..Row::default()
            };
            // A schema that is declared under `shared/` has its section on this page.
            let is_shared =
                |alias: &&Alias| alias.kcl_type.schema().is_some_and(|to| is_own(to, file) && to.name == alias.name);
            page.aliases.extend(
                file.aliases.iter().filter(|alias| !is_shared(alias)).map(|alias| row(&alias.name, &alias.kcl_type)),
            );
            for schema in &file.schemas {
                let attributes = schema.attributes.iter().map(|attribute| Row {
                    required: attribute.required,
                    kcl_type: markdown_code(&attribute.reference.type_name),
                    default: attribute
                        .reference
                        .default
                        .iter()
                        .map(|value| markdown_code(&shortened(value, 200)))
                        .collect(),
                    description: markdown(attribute.reference.description.as_deref().unwrap_or_default()),
                    ..row(&attribute.reference.key, &attribute.kcl_type)
                });
                let paragraphs = schema.description.as_deref().unwrap_or_default().trim().split("\n\n").map(markdown);
                let description = paragraphs.collect::<Vec<_>>().join("\n\n");
                page.schemas.push(Section {
                    name: markdown(&schema.name),
                    key: schema.name.clone(),
                    description,
                    attributes: attributes.collect(),
                });
            }
        }
        page
    }
}

fn is_own(name: &SchemaName, file: &FilePlan) -> bool {
    file.imports
        .iter()
        .any(|import| import.source == ImportSource::Shared && name.alias.as_ref() == Some(&import.alias))
}

fn target(kcl_type: &Type, from: &Package, file: &FilePlan) -> Option<(Package, String)> {
    let target = kcl_type.schema()?;
    let package = match &target.alias {
        None => from,
        Some(alias) => match &file.imports.iter().find(|import| import.alias == *alias)?.source {
            ImportSource::Own(package) => package,
            ImportSource::Shared => from,
            ImportSource::Standard | ImportSource::Dependency | ImportSource::Rules => return None,
        },
    };
    Some((package.clone(), target.name.clone()))
}
