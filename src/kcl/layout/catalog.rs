//! The KCL schemas of one package: one for each definition, and one for each distinct nested shape.
//!
//! Every nested object has a name that follows from its path. Where several share a shape, all names
//! but one are aliases, so no name depends on which objects happen to be alike.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use foldhash::{HashMap, HashSet};

use super::{
    nested::{self, Site},
    placement::Placement,
};
use crate::{
    base::path::{FieldPath, Segment},
    kcl::{
        options::{Layout, PlanOptions},
        syntax::names,
        types::{Form, Record},
    },
    model::{Constraint, Definition, Dialect, Members, NameSource, Schema},
};

#[derive(Debug)]
pub struct Class<'m> {
    pub name: String,
    /// For reports: the definition or kind, then the fields that lead here.
    pub path: FieldPath<'m>,
    pub description: Option<&'m Arc<str>>,
    pub schema: &'m Schema,
    pub definition: &'m Definition,
    pub is_nested: bool,
    /// The file that has its name.
    pub file: &'m str,
    /// The files whose definitions hold this shape.
    pub users: BTreeSet<&'m str>,
    /// The file under `shared/` that declares it, if its own does not.
    pub shared_file: Option<Arc<str>>,
}

/// An index into a catalog's classes.
pub type ClassId = usize;

/// What an alias stands for.
#[derive(Debug, Clone, Copy)]
pub enum Meaning<'m> {
    Class(ClassId),
    /// The same, under a name that several kinds of the package have. Only a `type` may be declared twice.
    Namesake(ClassId),
    /// A reference to a definition.
    Reference(&'m Schema),
}

#[derive(Debug, Default)]
pub struct FileContents<'m> {
    pub classes: Vec<ClassId>,
    pub synonyms: Vec<(String, Meaning<'m>)>,
    /// Definitions that are a mere type, or are declared in another package.
    pub aliases: Vec<&'m Placement<'m>>,
}

type ShapeKey<'m> = (Option<&'m Members>, &'m [Constraint], Dialect);

#[derive(Debug, Default)]
pub struct Catalog<'m> {
    pub classes: Vec<Class<'m>>,
    pub files: BTreeMap<&'m str, FileContents<'m>>,
    pub shared_files: BTreeMap<Arc<str>, FileContents<'m>>,
    /// For each file and shared file, a short name that no other has. Import aliases are made from these.
    pub initials: HashMap<String, String>,
    shapes: HashMap<ShapeKey<'m>, ClassId>,
    definitions: HashMap<&'m str, ClassId>,
    /// The name of each nested object, by its path.
    names: HashMap<FieldPath<'m>, String>,
}

impl<'m> Catalog<'m> {
    /// `declared` are the definitions declared in the package; `forwarded` only have their address there.
    pub fn new(declared: &[&'m Placement<'m>], forwarded: &[&'m Placement<'m>], options: &PlanOptions) -> Self {
        let mut catalog = Self::default();
        let mut taken = HashSet::default();
        let mut sites = Vec::new();
        let as_kcl_import = options.layout == Layout::KclImport;
        for placement in forwarded {
            taken.insert(placement.public.name.clone());
            catalog.file(&placement.public.file).aliases.push(placement);
        }
        for &placement in declared {
            let (definition, name) = (placement.definition, &placement.declared().name);
            taken.extend([name.clone(), names::declared(name)]);
            nested::collect(placement, as_kcl_import, &mut sites);
            if definition.is_record {
                let (schema, path) = (&definition.schema, nested::label(definition));
                let id = catalog.declare(placement, name.clone(), path, schema);
                catalog.classes[id].description = schema.description.as_ref();
                catalog.definitions.insert(&definition.id, id);
                let kind =
                    definition.gvk.as_ref().filter(|_| as_kcl_import && definition.name_source == NameSource::Group);
                if let Some(short) = kind.map(|gvk| names::schema(&gvk.kind)).filter(|short| short != name) {
                    taken.insert(short.clone());
                    catalog.file(&placement.declared().file).synonyms.push((short, Meaning::Namesake(id)));
                }
            } else {
                catalog.file(&placement.declared().file).aliases.push(placement);
            }
        }
        catalog.declare_nested(&sites, &mut taken);
        catalog
    }

    /// The class of a record, if it is declared in this package.
    pub fn class_of(&self, schema: &'m Schema, dialect: Dialect) -> Option<ClassId> {
        match schema.reference() {
            Some(id) => self.definitions.get(&**id).copied(),
            None => self.shapes.get(&shape_key(schema, dialect)).copied(),
        }
    }

    /// The name of the nested object at a path that starts with its definition's label.
    pub fn name_at(&self, path: &FieldPath<'m>) -> Option<&str> {
        self.names.get(path).map(String::as_str)
    }

    /// The name that a class's own definition has for the record that one of its fields holds.
    pub fn name_in(&self, class: &Class<'m>, name: &'m str, mut field: &'m Schema, record: &Schema) -> Option<&str> {
        let mut path = class.path.child(name);
        while !std::ptr::eq(field, record) {
            field = Form::items(field).or_else(|| Form::values(field))?;
            path.0.push(Segment::Items);
        }
        self.name_at(&path)
    }

    fn file(&mut self, stem: &'m str) -> &mut FileContents<'m> {
        self.files.entry(stem).or_default()
    }

    fn declare(&mut self, owner: &'m Placement<'m>, name: String, path: FieldPath<'m>, schema: &'m Schema) -> ClassId {
        let (id, file, definition) = (self.classes.len(), owner.declared().file.as_str(), owner.definition);
        if names::declared(&name) != name {
            self.file(file).synonyms.push((name.clone(), Meaning::Class(id)));
        }
        let (is_nested, users) = (!std::ptr::eq(schema, &definition.schema) || !definition.is_record, [file].into());
        let (description, shared_file) = (None, None);
        self.classes.push(Class { name, path, description, schema, definition, is_nested, file, users, shared_file });
        id
    }

    fn declare_nested(&mut self, sites: &[Site<'m>], taken: &mut HashSet<String>) {
        let mut order: Vec<usize> = (0..sites.len()).collect();
        order.sort_by_cached_key(|index| sites[*index].precedence());
        let mut named = vec![(String::new(), 0); sites.len()];
        let mut first_of_shape = HashMap::default();
        for index in order {
            let site = &sites[index];
            let first = *first_of_shape.entry(shape_key(site.schema, site.owner.definition.dialect)).or_insert(index);
            named[index] = (site.claim_name(taken), first);
        }
        let mut classes = vec![None; sites.len()];
        for (index, (site, (name, first))) in sites.iter().zip(&named).enumerate() {
            if *first == index && site.schema.reference().is_none() {
                let id = self.declare(site.owner, name.clone(), site.path.clone(), site.schema);
                self.classes[id].description = site.description;
                classes[index] = Some(id);
            }
        }
        for (index, (site, (name, first))) in sites.iter().zip(named).enumerate() {
            let file = site.owner.declared().file.as_str();
            self.names.insert(site.path.clone(), name.clone());
            let Some(id) = classes[first] else {
                self.file(file).synonyms.push((name, Meaning::Reference(site.schema)));
                continue;
            };
            if first != index {
                self.file(file).synonyms.push((name, Meaning::Class(id)));
                let class = &mut self.classes[id];
                class.users.insert(file);
                class.description = class.description.filter(|own| site.description == Some(own));
            }
        }
        self.shapes = first_of_shape.into_iter().filter_map(|(key, first)| Some((key, classes[first]?))).collect();
    }

    /// Puts each class in its file, once it is known which are shared.
    pub fn fill_files(&mut self) {
        for (id, class) in self.classes.iter().enumerate() {
            let own = self.files.entry(class.file).or_default();
            match &class.shared_file {
                None => own.classes.push(id),
                Some(shared) => {
                    own.synonyms.push((names::declared(&class.name), Meaning::Class(id)));
                    self.shared_files.entry(shared.clone()).or_default().classes.push(id);
                }
            }
        }
    }
}

fn shape_key(schema: &Schema, dialect: Dialect) -> ShapeKey<'_> {
    (schema.members.as_ref(), Record::constraints_of(schema), dialect)
}
