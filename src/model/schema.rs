//! What a value may be.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use indexmap::IndexMap;
use serde_json::{Number, Value};

use super::{Annotations, Format, Types};

/// A definition's name in its source, such as `io.k8s.api.apps.v1.Deployment`.
pub type DefinitionId = Arc<str>;

/// As in JSON Schema, `members`, `items` and each constraint speak only of values of their type.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Schema {
    pub description: Option<Arc<str>>,
    pub annotations: Annotations,
    pub deprecated: bool,
    /// Messages must not show the value, or any value inside it.
    pub secret: bool,
    /// It is a whole Kubernetes object inside another.
    pub embedded: bool,
    /// The server decodes it, and looks no further.
    pub unchecked: bool,
    pub types: Types,
    pub nullable: bool,
    pub default: Option<Box<Value>>,
    /// The default is there for rules to see, and is never put out.
    pub default_is_implicit: bool,
    pub members: Option<Members>,
    pub items: Option<Arc<Schema>>,
    pub constraints: Vec<Constraint>,
}

pub static ANY: Schema = Schema::of(Types::ALL);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Members {
    Inline(Shape),
    /// Those of a definition that is a record, with its constraints.
    Named(DefinitionId),
}

/// An object with its hash, so that finding equal shapes does not walk each subtree again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    digest: u64,
    object: Arc<Object>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Object {
    pub properties: IndexMap<String, Schema>,
    pub required: BTreeSet<String>,
    pub extra: Extra,
}

/// What may stand under a key that is not among the properties.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Extra {
    /// Anything, since the schema does not say.
    #[default]
    Unstated,
    /// Nothing, where the schema gives a value's structure: Kubernetes drops the field, or refuses it if asked to.
    Pruned,
    Forbidden,
    Anything,
    /// A CRD's `additionalProperties: true`: any value, but an object in it has no known field.
    Shallow,
    Values(Arc<Schema>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Constraint {
    Enum(Vec<Value>),
    Range {
        bound: Bound,
        limit: Number,
        exclusive: bool,
    },
    MultipleOf(Number),
    Size {
        bound: Bound,
        measure: Measure,
        limit: u64,
    },
    /// Unanchored, in the syntax of the dialect.
    Pattern(String),
    Format(Format),
    UniqueItems,
    /// No two items of a list agree in all of these properties.
    UniqueKeys(Vec<String>),
    PropertyNames(Arc<Schema>),
    AllOf(Vec<Schema>),
    /// What an overlay demands. It never shapes a type, and means just what it says in any dialect.
    Amended(Arc<Schema>),
    AnyOf(Vec<Schema>),
    OneOf(Vec<Schema>),
    Not(Arc<Schema>),
    /// `if`, `then` and `else`.
    Conditional(Arc<[Schema; 3]>),
    /// A schema for each of the first items. With `has_rest`, the last is for all later ones.
    Tuple {
        parts: Vec<Schema>,
        has_rest: bool,
    },
    /// A schema for the keys of each pattern. One more is for the keys that match none and are not declared.
    Patterned {
        keys: Arc<Keys>,
        parts: Vec<Schema>,
    },
    /// JSON Schema's `contains`: how many items must match a schema. Since draft 2020-12, those count as evaluated.
    Contains {
        item: Arc<Schema>,
        least: u64,
        most: Option<u64>,
        evaluates: bool,
    },
    /// For an array or an object. What the first part does not evaluate must fit the second.
    Unevaluated {
        of: Types,
        parts: Arc<[Schema; 2]>,
    },
    /// The value fits once it is merged over another, as Helm merges values.
    Merged {
        under: Arc<Value>,
        whole: Arc<Schema>,
    },
    /// The value also fits this definition.
    Reference(DefinitionId),
    Rule(Arc<Rule>),
    /// A keyword that the model cannot hold, kept so that it is reported.
    Unsupported {
        keyword: String,
        reason: Cow<'static, str>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bound {
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Characters,
    Bytes,
    Items,
    Properties,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Keys {
    pub patterns: Vec<String>,
    pub declared: Vec<String>,
}

/// An entry of `x-kubernetes-validations`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub rule: String,
    pub message: Option<String>,
    pub message_expression: Option<String>,
    pub optional_old_self: Option<bool>,
    /// The field to blame, such as `.spec.size`.
    pub field_path: Option<String>,
    /// It is an overlay's, and so is not counted among the rules of the sources.
    #[serde(default, rename = "$added", skip_serializing_if = "std::ops::Not::not")]
    pub is_added: bool,
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

impl From<Object> for Members {
    fn from(mut object: Object) -> Self {
        object.properties.shrink_to_fit();
        let hasher = foldhash::quality::FixedState::default();
        let rest = hasher.hash_one((&object.required, &object.extra));
        // A sum, because equality ignores the order of properties.
        let digest = object.properties.iter().map(|entry| hasher.hash_one(entry)).fold(rest, u64::wrapping_add);
        Self::Inline(Shape { digest, object: Arc::new(object) })
    }
}

impl Object {
    /// Whether it is a record of known fields, as opposed to a map or a free-form object.
    pub fn is_record(&self) -> bool {
        !self.properties.is_empty() || self.is_closed()
    }

    /// Whether, as a value's structure, it refuses unknown keys.
    pub fn is_closed(&self) -> bool {
        matches!(self.extra, Extra::Pruned | Extra::Forbidden)
    }

    /// Whether it lists its fields and is silent on others. A bare `required` lists none.
    pub fn can_be_pruned(&self) -> bool {
        self.extra == Extra::Unstated && (!self.properties.is_empty() || self.required.is_empty())
    }

    /// Gives a property to each name that only `required` mentions.
    pub fn declare_required(&mut self) {
        let values =
            self.values().cloned().unwrap_or(Schema { nullable: self.extra == Extra::Anything, ..ANY.clone() });
        for name in &self.required {
            if !self.properties.contains_key(name) {
                self.properties.insert(name.clone(), values.clone());
            }
        }
    }

    /// The schema of what stands under a key: that of its property, or else that of all values.
    pub fn field(&self, name: &str) -> Option<&Schema> {
        self.properties.get(name).or(self.values())
    }

    pub fn values(&self) -> Option<&Schema> {
        match &self.extra {
            Extra::Values(values) => Some(values),
            _ => None,
        }
    }
}

impl Schema {
    pub const fn of(types: Types) -> Self {
        Self {
            description: None,
            annotations: Annotations::NONE,
            deprecated: false,
            secret: false,
            embedded: false,
            unchecked: false,
            default_is_implicit: false,
            types,
            nullable: false,
            default: None,
            members: None,
            items: None,
            constraints: Vec::new(),
        }
    }

    pub fn object(object: Object) -> Self {
        Self { members: Some(object.into()), ..Self::of(Types::OBJECT) }
    }

    /// Takes only null.
    pub fn null() -> Self {
        Self { nullable: true, ..Self::of(Types::NONE) }
    }

    /// `false`, which takes nothing.
    pub fn never() -> Self {
        ANY.clone().with(Constraint::Not(ANY.clone().into()))
    }

    pub fn is_never(&self) -> bool {
        self.constraints.iter().any(|one| matches!(one, Constraint::Not(inner) if inner.says_nothing()))
    }

    pub fn says_nothing(&self) -> bool {
        self.types == Types::ALL && self.members.is_none() && self.items.is_none() && self.constraints.is_empty()
    }

    pub fn named(id: DefinitionId) -> Self {
        Self { members: Some(Members::Named(id)), ..Self::of(Types::OBJECT) }
    }

    pub fn list(items: Self) -> Self {
        Self { items: Some(Arc::new(items)), ..Self::of(Types::ARRAY) }
    }

    #[cfg(feature = "proto")]
    pub fn map(values: Self) -> Self {
        Self::object(Object { extra: Extra::Values(Arc::new(values)), ..Object::default() })
    }

    pub fn with(mut self, constraint: Constraint) -> Self {
        self.constraints.push(constraint);
        self
    }

    pub fn inline(&self) -> Option<&Object> {
        match &self.members {
            Some(Members::Inline(shape)) => Some(&shape.object),
            _ => None,
        }
    }

    pub fn reference(&self) -> Option<&DefinitionId> {
        match &self.members {
            Some(Members::Named(id)) => Some(id),
            _ => None,
        }
    }

    /// Changes the inline object, making one if there is none.
    pub fn edit_object(&mut self, edit: impl FnOnce(&mut Object)) {
        let mut object = match self.members.take() {
            Some(Members::Inline(shape)) => Arc::unwrap_or_clone(shape.object),
            _ => Object::default(),
        };
        edit(&mut object);
        self.members = Some(object.into());
    }

    pub fn enumeration(&self) -> Option<&[Value]> {
        self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Enum(values) => Some(values.as_slice()),
            _ => None,
        })
    }

    pub fn list_keys(&self) -> Option<&[String]> {
        self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::UniqueKeys(keys) => Some(keys.as_slice()),
            _ => None,
        })
    }

    /// The type that these members or its items suggest, where it states none.
    pub fn implied_types(&self, members: Option<&Object>) -> Types {
        match members {
            _ if self.types != Types::ALL => self.types,
            Some(object) if !object.properties.is_empty() || object.values().is_some() => Types::OBJECT,
            _ if self.items.is_some() => Types::ARRAY,
            _ => Types::ALL,
        }
    }

    /// The schemas that give the structure of the values directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let object = self.inline().into_iter();
        object.flat_map(|object| object.properties.values().chain(object.values())).chain(self.items.as_deref())
    }

    /// The schemas directly inside this one. References are not followed.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.parts().chain(self.constraints.iter().flat_map(Constraint::subschemas))
    }

    pub fn edit_parts(&mut self, edit: &mut impl FnMut(&mut Self)) {
        self.items.iter_mut().for_each(|items| edit(Arc::make_mut(items)));
        if self.inline().is_some() {
            self.edit_object(|object| {
                object.properties.values_mut().for_each(&mut *edit);
                if let Extra::Values(values) = &mut object.extra {
                    edit(Arc::make_mut(values));
                }
            });
        }
    }

    /// Calls `visit` with every definition that this schema refers to directly.
    pub fn visit_references<'s>(&'s self, visit: &mut impl FnMut(&'s DefinitionId)) {
        self.reference()
            .into_iter()
            .chain(self.constraints.iter().filter_map(Constraint::target))
            .for_each(&mut *visit);
        self.children().for_each(|child| child.visit_references(visit));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(names: [&str; 2]) -> Schema {
        let properties = names.into_iter().map(|name| (name.to_owned(), Schema::of(Types::STRING))).collect();
        Schema::object(Object { properties, ..Object::default() })
    }

    #[test]
    fn the_order_of_properties_is_no_part_of_a_shape() {
        let shapes: foldhash::HashSet<Schema> = [["a", "b"], ["b", "a"], ["a", "c"]].map(record).into_iter().collect();
        assert_eq!(shapes.len(), 2);
    }

    #[test]
    fn references_are_found_in_parts_and_in_constraints() {
        let arm = Schema::of(Types::ALL).with(Constraint::Reference("B".into()));
        let (schema, mut found) =
            (Schema::list(Schema::named("A".into())).with(Constraint::Not(arm.into())), Vec::new());
        schema.visit_references(&mut |id| found.push(id.to_string()));
        assert_eq!(found, ["A", "B"]);
    }
}
