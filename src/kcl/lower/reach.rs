//! The types that a schema allows once all its references and alternatives are counted.

use foldhash::HashMap;

use crate::{
    base::limits,
    model::{Constraint, Dialect, Model, Schema, Types},
};

pub struct Reach<'m> {
    model: &'m Model,
    known: HashMap<&'m str, Types>,
}

impl<'m> Reach<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, known: HashMap::default() }
    }

    pub fn types(&mut self, schema: &Schema, dialect: Dialect, depth: usize) -> Types {
        let mut types = schema.types;
        for constraint in schema.constraints.iter().filter(|_| depth < limits::DEPTH) {
            let mut each =
                |parts: &[Schema]| Vec::from_iter(parts.iter().map(|part| self.types(part, dialect, depth + 1)));
            types &= match constraint {
                Constraint::AllOf(parts) => each(parts).into_iter().fold(Types::ALL, Types::intersection),
                Constraint::AnyOf(arms) | Constraint::OneOf(arms) => each(arms).into_iter().collect(),
                Constraint::Reference(id) => self.of_definition(id, depth + 1),
                other => own(other),
            };
        }
        // Those who write OpenAPI leave out `type: object`, and mean it.
        if types == Types::ALL && dialect.has_openapi_conventions() {
            schema.implied_types(schema.inline())
        } else {
            types
        }
    }

    fn of_definition(&mut self, id: &str, depth: usize) -> Types {
        let Some(definition) = self.model.definitions.get(id) else { return Types::ALL };
        if let Some(known) = self.known.get(id) {
            return *known;
        }
        self.known.insert(&definition.id, Types::ALL);
        let types = self.types(&definition.schema, definition.dialect, depth);
        self.known.insert(&definition.id, types);
        types
    }
}

/// The types that a constraint allows without regard to other schemas.
pub fn own(constraint: &Constraint) -> Types {
    match constraint {
        // KCL's `int` refuses 1.0, which equals 1.
        Constraint::Enum(values) => {
            values.iter().map(|value| if value.is_number() { Types::NUMBER } else { Types::of(value) }).collect()
        }
        Constraint::Not(inner) if inner.says_nothing() => Types::NONE,
        _ => Types::ALL,
    }
}
