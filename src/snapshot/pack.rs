//! From a model to its table.

use indexmap::IndexSet;

use super::table::{Entry, Fields, Flag, Index, Keyword, Node, Rest, Table};
use crate::model::{Constraint, Definition, Extra, Model, NameSource, Object, Schema};

#[derive(Default)]
struct Packer(IndexSet<Node, foldhash::fast::RandomState>);

/// Our own ObjectMeta is left out, and supplied again by whoever reads it.
pub fn pack(model: &Model) -> Table {
    let mut packer = Packer::default();
    let entry = |one: &Definition| Entry {
        id: one.id.clone(),
        gvk: one.gvk.as_ref().map(|gvk| (gvk.api_version(), gvk.kind.clone())),
        name: one.name_source.clone(),
        dialect: one.dialect,
        notation: one.notation,
        scope: one.scope,
        plural: one.plural.clone(),
        status: one.status,
        is_record: one.is_record,
        is_open: one.is_open,
        subtypes: one.subtypes.clone(),
        is_amended: model.amended.contains(&one.id),
        schema: packer.schema(&one.schema),
    };
    let definitions =
        model.definitions.values().filter(|one| one.name_source != NameSource::Supplied).map(entry).collect();
    Table {
        release: model.release.map(|release| release.0),
        is_cluster: model.is_cluster,
        definitions,
        schemas: packer.0.into_iter().collect(),
    }
}

/// Each property that has another name in code, in the order of their names.
fn code_names(object: &Object) -> Vec<(String, String)> {
    let renamed = |(name, field): (&String, &Schema)| Some((name.clone(), field.annotations.code_name()?.to_owned()));
    let mut names: Vec<_> = object.properties.iter().filter_map(renamed).collect();
    names.sort();
    names
}

impl Packer {
    fn schema(&mut self, schema: &Schema) -> Index {
        let flags = [
            (Flag::Deprecated, schema.deprecated),
            (Flag::Secret, schema.secret),
            (Flag::Embedded, schema.embedded),
            (Flag::Unchecked, schema.unchecked),
            (Flag::Nullable, schema.nullable),
            (Flag::ImplicitDefault, schema.default_is_implicit),
        ];
        let mention = || schema.mentions_deprecation().then(|| "deprecated".to_owned());
        let node = Node {
            types: schema.types.bits(),
            flags: flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).collect(),
            notice: schema.deprecation().map(|notice| format!("Deprecated: {notice}")).or_else(mention),
            default: schema.default.as_deref().map(|value| [value.clone()]),
            named: schema.reference().cloned(),
            object: schema.inline().map(|object| self.object(object)),
            items: schema.items.as_deref().map(|items| self.schema(items)),
            keywords: schema.constraints.iter().map(|one| self.keyword(one)).collect(),
        };
        self.0.insert_full(node).0
    }

    fn object(&mut self, object: &Object) -> Fields {
        Fields {
            properties: object.properties.iter().map(|(name, field)| (name.clone(), self.schema(field))).collect(),
            required: object.required.iter().cloned().collect(),
            extra: match &object.extra {
                Extra::Unstated => Rest::Unstated,
                Extra::Pruned => Rest::Pruned,
                Extra::Forbidden => Rest::Forbidden,
                Extra::Anything => Rest::Anything,
                Extra::Shallow => Rest::Shallow,
                Extra::Values(values) => Rest::Values(self.schema(values)),
            },
            aliases: code_names(object),
        }
    }

    fn keyword(&mut self, constraint: &Constraint) -> Keyword {
        let mut each = |all: &[Schema]| all.iter().map(|one| self.schema(one)).collect();
        match constraint {
            Constraint::Enum(values) => Keyword::Enum(values.clone()),
            Constraint::Range { bound, limit, exclusive } => Keyword::Range(*bound, limit.clone(), *exclusive),
            Constraint::MultipleOf(factor) => Keyword::MultipleOf(factor.clone()),
            Constraint::Size { bound, measure, limit } => Keyword::Size(*bound, *measure, *limit),
            Constraint::Pattern(pattern) => Keyword::Pattern(pattern.clone()),
            Constraint::Format(format) => Keyword::Format(*format),
            Constraint::UniqueItems => Keyword::UniqueItems,
            Constraint::UniqueKeys(keys) => Keyword::UniqueKeys(keys.clone()),
            Constraint::AllOf(all) => Keyword::AllOf(each(all)),
            Constraint::AnyOf(all) => Keyword::AnyOf(each(all)),
            Constraint::OneOf(all) => Keyword::OneOf(each(all)),
            Constraint::PropertyNames(one) => Keyword::PropertyNames(self.schema(one)),
            Constraint::Amended(one) => Keyword::Amended(self.schema(one)),
            Constraint::Not(one) => Keyword::Not(self.schema(one)),
            Constraint::Conditional(parts) => Keyword::Conditional(parts.each_ref().map(|one| self.schema(one))),
            Constraint::Tuple { parts, has_rest } => Keyword::Tuple(each(parts), *has_rest),
            Constraint::Patterned { keys, parts } => Keyword::Patterned((**keys).clone(), each(parts)),
            Constraint::Contains { item, least, most, evaluates } => {
                Keyword::Contains(self.schema(item), *least, *most, *evaluates)
            }
            Constraint::Unevaluated { of, parts } => {
                Keyword::Unevaluated(of.bits(), parts.each_ref().map(|one| self.schema(one)))
            }
            Constraint::Merged { under, whole } => Keyword::Merged((**under).clone(), self.schema(whole)),
            Constraint::Reference(id) => Keyword::Reference(id.clone()),
            Constraint::Rule(rule) => Keyword::Rule((**rule).clone()),
            Constraint::Unsupported { keyword, reason } => Keyword::Unsupported(keyword.clone(), reason.to_string()),
        }
    }
}
