//! A place in a kind, with every schema that says something about it.

use indexmap::IndexSet;
use serde_json::Value;

use crate::{
    base::{
        limits,
        path::{FieldPath, Segment},
        text,
    },
    cel::OLD_SELF,
    model::{Constraint, Definition, Model, Object, Rule, Schema, Types},
    server::constant_defaults,
};

#[derive(Clone)]
pub struct Field<'m> {
    model: &'m Model,
    pub path: FieldPath<'static>,
    /// The first is the one that declares it. The others come from references, `allOf` and overlays.
    schemas: Vec<&'m Schema>,
    pub is_required: bool,
    /// What the server's Go code fills in.
    built_in_default: Option<&'m Value>,
    /// The rules of the objects around it, each with its place.
    pub around: Vec<(FieldPath<'static>, &'m Rule)>,
    /// The id of the definition that it is.
    pub id: Option<&'m str>,
}

impl<'m> Field<'m> {
    pub fn top(model: &'m Model, definition: &'m Definition) -> Self {
        let schemas = with_parts(model, vec![&definition.schema]);
        Self {
            model,
            path: FieldPath::default(),
            schemas,
            is_required: false,
            built_in_default: None,
            around: Vec::new(),
            id: Some(&definition.id),
        }
    }

    /// As in kubectl, a list or a map is passed through. The error has the names that there are.
    pub fn step(&self, name: &str) -> Result<Self, Vec<&'m str>> {
        let holder = self.record();
        let names = holder.names();
        let known =
            names.iter().find(|known| **known == name).or(names.iter().find(|known| known.eq_ignore_ascii_case(name)));
        match (known, self.element()) {
            (Some(known), _) => Ok(holder.field(known)),
            (None, Some(element))
                if element.path.0.last() == Some(&Segment::Values) || name.parse::<usize>().is_ok() =>
            {
                Ok(element)
            }
            _ => Err(names.into_iter().collect()),
        }
    }

    pub fn fields(&self) -> Vec<Self> {
        let holder = self.record();
        holder.names().into_iter().map(|name| holder.field(name)).collect()
    }

    /// Itself, or what its lists and maps hold.
    pub fn record(&self) -> Self {
        let innermost =
            std::iter::successors(Some(self.clone()), |outer| outer.element().filter(|_| outer.names().is_empty()));
        innermost.take(limits::DEPTH).last().unwrap_or_else(|| self.clone())
    }

    fn objects(&self) -> impl Iterator<Item = &'m Object> {
        self.schemas.iter().filter_map(|schema| schema.inline())
    }

    fn names(&self) -> IndexSet<&'m str> {
        let mut names = IndexSet::from_iter(
            self.model
                .object(self.schemas[0])
                .into_iter()
                .flat_map(|object| object.properties.keys().map(String::as_str)),
        );
        names.extend(self.objects().flat_map(|object| object.properties.keys().map(String::as_str)));
        names
    }

    fn field(&self, name: &str) -> Self {
        let declaring = self.model.object(self.schemas[0]);
        let others = self.objects().filter(|object| !declaring.is_some_and(|first| std::ptr::eq(first, *object)));
        let mut field = self.inner(
            name.to_owned().into(),
            declaring.into_iter().chain(others).filter_map(|object| object.properties.get(name)).collect(),
        );
        field.is_required = self.objects().any(|object| object.required.contains(name));
        field.built_in_default = self.id.and_then(|id| constant_defaults(id.strip_prefix("io.k8s.api.")?).get(name));
        field
    }

    fn element(&self) -> Option<Self> {
        let step = if self.schemas[0].types == Types::ARRAY { Segment::Items } else { Segment::Values };
        let own =
            self.schemas.iter().filter_map(|schema| schema.items.as_deref().or_else(|| schema.inline()?.values()));
        Some(Vec::from_iter(own)).filter(|all| !all.is_empty()).map(|all| self.inner(step, all))
    }

    fn inner(&self, step: Segment<'static>, schemas: Vec<&'m Schema>) -> Self {
        let around = self.around.iter().cloned().chain(self.rules().map(|rule| (self.path.clone(), rule))).collect();
        let id = schemas.first().and_then(|first| first.reference()).map(|id| &**id);
        Self {
            model: self.model,
            path: self.path.child(step),
            schemas: with_parts(self.model, schemas),
            is_required: false,
            built_in_default: None,
            around,
            id,
        }
    }

    pub fn name(&self) -> &str {
        self.path.0.iter().rev().find_map(Segment::name).unwrap_or_default()
    }

    /// Such as `[]Container` or `map[string]string`, as kubectl spells it.
    pub fn type_name(&self) -> String {
        let own = self.schemas[0];
        match (self.id, self.element().filter(|_| self.names().is_empty() && self.id.is_none())) {
            (_, Some(element)) if own.types == Types::ARRAY => format!("[]{}", element.type_name()),
            (_, Some(element)) => format!("map[string]{}", element.type_name()),
            (Some(id), _) => id.rsplit('.').next().unwrap_or_default().to_owned(),
            _ if own.types == Types::ALL => "any".to_owned(),
            _ => own.types.to_string(),
        }
    }

    /// Its own, and then that of its type.
    pub fn descriptions(&self) -> IndexSet<&'m str> {
        self.schemas.iter().filter_map(|schema| schema.description.as_deref()).map(str::trim).collect()
    }

    pub fn default(&self) -> Option<&'m Value> {
        self.schemas
            .iter()
            .find_map(|schema| schema.default.as_deref())
            .or(self.built_in_default.filter(|_| !self.is_required))
    }

    pub fn deprecation(&self) -> Option<String> {
        self.schemas[0].deprecation()
    }

    pub fn rules(&self) -> impl Iterator<Item = &'m Rule> {
        self.constraints()
            .filter_map(|constraint| if let Constraint::Rule(rule) = constraint { Some(&**rule) } else { None })
    }

    fn constraints(&self) -> impl Iterator<Item = &'m Constraint> {
        self.schemas.iter().flat_map(|schema| &schema.constraints)
    }

    /// Each completes a sentence that starts with the field. Those that only an update can break are not among them.
    pub fn demands(&self) -> IndexSet<String> {
        let mut all = IndexSet::new();
        for constraint in self.constraints() {
            match constraint {
                Constraint::AllOf(_) | Constraint::Amended(_) | Constraint::Reference(_) => {}
                Constraint::Rule(rule) if is_transition(rule) => {}
                Constraint::Rule(rule) => drop(all.insert(in_words(rule))),
                Constraint::Enum(values) => {
                    let is_in_all = |value: &&Value| {
                        self.schemas
                            .iter()
                            .filter_map(|schema| schema.enumeration())
                            .all(|others| others.contains(value))
                    };
                    let choices = Vec::from_iter(
                        values
                            .iter()
                            .filter(is_in_all)
                            .filter(|value| **value != "" || values.len() == 1)
                            .map(Value::to_string),
                    );
                    all.insert(format!("must be one of {}", choices.join(", ")));
                }
                Constraint::PropertyNames(names) => {
                    all.extend(
                        self.inner(Segment::Keys, vec![names])
                            .demands()
                            .iter()
                            .map(|demand| format!("each key: {demand}")),
                    );
                }
                other => drop(all.insert(other.demand())),
            }
        }
        if let Some(element) = self.element().filter(|_| self.path.0.len() < limits::DEPTH && self.id.is_none()) {
            let each = if self.schemas[0].types == Types::ARRAY { "item" } else { "value" };
            all.extend(element.demands().iter().map(|demand| format!("each {each}: {demand}")));
        }
        all
    }

    /// The rules around it that name each field on the way to it.
    pub fn rules_about_it(&self) -> impl Iterator<Item = &(FieldPath<'static>, &'m Rule)> {
        self.around.iter().filter(|(place, rule)| {
            let words = Vec::from_iter(rule.rule.split(|one: char| !one.is_ascii_alphanumeric() && one != '_'));
            self.path.0[place.0.len()..].iter().filter_map(Segment::name).all(|name| words.contains(&name))
        })
    }
}

pub fn is_transition(rule: &Rule) -> bool {
    rule.rule.contains(OLD_SELF)
}

pub fn in_words(rule: &Rule) -> String {
    let message = rule.message.as_deref().map(text::one_line).filter(|message| !message.is_empty());
    message.unwrap_or_else(|| format!("must meet {}", text::one_line(&rule.rule)))
}

fn with_parts<'m>(model: &'m Model, schemas: Vec<&'m Schema>) -> Vec<&'m Schema> {
    let mut all = Vec::from_iter(schemas.into_iter().flat_map(|schema| model.parts(schema)));
    let mut next = 0;
    while let Some(&schema) = all.get(next) {
        all.extend(
            schema
                .constraints
                .iter()
                .filter_map(|one| if let Constraint::Amended(part) = one { Some(model.parts(part)) } else { None })
                .flatten(),
        );
        next += 1;
    }
    all
}
