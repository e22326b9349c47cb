//! Finds an object's definition, or says what comes nearest.

use foldhash::HashMap;

use crate::{
    base::{
        error::{ErrorKind, Result},
        text,
    },
    evaluate::{Compiled, Evaluator},
    model::{Definition, DefinitionId, Gvk, NameSource, Object, Schema},
    overlay::Amended,
};

pub struct Catalog {
    model: Amended,
    compiled: Compiled,
    kinds: HashMap<Gvk, DefinitionId>,
    /// The names of the fields that have the format `password`.
    passwords: Vec<String>,
}

impl Catalog {
    pub fn new(model: Amended) -> Self {
        let kinds = model.definitions.values().filter_map(|one| Some((one.gvk.clone()?, one.id.clone()))).collect();
        let mut passwords = Vec::new();
        let others = model.definitions.values().filter(|one| !one.gvk.as_ref().is_some_and(Gvk::is_secret));
        others.for_each(|definition| gather_passwords(&definition.schema, &mut passwords));
        Self { compiled: Compiled::of(&model), kinds, passwords, model }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { model: &self.model, compiled: &self.compiled }
    }

    pub fn model(&self) -> &Amended {
        &self.model
    }

    pub fn is_password(&self, field: &str) -> bool {
        self.passwords.iter().any(|name| name == field)
    }

    pub fn kind(&self, gvk: &Gvk) -> Option<&Definition> {
        self.model.definitions.get(self.kinds.get(gvk)?)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Gvk> {
        self.kinds.keys()
    }

    /// What documents are meant to be, if the sources are one JSON Schema and no kinds.
    pub fn only_root(&self) -> Option<&Definition> {
        self.model.root().filter(|_| self.kinds.is_empty())
    }

    /// By its whole name, the end of that, or its name in KCL.
    pub fn named(&self, name: &str) -> Result<&Definition> {
        let all = || self.model.definitions.values().filter(|one| one.name_source != NameSource::Anonymous);
        let is_called = |one: &&Definition| {
            short_name(one) == name || one.id.strip_suffix(name).is_some_and(|rest| rest.ends_with('.'))
        };
        let exact = all().find(|one| *one.id == *name || one.kind().is_some_and(|gvk| gvk.to_string() == name));
        let (cause, names): (_, Vec<&str>) =
            match exact.map_or_else(|| all().filter(is_called).collect(), |one| vec![one])[..] {
                [only] => return Ok(only),
                [] => (
                    "names no schema",
                    text::nearest(name, all().map(short_name))
                        .map_or_else(|| all().map(short_name).collect(), |one| vec![one]),
                ),
                ref several => ("names several schemas", several.iter().map(|one| &*one.id).collect()),
            };
        Err(ErrorKind::Usage.error(
            format!("--schema {name}"),
            cause,
            format!("write one of: {}", text::some_of(&names, 8)),
        ))
    }

    /// The same kind in another version or group, or else one that is spelt much like it.
    pub fn nearest(&self, wanted: &Gvk) -> Option<&Gvk> {
        let own_group = self.kinds.keys().filter(|gvk| gvk.group == wanted.group).map(|gvk| gvk.kind.as_str());
        let kind = text::nearest(&wanted.kind, self.kinds.keys().map(|gvk| gvk.kind.as_str()));
        let kind = kind
            .filter(|kind| kind.eq_ignore_ascii_case(&wanted.kind))
            .or_else(|| text::nearest(&wanted.kind, own_group))
            .or(kind)?;
        let candidates = self.kinds.keys().filter(|gvk| gvk.kind == kind);
        candidates.max_by_key(|gvk| (gvk.group == wanted.group, gvk.version == wanted.version, gvk.priority(), *gvk))
    }
}

fn short_name(definition: &Definition) -> &str {
    match &definition.name_source {
        NameSource::Stated { name, .. } | NameSource::Dotted { name: Some(name) } => name,
        _ => definition.id.rsplit('.').next().unwrap_or_default(),
    }
}

fn gather_passwords(schema: &Schema, names: &mut Vec<String>) {
    let is_password = |field: &Schema| {
        field.secret
            || field.items.iter().any(|items| items.secret)
            || field.inline().and_then(Object::values).is_some_and(|values| values.secret)
    };
    for (name, field) in schema.inline().into_iter().flat_map(|object| &object.properties) {
        names.extend((is_password(field) && !names.contains(name)).then(|| name.clone()));
    }
    schema.children().for_each(|child| gather_passwords(child, names));
}
