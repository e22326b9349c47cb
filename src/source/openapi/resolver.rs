//! Reads definitions, following `$ref`s within a document and to its neighbours.

use std::{collections::hash_map::Entry, path::Path, sync::Arc};

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{SECTIONS, Spec, placement, sections};
use crate::{
    error::{Error, Result},
    files, limits,
    model::{Constraint, Definition, DefinitionId, Dialect, Extra, Home, RootStatus, Schema, Types, upstream_path},
    progress::Progress,
    source::{
        combine, crd,
        document::{self, Input, Location},
        findings, http,
        keywords::{Reader, References},
        kubernetes,
    },
};

/// A schema in a document.
#[derive(Clone)]
struct Target {
    spec: Arc<Spec>,
    site: Site,
    /// A schema inside another has no name of its own.
    id: Option<DefinitionId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Site {
    /// Under its id, in this section.
    Section(&'static str),
    Pointer(String),
}

type Key = (*const Spec, Site, Option<DefinitionId>);

impl Target {
    fn value(&self) -> Option<&Value> {
        match &self.site {
            Site::Section(section) => {
                section.split('/').skip(1).try_fold(&self.spec.root, |at, key| at.get(key))?.get(self.id.as_deref()?)
            }
            Site::Pointer(pointer) => self.spec.root.pointer(pointer),
        }
    }

    fn pointer(&self) -> String {
        match &self.site {
            Site::Section(section) => format!("#{section}/{}", self.id.as_deref().unwrap_or_default()),
            Site::Pointer(pointer) => format!("#{pointer}"),
        }
    }

    fn place(&self) -> String {
        format!("{}: {}", self.spec.input.name, self.pointer())
    }

    fn key(&self) -> Key {
        (Arc::as_ptr(&self.spec), self.site.clone(), self.id.clone())
    }

    fn status(&self) -> RootStatus {
        let gvk = self.value().and_then(placement::gvk).filter(|_| self.dialect() == Dialect::Custom);
        gvk.map_or(RootStatus::Unknown, |gvk| self.spec.status_of(&gvk))
    }

    fn dialect(&self) -> Dialect {
        let (Some(id), Some(value)) = (&self.id, self.value()) else { return Dialect::Plain };
        if self.spec.is_kubernetes && placement::gvk(value).is_some_and(|gvk| gvk.custom_id() == **id) {
            Dialect::Custom
        } else if upstream_path(id).is_some()
            || self.spec.is_kubernetes && id.contains('.') && value.get("x-kcl-type").is_none()
        {
            Dialect::BuiltIn
        } else {
            Dialect::Plain
        }
    }
}

#[derive(Default)]
pub struct Resolver {
    /// The first definition of each name.
    named: HashMap<DefinitionId, Target>,
    /// Every definition, later copies included. It grows as references reach new files.
    queue: Vec<Target>,
    queued: HashSet<Key>,
    documents: HashMap<Location, Arc<Spec>>,
    /// `None` while the schema is being read.
    schemas: HashMap<Key, Option<Schema>>,
    records: HashMap<Key, Option<bool>>,
    depth: usize,
}

impl Resolver {
    pub fn new(specs: &[Arc<Spec>]) -> Self {
        let mut resolver = Self::default();
        for spec in specs {
            if let Some(location) = &spec.input.location {
                resolver.documents.entry(canonical(location.clone())).or_insert(spec.clone());
            }
            for (section, definitions) in sections(&spec.root) {
                for name in definitions.keys() {
                    resolver.enqueue(&Target {
                        spec: spec.clone(),
                        site: Site::Section(section),
                        id: Some(name.as_str().into()),
                    });
                }
            }
        }
        resolver
    }

    fn enqueue(&mut self, target: &Target) {
        if let (Some(id), true) = (&target.id, self.queued.insert(target.key())) {
            self.named.entry(id.clone()).or_insert(target.clone());
            self.queue.push(target.clone());
        }
    }

    pub fn read_all(mut self) -> Result<Vec<Definition>> {
        let mut definitions: indexmap::IndexMap<DefinitionId, Definition> = indexmap::IndexMap::new();
        let mut next = 0;
        while let Some(target) = self.queue.get(next).cloned() {
            next += 1;
            let Some(id) = target.id.clone() else { continue };
            let is_copy = definitions.contains_key(&id);
            if is_copy
                && (target.spec.defers || self.named.get(&id).is_some_and(|first| first.value() == target.value()))
            {
                continue;
            }
            let definition = self.definition(&target, id.clone())?;
            match definitions.get(&id) {
                Some(first) => findings::require_equal(first, &definition)?,
                None => drop(definitions.insert(id, definition)),
            }
        }
        // The server adds a list kind to each CRD that it publishes.
        let is_served_list = |one: &Definition| {
            let items = one.schema.inline().and_then(|list| list.properties.get("items")?.items.as_deref());
            one.dialect == Dialect::Custom && items.is_some_and(|items| items.reference().is_some())
        };
        Ok(definitions.into_values().filter(|one| !is_served_list(one)).collect())
    }

    fn definition(&mut self, target: &Target, id: DefinitionId) -> Result<Definition> {
        let value = target.value().unwrap_or(&Value::Null);
        let (dialect, is_record) = (target.dialect(), self.is_record(target, true)?);
        let home = placement::home(value, &|| target.place())?;
        let schema = self.read(target)?.unwrap_or(Schema::of(Types::ALL));
        Ok(Definition {
            schema: if is_record { schema } else { kubernetes::json_form(&id).unwrap_or(schema) },
            id,
            origin: target.spec.input.name.clone(),
            home: if dialect == Dialect::Custom && matches!(home, Home::Dotted { .. }) { Home::Group } else { home },
            dialect,
            notation: target.spec.notation(value),
            gvk: placement::gvk(value),
            scope: None,
            status: target.status(),
            is_record,
        })
    }

    /// `None` if the schema is needed in order to read itself.
    fn read(&mut self, target: &Target) -> Result<Option<Schema>> {
        match self.schemas.entry(target.key()) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(slot) => slot.insert(None),
        };
        let (value, dialect) = (target.value().unwrap_or(&Value::Null), target.dialect());
        let is_record = self.is_record(target, true)?;
        let mut schema = self.deeper(target, |resolver| {
            let mut scope = Scope { resolver, spec: &target.spec };
            let (origin, notation) = (&*target.spec.input.name, target.spec.notation(value));
            let pointer = target.pointer();
            let schema = Reader { origin, pointer, dialect, notation, keeps_unknown: false, references: &mut scope }
                .schema(value)?;
            if is_record { combine::expanded(schema, &mut scope) } else { Ok(schema) }
        })?;
        if is_record {
            finish_record(&mut schema, value, dialect, target.status());
        }
        if !fits(&schema, 0, &mut limits::EXPANDED_SCHEMAS.clone()) {
            return Err(too_deep(target));
        }
        self.schemas.insert(target.key(), Some(schema.clone()));
        Ok(Some(schema))
    }

    fn deeper<T>(&mut self, target: &Target, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::DEPTH {
            return Err(too_deep(target));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Whether a definition gets a schema of its own. Decided before it is read, so that recursion is
    /// no special case. `through_aliases` holds while only `$ref` and `allOf` have been followed.
    fn is_record(&mut self, target: &Target, through_aliases: bool) -> Result<bool> {
        let value = target.value().unwrap_or(&Value::Null);
        let is_stated = value.get("x-kcl-type").is_some()
            && value["type"] == "object"
            && value.get("additionalProperties").is_none();
        if target.id.is_some() && (value["properties"].is_object() || is_stated || placement::gvk(value).is_some()) {
            return Ok(true);
        }
        match self.records.get(&target.key()) {
            Some(Some(known)) => return Ok(*known),
            Some(None) if through_aliases => {
                let advice = "give one of the definitions in the cycle a type or properties";
                return Err(Error::new(target.place(), "is a $ref cycle: it stands for nothing but itself", advice));
            }
            Some(None) => return Ok(false),
            None => self.records.insert(target.key(), None),
        };
        let has_fields = self.deeper(target, |resolver| resolver.has_fields(target, value, through_aliases))?;
        // A bare alias of a record is that record, unless x-kcl-type asks for one of its own.
        let parts = value["allOf"].as_array().map_or(0, Vec::len);
        let is_alias = (value.get("$ref").is_some() || parts == 1 && value["allOf"][0].get("$ref").is_some())
            && value.get("x-kcl-type").is_none();
        let is_record = has_fields && !is_alias && target.id.is_some();
        self.records.insert(target.key(), Some(is_record));
        Ok(is_record)
    }

    fn has_fields(&mut self, within: &Target, value: &Value, through_aliases: bool) -> Result<bool> {
        let mut found = value["properties"].is_object();
        if let Some(reference) = value["$ref"].as_str() {
            let target = self.locate(&within.spec, reference, &|| within.place())?;
            found |= self.is_record(&target, through_aliases)?;
        }
        for part in value["allOf"].as_array().into_iter().flatten() {
            found |= self.has_fields(within, part, through_aliases)?;
        }
        for arms in ["oneOf", "anyOf"].iter().filter_map(|keyword| value[keyword].as_array()) {
            let mut all = arms.len() > 1;
            for arm in arms {
                all = all && self.has_fields(within, arm, false)?;
            }
            found |= all;
        }
        Ok(found)
    }

    fn locate(&mut self, from: &Arc<Spec>, reference: &str, place: &dyn Fn() -> String) -> Result<Target> {
        let (file, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let pointer = percent_decode_str(fragment).decode_utf8_lossy();
        let spec = if file.is_empty() { from.clone() } else { self.neighbour(from, file, place)? };
        let unescaped = |name: &str| Some(name.replace("~1", "/").replace("~0", "~").into());
        let listed =
            SECTIONS.iter().find_map(|section| Some((*section, pointer.strip_prefix(section)?.strip_prefix('/')?)));
        let (site, id) = match (listed, pointer.strip_prefix('/')) {
            (Some((section, name)), _) if !name.contains('/') => (Site::Section(section), unescaped(name)),
            (_, Some(name)) if !name.contains('/') => (Site::Pointer(pointer.to_string()), unescaped(name)),
            (_, Some(_)) => (Site::Pointer(pointer.to_string()), None),
            (_, None) => {
                let stem = Path::new(&*spec.input.name).file_stem().map(|stem| stem.to_string_lossy().into());
                (Site::Pointer(pointer.to_string()), stem)
            }
        };
        let target = Target { spec, site, id };
        if target.value().is_some()
            && !(file.is_empty() && matches!(target.site, Site::Section(_)) && self.queued.contains(&target.key()))
        {
            self.enqueue(&target);
        }
        // Documents of one set may lean on definitions that another holds.
        match target.id.as_ref().map_or(target.value().map(|_| &target), |id| self.named.get(id)) {
            Some(first) => Ok(first.clone()),
            None => {
                let advice = "fix the reference, or add the file that defines it to the inputs";
                Err(Error::new(place(), format!("$ref {reference:?} points to nothing"), advice))
            }
        }
    }

    fn neighbour(&mut self, from: &Spec, file: &str, place: &dyn Fn() -> String) -> Result<Arc<Spec>> {
        let unreachable = |why: &str| {
            Error::new(
                place(),
                format!("$ref to {file:?} {why}"),
                "put that file beside the spec and refer to it by a relative path",
            )
        };
        let input = match &from.input.location {
            Some(Location::File(path)) if !file.contains("://") => {
                Input::file(&path.with_file_name("").join(&*percent_decode_str(file).decode_utf8_lossy()))
            }
            Some(Location::Url(url))
                if let Ok(next) = url.join(file)
                    && next.origin() == url.origin() =>
            {
                Input::url(&next)
            }
            Some(_) => return Err(unreachable("leaves the place that the spec came from")),
            None => return Err(unreachable("has no folder to be relative to")),
        };
        let Some(location) = input.location.clone().map(canonical) else { return Err(unreachable("is no file")) };
        if let Some(known) = self.documents.get(&location) {
            return Ok(known.clone());
        }
        let bytes = match &location {
            Location::File(path) if !path.is_file() => return Err(unreachable("points to nothing")),
            Location::File(path) => files::read(path)?,
            Location::Url(url) => http::get(url, Progress::Hidden)?,
        };
        let root = document::parse(&input.name, &bytes)?.into_iter().next().unwrap_or_default();
        Ok(self.documents.entry(location).or_insert(Spec::new(input, root).into()).clone())
    }
}

/// The resolver as seen from one document.
struct Scope<'s> {
    resolver: &'s mut Resolver,
    spec: &'s Arc<Spec>,
}

impl References for Scope<'_> {
    fn resolve(&mut self, reference: &str, place: &dyn Fn() -> String) -> Result<Schema> {
        let target = self.resolver.locate(self.spec, reference, place)?;
        if let Some(schema) = target.id.as_deref().and_then(kubernetes::json_form) {
            return Ok(schema);
        }
        if let (Some(id), true) = (&target.id, self.resolver.is_record(&target, false)?) {
            let value = target.value().unwrap_or(&Value::Null);
            let types = value["type"].as_array().into_iter().flatten();
            let nullable = value["nullable"] == true || types.clone().any(|name| name == "null");
            let types = types.filter_map(|name| Types::named(name.as_str()?)).fold(Types::OBJECT, |all, one| all | one);
            let default =
                value.get("default").filter(|default| !default.is_null()).map(|default| default.clone().into());
            return Ok(Schema { nullable, types, default, ..Schema::named(id.clone()) });
        }
        let reason = "a list or map that contains itself has no KCL type, so the inner copy takes anything";
        let cut = || Schema::of(Types::ALL).with(Constraint::Unsupported { keyword: "$ref".into(), reason });
        Ok(self.resolver.read(&target)?.unwrap_or_else(cut))
    }

    fn expand(&mut self, id: &DefinitionId) -> Result<Option<Schema>> {
        self.resolver.named.get(id).cloned().map_or(Ok(None), |target| self.resolver.read(&target))
    }
}

fn finish_record(schema: &mut Schema, value: &Value, dialect: Dialect, status: RootStatus) {
    match placement::gvk(value) {
        Some(gvk) if dialect == Dialect::Custom => return crd::make_custom_kind(schema, &gvk, status),
        _ if schema.members.is_none() => schema.edit_object(|object| object.extra = Extra::Anything),
        _ => {}
    }
    schema.types = Types::OBJECT;
    if let Some(gvk) = placement::gvk(value) {
        kubernetes::make_kind(schema, &gvk, RootStatus::Unknown);
    } else if value.get("x-kubernetes-group-version-kind").is_none() {
        // How specs that were prepared for `kcl import` spell a constant.
        for name in ["apiVersion", "kind"] {
            if let (true, Some(constant)) =
                (value["properties"][name]["readOnly"] == true, value["properties"][name]["default"].as_str())
            {
                schema.edit_object(|object| kubernetes::pin(object, 0, name, constant.to_owned()));
            }
        }
    }
}

/// Aliases are written out where they are used, so a few lines can stand for a huge schema.
fn fits(schema: &Schema, depth: usize, budget: &mut usize) -> bool {
    *budget = budget.saturating_sub(1 + schema.constraints.len());
    *budget > 0 && depth <= limits::DEPTH && schema.children().all(|child| fits(child, depth + 1, budget))
}

fn too_deep(target: &Target) -> Error {
    let (depth, size) = (limits::DEPTH, limits::EXPANDED_SCHEMAS);
    let cause = format!("its references expand past the limit of {depth} levels or {size} schemas");
    Error::new(target.place(), cause, "give the definitions that it uses properties of their own, or shorten the chain")
}

fn canonical(location: Location) -> Location {
    match location {
        Location::File(path) => Location::File(path.canonicalize().unwrap_or(path)),
        url @ Location::Url(_) => url,
    }
}
