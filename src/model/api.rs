//! All the definitions of some sources. Each stage of the pipeline wraps this in a type of its own.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{ANY, Chart, Constraint, Definition, DefinitionId, Gvk, Members, NameSource, Object, Release, Schema};
use crate::base::{
    text,
    warning::{Warning, WarningKind},
};

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub definitions: BTreeMap<DefinitionId, Definition>,
    /// The kinds that were not chosen and could not be read.
    pub unread: Vec<Gvk>,
    /// The `apiVersion` of each API that a server has and could not give.
    pub unavailable: Vec<String>,
    /// The group of each CRD that serves no version.
    pub unserved_groups: Vec<String>,
    /// What the sources call themselves: a chart's name, or failing that a title or a file's name.
    pub title: Option<Title>,
    /// The version that the sources state, which need not look like one.
    pub version: Option<String>,
    /// The release of Kubernetes that its built-in kinds are from, if the sources say.
    pub release: Option<Release>,
    /// Whether it is all that one server has.
    pub is_cluster: bool,
    /// Whether some of it is from a module's snapshot, which keeps no descriptions.
    pub is_from_snapshot: bool,
    /// The definitions that already have the built-in rules, since a user's overlay came after them.
    pub amended: BTreeSet<DefinitionId>,
    /// For the definition of a chart's values, the chart, if it has a schema. The definition can only come close to
    /// Helm's verdict, since KCL sees the user's values alone.
    pub charts: BTreeMap<DefinitionId, Arc<Chart>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Title {
    Chart(String),
    Document(String),
}

impl Model {
    /// The schema that holds the members: the definition for a reference, else the schema itself.
    pub fn resolve<'m>(&'m self, schema: &'m Schema) -> &'m Schema {
        match &schema.members {
            Some(Members::Named(id)) => self.definitions.get(id).map_or(&ANY, |found| &found.schema),
            _ => schema,
        }
    }

    pub fn object<'m>(&'m self, schema: &'m Schema) -> Option<&'m Object> {
        self.resolve(schema).inline()
    }

    /// The definition that a schema refers to.
    pub fn referred(&self, schema: &Schema) -> Option<&Definition> {
        self.definitions.get(schema.reference()?)
    }

    /// The schema, then all that it refers to or that `allOf` adds to it. Each definition comes once.
    pub fn parts<'m>(&'m self, schema: &'m Schema) -> Vec<&'m Schema> {
        let mut all = vec![schema];
        let mut seen = foldhash::HashSet::default();
        let mut next = 0;
        while let Some(&part) = all.get(next) {
            let ids = part.reference().into_iter().chain(part.constraints.iter().filter_map(Constraint::target));
            all.extend(ids.filter(|id| seen.insert(*id)).filter_map(|id| Some(&self.definitions.get(id)?.schema)));
            for constraint in &part.constraints {
                if let Constraint::AllOf(more) = constraint {
                    all.extend(more);
                }
            }
            next += 1;
        }
        all
    }

    pub fn has_built_in_kinds(&self) -> bool {
        self.definitions.values().any(Definition::is_built_in_kind)
    }

    pub fn kinds(&self) -> BTreeMap<&Gvk, &Definition> {
        self.definitions.values().filter_map(|definition| Some((definition.kind()?, definition))).collect()
    }

    /// Takes the definitions that it lacks. Modules share types such as ObjectMeta, so only a kind that both have is noted.
    pub fn adopt(&mut self, other: Self, place: &str) -> Option<Warning> {
        let mut passed_over = Vec::new();
        for (id, theirs) in other.definitions {
            match self.definitions.get(&id).filter(|ours| ours.name_source != NameSource::Supplied) {
                Some(ours) if ours.schema == theirs.schema => {}
                Some(_) if !theirs.dialect.has_global_names() => passed_over.push(id.to_string()),
                Some(_) => passed_over.extend(theirs.kind().map(Gvk::to_string)),
                None => {
                    self.amended.remove(&id);
                    self.amended.extend(other.amended.get(&id).cloned());
                    self.charts.extend(other.charts.get(&id).map(|chart| (id.clone(), chart.clone())));
                    self.definitions.insert(id, theirs);
                }
            }
        }
        self.release = self.release.or(other.release);
        self.is_cluster |= other.is_cluster;
        self.is_from_snapshot |= other.is_from_snapshot;
        let note = format!("{place}: another source counts for {}", text::some_of(&passed_over, 5));
        (!passed_over.is_empty()).then(|| WarningKind::Assumed.warning(note))
    }

    /// Puts a name before the ids of its definitions from outside Kubernetes, which other sources may have too.
    pub fn qualify(&mut self, name: &str) {
        fn rename(schema: &mut Schema, ids: &BTreeMap<DefinitionId, DefinitionId>) {
            schema.edit_parts(&mut |part| rename(part, ids));
            for constraint in &mut schema.constraints {
                match constraint {
                    Constraint::Reference(id) => *id = ids.get(id).unwrap_or(id).clone(),
                    other => other.subschemas_mut().iter_mut().for_each(|inner| rename(inner, ids)),
                }
            }
        }
        let plain = self.definitions.values().filter(|one| !one.dialect.has_global_names());
        let ids: BTreeMap<_, DefinitionId> =
            plain.map(|one| (one.id.clone(), format!("{name}.{}", one.id).into())).collect();
        let charts = std::mem::take(&mut self.charts).into_iter();
        self.charts = charts.map(|(id, chart)| (ids.get(&id).cloned().unwrap_or(id), chart)).collect();
        for mut one in
            if ids.is_empty() { BTreeMap::new() } else { std::mem::take(&mut self.definitions) }.into_values()
        {
            rename(&mut one.schema, &ids);
            one.subtypes.iter_mut().chain([&mut one.id]).for_each(|id| *id = ids.get(id).unwrap_or(id).clone());
            self.definitions.insert(one.id.clone(), one);
        }
    }

    /// The top of its only JSON Schema.
    pub fn root(&self) -> Option<&Definition> {
        let mut roots = self.definitions.values().filter(|one| one.name_source == NameSource::Root);
        roots.next().filter(|_| roots.next().is_none())
    }

    /// Drops the root `status` of every kind.
    pub fn omit_status(&mut self) {
        for definition in self.definitions.values_mut().filter(|definition| definition.kind().is_some()) {
            definition.schema.edit_object(|object| {
                object.properties.shift_remove("status");
            });
        }
    }
}
