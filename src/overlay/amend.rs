//! Makes one amendment to one schema.

use std::sync::Arc;

use super::amendment::{Effect, unknown};
use crate::{
    base::{path::Segment, text},
    cel,
    model::{ANY, Constraint, Extra, Model, Object, Rule, Schema, Types},
    read::fault::{Fault, Result},
};

static STRING: Schema = Schema::of(Types::STRING);

pub struct Amender<'m, 'a> {
    pub model: &'m Model,
    pub effect: &'a Effect,
    /// Whether only finished objects are judged.
    pub is_complete: bool,
}

/// A change to one definition, worked out in full before the model is touched.
pub struct Edit<'p> {
    /// The way to the changed schema. It stays inside the definition.
    path: &'p [Segment<'p>],
    change: Change<'p>,
}

enum Change<'p> {
    Add(Schema),
    /// Adds what the amendment demands of a part that another definition describes.
    Demand(Schema),
    Require(&'p str, bool),
    Remove(&'p [String]),
    Unchecked,
}

impl<'m, 'a> Amender<'m, 'a> {
    /// Fails if the path leads nowhere.
    pub fn edit(&self, schema: &Schema, path: &'a [Segment<'a>]) -> Result<Edit<'a>> {
        let target = path.iter().try_fold(schema, |schema, step| self.child(schema, step))?;
        let patch = match self.effect {
            Effect::Choice { names, needs_one } => Some(self.choice(target, names, *needs_one)?),
            Effect::Add(patch) => Some(patch.clone()),
            _ => None,
        };
        let mut own = schema;
        for (depth, step) in path.iter().enumerate() {
            let Some(child) = own_child(own, step).filter(|_| *step != Segment::Keys) else {
                let demand = self.demand(own, &path[depth..], patch)?;
                return Ok(Edit { path: &path[..depth], change: Change::Demand(demand) });
            };
            own = child;
        }
        let (path, change) = match (self.effect, patch, path) {
            (_, Some(patch), _) => (path, Change::Add(patch)),
            (Effect::Unchecked, ..) => (path, Change::Unchecked),
            (Effect::Remove(keywords), ..) => {
                keywords.iter().try_for_each(|keyword| require_keyword(own, keyword))?;
                (path, Change::Remove(keywords))
            }
            (Effect::Require(is_required), _, [parent @ .., Segment::Field(name)]) => {
                (parent, Change::Require(name, *is_required))
            }
            _ => {
                let advice = "write required: true under a field's path";
                return Err(Fault::new("is no field, and so cannot be required", advice));
            }
        };
        Ok(Edit { path, change })
    }

    fn child<'s>(&self, schema: &'s Schema, step: &Segment) -> Result<&'s Schema>
    where
        'm: 's,
    {
        if let Some(child) = own_child(schema, step) {
            return Ok(child);
        }
        let parts = self.model.parts(schema);
        let fields = || {
            parts
                .iter()
                .filter_map(|part| part.inline())
                .flat_map(|object| object.properties.keys().map(String::as_str))
        };
        parts.iter().find_map(|part| own_child(part, step)).ok_or_else(|| match step {
            Segment::Field(name) => unknown("field there", name, fields()),
            _ => Fault::new("leads into what is no list or map", "check the path"),
        })
    }

    /// Some of the fields may be missing in a release.
    fn choice(&self, target: &Schema, names: &[String], needs_one: bool) -> Result<Schema> {
        let is_known = |name: &&String| self.child(target, &name.as_str().into()).is_ok();
        let known: Vec<&str> = names.iter().filter(is_known).map(String::as_str).collect();
        if known.is_empty() {
            return Err(Fault::new("names no field that is there", "check the names"));
        }
        let tests: Vec<String> = known.iter().map(|name| format!("has(self.{})", cel::escaped(name))).collect();
        let (test, amount) = if needs_one && self.is_complete { ("== 1", "exactly") } else { ("< 2", "no more than") };
        let message = format!("{amount} one of {} must be set", text::some_of(&known, 6));
        let rule = Rule {
            rule: format!("size([{}].filter(set, set)) {test}", tests.join(", ")),
            message: Some(message),
            is_added: true,
            ..Rule::default()
        };
        Ok(ANY.clone().with(Constraint::Rule(rule.into())))
    }

    /// A schema that demands `patch` at the end of the path. Where the path leads into another definition, that
    /// definition is left as it is, so its other uses are not affected.
    fn demand(&self, schema: &Schema, path: &[Segment], patch: Option<Schema>) -> Result<Schema> {
        let with = |object: Object| Schema { types: Types::ALL, ..Schema::object(object) };
        let inner = |step, rest| self.demand(self.child(schema, step)?, rest, patch.clone());
        Ok(match (path, self.effect) {
            ([Segment::Field(name)], Effect::Require(true)) => {
                with(Object { required: [name.to_string()].into(), ..Object::default() })
            }
            ([], _) if let Some(patch) = patch.as_ref().filter(|one| one.default.is_none() && !one.nullable) => {
                patch.clone()
            }
            ([], _) => {
                return Err(Fault::new(
                    "can only add demands to a part of another definition",
                    "amend that definition itself",
                ));
            }
            ([step @ Segment::Field(name), rest @ ..], _) => {
                with(Object { properties: [(name.to_string(), inner(step, rest)?)].into(), ..Object::default() })
            }
            ([step @ Segment::Keys, rest @ ..], _) => {
                ANY.clone().with(Constraint::PropertyNames(inner(step, rest)?.into()))
            }
            ([step, rest @ ..], _) if self.model.parts(schema).iter().any(|part| part.items.is_some()) => {
                Schema { types: Types::ALL, ..Schema::list(inner(step, rest)?) }
            }
            ([step, rest @ ..], _) => {
                with(Object { extra: Extra::Values(inner(step, rest)?.into()), ..Object::default() })
            }
        })
    }
}

impl Edit<'_> {
    pub fn apply(self, schema: &mut Schema) {
        let [step, rest @ ..] = self.path else { return self.change.apply(schema) };
        let inner = Self { path: rest, ..self };
        match (step, &mut schema.items) {
            (Segment::Field(name), _) => schema.edit_object(|object| inner.apply(&mut object.properties[&**name])),
            (_, Some(items)) => inner.apply(Arc::make_mut(items)),
            (_, None) => schema.edit_object(|object| {
                if let Extra::Values(values) = &mut object.extra {
                    inner.apply(Arc::make_mut(values));
                }
            }),
        }
    }
}

impl Change<'_> {
    fn apply(self, schema: &mut Schema) {
        match self {
            Self::Add(patch) => add(schema, patch),
            Self::Demand(demand) => schema.constraints.push(Constraint::Amended(demand.into())),
            Self::Require(name, is_required) => schema.edit_object(|object| {
                object.required.retain(|other| other != name);
                object.required.extend(is_required.then(|| name.to_owned()));
            }),
            Self::Remove(keywords) => {
                schema.default.take_if(|_| keywords.iter().any(|keyword| keyword == "default"));
                schema.constraints.retain(|one| !keywords.iter().any(|keyword| is_named(one, keyword)));
            }
            Self::Unchecked => schema.unchecked = true,
        }
    }
}

/// `{}` and `value` serve for a list's items too.
fn own_child<'s>(schema: &'s Schema, step: &Segment) -> Option<&'s Schema> {
    match step {
        Segment::Field(name) => schema.inline()?.properties.get(&**name),
        Segment::Keys => (schema.types.contains(Types::OBJECT) && schema.reference().is_none()).then_some(&STRING),
        _ => schema.items.as_deref().or_else(|| schema.inline()?.values()),
    }
}

fn add(schema: &mut Schema, mut patch: Schema) {
    if let Some(more) = patch.inline().cloned() {
        if schema.reference().is_some() {
            schema.constraints.push(Constraint::Amended(Schema::object(more).into()));
        } else {
            let has_own_say = schema.inline().is_some_and(Object::is_record) && more.extra == Extra::Pruned;
            schema.edit_object(|object| {
                object.properties.extend(more.properties);
                object.required.extend(more.required);
                if !has_own_say && more.extra != Extra::Unstated {
                    object.extra = more.extra;
                }
            });
        }
    }
    schema.types = if patch.types == Types::ALL { schema.types } else { patch.types };
    schema.nullable |= patch.nullable;
    schema.items = patch.items.or(schema.items.take());
    schema.description = patch.description.or(schema.description.take());
    if patch.default.is_some() && patch.default != schema.default {
        (schema.default, schema.default_is_implicit) = (patch.default, true);
    }
    // An enum would become the attribute's type, which refuses the `str` variables of programs that work today.
    for constraint in patch.constraints.drain(..).filter(|new| !schema.constraints.contains(new)).collect::<Vec<_>>() {
        let is_enum = matches!(constraint, Constraint::Enum(_));
        schema.constraints.push(if is_enum {
            Constraint::Amended(ANY.clone().with(constraint).into())
        } else {
            constraint
        });
    }
}

/// A rule is named by its text.
fn is_named(constraint: &Constraint, keyword: &str) -> bool {
    constraint.keyword() == keyword || matches!(constraint, Constraint::Rule(rule) if rule.rule == keyword)
}

fn require_keyword(schema: &Schema, keyword: &str) -> Result<()> {
    let is_default = keyword == "default" && schema.default.is_some();
    if is_default || schema.constraints.iter().any(|one| is_named(one, keyword)) {
        return Ok(());
    }
    Err(unknown("constraint there", keyword, schema.constraints.iter().map(Constraint::keyword)))
}
