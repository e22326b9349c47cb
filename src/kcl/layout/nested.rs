//! The objects inside a definition, and the name that each gets from its path.

use std::sync::Arc;

use foldhash::HashSet;

use super::{
    kcl_import::{self, Holder},
    placement::Placement,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        text,
    },
    kcl::{syntax::names, types::Form},
    model::{Constraint, Definition, Gvk, NameSource, Schema},
};

const LONGEST_NAME: usize = 64;

/// A nested object at one path.
pub struct Site<'m> {
    pub owner: &'m Placement<'m>,
    pub schema: &'m Schema,
    pub description: Option<&'m Arc<str>>,
    /// For reports: the definition or kind, then the fields that lead here.
    pub path: FieldPath<'m>,
    words: Vec<String>,
    /// Set if it is named as `kcl import` names it.
    lineage: Option<Lineage<'m>>,
}

#[derive(Clone)]
struct Lineage<'m> {
    parent: Arc<str>,
    field: &'m str,
    holder: Holder,
}

pub fn label(definition: &Definition) -> FieldPath<'static> {
    FieldPath::of([definition.gvk.as_ref().map_or_else(|| definition.id.to_string(), Gvk::to_string)])
}

/// Adds the nested objects of a definition, each before those inside it.
pub fn collect<'m>(owner: &'m Placement<'m>, as_kcl_import: bool, sites: &mut Vec<Site<'m>>) {
    let definition = owner.definition;
    let (schema, path) = (&definition.schema, label(definition));
    let top = Site { owner, schema, description: schema.description.as_ref(), path, words: Vec::new(), lineage: None };
    if definition.is_record {
        let gvk = definition.gvk.as_ref().filter(|_| as_kcl_import && definition.name_source == NameSource::Group);
        top.visit_members(gvk.map(|gvk| kcl_import::stem(gvk).into()), sites);
    } else {
        top.visit(sites);
    }
}

impl<'m> Site<'m> {
    /// The shortest path has first claim to a name, and gives its name to the shape.
    pub fn precedence(&self) -> (usize, usize, String) {
        let path = format!("{:#}", self.path);
        (self.words.len(), path.len(), path)
    }

    fn visit(self, sites: &mut Vec<Self>) {
        // `kcl import` declares a schema for whatever has properties, even if other types are allowed too.
        if Form::of(self.schema) == Form::Untyped && self.lineage.is_none() {
            return;
        }
        let mut inner = Vec::new();
        if let Some(items) = Form::items(self.schema) {
            self.element(items, Holder::List).visit(&mut inner);
        }
        if Form::is_nested_record(self.schema) {
            self.visit_members(self.imported_name().map(Arc::from), &mut inner);
            sites.push(self);
        } else if let Some(values) = Form::values(self.schema) {
            self.element(values, Holder::Map).visit(&mut inner);
        } else if self.schema.reference().is_some() && self.lineage.is_some() && self.words.len() > 1 {
            // The metadata of an embedded resource, where `kcl import` makes a schema of the fields that the CRD lists.
            sites.extend(self.schema.constraints.iter().any(|one| matches!(one, Constraint::AllOf(_))).then_some(self));
        }
        sites.append(&mut inner);
    }

    fn visit_members(&self, parent: Option<Arc<str>>, sites: &mut Vec<Self>) {
        let Some(object) = self.schema.inline() else { return };
        let fields = object.properties.iter().map(|(name, schema)| (name.as_str(), schema));
        let fields = fields.filter(|(name, _)| names::is_declarable(name)).chain(object.values().map(|all| ("*", all)));
        let may_hold_a_site = |schema: &Schema| {
            schema.inline().is_some() || schema.items.is_some() || parent.is_some() && schema.members.is_some()
        };
        for (field, schema) in fields.filter(|(_, schema)| may_hold_a_site(schema)) {
            let word = Some(names::capitalised(field)).filter(|word| !word.is_empty()).unwrap_or("Value".into());
            let (path, words) = (self.path.child(field), [self.words.as_slice(), &[word]].concat());
            let lineage = parent.clone().map(|parent| Lineage { parent, field, holder: Holder::Field });
            let description = schema.description.as_ref();
            Self { owner: self.owner, schema, description, path, words, lineage }.visit(sites);
        }
    }

    /// An item of this list, or a value of this map.
    fn element(&self, schema: &'m Schema, holder: Holder) -> Self {
        let mut words = self.words.clone();
        match words.last_mut() {
            Some(last) => *last = names::singular(last),
            None => words.push("Item".into()),
        }
        let description = schema.description.as_ref().or(self.description);
        let lineage = self.lineage.clone().map(|lineage| Lineage { holder, ..lineage });
        Self { owner: self.owner, schema, description, path: self.path.child(Segment::Items), words, lineage }
    }

    fn imported_name(&self) -> Option<String> {
        self.lineage.as_ref().map(|Lineage { parent, field, holder }| kcl_import::nested(parent, field, *holder))
    }

    pub fn claim_name(&self, taken: &mut HashSet<String>) -> String {
        let (owner, words) = (&self.owner.declared().name, self.words.as_slice());
        let is_free = |name: &String| !taken.contains(name) && !taken.contains(&names::declared(name));
        let readable = || {
            let short = if words.len() > 1 && words[0] == "Spec" { &words[1..] } else { words };
            let all = [short, words].map(|words| names::schema(&format!("{owner}{}", words.concat())));
            all.into_iter().find(|name| name.len() <= LONGEST_NAME && is_free(name))
        };
        let name = self.imported_name().filter(is_free).or_else(readable).unwrap_or_else(|| {
            let last = words[words.len().saturating_sub(2)..].concat();
            let mut name = format!("{owner}{last}_{}", text::fingerprint(&format!("{:#}", self.path)));
            while !is_free(&name) {
                name.push('_');
            }
            name
        });
        taken.extend([name.clone(), names::declared(&name)]);
        name
    }
}
