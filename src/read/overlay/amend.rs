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

pub struct Amender<'a> {
    pub model: &'a Model,
    pub effect: &'a Effect,
    /// Whether only finished objects are judged.
    pub is_complete: bool,
}

impl<'a> Amender<'a> {
    /// Fails, and changes nothing, if the path leads nowhere.
    pub fn amend(&self, schema: &mut Schema, path: &[Segment]) -> Result<()> {
        let target = path.iter().try_fold(&*schema, |schema, step| self.child(schema, step))?;
        let choice = match self.effect {
            Effect::Choice { names, needs_one } => Some(Effect::Add(self.choice(target, names, *needs_one)?)),
            _ => None,
        };
        Amender { effect: choice.as_ref().unwrap_or(self.effect), ..*self }.descend(schema, path)
    }

    fn child<'s>(&self, schema: &'s Schema, step: &Segment) -> Result<&'s Schema>
    where
        'a: 's,
    {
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

    fn descend(&self, schema: &mut Schema, path: &[Segment]) -> Result<()> {
        let mut outcome = Ok(());
        match (path, self.effect) {
            ([], _) => return self.change(schema),
            ([step, ..], _) if *step == Segment::Keys || own_child(schema, step).is_none() => {
                let demand = self.demand(schema, path)?;
                schema.constraints.push(Constraint::Amended(demand.into()));
            }
            ([Segment::Field(name)], Effect::Require(is_required)) => schema.edit_object(|object| {
                object.required.retain(|other| other != name);
                object.required.extend(is_required.then(|| name.to_string()));
            }),
            ([Segment::Field(name), rest @ ..], _) => {
                schema.edit_object(|object| outcome = self.descend(&mut object.properties[&**name], rest))
            }
            ([_, rest @ ..], _) => match &mut schema.items {
                Some(items) => outcome = self.descend(Arc::make_mut(items), rest),
                None => schema.edit_object(|object| {
                    if let Extra::Values(values) = &mut object.extra {
                        outcome = self.descend(Arc::make_mut(values), rest);
                    }
                }),
            },
        }
        outcome
    }

    /// What lies in another definition is demanded here, so that it binds only this use.
    fn demand(&self, schema: &Schema, path: &[Segment]) -> Result<Schema> {
        let with = |object: Object| Schema { types: Types::ALL, ..Schema::object(object) };
        let inner = |step, rest| self.demand(self.child(schema, step)?, rest);
        Ok(match (path, self.effect) {
            ([Segment::Field(name)], Effect::Require(true)) => {
                with(Object { required: [name.to_string()].into(), ..Object::default() })
            }
            ([], Effect::Add(patch)) if patch.default.is_none() && !patch.nullable => patch.clone(),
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

    fn change(&self, schema: &mut Schema) -> Result<()> {
        match self.effect {
            Effect::Add(patch) => add(schema, patch.clone()),
            Effect::Unchecked => schema.unchecked = true,
            Effect::Remove(keywords) => return keywords.iter().try_for_each(|keyword| remove(schema, keyword)),
            _ => {
                return Err(Fault::new(
                    "is no field, and so cannot be required",
                    "write required: true under a field's path",
                ));
            }
        }
        Ok(())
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

fn remove(schema: &mut Schema, keyword: &str) -> Result<()> {
    let is_named =
        |one: &Constraint| one.keyword() == keyword || matches!(one, Constraint::Rule(rule) if rule.rule == keyword);
    let had_default = keyword == "default" && schema.default.take().is_some();
    if !had_default && !schema.constraints.iter().any(is_named) {
        return Err(unknown("constraint there", keyword, schema.constraints.iter().map(Constraint::keyword)));
    }
    schema.constraints.retain(|one| !is_named(one));
    Ok(())
}
