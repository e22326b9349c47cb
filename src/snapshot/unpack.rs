//! From a table to its model. Anybody can publish a table, so it is held to the limits of any other input.

use std::sync::Arc;

use indexmap::IndexMap;

use super::table::{Fields, Flag, Index, Keyword, Node, Rest, Table};
use crate::{
    base::limits,
    model::{Annotations, Constraint, Definition, Extra, Gvk, Members, Model, Object, Release, Schema, Types},
};

/// Schemas in all the definitions together, once those that they share are written out.
const MOST_SCHEMAS: usize = 100 * limits::EXPANDED_SCHEMAS;

#[derive(Default)]
struct Unpacker {
    done: Vec<(Schema, Extent)>,
    /// Of the schemas taken since it was last reset.
    taken: Extent,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    size: usize,
}

/// `None` if an index leads nowhere, or it is past a limit.
pub fn unpack(table: Table, origin: &Arc<str>) -> Option<Model> {
    let mut unpacker = Unpacker::default();
    for node in table.schemas {
        let schema = unpacker.schema(node)?;
        let Extent { depth, size } = std::mem::take(&mut unpacker.taken);
        unpacker.done.push((schema, Extent { depth: depth + 1, size: size + 1 }));
    }
    let mut model = Model {
        release: table.release.map(Release),
        is_cluster: table.is_cluster,
        is_from_snapshot: true,
        ..Model::default()
    };
    for entry in table.definitions {
        model.amended.extend(entry.is_amended.then(|| entry.id.clone()));
        let definition = Definition {
            id: entry.id.clone(),
            origin: origin.clone(),
            name_source: entry.name,
            dialect: entry.dialect,
            notation: entry.notation,
            gvk: entry.gvk.map(|(api_version, kind)| Gvk::new(&api_version, &kind)),
            scope: entry.scope,
            plural: entry.plural,
            status: entry.status,
            is_record: entry.is_record,
            is_open: entry.is_open,
            subtypes: entry.subtypes,
            schema: unpacker.take(entry.schema)?,
        };
        model.definitions.insert(entry.id, definition);
    }
    Some(model)
}

impl Unpacker {
    fn take(&mut self, index: Index) -> Option<Schema> {
        let (schema, extent) = self.done.get(index)?;
        self.taken = Extent { depth: self.taken.depth.max(extent.depth), size: self.taken.size + extent.size };
        (self.taken.depth <= 2 * limits::DEPTH && self.taken.size <= MOST_SCHEMAS).then(|| schema.clone())
    }

    fn each(&mut self, all: Vec<Index>) -> Option<Vec<Schema>> {
        all.into_iter().map(|index| self.take(index)).collect()
    }

    fn schema(&mut self, node: Node) -> Option<Schema> {
        let has = |flag| node.flags.contains(&flag);
        Some(Schema {
            description: node.notice.map(Into::into),
            deprecated: has(Flag::Deprecated),
            secret: has(Flag::Secret),
            embedded: has(Flag::Embedded),
            unchecked: has(Flag::Unchecked),
            types: Types::from_bits(node.types)?,
            nullable: has(Flag::Nullable),
            default: node.default.map(|[value]| value.into()),
            default_is_implicit: has(Flag::ImplicitDefault),
            annotations: Annotations::NONE,
            members: match node.object {
                Some(fields) => Some(self.object(fields)?.into()),
                None => node.named.map(Members::Named),
            },
            items: self.each(Vec::from_iter(node.items))?.pop().map(Arc::new),
            constraints: node.keywords.into_iter().map(|one| self.constraint(one)).collect::<Option<_>>()?,
        })
    }

    fn object(&mut self, fields: Fields) -> Option<Object> {
        let mut properties = IndexMap::new();
        for (name, index) in fields.properties {
            properties.insert(name, self.take(index)?);
        }
        for (name, code_name) in fields.aliases {
            properties.get_mut(&name)?.annotations.edit().code_name = Some(code_name);
        }
        Some(Object {
            properties,
            required: fields.required.into_iter().collect(),
            extra: match fields.extra {
                Rest::Unstated => Extra::Unstated,
                Rest::Pruned => Extra::Pruned,
                Rest::Forbidden => Extra::Forbidden,
                Rest::Anything => Extra::Anything,
                Rest::Shallow => Extra::Shallow,
                Rest::Values(index) => Extra::Values(self.take(index)?.into()),
            },
        })
    }

    fn constraint(&mut self, keyword: Keyword) -> Option<Constraint> {
        Some(match keyword {
            Keyword::Enum(values) => Constraint::Enum(values),
            Keyword::Range(bound, limit, exclusive) => Constraint::Range { bound, limit, exclusive },
            Keyword::MultipleOf(factor) => Constraint::MultipleOf(factor),
            Keyword::Size(bound, measure, limit) => Constraint::Size { bound, measure, limit },
            Keyword::Pattern(pattern) => Constraint::Pattern(pattern),
            Keyword::Format(format) => Constraint::Format(format),
            Keyword::UniqueItems => Constraint::UniqueItems,
            Keyword::UniqueKeys(keys) => Constraint::UniqueKeys(keys),
            Keyword::AllOf(all) => Constraint::AllOf(self.each(all)?),
            Keyword::AnyOf(all) => Constraint::AnyOf(self.each(all)?),
            Keyword::OneOf(all) => Constraint::OneOf(self.each(all)?),
            Keyword::PropertyNames(one) => Constraint::PropertyNames(self.take(one)?.into()),
            Keyword::Amended(one) => Constraint::Amended(self.take(one)?.into()),
            Keyword::Not(one) => Constraint::Not(self.take(one)?.into()),
            Keyword::Conditional([test, then, otherwise]) => {
                Constraint::Conditional([self.take(test)?, self.take(then)?, self.take(otherwise)?].into())
            }
            Keyword::Tuple(parts, has_rest) => Constraint::Tuple { parts: self.each(parts)?, has_rest },
            Keyword::Patterned(keys, parts) => Constraint::Patterned { keys: keys.into(), parts: self.each(parts)? },
            Keyword::Contains(item, least, most, evaluates) => {
                Constraint::Contains { item: self.take(item)?.into(), least, most, evaluates }
            }
            Keyword::Unevaluated(of, [whole, rest]) => Constraint::Unevaluated {
                of: Types::from_bits(of)?,
                parts: [self.take(whole)?, self.take(rest)?].into(),
            },
            Keyword::Merged(under, whole) => {
                Constraint::Merged { under: under.into(), whole: self.take(whole)?.into() }
            }
            Keyword::Reference(id) => Constraint::Reference(id),
            Keyword::Rule(rule) => Constraint::Rule(rule.into()),
            Keyword::Unsupported(keyword, reason) => Constraint::Unsupported { keyword, reason: reason.into() },
        })
    }
}
