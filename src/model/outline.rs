//! Gathers every schema that can apply to one value, through references, alternatives and `if` branches.
//! Lowering asks it which fields a value may have, and which of them can change the verdict.

use super::{Constraint, Extra, Model, Schema};

/// Some of the schemas hold only on a condition, or not at all.
pub struct Outline<'m>(pub Vec<&'m Schema>);

impl Model {
    pub fn outline<'m>(&'m self, schemas: impl IntoIterator<Item = &'m Schema>) -> Outline<'m> {
        let (mut all, mut seen, mut next) = (Vec::from_iter(schemas), foldhash::HashSet::default(), 0);
        while let Some(&schema) = all.get(next) {
            let referred =
                schema.reference().into_iter().chain(schema.constraints.iter().filter_map(Constraint::target));
            all.extend(referred.filter(|id| seen.insert(*id)).filter_map(|id| Some(&self.definitions.get(id)?.schema)));
            all.extend(schema.constraints.iter().flat_map(Constraint::in_place));
            next += 1;
        }
        Outline(all)
    }
}

impl<'m> Outline<'m> {
    /// The fields that are declared or required, with repeats.
    pub fn names(&self) -> impl Iterator<Item = &'m String> {
        self.0.iter().filter_map(|one| one.inline()).flat_map(|object| object.properties.keys().chain(&object.required))
    }

    /// The schemas that declare a field.
    pub fn field(&self, name: &str) -> Vec<&'m Schema> {
        self.0.iter().filter_map(|one| one.inline()?.properties.get(name)).collect()
    }

    pub fn items(&self) -> Vec<&'m Schema> {
        let listed =
            self.constraints().filter(|one| matches!(one, Constraint::Tuple { .. } | Constraint::Contains { .. }));
        self.0.iter().filter_map(|one| one.items.as_deref()).chain(listed.flat_map(Constraint::subschemas)).collect()
    }

    /// Whether some schema provides for fields that it does not name.
    pub fn admits_others(&self) -> bool {
        let is_open = |one: &&Schema| {
            one.inline().is_some_and(|object| matches!(object.extra, Extra::Anything | Extra::Values(_)))
        };
        self.0.iter().any(is_open) || self.constraints().any(Constraint::admits_fields)
    }

    /// Whether a field that no schema names can change the verdict.
    pub fn sees_all_fields(&self) -> bool {
        let has_rest = |one: &&Schema| {
            one.inline().is_some_and(|object| matches!(object.extra, Extra::Forbidden | Extra::Values(_)))
        };
        self.0.iter().any(has_rest) || self.constraints().any(Constraint::sees_all_fields)
    }

    fn constraints(&self) -> impl Iterator<Item = &'m Constraint> {
        self.0.iter().flat_map(|one| &one.constraints)
    }
}
