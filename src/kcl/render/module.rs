//! Renders each package, and then the files that speak of the whole module.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{
    page::Page,
    pages::Pages,
    readme::Readme,
    templates::{Template, Templates},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress, threads,
    },
    kcl::{
        layout::{Members, identity::Identity, placement::Package},
        plan::{Coverage, Example, PackagePlan, Planner, file},
        runtime::{Helper, table::Table},
    },
    package::{KCL_MOD, MARKER, README, Tree},
};

#[derive(Debug, Default)]
pub struct Rendered {
    pub tree: Tree,
    pub coverage: Coverage,
    pub schemas: usize,
    pub kinds: usize,
    pub packages: usize,
    pub example: Option<Example>,
    helpers: BTreeSet<Helper>,
    table: Table,
    page: Option<Page>,
}

/// Values as TOML spells them.
#[derive(Serialize)]
struct Manifest {
    name: String,
    version: String,
    description: String,
    k8s_dependency: String,
}

pub struct Renderer<'r> {
    pub planner: &'r Planner<'r>,
    pub templates: &'r Templates,
    pub identity: &'r Identity,
    pub has_pages: bool,
    /// Whether kinds and large types get pages of their own. A user's template expects a whole package.
    pub splits_pages: bool,
}

impl Renderer<'_> {
    pub fn module(&self) -> Result<Rendered> {
        let packages = self.planner.layout.packages();
        if packages.is_empty() {
            return Err(ErrorKind::Usage.error(
                "the inputs",
                "nothing is left to generate",
                "widen --include or --exclude",
            ));
        }
        let advance = progress::items("Generating", packages.len());
        let render = |(package, members): (&&Package, &Members)| self.package(package, members).inspect(|_| advance(1));
        let mut all = Rendered::default();
        let mut whole_pages = Vec::new();
        for (package, part) in packages.keys().zip(threads::map(&packages, render)) {
            let part = part?;
            whole_pages.extend(part.page.map(|page| (*package, page)));
            all.tree.files.extend(part.tree.files);
            all.coverage.add(part.coverage);
            all.helpers.extend(part.helpers);
            all.table.add(part.table);
            all.schemas += part.schemas;
        }
        if let Some((path, code)) = self.planner.support(&all.helpers, std::mem::take(&mut all.table)) {
            all.tree.files.insert(path, format!("# {MARKER}\n{code}").into());
        }
        let (kinds, names) = (self.planner.kinds(), packages.into_keys().collect::<Vec<_>>());
        (all.kinds, all.packages, all.example) = (kinds.len(), names.len(), self.planner.example(&self.identity.name));
        let pages = if self.splits_pages { Pages::split(&whole_pages, &kinds) } else { Pages::default() };
        let render = |(path, page)| Ok((path, tight(self.templates.render(Template::Package, &page)?)));
        let rendered = threads::try_map(whole_pages, |(package, whole)| {
            threads::try_map(pages.of_package(package, whole), render)
        })?;
        all.tree.files.extend(rendered.into_iter().flatten());
        let readme = Readme::new(self.identity, all.example.clone(), &kinds, &names, self.has_pages.then_some(&pages));
        all.tree.files.insert(README.into(), self.templates.render(Template::Readme, &readme)?.into());
        all.tree.files.insert(KCL_MOD.into(), self.templates.render(Template::Manifest, &self.manifest())?.into());
        Ok(all)
    }

    fn package(&self, package: &Package, members: &Members) -> Result<Rendered> {
        let PackagePlan { files, tables, rules_on_update } = file::plan_package(self.planner, package, members);
        let render = |file| self.templates.render(Template::Schema, file);
        let texts: Vec<Result<String>> = threads::map(&files, render);
        let mut part =
            Rendered { page: self.has_pages.then(|| Page::new(self.identity, package, &files)), ..Rendered::default() };
        for (file, text) in files.into_iter().zip(texts) {
            part.schemas += file.schemas.len();
            part.coverage.add(file.coverage);
            part.helpers.extend(file.helpers);
            part.table.add(file.table);
            part.tree.files.insert(file.path, tight(text?));
        }
        for file in tables {
            part.helpers.extend(file.helper);
            part.tree.files.insert(file.path, tight(format!("# {MARKER}\n{}", file.code)));
        }
        part.coverage.rules_enforced -= rules_on_update;
        part.coverage.rules_on_update += rules_on_update;
        Ok(part)
    }

    fn manifest(&self) -> Manifest {
        let quoted = |text: &String| toml_edit::Value::from(text).to_string();
        Manifest {
            name: quoted(&self.identity.name),
            version: quoted(&self.identity.version),
            description: self.identity.description.iter().map(quoted).collect(),
            k8s_dependency: self.identity.k8s_dependency.iter().map(ToString::to_string).collect(),
        }
    }
}

/// One final newline, as the formatter leaves it, and no spare capacity: a whole tree is held at once.
fn tight(mut text: String) -> Vec<u8> {
    text.truncate(text.trim_end_matches('\n').len());
    text.push('\n');
    text.shrink_to_fit();
    text.into()
}
