//! The KCL type of a schema. Whatever the type cannot say is left to the checks.

use std::fmt;

use serde_json::Value;

use crate::{
    kcl::syntax::{literal, names},
    model::{Constraint, Members, Model, Object, Schema, Types},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Any,
    Bool,
    Int,
    Float,
    Str,
    Literal(Value),
    List(Box<Type>),
    Map(Box<Type>),
    Schema(SchemaName),
    Union(Vec<Type>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct SchemaName {
    /// The alias under which its package is imported.
    pub alias: Option<String>,
    pub name: String,
}

/// How much the compiler knows about a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `any`. Free-form objects are too, because `{str:any}` refuses instances of schemas.
    Untyped,
    /// An enum as a union of its values.
    Literals,
    Union,
    Single,
}

/// An object that is an instance of a KCL schema.
#[derive(Debug, Clone, Copy)]
pub struct Record<'m> {
    pub object: &'m Object,
    /// The constraints that its own schema is responsible for.
    pub constraints: &'m [Constraint],
}

impl Form {
    pub fn of(schema: &Schema) -> Self {
        let is_free_form = schema.types.contains(Types::OBJECT)
            && schema.reference().is_none()
            && !schema.inline().is_some_and(|object| object.is_record() || object.values().is_some());
        match schema.types {
            _ if literals(schema).is_some() => Self::Literals,
            // A JSON Schema with fields and no type takes any value. Only a union of all types lets an object have them.
            Types::ALL if schema.reference().is_some() || Self::is_nested_record(schema) => Self::Union,
            Types::ALL | Types::NONE => Self::Untyped,
            _ if is_free_form => Self::Untyped,
            types if types.each().count() > 1 => Self::Union,
            _ => Self::Single,
        }
    }

    pub fn is_nested_record(schema: &Schema) -> bool {
        schema.types.contains(Types::OBJECT) && schema.inline().is_some_and(Object::is_record)
    }

    pub fn items(schema: &Schema) -> Option<&Schema> {
        schema.items.as_deref().filter(|_| schema.types.contains(Types::ARRAY))
    }

    /// The values of a map.
    pub fn values(schema: &Schema) -> Option<&Schema> {
        schema.inline().filter(|object| !object.is_record() && schema.types.contains(Types::OBJECT))?.values()
    }
}

impl<'m> Record<'m> {
    pub fn of(schema: &'m Schema, model: &'m Model) -> Option<Self> {
        let is_record = schema.reference().is_some() || Form::is_nested_record(schema);
        let is_typed = schema.types.contains(Types::OBJECT) && matches!(Form::of(schema), Form::Single | Form::Union);
        (is_record && is_typed).then(|| Self::declared_by(model.resolve(schema)))?
    }

    pub fn declared_by(schema: &'m Schema) -> Option<Self> {
        Some(Self { object: schema.inline()?, constraints: Self::constraints_of(schema) })
    }

    /// In a union, the constraints speak of the other arms too, so they stay with the attribute.
    pub fn constraints_of(schema: &Schema) -> &[Constraint] {
        if schema.types == Types::OBJECT { &schema.constraints } else { &[] }
    }

    /// Whether its KCL schema has an index signature.
    pub fn is_open(&self) -> bool {
        !self.object.is_closed() || !self.object.properties.keys().all(|name| names::is_declarable(name))
    }
}

/// The values of an enum, if a union of literal types accepts exactly those.
pub fn literals(schema: &Schema) -> Option<Vec<&Value>> {
    // A union of numbers or booleans refuses its own members in some dict literals.
    let can_be_a_type = |value: &&Value| value.as_str().is_some_and(literal::can_be_a_type);
    let fitting = |value: &&Value| !value.is_null() && schema.types.contains(Types::of(value));
    let values: Vec<&Value> = schema.enumeration()?.iter().filter(fitting).collect();
    // KCL fills in an attribute whose type is one literal, which is right only if that is its default.
    let is_enough = values.len() > 1 || values.len() == 1 && schema.default.is_some() && !schema.default_is_implicit;
    (is_enough && values.iter().all(can_be_a_type)).then_some(values)
}

impl Type {
    /// `name` finds the KCL schema of a record.
    pub fn of<'m>(schema: &'m Schema, name: &mut impl FnMut(&'m Schema) -> Option<SchemaName>) -> Self {
        if let Some(values) = literals(schema) {
            return Self::Union(values.into_iter().cloned().map(Self::Literal).collect());
        }
        if Form::of(schema) == Form::Untyped {
            return Self::Any;
        }
        let inner = |inner: Option<&'m Schema>, name: &mut _| Box::new(inner.map_or(Self::Any, |s| Self::of(s, name)));
        let mut arms: Vec<Self> = Vec::new();
        for one in schema.types.each() {
            arms.push(match (one, &schema.members) {
                (Types::OBJECT, Some(Members::Inline(_))) if !Form::is_nested_record(schema) => {
                    Self::Map(inner(Form::values(schema), name))
                }
                (Types::OBJECT, _) => name(schema).map_or(Self::Any, Self::Schema),
                (Types::ARRAY, _) => Self::List(inner(Form::items(schema), name)),
                (Types::BOOLEAN, _) => Self::Bool,
                (Types::INTEGER, _) => Self::Int,
                (Types::NUMBER, _) => Self::Float,
                _ => Self::Str,
            });
        }
        if arms.len() > 1 && schema.types.contains(Types::NUMBER) {
            arms.insert(arms.iter().position(|arm| *arm == Self::Float).unwrap_or(0), Self::Int);
        }
        if arms.len() > 1 && matches!(arms[0], Self::Schema(_)) {
            // Without it, dict literals nested through several unions do not compile. A check refuses what lands here.
            arms.push(Self::Map(Box::new(Self::Any)));
        }
        if arms.len() == 1 { arms.remove(0) } else { Self::Union(arms) }
    }

    /// KCL refuses valid dicts for an alias of a union that holds a schema.
    pub fn can_be_aliased(&self) -> bool {
        match self {
            Self::Union(arms) => arms.iter().all(|arm| arm.schema().is_none()),
            Self::List(inner) | Self::Map(inner) => inner.can_be_aliased(),
            _ => true,
        }
    }

    pub fn is_scalar(&self) -> bool {
        match self {
            Self::Bool | Self::Int | Self::Float | Self::Str | Self::Literal(_) => true,
            Self::Union(arms) => arms.iter().all(Self::is_scalar),
            Self::Any | Self::List(_) | Self::Map(_) | Self::Schema(_) => false,
        }
    }

    /// The first schema that it mentions.
    pub fn schema(&self) -> Option<&SchemaName> {
        match self {
            Self::Schema(name) => Some(name),
            Self::List(inner) | Self::Map(inner) => inner.schema(),
            Self::Union(arms) => arms.iter().find_map(Self::schema),
            _ => None,
        }
    }
}

/// The alternate form, `{:#}`, is for readers: it leaves out import aliases.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Bool => f.write_str("bool"),
            Self::Int => f.write_str("int"),
            Self::Float => f.write_str("float"),
            Self::Str => f.write_str("str"),
            Self::Literal(value) => write!(f, "{value}"),
            Self::List(items) => f.write_str("[").and(items.fmt(f)).and(f.write_str("]")),
            Self::Map(values) => f.write_str("{str:").and(values.fmt(f)).and(f.write_str("}")),
            Self::Schema(SchemaName { alias: Some(alias), name }) if !f.alternate() => write!(f, "{alias}.{name}"),
            Self::Schema(SchemaName { name, .. }) => f.write_str(name),
            Self::Union(arms) => {
                let mut arms = arms.iter().enumerate();
                arms.try_for_each(|(index, arm)| f.write_str(if index > 0 { " | " } else { "" }).and(arm.fmt(f)))
            }
        }
    }
}
