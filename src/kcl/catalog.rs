//! The KCL schemas of one package: one for each definition, and one for each distinct nested shape.
//!
//! Every nested object has a name that follows from its path. Where several share a shape, all names
//! but one are aliases, so no name depends on which objects happen to be alike.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::{
    names,
    placement::Placement,
    types::{Form, Record},
};
use crate::{
    model::{Constraint, Definition, Dialect, Members, Schema},
    text,
};

const LONGEST_NAME: usize = 64;

#[derive(Debug)]
pub struct Class<'m> {
    pub name: String,
    /// For reports: the definition or kind, then the fields that lead here.
    pub path: String,
    pub description: Option<&'m Arc<str>>,
    pub schema: &'m Schema,
    pub definition: &'m Definition,
    pub is_nested: bool,
}

#[derive(Debug, Default)]
pub struct FileContents<'m> {
    pub classes: Vec<Class<'m>>,
    /// A name and the schema that it stands for.
    pub synonyms: Vec<(String, String)>,
    /// Definitions that are a mere type, or are declared in another package.
    pub aliases: Vec<&'m Placement<'m>>,
}

type ShapeKey<'m> = (Option<&'m Members>, &'m [Constraint], Dialect);

#[derive(Debug, Default)]
pub struct Catalog<'m> {
    pub files: BTreeMap<&'m str, FileContents<'m>>,
    shapes: HashMap<ShapeKey<'m>, String>,
}

/// A nested object at one path.
struct Site<'m> {
    owner: &'m Placement<'m>,
    schema: &'m Schema,
    description: Option<&'m Arc<str>>,
    path: String,
    words: Vec<String>,
}

impl<'m> Catalog<'m> {
    /// `declared` are the definitions declared in the package; `forwarded` only have their address there.
    pub fn new(declared: &[&'m Placement<'m>], forwarded: &[&'m Placement<'m>]) -> Self {
        let mut catalog = Self::default();
        let mut taken = HashSet::default();
        let mut sites = Vec::new();
        for placement in forwarded {
            taken.insert(placement.public.name.clone());
            catalog.files.entry(&placement.public.file).or_default().aliases.push(placement);
        }
        for &placement in declared {
            let (definition, name) = (placement.definition, &placement.declared().name);
            let (schema, path) = (&definition.schema, label(definition));
            let description = schema.description.as_ref();
            taken.extend([name.clone(), names::declared(name)]);
            let site = Site { owner: placement, schema, description, path: path.clone(), words: Vec::new() };
            if definition.is_record {
                site.visit_members(&mut sites);
                catalog.declare(
                    placement,
                    Class { name: name.clone(), path, description, schema, definition, is_nested: false },
                );
            } else {
                site.visit(&mut sites);
                catalog.file(placement).aliases.push(placement);
            }
        }
        catalog.declare_nested(&sites, &mut taken);
        catalog
    }

    /// The declared name of the schema for a nested object.
    pub fn name_of(&self, schema: &'m Schema, dialect: Dialect) -> Option<&str> {
        self.shapes.get(&shape_key(schema, dialect)).map(String::as_str)
    }

    fn file(&mut self, placement: &'m Placement<'m>) -> &mut FileContents<'m> {
        self.files.entry(&placement.declared().file).or_default()
    }

    fn declare(&mut self, owner: &'m Placement<'m>, class: Class<'m>) {
        let (file, declared) = (self.file(owner), names::declared(&class.name));
        if declared != class.name {
            file.synonyms.push((class.name.clone(), declared));
        }
        file.classes.push(class);
    }

    fn declare_nested(&mut self, sites: &[Site<'m>], taken: &mut HashSet<String>) {
        // The shortest path has first claim to a name, and gives its name to the shape.
        let mut order: Vec<usize> = (0..sites.len()).collect();
        order.sort_by_key(|index| (sites[*index].words.len(), sites[*index].path.len(), &sites[*index].path));
        let mut named = vec![(String::new(), 0); sites.len()];
        let mut first_of_shape = HashMap::default();
        let mut is_described_alike = vec![true; sites.len()];
        for index in order {
            let site = &sites[index];
            let first = *first_of_shape.entry(shape_key(site.schema, site.owner.definition.dialect)).or_insert(index);
            is_described_alike[first] &= sites[first].description == site.description;
            named[index] = (site.claim_name(taken), first);
        }
        for (index, (site, (name, first))) in sites.iter().zip(&named).enumerate() {
            if *first == index {
                let (name, path, definition) = (name.clone(), site.path.clone(), site.owner.definition);
                let description = site.description.filter(|_| is_described_alike[index]);
                self.declare(
                    site.owner,
                    Class { name, path, description, schema: site.schema, definition, is_nested: true },
                );
            } else {
                self.file(site.owner).synonyms.push((name.clone(), names::declared(&named[*first].0)));
            }
        }
        self.shapes = first_of_shape.into_iter().map(|(key, first)| (key, names::declared(&named[first].0))).collect();
    }
}

impl<'m> Site<'m> {
    fn visit(self, sites: &mut Vec<Self>) {
        if Form::of(self.schema) == Form::Untyped {
            return;
        }
        let mut inner = Vec::new();
        if let Some(items) = Form::items(self.schema) {
            self.element(items).visit(&mut inner);
        }
        if Form::is_nested_record(self.schema) {
            self.visit_members(&mut inner);
            sites.push(self);
        } else if let Some(values) = Form::values(self.schema) {
            self.element(values).visit(&mut inner);
        }
        sites.append(&mut inner);
    }

    fn visit_members(&self, sites: &mut Vec<Self>) {
        let Some(object) = self.schema.inline() else { return };
        let fields = object.properties.iter().map(|(name, schema)| (name.as_str(), schema));
        let fields = fields.filter(|(name, _)| names::is_declarable(name)).chain(object.values().map(|all| ("*", all)));
        for (name, schema) in fields.filter(|(_, schema)| schema.inline().is_some() || schema.items.is_some()) {
            let word = Some(names::capitalised(name)).filter(|word| !word.is_empty()).unwrap_or("Value".into());
            let (path, words) = (format!("{}.{name}", self.path), [self.words.as_slice(), &[word]].concat());
            Self { owner: self.owner, schema, description: schema.description.as_ref(), path, words }.visit(sites);
        }
    }

    /// An item of this list, or a value of this map.
    fn element(&self, schema: &'m Schema) -> Self {
        let mut words = self.words.clone();
        match words.last_mut() {
            Some(last) => *last = names::singular(last),
            None => words.push("Item".into()),
        }
        let description = schema.description.as_ref().or(self.description);
        Self { owner: self.owner, schema, description, path: format!("{}[*]", self.path), words }
    }

    fn claim_name(&self, taken: &mut HashSet<String>) -> String {
        let (owner, words) = (&self.owner.declared().name, self.words.as_slice());
        let short = if words.len() > 1 && words[0] == "Spec" { &words[1..] } else { words };
        let readable = [short, words].map(|words| names::schema(&format!("{owner}{}", words.concat())));
        let is_free = |name: &String| !taken.contains(name) && !taken.contains(&names::declared(name));
        let name = readable.into_iter().find(|name| name.len() <= LONGEST_NAME && is_free(name)).unwrap_or_else(|| {
            let last = words[words.len().saturating_sub(2)..].concat();
            let mut name = format!("{owner}{last}_{}", text::fingerprint(&self.path));
            while !is_free(&name) {
                name.push('_');
            }
            name
        });
        taken.extend([name.clone(), names::declared(&name)]);
        name
    }
}

fn shape_key(schema: &Schema, dialect: Dialect) -> ShapeKey<'_> {
    (schema.members.as_ref(), Record::constraints_of(schema), dialect)
}

fn label(definition: &Definition) -> String {
    definition.gvk.as_ref().map_or_else(|| definition.id.to_string(), ToString::to_string)
}
