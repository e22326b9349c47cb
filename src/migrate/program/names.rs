//! What an old module and a new one declare, and which name of the new one stands for a name of the old.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    kcl::{CommonPrefix, Layout, names},
    model::{Constraint, Definition, DefinitionId, Gvk, Model, NameSource, Schema},
    package::KclModule,
};

/// A schema as a program reaches it. The import is relative to the module, and is a package or one file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub import: String,
    pub schema: String,
}

/// Two versions of one module.
pub struct ModuleMove<'m> {
    /// The name under which programs import it. `None` if it was made from sources, and so may have any name.
    root: Option<String>,
    pub(super) old: Exports<'m>,
    pub(super) new: Exports<'m>,
    /// The new definitions that took over some, but not all, uses of an old one, each with that old one.
    pub(super) split_from: BTreeMap<&'m str, &'m str>,
}

pub(super) struct Exports<'m> {
    pub model: &'m Model,
    /// By import.
    names: BTreeMap<String, BTreeSet<&'m str>>,
    /// The package of each file.
    packages: BTreeMap<String, String>,
    /// By the import of a kind's file.
    kinds: Vec<(Name, Gvk)>,
    /// By the import of a package, the definitions that have a name of their own.
    definitions: BTreeMap<Name, &'m Definition>,
    addresses: BTreeMap<&'m str, Name>,
}

/// The definition that gives an attribute its type. Outside Kubernetes, a reference is one of its constraints.
pub(super) fn referred(schema: &Schema) -> Option<&DefinitionId> {
    schema.reference().or_else(|| schema.constraints.iter().find_map(Constraint::target))
}

impl<'m> ModuleMove<'m> {
    /// Each side is a module and the API that it was made from.
    pub fn new(root: Option<&str>, old: (&'m KclModule, &'m Model), new: (&'m KclModule, &'m Model)) -> Self {
        let mut split_from = BTreeMap::new();
        for (id, before) in &old.1.definitions {
            let after = new.1.definitions.get(id).and_then(|one| one.schema.inline());
            for (name, field) in before.schema.inline().into_iter().flat_map(|object| &object.properties) {
                let ids = referred(field).zip(after.and_then(|object| referred(object.properties.get(name)?)));
                split_from.extend(ids.filter(|(old, new)| old != new).map(|(old, new)| (&**new, &**old)));
            }
        }
        Self { root: root.map(names::segment), old: Exports::of(old), new: Exports::of(new), split_from }
    }

    /// Parts an import into what leads to the module, with its final dot, and what is inside the old module.
    pub(super) fn split<'p>(&self, import: &'p str) -> Option<(&'p str, &'p str)> {
        import.match_indices('.').map(|(at, _)| import.split_at(at + 1)).find(|(start, inside)| {
            let is_root = match &self.root {
                Some(root) => start.rsplit('.').nth(1) == Some(root),
                None => inside.contains('.') && start.starts_with(char::is_alphabetic),
            };
            is_root && self.old.names.contains_key(*inside)
        })
    }

    /// For a schema that is no kind: the same name, where it was or where the kinds beside it went.
    pub(super) fn successor(&self, name: &Name, moved: impl Fn(&Gvk) -> Option<Gvk>) -> Option<Name> {
        if self.new.has(name) {
            return Some(name.clone());
        }
        let (package, is_file) = (self.old.package_of(&name.import), self.old.is_file(&name.import));
        let neighbours = self.old.kinds.iter().filter(|(kind, _)| self.old.package_of(&kind.import) == package);
        let candidates = neighbours.filter_map(|(kind, from)| {
            let to = moved(from)?;
            // In the layout of `kcl import`, a name holds its version.
            let schema = name.schema.replacen(&names::capitalised(&from.version), &names::capitalised(&to.version), 1);
            let import = self.new.kind_name(&to, is_file && kind.import == name.import)?.import;
            let found = [&name.schema, &schema].map(|schema| Name { import: import.clone(), schema: schema.clone() });
            found.into_iter().find(|one| self.new.has(one)).map(|one| (kind.import != name.import, one))
        });
        // Its own file's kind counts first.
        let candidates = BTreeSet::from_iter(candidates);
        let (first, second) = (candidates.first()?, candidates.iter().nth(1));
        second.is_none_or(|other| other.0 != first.0).then(|| first.1.clone())
    }
}

impl<'m> Exports<'m> {
    fn of((module, model): (&'m KclModule, &'m Model)) -> Self {
        let (mut names, mut packages, mut kinds) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new(), Vec::new());
        for (path, declarations) in &module.files {
            let (file, package) = (path.join("."), path[..path.len() - 1].join("."));
            for declaration in declarations {
                names.entry(package.clone()).or_default().insert(&*declaration.name);
                names.entry(file.clone()).or_default().insert(&*declaration.name);
                if let Some((api_version, kind)) = declaration.api_version.as_ref().zip(declaration.kind.as_ref()) {
                    // Where the schema needs a longer name, its file also has the kind's own.
                    let spellings = declarations.iter().filter(|one| one.name == *kind && one.name != declaration.name);
                    let name = |schema: &String| Name { import: file.clone(), schema: schema.clone() };
                    kinds.extend(
                        spellings.chain([declaration]).map(|one| (name(&one.name), Gvk::new(api_version, kind))),
                    );
                }
            }
            packages.insert(file, package);
        }
        let prefix = CommonPrefix::of(model);
        let named = model.definitions.values().filter(|one| one.name_source != NameSource::Group && one.is_record);
        let definitions = BTreeMap::from_iter(named.map(|definition| {
            let address = prefix.address(definition, Layout::Group);
            (Name { import: address.package.to_string(), schema: names::schema(&address.name) }, definition)
        }));
        let addresses = definitions.iter().map(|(name, definition)| (&*definition.id, name.clone())).collect();
        Self { model, names, packages, kinds, definitions, addresses }
    }

    pub fn has(&self, name: &Name) -> bool {
        self.names.get(&name.import).is_some_and(|all| all.contains(&*name.schema))
    }

    pub fn has_import(&self, import: &str) -> bool {
        self.names.contains_key(import)
    }

    pub fn is_file(&self, import: &str) -> bool {
        self.packages.contains_key(import)
    }

    fn package_of<'i>(&'i self, import: &'i str) -> &'i str {
        self.packages.get(import).map_or(import, String::as_str)
    }

    pub fn kind_of(&self, name: &Name) -> Option<&Gvk> {
        let is_imported = |file: &str| file == name.import || self.package_of(file) == name.import;
        self.kinds.iter().find(|(kind, _)| kind.schema == name.schema && is_imported(&kind.import)).map(|(_, gvk)| gvk)
    }

    pub fn kind_name(&self, gvk: &Gvk, by_file: bool) -> Option<Name> {
        let (name, _) = self.kinds.iter().find(|(_, known)| known == gvk)?;
        Some(if by_file {
            name.clone()
        } else {
            Name { import: self.package_of(&name.import).to_owned(), ..name.clone() }
        })
    }

    pub fn definition(&self, name: &Name) -> Option<&'m Definition> {
        self.definitions.get(&Name { import: self.package_of(&name.import).to_owned(), ..name.clone() }).copied()
    }

    pub fn name_of(&self, id: &str) -> Option<&Name> {
        self.addresses.get(id).filter(|name| self.has(name))
    }
}
