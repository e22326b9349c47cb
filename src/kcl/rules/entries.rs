//! Which definitions have something to check, and which of them start a walk when they are built.

use foldhash::{HashMap, HashSet};

use crate::{
    kcl::types::Form,
    model::{Definition, Dialect, Extra, Model, Schema, Types},
};

#[derive(Debug, Default)]
pub struct Entries<'m> {
    /// The definitions in which a value of the right type can still be invalid.
    constrained: HashSet<&'m str>,
    /// The definitions that are checked as a part of some kind, and not on their own.
    inside_kinds: HashSet<&'m str>,
}

impl<'m> Entries<'m> {
    pub fn of(model: &'m Model) -> Self {
        let mut parts: HashMap<&str, Vec<&str>> = HashMap::default();
        let mut users: HashMap<&str, Vec<&str>> = HashMap::default();
        for definition in model.definitions.values() {
            definition.schema.visit_references(&mut |id| {
                // A kind inside another checks itself.
                if model.definitions.get(id).is_some_and(|part| part.kind().is_none()) {
                    parts.entry(&definition.id).or_default().push(id);
                    users.entry(id).or_default().push(&definition.id);
                }
            });
        }
        let ids = |test: fn(&Definition) -> bool| {
            Vec::from_iter(model.definitions.values().filter(|one| test(one)).map(|one| &*one.id))
        };
        let constrained = reached(ids(|one| has_constraints(&one.schema, one.dialect)), &users);
        let kinds = ids(|one| one.kind().is_some() && !one.dialect.is_plain());
        let mut inside_kinds = reached(kinds.clone(), &parts);
        // Outside Kubernetes, a schema counts on its parts to check themselves.
        let plain = ids(|one| one.dialect.is_plain());
        for id in kinds.iter().chain(plain.iter().filter_map(|id| parts.get(id)).flatten()) {
            inside_kinds.remove(id);
        }
        Self { constrained, inside_kinds }
    }

    pub fn is_constrained(&self, definition: &Definition) -> bool {
        self.constrained.contains(&*definition.id)
    }

    /// Whether the definition's own schema has the check that starts a walk.
    pub fn is_entry(&self, definition: &Definition) -> bool {
        self.is_constrained(definition) && !self.inside_kinds.contains(&*definition.id)
    }
}

/// The given ids, and all that their edges lead to.
fn reached<'m>(mut pending: Vec<&'m str>, edges: &HashMap<&str, Vec<&'m str>>) -> HashSet<&'m str> {
    let mut found = HashSet::default();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(edges.get(id).into_iter().flatten());
        }
    }
    found
}

/// Whether the schema may demand more than its KCL type does. References are not followed.
fn has_constraints(schema: &Schema, dialect: Dialect) -> bool {
    let lacks_a_type = Form::of(schema) == Form::Untyped && (schema.types != Types::ALL || !schema.says_nothing());
    let refuses_null_items = schema.items.is_some() && !dialect.has_zero_values();
    let has_demands = schema.inline().is_some_and(|object| {
        let is_declared = |name| object.properties.get(name).is_some_and(|field: &Schema| !field.nullable);
        object.extra == Extra::Shallow
            || object.is_record() && object.values().is_some()
            || !object.required.iter().all(is_declared)
    });
    !schema.constraints.is_empty()
        || lacks_a_type
        || refuses_null_items
        || has_demands
        || schema.parts().any(|part| has_constraints(part, dialect))
}
