//! The variables of the README's template. Text from a spec is escaped here.

use serde::Serialize;

use super::pages::{Pages, path};
use crate::{
    base::{
        origin::Origin,
        text::{markdown, markdown_code},
    },
    kcl::{
        layout::{identity::Identity, placement::Package},
        plan::{Example, KindPlan},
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

impl Readme {
    pub fn new(
        module: &Identity,
        example: Option<Example>,
        kinds: &[KindPlan],
        packages: &[&Package],
        pages: Option<&Pages>,
    ) -> Self {
        let kind = |KindPlan { gvk, address, stands_alone }: &KindPlan| Kind {
            file_import: if *stands_alone {
                format!("{}.{}", address.package.import(&module.name), address.file)
            } else {
                String::new()
            },
            name: markdown(&address.name),
            api_version: markdown_code(&gvk.api_version()),
            import: address.package.import(&module.name),
            link: pages.map(|pages| pages.link(&address.package, &address.name)).unwrap_or_default(),
        };
        let package = |package: &&Package| PackageLink {
            import: package.import(&module.name),
            link: pages.map(|_| path(package)).unwrap_or_default(),
        };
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
