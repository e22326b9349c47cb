//! Follows references by `$id`, anchor and pointer, within a document and to its neighbours.
//!
//! The `referencing` crate would load every document that is named, and does not tell where a reference ends.

use std::collections::BTreeMap;

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use super::index::{Index, RECURSIVE_ANCHOR, Resource};
use crate::{
    document::{Input, Loader, Location, Yaml},
    read::{
        draft::Draft,
        fault::{Fault, Result, string},
        openapi::Spec,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub document: usize,
    pub pointer: String,
}

/// A schema as it is reached. It may mean something else when it is reached in another way.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Target {
    pub place: Place,
    /// The outermost dynamic anchor of each name on the way.
    pub scope: BTreeMap<String, Place>,
}

pub struct Resolver<'l> {
    loader: &'l dyn Loader,
    pub documents: Vec<Index>,
    by_location: HashMap<Location, usize>,
}

impl<'l> Resolver<'l> {
    pub fn new(loader: &'l dyn Loader) -> Self {
        Self { loader, documents: Vec::new(), by_location: HashMap::default() }
    }

    /// `uri` is the address that it was asked for by.
    pub fn add(&mut self, spec: Spec, uri: Option<Url>, draft: Draft) -> Result<usize> {
        let next = self.documents.len();
        if let Some(key) = spec.location.as_ref().and_then(|location| self.loader.canonical(location)) {
            match self.by_location.get(&key) {
                Some(known) if self.documents[*known].spec.root == spec.root => return Ok(*known),
                _ => self.by_location.insert(key, next),
            };
        }
        let own = match &spec.location {
            Some(Location::Url(url)) => Some(url.clone()),
            Some(Location::File(path)) => {
                std::path::absolute(path).ok().and_then(|path| Url::from_file_path(path).ok())
            }
            None => Url::parse(&format!("file:///{next}/")).ok(),
        };
        let uri = uri.or(own).ok_or_else(|| Fault::new("has a name that is no address", "rename the file"))?;
        self.documents.push(Index::new(spec, uri, draft));
        Ok(next)
    }

    pub fn value(&self, place: &Place) -> Option<&Value> {
        self.documents[place.document].spec.root.pointer(&place.pointer)
    }

    /// The place, with its resource added to a scope.
    pub fn enter(&self, place: Place, mut scope: BTreeMap<String, Place>) -> Target {
        bind(&mut scope, place.document, self.documents[place.document].resource_of(&place.pointer));
        Target { place, scope }
    }

    /// `None` for a document on another host, unless the loader reaches those.
    pub fn follow(&mut self, from: &Target, keyword: &str, value: &Value) -> Result<Option<Target>> {
        let (reference, index) = (string(value)?, &self.documents[from.place.document]);
        let site = index.references.get(&std::ptr::from_ref(value).addr()).unwrap_or(&from.place.pointer);
        let (base, mut scope) = (index.resource_of(site), from.scope.clone());
        index
            .around(site)
            .filter(|one| one.pointer.len() > from.place.pointer.len())
            .for_each(|one| bind(&mut scope, from.place.document, one));

        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let nothing = || {
            Fault::new(
                format!("{keyword} {reference:?} points to nothing"),
                "fix the reference, or add the file that defines it to the inputs",
            )
        };
        let uri = if address.is_empty() { base.uri.clone() } else { base.uri.join(address).map_err(|_| nothing())? };
        let Some(top) = self.find(from.place.document, &uri, address, base.draft)? else { return Ok(None) };
        let (resource, name) =
            (self.documents[top.document].resource_of(&top.pointer), percent_decode_str(fragment).decode_utf8_lossy());
        let pointer = if name.is_empty() || name.starts_with('/') {
            Some(format!("{}{name}", top.pointer))
        } else {
            resource.anchors.get(&*name).cloned()
        };
        let mut place = Place { document: top.document, pointer: pointer.ok_or_else(nothing)? };
        self.value(&place).ok_or_else(nothing)?;

        let anchor = if keyword == "$recursiveRef" { RECURSIVE_ANCHOR } else { &name };
        if keyword != "$ref" && resource.dynamic_anchors.get(anchor) == Some(&place.pointer) {
            place = scope.get(anchor).cloned().unwrap_or(place);
        }
        Ok(Some(self.enter(place, scope)))
    }

    fn find(&mut self, from: usize, uri: &Url, written: &str, draft: Draft) -> Result<Option<Place>> {
        let named = |document: usize| {
            let found = self.documents[document].resources.iter().rfind(|one| one.uri == *uri)?;
            Some(Place { document, pointer: found.pointer.clone() })
        };
        if let Some(known) = [from].into_iter().chain(0..self.documents.len()).find_map(named) {
            return Ok(Some(known));
        }
        // Files lie beside each other as their ids do, wherever those say that they are.
        let index = &self.documents[from];
        let is_absolute = Url::parse(written).is_ok();
        let relative = index.resource_of("").uri.make_relative(uri).filter(|_| is_absolute);
        let neighbour = |file: &str| index.spec.neighbour(file, Some(self.loader));
        let beside = neighbour(relative.as_deref().unwrap_or(written));
        let (location, key, _) = match beside.or_else(|fault| neighbour(uri.as_str()).map_err(|_| fault)) {
            Err(_) if is_absolute || uri.scheme() != "file" => return Ok(None),
            found => found?,
        };
        let document = match self.by_location.get(&key) {
            Some(known) => *known,
            None => self.add(Spec::load(&Input::at(location), self.loader, Yaml::V1_2)?, Some(uri.clone()), draft)?,
        };
        Ok(Some(Place { document, pointer: String::new() }))
    }
}

fn bind(scope: &mut BTreeMap<String, Place>, document: usize, resource: &Resource) {
    for (name, pointer) in &resource.dynamic_anchors {
        scope.entry(name.clone()).or_insert_with(|| Place { document, pointer: pointer.clone() });
    }
}
