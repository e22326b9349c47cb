//! The variables of the Markdown templates. Text from a spec is escaped here.

use serde::Serialize;

use crate::{
    base::{
        origin::Origin,
        text::{markdown, markdown_code, shortened},
    },
    kcl::{
        layout::{identity::Identity, placement::Package},
        plan::{Alias, Example, FilePlan, ImportSource, KindPlan},
        types::{SchemaName, Type},
    },
};

#[derive(Serialize)]
pub struct Readme {
    name: String,
    version: String,
    description: String,
    summary: String,
    origins: Vec<Upstream>,
    example: Option<Example>,
    kinds: Vec<Kind>,
    packages: Vec<PackageLink>,
}

/// What is not known is empty.
#[derive(Serialize)]
struct Upstream {
    address: String,
    version: String,
    commit: String,
    license: String,
    created: String,
}

#[derive(Serialize)]
struct Kind {
    name: String,
    api_version: String,
    import: String,
    /// Empty if its file cannot be imported alone.
    file_import: String,
    link: String,
}

#[derive(Serialize)]
struct PackageLink {
    import: String,
    link: String,
}

#[derive(Serialize)]
pub struct Page {
    import: String,
    schemas: Vec<Section>,
    aliases: Vec<Row>,
}

#[derive(Serialize)]
struct Section {
    name: String,
    description: String,
    attributes: Vec<Row>,
}

#[derive(Default, Serialize)]
struct Row {
    name: String,
    #[serde(rename = "type")]
    kcl_type: String,
    link: String,
    required: bool,
    default: String,
    description: String,
}

/// No package has a `-` in its name, so the root's page is safe from them.
pub fn path(package: &Package) -> String {
    if package.0.is_empty() { "docs/module-root.md".to_owned() } else { format!("docs/{}.md", package.0.join("/")) }
}

impl Readme {
    pub fn new(
        module: &Identity,
        example: Option<Example>,
        kinds: &[KindPlan],
        packages: &[&Package],
        has_pages: bool,
    ) -> Self {
        let link = |package: &Package, anchor: &str| if has_pages { path(package) + anchor } else { String::new() };
        let kind = |KindPlan { gvk, address, stands_alone }: &KindPlan| Kind {
            file_import: if *stands_alone {
                format!("{}.{}", address.package.import(&module.name), address.file)
            } else {
                String::new()
            },
            name: markdown(&address.name),
            api_version: markdown_code(&gvk.api_version()),
            import: address.package.import(&module.name),
            link: link(&address.package, &format!("#{}", address.name.to_lowercase())),
        };
        let package =
            |package: &&Package| PackageLink { import: package.import(&module.name), link: link(package, "") };
        let code = |text: &Option<String>| markdown_code(text.as_deref().unwrap_or_default());
        let upstream = |origin: &Origin| Upstream {
            address: markdown_code(&origin.address),
            version: code(&origin.version),
            commit: code(&origin.commit),
            license: code(&origin.license),
            created: code(&origin.created),
        };
        Self {
            name: markdown(&module.name),
            version: markdown(&module.version),
            description: markdown(module.description.as_deref().unwrap_or_default()),
            summary: markdown(&module.about.summary),
            origins: module.about.origins.iter().map(upstream).collect(),
            example,
            kinds: kinds.iter().map(kind).collect(),
            packages: packages.iter().map(package).collect(),
        }
    }
}

impl Page {
    pub fn new(module: &Identity, package: &Package, files: &[FilePlan]) -> Self {
        let mut page = Self { import: package.import(&module.name), schemas: Vec::new(), aliases: Vec::new() };
        for file in files {
            let row = |name: &str, kcl_type: &Type| Row {
                name: markdown_code(name),
                kcl_type: markdown_code(&format!("{kcl_type:#}")),
                link: link(kcl_type, package, file).unwrap_or_default(),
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

fn link(kcl_type: &Type, from: &Package, file: &FilePlan) -> Option<String> {
    let target = kcl_type.schema()?;
    let page = match &target.alias {
        None => String::new(),
        Some(alias) => match &file.imports.iter().find(|import| import.alias == *alias)?.source {
            ImportSource::Own(package) => "../".repeat(from.0.len().max(1)) + &path(package),
            ImportSource::Shared => String::new(),
            ImportSource::Standard | ImportSource::Dependency | ImportSource::Rules => return None,
        },
    };
    Some(format!("{page}#{}", target.name.to_lowercase()))
}
