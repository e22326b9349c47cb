//! Cuts the reference of each package into pages that a person can read, and links them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::page::{Page, PageLink, Section};
use crate::{
    base::limits,
    kcl::{layout::placement::Package, plan::KindPlan},
};

/// A type gets a page of its own if it has more attributes than this, with the types that only it uses.
const MOST_ATTRIBUTES: usize = 40;

/// For each schema that is not on its package's page, the kind or type whose page it is on.
#[derive(Default)]
pub struct Pages(HashMap<(Package, String), String>);

/// No package has a `-` in its name, so the root's page is safe from them.
pub fn path(package: &Package) -> String {
    if package.0.is_empty() { "docs/module-root.md".to_owned() } else { format!("docs/{}.md", package.0.join("/")) }
}

fn path_of(package: &Package, owner: Option<&String>) -> String {
    let whole = path(package);
    owner.map_or(whole.clone(), |owner| format!("{}-{owner}.md", whole.trim_end_matches(".md")))
}

impl Pages {
    pub fn split(packages: &[(&Package, Page)], kinds: &[KindPlan]) -> Self {
        let mut pages = Self::default();
        for (package, page) in packages {
            let kinds = HashSet::from_iter(
                kinds.iter().filter(|kind| kind.address.package == **package).map(|kind| &*kind.address.name),
            );
            let mut cutter = Cutter::new(package, &page.schemas, kinds);
            let tops =
                Vec::from_iter(page.schemas.iter().filter(|section| !cutter.only_user.contains_key(&*section.key)));
            tops.into_iter().for_each(|section| drop(cutter.visit(section, 0)));
            pages.0.extend(
                cutter
                    .owners
                    .into_iter()
                    .map(|(name, owner)| (((*package).clone(), name.to_owned()), owner.to_owned())),
            );
        }
        pages
    }

    /// From the top of the module.
    pub fn link(&self, package: &Package, name: &str) -> String {
        format!("{}#{}", path_of(package, self.owner(package, name)), name.to_lowercase())
    }

    fn owner(&self, package: &Package, name: &str) -> Option<&String> {
        self.0.get(&(package.clone(), name.to_owned()))
    }

    /// The pages of one package, by their paths. `whole` has all its schemas.
    pub fn of_package(&self, package: &Package, mut whole: Page) -> BTreeMap<String, Page> {
        let (import, mut pages) = (whole.import.clone(), BTreeMap::new());
        let sections = std::mem::take(&mut whole.schemas);
        pages.insert(path(package), whole);
        for section in sections {
            let owner = self.owner(package, &section.key);
            let page = pages
                .entry(path_of(package, owner))
                .or_insert_with(|| Page { import: import.clone(), ..Page::default() });
            if owner == Some(&section.key) {
                page.title.clone_from(&section.name);
                page.schemas.insert(0, section);
            } else {
                page.schemas.push(section);
            }
        }
        let file_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let links = pages
            .iter()
            .filter(|(_, page)| !page.title.is_empty())
            .map(|(path, page)| PageLink { name: page.title.clone(), link: file_name(path) });
        let links = Vec::from_iter(links);
        pages.entry(path(package)).or_default().pages = links;
        for (own, page) in &mut pages {
            for row in page.schemas.iter_mut().flat_map(|section| &mut section.attributes).chain(&mut page.aliases) {
                let Some((home, name)) = &row.target else { continue };
                let link = self.link(home, name);
                row.link = match link.strip_prefix(own.as_str()) {
                    Some(anchor) => anchor.to_owned(),
                    None if home == package => file_name(&link),
                    None => "../".repeat(package.0.len().max(1)) + &link,
                };
            }
        }
        pages
    }
}

/// A type goes with the one schema that uses it. What several use stays on the package's page, unless it is large.
struct Cutter<'p> {
    kinds: HashSet<&'p str>,
    only_user: HashMap<&'p str, &'p str>,
    used_only_by: HashMap<&'p str, Vec<&'p Section>>,
    owners: HashMap<&'p str, &'p str>,
    /// In lower case, since some file systems do not tell cases apart.
    file_names: HashSet<String>,
}

impl<'p> Cutter<'p> {
    fn new(package: &Package, sections: &'p [Section], kinds: HashSet<&'p str>) -> Self {
        let mut users: HashMap<&str, HashSet<&str>> = HashMap::default();
        for section in sections {
            let targets = section
                .attributes
                .iter()
                .filter_map(|row| row.target.as_ref())
                .filter(|(home, name)| home == package && *name != section.key);
            for (_, name) in targets {
                users.entry(name).or_default().insert(&section.key);
            }
        }
        let single = users.iter().filter(|(name, users)| users.len() == 1 && !kinds.contains(**name));
        let only_user: HashMap<&str, &str> =
            single.filter_map(|(name, users)| Some((*name, *users.iter().next()?))).collect();
        let mut used_only_by: HashMap<&str, Vec<&Section>> = HashMap::default();
        for (section, user) in sections.iter().filter_map(|section| Some((section, only_user.get(&*section.key)?))) {
            used_only_by.entry(user).or_default().push(section);
        }
        Self { kinds, only_user, used_only_by, owners: HashMap::default(), file_names: HashSet::default() }
    }

    /// Returns the sections at and below this one that have no page yet.
    fn visit(&mut self, section: &'p Section, depth: usize) -> Vec<&'p Section> {
        let inner = self.used_only_by.remove(&*section.key).filter(|_| depth < limits::DEPTH).unwrap_or_default();
        let homeless =
            Vec::from_iter([section].into_iter().chain(inner.into_iter().flat_map(|one| self.visit(one, depth + 1))));
        let is_large = homeless.iter().map(|one| one.attributes.len()).sum::<usize>() > MOST_ATTRIBUTES;
        if (is_large || self.kinds.contains(&*section.key)) && self.file_names.insert(section.key.to_lowercase()) {
            self.owners.extend(homeless.iter().map(|one| (&*one.key, &*section.key)));
            return Vec::new();
        }
        homeless
    }
}
