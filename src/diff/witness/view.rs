//! A schema together with all that it refers to or is combined with.

use crate::{
    base::path::Segment,
    model::{ANY, Constraint, Model, Object, Schema, Types},
};

pub struct View<'m>(Vec<&'m Schema>);

impl<'m> View<'m> {
    pub fn of(model: &'m Model, schema: &'m Schema) -> Self {
        Self(model.parts(schema))
    }

    pub fn types(&self) -> Types {
        self.0.iter().fold(Types::ALL, |types, part| types & part.implied_types(part.inline()))
    }

    pub fn constraints(&self) -> impl Iterator<Item = &'m Constraint> {
        self.0.iter().flat_map(|part| &part.constraints)
    }

    pub fn objects(&self) -> impl Iterator<Item = &'m Object> {
        self.0.iter().filter_map(|part| part.inline())
    }

    pub fn child(&self, step: &Segment) -> &'m Schema {
        let values = || self.objects().find_map(Object::values);
        let found = match step {
            Segment::Field(name) => self.objects().find_map(|object| object.properties.get(&**name)).or_else(values),
            Segment::Values | Segment::Keys => values(),
            Segment::Index(_) | Segment::Items => self.0.iter().find_map(|part| part.items.as_deref()),
        };
        found.unwrap_or(&ANY)
    }

    pub fn at(model: &'m Model, root: &'m Schema, path: &[Segment]) -> &'m Schema {
        path.iter().fold(root, |schema, step| Self::of(model, schema).child(step))
    }
}
