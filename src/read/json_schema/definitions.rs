//! A definition for each root, each entry of `$defs`, and each other place that is referred to.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use foldhash::HashSet;
use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use serde_json::Value;

use super::{
    index::escaped,
    resolver::{Place, Resolver, Target},
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        path::FieldPath,
        text,
        warning::{Warning, WarningKind},
    },
    document::Loader,
    model::{ANY, Constraint, Definition, DefinitionId, Dialect, NameSource, Notation, RootStatus, upstream_path},
    read::{
        draft::{Draft, Formats},
        fault::{self, Fault},
        keywords::Reader,
        openapi::{Spec, sections, unescaped},
        references::{self, Definitions, inner_id},
    },
};

/// Dynamic references can make very many schemas of a few.
const MOST_DEFINITIONS: usize = 100_000;

/// Bare `definitions`, and those of Kubernetes, are Swagger's.
pub fn is_one(document: &Value) -> bool {
    if ["swagger", "openapi", "apiVersion"].iter().any(|key| document.get(key).is_some()) {
        return false;
    }
    let has_definitions = sections(document).next().is_some();
    let is_swaggers = |(name, one): (&String, &Value)| upstream_path(name).is_some() || one.get("x-kcl-type").is_some();
    match Draft::of(document) {
        Some(_) => {
            says_something(document) || has_definitions && !sections(document).flat_map(|(_, all)| all).any(is_swaggers)
        }
        None => {
            document["properties"].is_object() && document["type"] == "object"
                || has_definitions && says_something(document)
        }
    }
}

/// A document that only holds definitions has no root to speak of.
fn says_something(root: &Value) -> bool {
    let asserts = |keyword: &String| {
        !["description", "default", "type"].contains(&keyword.as_str()) && Draft::Unstated.means(keyword, false)
    };
    root.as_object()
        .is_some_and(|all| all.keys().any(asserts) || all.contains_key("type") && sections(root).next().is_none())
}

/// Each document comes with the name of its root, if that is chosen.
pub fn read(
    specs: Vec<(Spec, Option<String>)>,
    formats: Formats,
    loader: &dyn Loader,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Definition>> {
    let mut queue =
        Queue { formats, resolver: Resolver::new(loader), named: IndexMap::new(), taken: HashSet::default() };
    let mut documents = Vec::new();
    for (spec, name) in specs {
        let origin = spec.name.clone();
        let added = queue.resolver.add(spec, None, Draft::Unstated);
        documents.push((
            added.map_err(|_| ErrorKind::Usage.error(origin, "has a name that is no address", "rename the file"))?,
            name,
        ));
    }
    documents.into_iter().for_each(|(document, name)| queue.start(document, name));

    let (mut definitions, mut ignored) = (Definitions::new(), BTreeMap::<usize, BTreeSet<String>>::new());
    while let Some((target, _)) = queue.named.get_index(definitions.len()) {
        let target = target.clone();
        let read = queue.definition(&target, ignored.entry(target.place.document).or_default());
        let definition = read.map_err(|fault| queue.error(&target.place, fault))?;
        definitions.insert(definition.id.clone(), definition);
    }
    if let Some((target, _)) =
        references::first_in_a_cycle(&definitions).and_then(|id| queue.named.get_index(definitions.get_index_of(id)?))
    {
        return Err(queue.error(&target.place, references::cycle()));
    }
    references::name_recursive_parts(&mut definitions);
    for (document, keywords) in ignored.into_iter().filter(|(_, keywords)| !keywords.is_empty()) {
        let (origin, keywords) =
            (&queue.resolver.documents[document].spec.name, text::some_of(&Vec::from_iter(keywords), 12));
        warnings.push(WarningKind::Unused.warning(format!(
            "{origin}: not enforced, since its draft gives them no meaning where they stand: {keywords}"
        )));
    }
    Ok(definitions.into_values().collect())
}

struct Queue<'l> {
    formats: Formats,
    resolver: Resolver<'l>,
    /// It grows as references reach new places.
    named: IndexMap<Target, (DefinitionId, NameSource)>,
    taken: HashSet<DefinitionId>,
}

impl Queue<'_> {
    /// Names a document's root and its definitions.
    fn start(&mut self, document: usize, chosen: Option<String>) {
        let spec = self.resolver.documents[document].spec.clone();
        let top = self.resolver.enter(Place { document, pointer: String::new() }, BTreeMap::new());
        let name = chosen.clone().unwrap_or_else(|| root_name(&spec));
        // `{$ref: #/definitions/Config}` with the title Config is one schema.
        let is_own = |section: &str, own: &str| {
            own == name && spec.root["$ref"] == format!("#{section}/{own}") && spec.root.get("properties").is_none()
        };
        let mut has_root = chosen.is_some() || says_something(&spec.root);
        if has_root
            && (chosen.is_some() || sections(&spec.root).all(|(_, all)| !all.contains_key(&name)))
            && !sections(&spec.root).any(|(section, _)| is_own(section, &name))
        {
            self.name(top.clone(), name.clone(), NameSource::Root);
        }
        for (section, all) in sections(&spec.root) {
            for own in all.keys() {
                let target = self
                    .resolver
                    .enter(Place { document, pointer: format!("{section}/{}", escaped(own)) }, top.scope.clone());
                has_root &= !is_own(section, own);
                self.name(
                    target,
                    own.clone(),
                    if is_own(section, own) { NameSource::Root } else { NameSource::Dotted { name: None } },
                );
            }
        }
        if has_root {
            self.name(top, format!("{name}Root"), NameSource::Root);
        }
    }

    /// A name that is taken gets that of the file before it, or else a number after it.
    fn name(&mut self, target: Target, wanted: String, source: NameSource) -> DefinitionId {
        if let Some((id, _)) = self.named.get(&target) {
            return id.clone();
        }
        let file = file_name(&self.resolver.documents[target.place.document].spec);
        let in_file = (!wanted.contains(['.', '#'])).then(|| format!("{file}{wanted}"));
        let mut candidates = [wanted.clone()].into_iter().chain(in_file).chain((2..).map(|n| format!("{wanted}{n}")));
        let id: DefinitionId = candidates.find(|id| !self.taken.contains(id.as_str())).unwrap_or_default().into();
        self.taken.insert(id.clone());
        self.named.insert(target, (id.clone(), source));
        id
    }

    fn reach(&mut self, target: Target) -> DefinitionId {
        let (spec, pointer) = (&self.resolver.documents[target.place.document].spec, &target.place.pointer);
        let listed = ["/definitions/", "/$defs/", "/components/schemas/"]
            .iter()
            .find_map(|section| pointer.strip_prefix(section));
        let (wanted, source) = match listed.filter(|name| !name.contains('/')) {
            Some(name) => (unescaped(name), NameSource::Dotted { name: None }),
            None if pointer.is_empty() => (root_name(spec), NameSource::Dotted { name: None }),
            None => (inner_id(&spec.name, pointer), NameSource::Anonymous),
        };
        self.name(target, wanted, source)
    }

    fn definition(&mut self, target: &Target, ignored: &mut BTreeSet<String>) -> fault::Result<Definition> {
        if self.named.len() > MOST_DEFINITIONS {
            return Err(Fault::new(
                format!("its references reach past the limit of {MOST_DEFINITIONS} schemas"),
                "use fewer dynamic anchors",
            ));
        }
        let index = &self.resolver.documents[target.place.document];
        let formats = self.formats;
        let (spec, draft) = (index.spec.clone(), index.resource_of(&target.place.pointer).draft);
        let (id, name_source) = self.named[target].clone();
        let resolve = &mut |keyword: &str, value: &Value| {
            Ok(ANY.clone().with(match self.resolver.follow(target, keyword, value)? {
                Some(next) => Constraint::Reference(self.reach(next)),
                None => {
                    let reason = format!(
                        "{} is on another host, and is not fetched without --fetch-refs",
                        fault::string(value)?
                    );
                    Constraint::Unsupported { keyword: keyword.to_owned(), reason: reason.into() }
                }
            }))
        };
        let mut reader =
            Reader { draft: Some(draft), formats, ..Reader::new(Dialect::JsonSchema, Notation::JsonSchema, resolve) };
        let schema = reader.schema(spec.root.pointer(&target.place.pointer).unwrap_or(&Value::Null))?;
        ignored.append(&mut reader.ignored);
        Ok(Definition {
            is_record: name_source.is_public() && schema.inline().is_some_and(|object| !object.properties.is_empty()),
            id,
            origin: spec.name.clone(),
            name_source,
            dialect: Dialect::JsonSchema,
            notation: Notation::JsonSchema,
            gvk: None,
            scope: None,
            plural: None,
            status: RootStatus::Unknown,
            is_open: true,
            subtypes: Vec::new(),
            schema,
        })
    }

    fn error(&self, place: &Place, fault: Fault) -> Error {
        let (spec, path) = (
            &self.resolver.documents[place.document].spec,
            FieldPath::of(place.pointer.split('/').skip(1).map(unescaped)),
        );
        fault.into_error(&spec.name, &path, |path| spec.excerpt.locate(path))
    }
}

/// Its title, unless that is a sentence.
fn root_name(spec: &Spec) -> String {
    let title = spec.root["title"]
        .as_str()
        .filter(|title| title.is_ascii() && title.starts_with(char::is_alphabetic) && title.len() <= 60);
    let is_name = |title: &str| title.starts_with(char::is_uppercase) && title.chars().all(char::is_alphanumeric);
    title.map_or_else(
        || file_name(spec),
        |title| if is_name(title) { title.to_owned() } else { title.to_upper_camel_case() },
    )
}

/// `Values` for `values.schema.json`.
fn file_name(spec: &Spec) -> String {
    let stem = Path::new(&*spec.name).file_stem().unwrap_or_default().to_string_lossy();
    Some(stem.trim_end_matches(".schema").to_upper_camel_case())
        .filter(|name| spec.location.is_some() && !name.is_empty() || spec.name.contains('.'))
        .unwrap_or("Root".into())
}
