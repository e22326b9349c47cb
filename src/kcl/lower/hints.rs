//! Outside Kubernetes, defaults are not filled in before validation. KCL does fill them in before its checks run,
//! so a default that could change a verdict is left out of the generated code.

use foldhash::HashSet;

use crate::model::{Constraint, Definition, DefinitionId, Model, Outline, Schema};

struct Watcher<'m> {
    stated: &'m Model,
    lowered: &'m Model,
    /// A definition, and the name of a field anywhere in it.
    watched: HashSet<(DefinitionId, String)>,
    seen: HashSet<(&'m str, Vec<usize>)>,
}

pub fn omit_defaults_that_affect_validation(lowered: &mut Model, stated: &Model) {
    let is_concerned = |one: &&Definition| !one.dialect.fills_in_defaults();
    if !lowered.definitions.values().filter(is_concerned).any(|one| has_default(&one.schema)) {
        return;
    }
    let mut watcher = Watcher { stated, lowered, watched: HashSet::default(), seen: HashSet::default() };
    lowered.definitions.values().filter(is_concerned).for_each(|one| watcher.visit(&one.id, &one.schema));
    let watched = watcher.watched;
    for definition in
        lowered.definitions.values_mut().filter(|one| !one.dialect.fills_in_defaults() && has_default(&one.schema))
    {
        let (id, dialect) = (definition.id.clone(), definition.dialect);
        omit(&mut definition.schema, &|name, is_required| {
            is_required && dialect.follows_the_standard() || watched.contains(&(id.clone(), name.to_owned()))
        });
    }
}

fn has_default(schema: &Schema) -> bool {
    schema.parts().any(|part| part.default.is_some() || has_default(part))
}

fn omit(schema: &mut Schema, affects_validation: &impl Fn(&str, bool) -> bool) {
    schema.edit_parts(&mut |part| omit(part, affects_validation));
    if schema.inline().is_some() {
        schema.edit_object(|object| {
            for (name, field) in object.properties.iter_mut().filter(|(_, field)| field.default.is_some()) {
                field.default_is_implicit |= affects_validation(name, object.required.contains(name));
            }
        });
    }
}

impl<'m> Watcher<'m> {
    fn visit(&mut self, owner: &'m DefinitionId, schema: &'m Schema) {
        let stated = schema.constraints.iter().filter(|one| !matches!(one, Constraint::Amended(_)));
        let referred = stated.clone().filter_map(|one| Some(&self.stated.definitions.get(one.target()?)?.schema));
        let compares = stated.clone().any(|one| match one {
            Constraint::Enum(_) | Constraint::Size { .. } | Constraint::Unevaluated { .. } => one.sees_all_fields(),
            other => *other == Constraint::UniqueItems,
        });
        self.watch(
            owner,
            schema,
            &self.stated.outline(stated.clone().flat_map(Constraint::in_place).chain(referred)),
            compares,
        );
        if let Some(items) = schema.items.as_deref() {
            let counted =
                stated.filter(|one| matches!(one, Constraint::Contains { .. })).flat_map(Constraint::subschemas);
            self.watch(owner, items, &self.stated.outline(counted), false);
        }
        schema.parts().for_each(|part| self.visit(owner, part));
    }

    /// `compares` holds if the whole value is counted, or compared with another.
    fn watch(&mut self, mut owner: &'m DefinitionId, mut schema: &'m Schema, outline: &Outline<'m>, compares: bool) {
        let mut demands = Outline(outline.0.clone());
        if let Some(record) = self.lowered.referred(schema) {
            // Its defaults fit its own definition.
            let own = self.stated.outline(self.stated.definitions.get(&record.id).map(|one| &one.schema));
            demands.0.retain(|one| {
                !(own.0.iter().any(|other| std::ptr::eq(*other, *one))
                    || one.members.is_none() && one.constraints.iter().all(|one| !one.sees_all_fields()))
            });
            let key =
                demands.0.iter().map(|one| std::ptr::from_ref(*one).addr()).chain([usize::from(compares)]).collect();
            if !self.seen.insert((&record.id, key)) {
                return;
            }
            (owner, schema) = (&record.id, &record.schema);
        }
        if demands.0.is_empty() && !compares {
            return;
        }
        for (name, field) in schema.inline().into_iter().flat_map(|object| &object.properties) {
            if field.default.is_some()
                && (compares || demands.sees_all_fields() || demands.names().any(|one| one == name))
            {
                self.watched.insert((owner.clone(), name.clone()));
            }
            if field.members.is_some() || field.items.is_some() {
                self.watch(owner, field, &self.stated.outline(demands.field(name)), false);
            }
        }
        if let Some(items) = schema.items.as_deref() {
            self.watch(owner, items, &self.stated.outline(demands.items()), compares);
        }
    }
}
