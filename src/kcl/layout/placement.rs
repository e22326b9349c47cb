//! Where each definition goes: its package, its file and its name.

use std::fmt;

use foldhash::{HashMap, HashSet, fast::RandomState};
use indexmap::IndexMap;

use super::kcl_import;
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text,
    },
    kcl::{
        options::{Layout, PlanOptions},
        syntax::names,
    },
    model::{Definition, Model, NameSource, upstream_path},
};

const UPSTREAM_ROOT: &str = "k8s";
const UPSTREAM_META: &str = "apimachinery.pkg.apis.meta.v1";
/// Dotted names often start with a domain, and these parts of one are no name for a module.
const DOMAIN_PARTS: [&str; 8] = ["com", "io", "org", "net", "dev", "sh", "co", "github"];

/// A package's directories below the module's root.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Package(pub Vec<String>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    pub package: Package,
    /// Without `.k`.
    pub file: String,
    pub name: String,
}

#[derive(Debug, Clone)]
pub struct Placement<'m> {
    pub definition: &'m Definition,
    /// Where programs find it.
    pub public: Address,
    /// Where it is declared, if imports could not reach it at its public address.
    pub moved: Option<Address>,
}

/// By definition id, in order.
pub type Placements<'m> = IndexMap<&'m str, Placement<'m>, RandomState>;

/// The leading segments that all packages share. They stand for the module itself.
#[derive(Debug, Clone, Default)]
pub struct CommonPrefix {
    prefix: Vec<String>,
    has_upstream: bool,
}

impl Package {
    pub fn of<S: AsRef<str>>(segments: impl IntoIterator<Item = S>) -> Self {
        Self(segments.into_iter().map(|segment| names::segment(segment.as_ref())).collect())
    }

    /// The path by which a program imports it from the module of this name.
    pub fn import(&self, module: &str) -> String {
        std::iter::once(&names::segment(module)).chain(&self.0).map(String::as_str).collect::<Vec<_>>().join(".")
    }

    /// A folder of its own directly under `top`. It holds only files, since a folder would hide a file of its name.
    pub fn beneath(&self, top: &str) -> Self {
        let mark = text::fingerprint(&format!("{self}/"));
        Self::of([top, &format!("{}_{mark}", self.0.last().map_or("root", String::as_str))])
    }

    /// The path of a file inside it, from the module's root.
    pub fn path(&self, file: &str) -> String {
        self.0.iter().flat_map(|segment| [segment.as_str(), "/"]).chain([file]).collect()
    }
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

impl Placement<'_> {
    pub fn declared(&self) -> &Address {
        self.moved.as_ref().unwrap_or(&self.public)
    }
}

impl CommonPrefix {
    pub fn of(model: &Model) -> Self {
        let (mut stated, mut dotted, mut has_upstream) = (Vec::new(), Vec::new(), false);
        for definition in model.definitions.values() {
            match &definition.name_source {
                NameSource::Stated { package, .. } => stated.push(package.iter().map(String::as_str).collect()),
                NameSource::Dotted { .. } if upstream_path(&definition.id).is_some() => has_upstream = true,
                NameSource::Dotted { .. } => dotted.push(dotted_package(&definition.id)),
                _ => {}
            }
        }
        let shared = |all: &[Vec<&str>], length: usize| {
            let first = all.first()?.get(..length)?;
            all.iter()
                .all(|package| package.starts_with(first))
                .then(|| first.iter().map(|s| (*s).to_owned()).collect())
        };
        let domain =
            dotted.first().map_or(0, |first| first.iter().take_while(|part| DOMAIN_PARTS.contains(part)).count());
        let prefix: Option<Vec<String>> = match (stated.is_empty(), has_upstream) {
            (false, _) => shared(&stated, 1),
            (true, false) => shared(&dotted, domain + 1),
            (true, true) => None,
        };
        Self { prefix: prefix.unwrap_or_default(), has_upstream }
    }

    pub fn name(&self) -> Option<&str> {
        self.prefix.last().map(String::as_str)
    }

    fn package(&self, segments: &[&str]) -> Package {
        let is_under = segments.iter().take(self.prefix.len()).eq(&self.prefix);
        Package::of(&segments[if is_under { self.prefix.len() } else { 0 }..])
    }

    /// The package and name by which programs know a definition, under the default options.
    pub fn qualified_name(&self, definition: &Definition) -> String {
        let Address { package, name, .. } = self.address(definition, Layout::Group);
        package.path(&names::schema(&name)).replace('/', ".")
    }

    /// The address that a definition asks for. Its name may not be valid KCL yet.
    pub fn address(&self, definition: &Definition, layout: Layout) -> Address {
        let id = &*definition.id;
        let last = id.rsplit('.').next().unwrap_or(id);
        let (package, name) = match (&definition.name_source, &definition.gvk) {
            (NameSource::Stated { package, file, name }, _) => {
                let package = self.package(&package.iter().map(String::as_str).collect::<Vec<_>>());
                return Address { package, file: names::file_stem(file), name: name.clone() };
            }
            (NameSource::Group, Some(gvk)) if layout == Layout::KclImport => {
                let file = names::file_stem(&kcl_import::file(gvk));
                return Address { package: Package::of([&gvk.version]), file, name: gvk.kind.clone() };
            }
            (NameSource::Group, Some(gvk)) => {
                let group = (layout == Layout::Group && !gvk.group.is_empty()).then_some(&gvk.group);
                (Package::of(group.into_iter().chain([&gvk.version])), gvk.kind.as_str())
            }
            (NameSource::Root, _) => (Package::default(), id),
            (NameSource::Inner { name }, _) => (Package::default(), name.as_str()),
            (NameSource::Supplied, _) if !self.has_upstream => (Package::of(["meta", "v1"]), last),
            (name_source, _) => {
                let package = match upstream_path(id) {
                    Some(path) => Package::of(dotted_package(path)),
                    None => self.package(&dotted_package(id)),
                };
                (package, if let NameSource::Dotted { name: Some(name) } = name_source { name } else { last })
            }
        };
        Address { package, file: names::file_stem(&names::snake_case(name)), name: name.to_owned() }
    }
}

fn dotted_package(id: &str) -> Vec<&str> {
    let package = id.rsplit_once('.').map_or("", |(package, _)| package);
    package.split('.').filter(|segment| !segment.is_empty()).collect()
}

/// For a definition that the k8s module provides, the package to import it from.
pub fn in_dependency(id: &str, options: &PlanOptions) -> Option<(String, String)> {
    let (package, name) = upstream_path(id).filter(|_| options.depends_on_k8s)?.rsplit_once('.')?;
    (package == UPSTREAM_META).then(|| (format!("{UPSTREAM_ROOT}.{package}"), name.to_owned()))
}

pub fn place<'m>(model: &'m Model, prefix: &CommonPrefix, options: &PlanOptions) -> Result<Placements<'m>> {
    let is_declared = |one: &&Definition| {
        (one.is_record || upstream_path(&one.id).is_none()) && in_dependency(&one.id, options).is_none()
    };
    let mut wanted: Vec<_> =
        model.definitions.values().filter(is_declared).map(|one| (one, prefix.address(one, options.layout))).collect();
    match options.layout {
        Layout::KclImport => lengthen_namesakes(&mut wanted),
        _ => part_lookalike_packages(&mut wanted, options.layout),
    }
    // A name that is valid as it stands wins over one that was rewritten into it.
    wanted.sort_by_cached_key(|(one, address)| {
        (!one.name_source.is_public(), names::schema(&address.name) != address.name)
    });

    let mut owners: HashMap<(Package, String), (&Definition, String)> = HashMap::default();
    let mut files = HashMap::default();
    let mut placements = Placements::default();
    for (definition, Address { package, file, name: asked }) in wanted {
        let mut name = names::schema(&asked);
        if let Some((first, first_asked)) = owners.get(&(package.clone(), names::declared(&name))) {
            if *first_asked == asked && definition.name_source.is_public() {
                return Err(clash(first, definition, &package, &name));
            }
            name = format!("{name}_{}", text::fingerprint(&definition.id));
        }
        owners.insert((package.clone(), names::declared(&name)), (definition, asked));
        // Names that differ in case alone are one file on some disks.
        let file = files.entry((package.clone(), file.to_lowercase())).or_insert(file).clone();
        placements
            .insert(&definition.id, Placement { definition, public: Address { package, file, name }, moved: None });
    }
    placements.sort_unstable_keys();
    Ok(placements)
}

/// Two groups may have one kind and version. Each then has its name as an alias, which KCL allows twice in a package.
fn lengthen_namesakes(wanted: &mut [(&Definition, Address)]) {
    let mut counts: HashMap<(Package, String), usize> = HashMap::default();
    let key = |address: &Address| (address.package.clone(), address.name.clone());
    wanted.iter().for_each(|(_, address)| *counts.entry(key(address)).or_default() += 1);
    for (definition, address) in wanted {
        if let Some(gvk) = definition.gvk.as_ref().filter(|_| counts[&key(address)] > 1) {
            address.name = kcl_import::joined(&kcl_import::stem(gvk));
        }
    }
}

/// `a-b.io` and `a.b.io` make one identifier, and share a package as long as no name is in both. If one is, the
/// package stays with the last of them, which has the fewest dashes, and the others get a mark.
fn part_lookalike_packages(wanted: &mut [(&Definition, Address)], layout: Layout) {
    fn spelling(definition: &Definition, layout: Layout) -> Option<String> {
        match (&definition.name_source, &definition.gvk) {
            (NameSource::Group, Some(gvk)) => (layout == Layout::Group).then(|| gvk.group.clone()),
            (NameSource::Stated { package, .. }, _) => Some(package.join(".")),
            _ => Some(dotted_package(&definition.id).join(".")),
        }
    }
    let mut owners: HashMap<(&Package, &str), &Definition> = HashMap::default();
    let mut marked = HashSet::default();
    for (definition, address) in wanted.iter() {
        let Some(first) = owners.insert((&address.package, &address.name), definition) else { continue };
        let plain = |text: &str| names::segment(text);
        if let (Some(ours), Some(theirs)) = (spelling(definition, layout), spelling(first, layout))
            && ours != theirs
            && plain(&ours) == plain(&theirs)
        {
            if theirs > ours {
                owners.insert((&address.package, &address.name), first);
            }
            marked.insert(ours.min(theirs));
        }
    }
    if marked.is_empty() {
        return;
    }
    for (definition, address) in wanted {
        let spelt = spelling(definition, layout).filter(|spelt| marked.contains(spelt));
        if let Some((spelt, top)) = spelt.zip(address.package.0.first_mut()) {
            *top = format!("{top}_{}", text::fingerprint(&spelt));
        }
    }
}

fn clash(first: &Definition, second: &Definition, package: &Package, name: &str) -> Error {
    let label = |one: &Definition| match (&one.name_source, &one.gvk) {
        (NameSource::Group, Some(gvk)) => gvk.to_string(),
        _ => one.id.to_string(),
    };
    let advice = match second.name_source {
        NameSource::Group => "use --layout group, or leave one of them out with --exclude",
        _ => "give one of them another type or package in x-kcl-type",
    };
    let cause = format!("would be {}, and so would {} of {}", package.path(name), label(first), first.origin);
    ErrorKind::Conflict.error(format!("{}: {}", second.origin, label(second)), cause, advice)
}

/// A top-level directory of our own, under a name that no definition's package has.
pub fn free_directory(name: &str, placements: &Placements, module: &str) -> String {
    let is_taken = |name: &str| {
        name == module || placements.values().any(|one| one.public.package.0.first().is_some_and(|top| top == name))
    };
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
