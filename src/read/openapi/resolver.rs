//! Follows `$ref`s, within a document and to its neighbours.

use std::{path::Path, sync::Arc};

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::{
    spec::{SECTIONS, Spec, sections},
    target::{Site, Target, unescaped},
};
use crate::{
    document::{Input, Loader, Location, Yaml},
    model::{Constraint, DefinitionId, Schema, Types},
    read::{
        fault::{Fault, Result},
        kubernetes,
        references::inner_id,
    },
};

#[derive(Default)]
pub struct Resolver<'l> {
    loader: Option<&'l dyn Loader>,
    /// The first definition of each name.
    pub named: HashMap<DefinitionId, Target>,
    /// Every definition, later copies included. It grows as references reach new places.
    pub queue: Vec<Target>,
    queued: HashSet<(usize, Site, DefinitionId)>,
    documents: HashMap<Location, Arc<Spec>>,
}

impl<'l> Resolver<'l> {
    pub fn new(specs: &[Arc<Spec>], loader: Option<&'l dyn Loader>) -> Self {
        let mut resolver = Self { loader, ..Self::default() };
        for spec in specs {
            if let Some(location) = spec.location.as_ref().and_then(|location| loader?.canonical(location)) {
                resolver.documents.entry(location).or_insert(spec.clone());
            }
            for (section, definitions) in sections(&spec.root) {
                for name in definitions.keys() {
                    resolver.enqueue(&Target {
                        spec: spec.clone(),
                        site: Site::Section(section),
                        id: name.as_str().into(),
                    });
                }
            }
        }
        resolver
    }

    fn enqueue(&mut self, target: &Target) {
        if self.queued.insert(target.key()) {
            self.named.entry(target.id.clone()).or_insert(target.clone());
            self.queue.push(target.clone());
        }
    }

    /// What a reference in this document stands for.
    pub fn resolve(&mut self, from: &Arc<Spec>, reference: &str) -> Result<Schema> {
        let (file, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let spec = if file.is_empty() { from.clone() } else { self.neighbour(from, file)? };
        let target = target_at(spec, fragment);
        if !self.queued.contains(&target.key()) && target.find().is_some() {
            self.enqueue(&target);
        }
        // Documents of one set may lean on definitions that another holds.
        self.named.get(&target.id).map(schema_for).ok_or_else(|| {
            let advice = "fix the reference, or add the file that defines it to the inputs";
            Fault::new(format!("$ref {reference:?} points to nothing"), advice)
        })
    }

    /// The same, if the reference leads to a definition of its own document that is already in the queue.
    pub fn resolve_known(&self, from: &Arc<Spec>, reference: &str) -> Option<Schema> {
        let target = target_at(from.clone(), reference.strip_prefix('#')?);
        self.named.get(&target.id).filter(|_| self.queued.contains(&target.key())).map(schema_for)
    }

    fn neighbour(&mut self, from: &Spec, file: &str) -> Result<Arc<Spec>> {
        let (location, key, loader) = from.neighbour(file, self.loader)?;
        if let Some(known) = self.documents.get(&key) {
            return Ok(known.clone());
        }
        let spec = Spec::load(&Input::at(location), loader, if from.is_kubernetes { Yaml::V1_1 } else { Yaml::V1_2 })?;
        Ok(self.documents.entry(key).or_insert(spec.into()).clone())
    }
}

fn target_at(spec: Arc<Spec>, fragment: &str) -> Target {
    let pointer = percent_decode_str(fragment).decode_utf8_lossy();
    let listed =
        SECTIONS.iter().find_map(|section| Some((*section, pointer.strip_prefix(section)?.strip_prefix('/')?)));
    let (site, id) = match (listed, pointer.strip_prefix('/')) {
        (Some((section, name)), _) if !name.contains('/') => (Site::Section(section), unescaped(name)),
        (_, Some(name)) if !name.contains('/') => (Site::Top(pointer.to_string()), unescaped(name)),
        (_, Some(_)) => (Site::Inner(pointer.to_string()), inner_id(&spec.name, &pointer)),
        (_, None) => {
            let stem = Path::new(&*spec.name).file_stem().unwrap_or_default();
            (Site::Top(pointer.to_string()), stem.to_string_lossy().into())
        }
    };
    Target { spec, site, id: id.into() }
}

/// The schema that stands where a reference to the target does.
fn schema_for(target: &Target) -> Schema {
    match kubernetes::json_form(&target.id) {
        Some(schema) => schema,
        None if target.is_record() && !target.dialect().has_openapi_conventions() => {
            let value = target.value();
            let default = value.get("default").filter(|given| !given.is_null()).map(|given| given.clone().into());
            Schema { nullable: value["nullable"] == true, default, ..Schema::named(target.id.clone()) }
        }
        None => Schema::of(Types::ALL).with(Constraint::Reference(target.id.clone())),
    }
}
