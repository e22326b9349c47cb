//! The layout of a whole module, which says what a program imports and names for any part of a kind.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{
    catalog::{Catalog, Class},
    cycles, nested,
    placement::{self, Address, CommonPrefix, Package, Placement, Placements},
    sharing,
};
use crate::{
    base::{
        error::Result,
        path::{FieldPath, Segment},
    },
    kcl::{lower::Lowered, options::PlanOptions, syntax::names::segment},
    model::{Definition, Model, NameSource},
};

pub struct ModuleLayout<'m> {
    model: &'m Model,
    options: PlanOptions,
    pub placements: Placements<'m>,
    /// The top-level folder for what cannot be declared at its own address.
    pub shared: String,
    pub support: Package,
    /// The top-level folder for rule tables.
    pub rules: String,
    /// For each package, its folder under `rules`.
    rule_folders: HashMap<Package, String>,
}

/// The definitions that have an address in one package.
#[derive(Debug, Default)]
pub struct Members<'p> {
    declared: Vec<&'p Placement<'p>>,
    /// These are declared elsewhere, and have an alias here.
    forwarded: Vec<&'p Placement<'p>>,
}

impl<'m> ModuleLayout<'m> {
    pub fn new(model: &'m Lowered, prefix: &CommonPrefix, options: PlanOptions, module: &str) -> Result<Self> {
        let mut placements = placement::place(model, prefix, &options)?;
        let shared = placement::free_directory("shared", &placements, module);
        cycles::untangle(&mut placements, &shared);
        let support = Package::of([placement::free_directory("support", &placements, module)]);
        let rules = placement::free_directory("rules", &placements, module);
        let rule_folders = rule_folders(&placements);
        Ok(Self { model, options, placements, shared, support, rules, rule_folders })
    }

    /// KCL cannot tell a top-level directory from a module of the same name.
    pub fn has_directory(&self, name: &str) -> bool {
        self.placements.values().any(|one| one.public.package.0.first().is_some_and(|top| *top == segment(name)))
    }

    pub fn rule_folder(&self, package: &Package) -> &str {
        self.rule_folders.get(package).map_or("", String::as_str)
    }

    /// A kind whose file can be imported alone has a rule table of its own, which is named after that file.
    pub fn own_table<'c>(&self, class: &Class<'c>) -> Option<&'c str> {
        (class.definition.name_source == NameSource::Group && !self.options.compact).then_some(class.file)
    }

    /// Where the table of a package is, or that of one of its kinds. Each is a KCL package of one file.
    pub fn table_package(&self, package: &Package, kind: Option<&str>) -> Package {
        Package::of([self.rules.as_str(), self.rule_folder(package)].into_iter().chain(kind))
    }

    pub fn packages(&self) -> BTreeMap<&Package, Members<'_>> {
        let mut packages: BTreeMap<&Package, Members> = BTreeMap::new();
        for placement in self.placements.values() {
            packages.entry(&placement.declared().package).or_default().declared.push(placement);
            if placement.moved.is_some() {
                packages.entry(&placement.public.package).or_default().forwarded.push(placement);
            }
        }
        packages
    }

    /// The schemas of one package, each in its file.
    pub fn catalog<'p>(&self, members: &Members<'p>) -> Catalog<'p> {
        let mut catalog = Catalog::new(&members.declared, &members.forwarded, &self.options);
        sharing::assign(&mut catalog, self.options.compact);
        catalog
    }

    /// The package, file and name of the schema for the object at a path of a definition. `None` if no schema stands
    /// there, as for a string, a list or a free-form object.
    pub fn address(&self, definition: &'m Definition, path: &FieldPath) -> Option<Address> {
        let mut owner = definition;
        let mut schema = &definition.schema;
        let mut inside = nested::label(owner);
        for step in &path.0 {
            let object = schema.inline();
            let field = step.name().and_then(|name| object?.properties.get_key_value(name));
            (schema, inside) = match (field, step) {
                (Some((name, field)), _) => (field, inside.child(name.clone())),
                (None, Segment::Items | Segment::Index(_)) => (schema.items.as_deref()?, inside.child(Segment::Items)),
                (None, _) if object?.is_record() => (object?.values()?, inside.child("*")),
                (None, _) => (object?.values()?, inside.child(Segment::Items)),
            };
            if let Some(referred) = self.model.referred(schema) {
                owner = referred;
                schema = &referred.schema;
                inside = nested::label(referred);
            }
        }
        let placement = self.placements.get(&*owner.id)?;
        if std::ptr::eq(schema, &owner.schema) {
            return Some(placement.public.clone());
        }
        let packages = self.packages();
        let catalog = self.catalog(packages.get(&placement.declared().package)?);
        Some(Address { name: catalog.name_at(&inside)?.to_owned(), ..placement.declared().clone() })
    }
}

/// A package's segments, joined. The folders inside it are for its kinds.
fn rule_folders(placements: &Placements) -> HashMap<Package, String> {
    let packages = BTreeSet::from_iter(placements.values().map(|one| &one.declared().package));
    let mut taken = HashSet::default();
    let folder = |package: &Package| {
        let mut name = segment(&if package.0.is_empty() { "root".to_owned() } else { package.0.join("_") });
        while !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        (package.clone(), name)
    };
    packages.into_iter().map(folder).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, kcl::lower, overlay::Amendments};

    #[test]
    fn each_object_of_a_kind_has_an_address_without_rendering() {
        let crd = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Tunnel, plural: tunnels}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        properties:
          spec: {properties: {from: &end {properties: {host: {type: string}}}, peers: {items: *end}}}
";
        let stated = Api::parse("crd", crd).unwrap().model().clone();
        let amended = Amendments::default().apply_to_one(stated, None).unwrap();
        let model = lower(&amended).unwrap();
        let layout = ModuleLayout::new(&model, &CommonPrefix::of(&model), PlanOptions::default(), "m").unwrap();
        let tunnel = model.kinds().into_values().next().unwrap();
        let at = |path: &str| {
            let Address { package, name, .. } = layout.address(tunnel, &FieldPath::parse(path)?)?;
            Some(format!("{} {name}", package.import("m")))
        };
        assert_eq!(at(".").unwrap(), "m.example_com.v1 Tunnel");
        assert_eq!(at("spec.from").unwrap(), "m.example_com.v1 TunnelFrom");
        assert_eq!(at("spec.peers[]").unwrap(), "m.example_com.v1 TunnelPeer");
        assert_eq!(at("metadata").unwrap(), "m.meta.v1 ObjectMeta");
        assert_eq!(["spec.from.host", "spec.peers", "spec.other"].map(at), [None, None, None]);
    }
}
