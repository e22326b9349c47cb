//! Recognises documents by their content, and gathers them into one model.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fmt::Display,
    path::Path,
};

use rayon::prelude::*;
use serde_json::Value;

use super::{
    LoadOptions, Loaded, chart, crd,
    document::{self, Input, Part},
    kubernetes, list,
    openapi::{self, Spec},
    proto::{self, ProtoFile},
};
use crate::{
    error::{Error, Result},
    files,
    model::{Definition, Gvk, Model, Title},
    progress::Progress,
    text,
};

/// What was found in some inputs. CRDs stand alone and are read at once; specs and protos refer
/// to one another, so they wait until all have been seen.
#[derive(Debug, Default)]
pub struct Findings {
    pub custom: Vec<Definition>,
    pub unreadable: Vec<crd::Unreadable>,
    pub specs: Vec<Spec>,
    pub protos: Vec<ProtoFile>,
    /// How many of each other thing there were, for the message when there is nothing else.
    pub skipped: BTreeMap<String, usize>,
    pub unrendered: Vec<chart::Unrendered>,
    pub title: Option<Title>,
    pub version: Option<String>,
    pub warnings: Vec<String>,
}

impl Findings {
    pub fn of(input: &Input, bytes: &[u8]) -> Result<Self> {
        Self::with_progress(input, bytes, Progress::Hidden)
    }

    pub fn with_progress(input: &Input, bytes: &[u8], progress: Progress) -> Result<Self> {
        if chart::is_archive(bytes) {
            return chart::read_archive(&input.name, bytes);
        }
        let text = files::decode(&input.name, bytes)?;
        if files::has_extension(Path::new(&*input.name), &["proto"]) || proto::looks_like(&text) {
            return Ok(Self { protos: vec![ProtoFile::parse(&input.name, &text)?], ..Self::default() });
        }
        let parts = document::split(&text);
        let items = if let [only] = parts[..] { list::items(only) } else { None };
        let by_item = items.and_then(|items| Self::of_parts(input, &items, progress).ok());
        by_item
            .map_or_else(|| Self::of_parts(input, &parts, progress), Ok)
            .map_err(|error| chart::explain(error, &input.name, &text))
    }

    fn of_parts(input: &Input, parts: &[Part], progress: Progress) -> Result<Self> {
        let bar = if parts.len() > 1 { progress } else { Progress::Hidden }.items("Reading", parts.len());
        let read = |part: &Part| {
            let mut found = Self::default();
            let origin =
                if parts.len() > 1 { format!("{}:{}", input.name, part.line).into() } else { input.name.clone() };
            for document in part.parse(&input.name)? {
                found.recognise(&Input { name: origin.clone(), ..input.clone() }, document)?;
            }
            bar.inc(1);
            Ok(found)
        };
        Self::gather(parts.par_iter().map(read).collect())
    }

    /// Joins results in their order, so that the first error is the same on every run.
    pub fn gather(results: Vec<Result<Self>>) -> Result<Self> {
        let mut all = Self::default();
        for found in results {
            all.absorb(found?);
        }
        Ok(all)
    }

    pub fn skipping(what: &str) -> Self {
        Self { skipped: [(what.to_owned(), 1)].into(), ..Self::default() }
    }

    fn recognise(&mut self, input: &Input, document: Value) -> Result<()> {
        if crd::is_crd(&document) {
            let versions = crd::read(&input.name, &document);
            if versions.is_empty() {
                self.absorb(Self::skipping("CRD with no served version"));
            }
            for version in versions {
                match version {
                    Ok(definition) => self.custom.push(definition),
                    Err(unreadable) => self.unreadable.push(*unreadable),
                }
            }
        } else if Spec::has_definitions(&document) {
            self.specs.push(Spec::new(input.clone(), document));
        } else {
            self.absorb(Self::skipping(match (document["kind"].as_str(), &document) {
                (Some(kind), _) => kind,
                (_, Value::Object(map)) if map.contains_key("swagger") || map.contains_key("openapi") => {
                    "OpenAPI document without definitions"
                }
                (_, Value::Object(_)) => "document of another sort",
                _ => "text that is not a JSON or YAML object",
            }));
        }
        Ok(())
    }

    pub fn absorb(&mut self, other: Self) {
        self.custom.extend(other.custom);
        self.unreadable.extend(other.unreadable);
        self.specs.extend(other.specs);
        self.protos.extend(other.protos);
        self.unrendered.extend(other.unrendered);
        self.warnings.extend(other.warnings);
        self.title = self.title.take().or(other.title);
        self.version = self.version.take().or(other.version);
        for (what, n) in other.skipped {
            *self.skipped.entry(what).or_default() += n;
        }
    }

    pub fn require_something(&self, place: &dyn Display) -> Result<()> {
        if !(self.custom.is_empty() && self.unreadable.is_empty() && self.specs.is_empty())
            || self.protos.iter().any(ProtoFile::has_messages)
        {
            return Ok(());
        }
        if let Some(first) = self.unrendered.first() {
            return Err(chart::Unrendered::error(first, &self.unrendered));
        }
        let protos = (!self.protos.is_empty()).then_some(("proto file without messages", self.protos.len()));
        let skipped = self.skipped.iter().map(|(what, n)| (what.as_str(), *n)).chain(protos);
        let seen: Vec<String> = skipped.map(|(what, n)| format!("{what} ({n})")).collect();
        let cause = match seen.as_slice() {
            [] => "is empty".to_owned(),
            seen => format!("has no definitions; found only: {}", text::some_of(seen, 8)),
        };
        Err(Error::new(place, cause, "pass CRDs, a Helm chart, a Swagger or OpenAPI document, or .proto files"))
    }

    pub fn into_model(mut self, LoadOptions { proto, filter, .. }: &LoadOptions) -> Result<Loaded> {
        let (wanted, passed_over): (Vec<_>, Vec<_>) =
            self.unreadable.into_iter().partition(|one| filter.takes(&one.gvk));
        if let Some(crd::Unreadable { gvk, error }) = wanted.into_iter().next() {
            return Err(or_exclude(error, &gvk));
        }
        let first = self.specs.first();
        let mut model = Model {
            title: self.title.or_else(|| first?.info("title").map(Title::Document)),
            version: self.version.or_else(|| first?.info("version")),
            unread: passed_over.into_iter().map(|one| one.gvk).collect(),
            ..Model::default()
        };
        for definition in
            [openapi::read(self.specs)?, proto::read(&self.protos, proto)?, self.custom].into_iter().flatten()
        {
            match model.definitions.entry(definition.id.clone()) {
                Entry::Vacant(slot) => drop(slot.insert(definition)),
                Entry::Occupied(first) => match (require_equal(first.get(), &definition), definition.kind()) {
                    (Err(error), Some(gvk)) if filter.takes(gvk) => return Err(or_exclude(error, gvk)),
                    (outcome, None) => outcome?,
                    _ => {}
                },
            }
        }
        kubernetes::supply_object_meta(&mut model)?;
        self.warnings.extend(chart::Unrendered::warnings(&self.unrendered));
        Ok(Loaded { model, warnings: self.warnings })
    }
}

fn or_exclude(error: Error, gvk: &Gvk) -> Error {
    let pattern = if gvk.kind.is_empty() {
        format!("{}/*", gvk.group)
    } else if gvk.group.is_empty() || gvk.version.is_empty() {
        gvk.kind.clone()
    } else {
        gvk.to_string()
    };
    error.or_try(format!("leave it out with --exclude '{pattern}'"))
}

pub fn require_equal(first: &Definition, second: &Definition) -> Result<()> {
    if (&first.schema, &first.home, &first.gvk) == (&second.schema, &second.home, &second.gvk) {
        return Ok(());
    }
    let name = first.gvk.as_ref().map_or_else(|| first.id.to_string(), ToString::to_string);
    let cause = format!("defines {name} differently from {}", first.origin);
    Err(Error::new(&second.origin, cause, "pass only one of the two, or compare them with `kcl-export diff`"))
}
