//! Finds where a value of a rendered object is written.
//!
//! kustomize says only which file an object came from, and Helm only which template. The rest is found by comparing
//! the finished object with each thing that may have made it.

use std::{path::Path, sync::Arc};

use serde_json::Value;

use super::{
    align::{Trace, trace, trace_operation},
    object::{Built, Deployed, Origin, Provenance, Templated},
    tree::{Layer, Patch},
    workspace::Workspace,
};
use crate::{
    base::path::{FieldPath, Segment},
    document::{Excerpt, Written},
    io::files,
};

/// The keys of a kustomization that write values into objects, besides its patches.
const TRANSFORMERS: [&str; 12] = [
    "namespace",
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "labels",
    "commonLabels",
    "commonAnnotations",
    "commonMetadata",
    "images",
    "replicas",
    "configMapGenerator",
    "secretGenerator",
];

/// What is known about a fault.
pub struct Clue<'c> {
    pub path: &'c FieldPath<'c>,
    pub is_in_key: bool,
    /// Whether the value should have been in quotes.
    pub lacks_quotes: bool,
    /// How many steps of the path lead to what was judged. A change anywhere below there may be the cause.
    pub scope: usize,
    /// Whether the object's base has the same fault.
    pub is_in_base: &'c dyn Fn(&Value) -> bool,
    /// Whether a changed copy of the object still has it.
    pub is_in_copy: &'c dyn Fn(Value) -> bool,
}

impl Deployed {
    /// Where the value at a path is written.
    pub fn place(&self, workspace: &Workspace, path: &FieldPath) -> Excerpt {
        let scope = path.0.len();
        self.blame(
            workspace,
            &Clue { path, is_in_key: false, lacks_quotes: false, scope, is_in_base: &|_| true, is_in_copy: &|_| true },
        )
    }

    pub fn blame(&self, workspace: &Workspace, clue: &Clue) -> Excerpt {
        match &self.provenance {
            Provenance::Written(excerpt) => excerpt.inside(clue.path),
            Provenance::Templated(templated) => templated.blame(workspace, &self.value, clue),
            Provenance::Built(built) => built.variable(&self.value, clue).unwrap_or_else(|| {
                Inquiry { workspace, built, object: built.before.as_ref().unwrap_or(&self.value), clue }.culprit()
            }),
        }
    }

    /// The YAML documents in the string at a path, each with the place where it is written.
    pub fn embedded(&self, workspace: &Workspace, path: &FieldPath) -> Vec<Written> {
        let text = path.find(&self.value).and_then(Value::as_str).unwrap_or_default();
        if let Provenance::Built(Built { tree, origin: Origin::Generator(_), .. }) = &self.provenance
            && let Some(file) =
                tree.files.iter().filter(|file| files::read_text(file).is_ok_and(|own| own == text)).min()
        {
            return Written::whole_documents(&workspace.name(file), text);
        }
        self.place(workspace, path).embedded(text)
    }
}

impl Built {
    /// The definition of the variable that brought the fault.
    fn variable(&self, object: &Value, clue: &Clue) -> Option<Excerpt> {
        let substitution = self.substitutions.iter().find(|one| one.path == *clue.path && !clue.lacks_quotes)?;
        let text = text_of(clue.path.find(object)?)?;
        let is_to_blame = |value: &str| {
            let mut copy = object.clone();
            clue.path.find_mut(&mut copy).into_iter().for_each(|place| *place = text.replace(value, "a").into());
            text == value || !value.is_empty() && !(clue.is_in_copy)(copy)
        };
        let culprit = substitution.variables.iter().find(|variable| !clue.is_in_key && is_to_blame(&variable.value))?;
        Some(culprit.definition.clone())
    }
}

/// The search for one fault in what kustomize built.
struct Inquiry<'i> {
    workspace: &'i Workspace,
    built: &'i Built,
    object: &'i Value,
    clue: &'i Clue<'i>,
}

impl Inquiry<'_> {
    fn culprit(&self) -> Excerpt {
        let (steps, documents) = (&self.clue.path.0[..], self.documents());
        let base = self.base(&documents);
        let in_base = base.map(|base| (base, trace(&base.value, self.object, steps)));
        let in_patches = self.traces_in_patches(base);
        let place = |(source, trace): &(Excerpt, Trace)| source.inside(&trace.path);
        let base_place = in_base.as_ref().map(|(base, trace)| base.excerpt.inside(&trace.path));

        if let Some(found) = in_patches.iter().rev().find(|(_, trace)| self.writes(trace)) {
            return place(found);
        }
        if in_base.as_ref().is_some_and(|(base, trace)| self.stems_from(trace) && (self.clue.is_in_base)(&base.value)) {
            return base_place.unwrap_or_else(|| self.built.top.clone());
        }
        let nearest_patch = in_patches
            .iter()
            .filter(|(_, trace)| trace.depth >= self.clue.scope.max(1))
            .max_by_key(|(_, trace)| trace.depth);
        let original = in_base.as_ref().filter(|(_, trace)| trace.depth == steps.len()).map(|(_, trace)| trace.value);
        let elsewhere = || base_place.or_else(|| self.generator()).or_else(|| self.built.tree.remote().cloned());
        self.transformer(original)
            .or(nearest_patch.map(place))
            .or_else(elsewhere)
            .unwrap_or_else(|| self.built.top.clone())
    }

    /// Whether a source has the very key or scalar that is at fault.
    fn writes(&self, trace: &Trace) -> bool {
        let is_same = |value: &Value| text_of(value).is_some() && value == trace.value;
        trace.depth == self.clue.path.0.len()
            && (self.clue.is_in_key || self.clue.path.find(self.object).is_some_and(is_same))
    }

    /// Whether what is at fault can have come from the base, if only as a part of a name.
    fn stems_from(&self, trace: &Trace) -> bool {
        let is_whole = trace.depth == self.clue.path.0.len();
        match self.clue.path.find(self.object) {
            None => trace.depth >= self.clue.scope,
            Some(value) => {
                is_whole
                    && (self.clue.is_in_key
                        || text_of(value).zip(text_of(trace.value)).is_none_or(|(now, then)| now.contains(&then)))
            }
        }
    }

    fn file(&self) -> Option<&Path> {
        match &self.built.origin {
            Origin::File(path) | Origin::Generator(path) => Some(path),
            Origin::Remote => None,
        }
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.built.tree.layers.iter().filter(|layer| layer.reaches(self.file()))
    }

    fn documents(&self) -> Arc<[Written]> {
        if let Origin::File(path) = &self.built.origin { self.workspace.documents(path) } else { Arc::default() }
    }

    /// The document of its file that the object was made from.
    fn base<'d>(&self, documents: &'d [Written]) -> Option<&'d Written> {
        let rank = |one: &&Written| {
            let kept_name = name(self.object).contains(name(&one.value)).then_some(name(&one.value).len());
            (
                one.value["kind"] == self.object["kind"],
                kept_name,
                one.value["metadata"]["namespace"] == self.object["metadata"]["namespace"],
            )
        };
        documents.iter().rev().max_by_key(rank)
    }

    /// In the order in which the patches are applied.
    fn traces_in_patches(&self, base: Option<&Written>) -> Vec<(Excerpt, Trace<'_>)> {
        let (steps, mut traces) = (&self.clue.path.0[..], Vec::new());
        for patch in
            self.layers().flat_map(|layer| layer.patches(self.workspace)).filter(|patch| self.is_aimed_at(patch, base))
        {
            let Written { value, excerpt } = &patch.body;
            let Some(operations) = value.as_array() else {
                // A patch states these only to say which object it is for.
                if !matches!(&*self.clue.path.to_string(), "apiVersion" | "kind" | "metadata.name") {
                    traces.push((excerpt.clone(), trace(value, self.object, steps)));
                }
                continue;
            };
            for (index, operation) in operations.iter().enumerate() {
                let mut found = trace_operation(operation, self.object, steps);
                // The last step of the operation's path is the key.
                if let Some(trace) = found.as_mut().filter(|trace| self.clue.is_in_key && trace.path.0.len() == 1) {
                    trace.path = FieldPath::of(["path"]);
                }
                traces.extend(found.map(|trace| (excerpt.inside(&FieldPath::of([Segment::Index(index)])), trace)));
            }
        }
        traces
    }

    fn is_aimed_at(&self, patch: &Patch, base: Option<&Written>) -> bool {
        let names = [name(self.object), base.map_or("", |base| name(&base.value))];
        if patch.target.is_null() {
            let wanted = name(&patch.body.value);
            // Between the base and the top, the name has only some of its prefixes.
            let is_named = names[0].contains(wanted) && wanted.contains(names[1]) || names.contains(&wanted);
            return patch.body.value["kind"] == self.object["kind"] && is_named;
        }
        let matches = |key: &str, texts: &[&str]| {
            let pattern =
                patch.target[key].as_str().and_then(|pattern| regex::Regex::new(&format!("^(?:{pattern})$")).ok());
            pattern.is_none_or(|pattern| texts.iter().any(|text| pattern.is_match(text)))
        };
        matches("kind", &[self.object["kind"].as_str().unwrap_or_default()]) && matches("name", &names)
    }

    /// The setting, such as a `namePrefix`, that brought the most of what the base did not have.
    fn transformer(&self, original: Option<&Value>) -> Option<Excerpt> {
        let original = original.and_then(text_of).unwrap_or_default();
        let key = self.clue.path.0.last()?.name().unwrap_or_default();
        let text = self.clue.path.find(self.object).and_then(text_of)?;
        let share = |path: &FieldPath, setting: &Value| {
            let setting = text_of(setting)?;
            if path.0.len() > 1 && path.0.last()?.name() == Some(key) && setting == text
                || setting.starts_with(&format!("{key}="))
            {
                return Some(usize::MAX);
            }
            (!self.clue.is_in_key && text.contains(&setting) && !original.contains(&setting)).then_some(setting.len())
        };
        let mut candidates = Vec::new();
        for (layer, transformer) in self.layers().flat_map(|layer| TRANSFORMERS.map(|key| (layer, key))) {
            for (inner, setting) in FieldPath::leaves(&layer.settings.value[transformer]) {
                let path = FieldPath::of([transformer]).join(&inner);
                candidates.extend(share(&path, setting).map(|share| (share, layer, path)));
            }
        }
        candidates.into_iter().max_by_key(|(share, ..)| *share).map(|(_, layer, path)| layer.place(&path))
    }

    fn generator(&self) -> Option<Excerpt> {
        let Origin::Generator(file) = &self.built.origin else { return None };
        let settings = self.workspace.documents(file).first()?.clone();
        let list = if self.object["kind"] == "Secret" { "secretGenerator" } else { "configMapGenerator" };
        let names =
            settings.value[list].as_array()?.iter().map(|entry| entry["name"].as_str().unwrap_or_default()).enumerate();
        let (index, _) = names.filter(|(_, own)| name(self.object).contains(own)).max_by_key(|(_, own)| own.len())?;
        Some(settings.excerpt.inside(&FieldPath::of([list]).child(Segment::Index(index))))
    }
}

impl Templated {
    fn blame(&self, workspace: &Workspace, object: &Value, clue: &Clue) -> Excerpt {
        let template = files::read_text(&self.template).unwrap_or_default();
        let lines = Vec::from_iter(template.lines().map(|line| line.trim_start_matches([' ', '-'])));
        let value = clue.path.find(object);
        // Each key of the path is looked for below the one before it.
        let (mut line, mut is_whole) = (0, true);
        for key in clue.path.0.iter().filter_map(Segment::name).map(|key| format!("{key}:")) {
            let found = lines.iter().skip(line).position(|text| text.starts_with(&key));
            (line, is_whole) = (line + found.unwrap_or(0), found.is_some());
        }
        if let Some((key, text)) = clue.path.0.last().and_then(Segment::name).zip(value.and_then(text_of)) {
            let is_literal =
                |one: &&str| one.strip_prefix(key).is_some_and(|rest| rest.trim_matches([':', ' ', '"', '\'']) == text);
            if let Some(literal) = lines.iter().skip(line).position(is_literal) {
                return workspace.line_of(&self.template, line + literal + 1);
            }
        }
        let is_in_template = is_whole && (clue.lacks_quotes || clue.is_in_key);
        let in_values = if is_in_template { None } else { self.in_values(&template, value, clue) };
        in_values.unwrap_or_else(|| workspace.line_of(&self.template, line + 1))
    }

    /// A value that the template uses and that is what it put out.
    fn in_values(&self, template: &str, value: Option<&Value>, clue: &Clue) -> Option<Excerpt> {
        let key = clue.path.0.last()?;
        let mut candidates = Vec::new();
        for layer in self.values.iter() {
            for (path, leaf) in FieldPath::leaves(&layer.value) {
                let uses = |length: &usize| template.contains(&format!(".Values.{}", path.prefix(*length)));
                let used = (1..=path.0.len()).rev().find(uses);
                let length = if clue.is_in_key {
                    path.0.iter().position(|step| step == key).map(|at| at + 1)
                } else {
                    (Some(leaf) == value).then_some(path.0.len())
                };
                if let Some((used, length)) = used.zip(length) {
                    candidates.push((
                        (used == path.0.len() || path.0.last() == Some(key)),
                        layer.excerpt.inside(&path.prefix(length)),
                    ));
                }
            }
        }
        candidates.into_iter().max_by_key(|(is_direct, _)| *is_direct).map(|(_, place)| place)
    }
}

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}

/// `None` for a list, an object or null.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
