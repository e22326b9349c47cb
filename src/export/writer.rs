//! One kind as a JSON Schema.
//!
//! The server drops nulls and fills in defaults before it validates, and a JSON Schema sees the object as it is written.
//! So a field may be null unless it is required, and a field with a default is never required.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::{
    patterns::{of_format, portable},
    rules,
};
use crate::{
    cel::Text,
    evaluate::accepts,
    model::{
        ANY, Bound, Constraint, Definition, Dialect, Extra, Format, Measure, Model, Object, RootStatus, Schema, Types,
    },
};

type Keywords = Map<String, Value>;

#[derive(Clone, Copy)]
struct Context<'m> {
    dialect: Dialect,
    /// Set where the server only looks for unknown fields and, in a built-in kind, for wrong types.
    only_decodes: bool,
    /// Inside `allOf` and its like: the schema that gives the same value its structure and its defaults.
    structure: Option<&'m Schema>,
}

pub struct Writer<'m> {
    model: &'m Model,
    /// The definitions that the kind reaches, each with whether it is only decoded there.
    reached: IndexSet<(&'m str, bool)>,
}

impl<'m> Writer<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, reached: IndexSet::new() }
    }

    pub fn kind(mut self, definition: &'m Definition) -> Keywords {
        let context = Context { dialect: definition.dialect, only_decodes: false, structure: None };
        let mut root = Value::from(self.schema(&definition.schema, context, false));
        let status = definition.schema.inline().and_then(|object| object.properties.get("status"));
        if let Some(status) = status.filter(|_| definition.status != RootStatus::Stored) {
            root["properties"]["status"] = self.schema(status, Context { only_decodes: true, ..context }, true).into();
        }
        let stated = root["required"].as_array().cloned().unwrap_or_default();
        root["required"] = [json!("apiVersion"), json!("kind")].into_iter().chain(stated).collect();
        if definition.is_stored() {
            require_a_name(&mut root);
        }
        let mut next = 0;
        while let Some(&(id, only_decodes)) = self.reached.get_index(next) {
            next += 1;
            let Some(inner) = self.model.definitions.get(id) else { continue };
            let mut written = Value::from(self.schema(
                &inner.schema,
                Context { dialect: inner.dialect, only_decodes, structure: None },
                true,
            ));
            // Each place that refers to it states the types, and some take more than a record.
            written.as_object_mut().and_then(|keywords| keywords.shift_remove("type"));
            // Go takes any `apiVersion` and `kind` on an object inside another.
            for name in ["apiVersion", "kind"].into_iter().filter(|_| inner.gvk.is_some()) {
                written["properties"][name] = json!({"type": ["string", "null"]});
            }
            root["definitions"][definition_name(id, only_decodes)] = written;
        }
        if let Value::Object(keywords) = root { keywords } else { Keywords::new() }
    }

    fn schema(&mut self, schema: &'m Schema, mut context: Context<'m>, takes_null: bool) -> Keywords {
        context.only_decodes |= schema.unchecked;
        let (mut out, takes_null) = (Keywords::new(), takes_null || schema.nullable);
        describe(schema, &mut out);
        let has_types = schema.types != Types::ALL && (context.dialect.is_built_in() || !context.only_decodes);
        if has_types {
            let names = Vec::from_iter(
                schema.types.each().map(|one| one.to_string()).chain(takes_null.then(|| "null".to_owned())),
            );
            out.insert("type".into(), if let [only] = &names[..] { json!(only) } else { json!(names) });
        }
        if let Some((id, _)) = schema.reference().and_then(|id| self.model.definitions.get_key_value(id)) {
            // In draft 7, keywords beside a `$ref` mean nothing.
            self.reached.insert((id, context.only_decodes));
            add(
                &mut out,
                json!({"allOf": [{"$ref": format!("#/definitions/{}", definition_name(id, context.only_decodes))}]}),
            );
        }
        if let Some(object) = schema.inline() {
            self.object(object, context, &mut out);
        }
        if let Some(each) = &schema.items {
            let structure = context.structure.map(|list| list.items.as_deref().unwrap_or(&ANY));
            let takes_null = context.dialect.has_zero_values() || each.default.is_some();
            out.insert("items".into(), self.schema(each, Context { structure, ..context }, takes_null).into());
        }
        let is_open =
            schema.inline().map_or(schema.members.is_none() && schema.types.contains(Types::OBJECT), |object| {
                matches!(object.extra, Extra::Anything | Extra::Shallow)
            });
        let extensions = [
            ("preserve-unknown-fields", is_open),
            ("int-or-string", schema.types == Types::INT_OR_STRING),
            ("embedded-resource", schema.embedded),
        ];
        for (name, _) in extensions.iter().filter(|(_, holds)| *holds && context.structure.is_none()) {
            out.insert(format!("x-kubernetes-{name}"), true.into());
        }
        for constraint in schema.constraints.iter().filter(|_| !context.only_decodes) {
            let keywords = self.constraint(constraint, schema, context);
            add(&mut out, keywords.unwrap_or_default());
        }
        out
    }

    fn object(&mut self, object: &'m Object, context: Context<'m>, out: &mut Keywords) {
        let declared = context.structure.map_or(Some(object), |structure| self.model.object(structure));
        let counterpart = |name: &str| declared.and_then(|object| object.field(name)).unwrap_or(&ANY);
        let default = |name: &str| counterpart(name).default.as_deref().filter(|_| context.dialect.fills_in_defaults());
        let mut required =
            Vec::from_iter(object.required.iter().filter(|name| default(name).is_none() && !context.only_decodes));
        let mut properties = Keywords::new();
        for (name, field) in &object.properties {
            // An alternative that the default does not fit holds only if the field is given.
            if context.structure.is_some()
                && default(name).is_some_and(|value| !accepts(self.model, field, context.dialect, value))
            {
                required.push(name);
            }
            let inner = Context { structure: context.structure.map(|_| counterpart(name)), ..context };
            let mut written = self.schema(field, inner, !required.contains(&name));
            // Go cannot tell an empty string from an absent one.
            if let Some(Value::Array(choices)) =
                written.get_mut("enum").filter(|_| context.dialect.has_zero_values() && !object.required.contains(name))
            {
                choices.extend((!choices.contains(&json!(""))).then(|| json!("")));
            }
            properties.insert(name.clone(), written.into());
        }
        for name in required.iter().filter(|name| context.structure.is_some() && !counterpart(name).nullable) {
            add_to(properties.entry(*name).or_insert(json!({})), json!({"not": {"type": "null"}}));
        }
        out.extend((!properties.is_empty()).then(|| ("properties".to_owned(), properties.into())));
        out.extend((!required.is_empty()).then(|| ("required".to_owned(), json!(required))));
        match &object.extra {
            Extra::Values(values) => {
                let structure = context.structure.map(|_| declared.and_then(Object::values).unwrap_or(&ANY));
                out.insert(
                    "additionalProperties".into(),
                    self.schema(values, Context { structure, ..context }, true).into(),
                );
            }
            Extra::Forbidden | Extra::Pruned if context.structure.is_none() || object.extra == Extra::Forbidden => {
                drop(out.insert("additionalProperties".into(), false.into()))
            }
            _ => {}
        }
    }

    fn constraint(&mut self, constraint: &'m Constraint, schema: &'m Schema, context: Context<'m>) -> Option<Value> {
        let structure = context.structure.unwrap_or(schema);
        let mut arm =
            |part: &'m Schema| Value::from(self.schema(part, Context { structure: Some(structure), ..context }, true));
        let side =
            |bound: &Bound, least: &'static str, most: &'static str| if *bound == Bound::Min { least } else { most };
        let are_exact = constraint.subschemas().iter().all(is_exact);
        // Of a null, the server checks no alternative.
        let unless_null = |keywords: Value| json!({"if": {"type": "null"}, "else": keywords});
        Some(match constraint {
            Constraint::Enum(values) => {
                json!({"enum": Value::from_iter(values.iter().cloned().chain((!values.contains(&Value::Null)).then_some(Value::Null)))})
            }
            Constraint::Range { bound, limit, exclusive } => {
                let limit = context
                    .dialect
                    .limit_for_integers(limit)
                    .filter(|_| structure.types == Types::INTEGER)
                    .map_or(json!(limit), Value::from);
                json!({if *exclusive { side(bound, "exclusiveMinimum", "exclusiveMaximum") } else { side(bound, "minimum", "maximum") }: limit})
            }
            // Validators divide fractions inexactly.
            Constraint::MultipleOf(factor) => json!({"multipleOf": factor.as_u64()?}),
            Constraint::Size { bound, measure, limit } => match measure {
                Measure::Bytes if *bound == Bound::Min => json!({"minLength": limit.div_ceil(4)}),
                Measure::Characters | Measure::Bytes => json!({side(bound, "minLength", "maxLength"): limit}),
                Measure::Items => json!({side(bound, "minItems", "maxItems"): limit}),
                Measure::Properties => {
                    let defaults = self
                        .model
                        .object(structure)
                        .map_or(0, |object| object.properties.values().filter(|field| field.default.is_some()).count());
                    json!({side(bound, "minProperties", "maxProperties"): limit.saturating_sub(if *bound == Bound::Min { defaults as u64 } else { 0 })})
                }
            },
            Constraint::Pattern(pattern) if context.dialect.has_ecma_patterns() => json!({"pattern": pattern}),
            Constraint::Pattern(pattern) => json!({"pattern": portable(pattern)?}),
            Constraint::Format(Format::Int32) => json!({"minimum": i32::MIN, "maximum": i32::MAX}),
            Constraint::Format(format) => {
                json!({"pattern": of_format(*format), "patternErrorMessage": constraint.demand(), "x-kubernetes-format": format.name()})
            }
            Constraint::UniqueItems => json!({"uniqueItems": true, "x-kubernetes-list-type": "set"}),
            Constraint::UniqueKeys(keys) => {
                json!({"uniqueItems": true, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys})
            }
            Constraint::PropertyNames(names) => {
                json!({"propertyNames": self.schema(names, Context { structure: Some(&ANY), ..context }, false)})
            }
            Constraint::Amended(part) if part.members.is_none() && part.items.is_none() => arm(part),
            Constraint::AllOf(_) | Constraint::Amended(_) => {
                json!({"allOf": Value::from_iter(constraint.subschemas().iter().map(arm))})
            }
            Constraint::OneOf(parts) if are_exact => {
                unless_null(json!({"oneOf": Value::from_iter(parts.iter().map(arm))}))
            }
            Constraint::AnyOf(parts) | Constraint::OneOf(parts) => {
                json!({"anyOf": Value::from_iter(parts.iter().map(arm))})
            }
            Constraint::Not(part) if are_exact => unless_null(json!({"not": arm(part)})),
            Constraint::Rule(rule) => {
                let is_plain = Text::of(structure) == Text::String
                    && (structure.types == Types::ALL || Types::INT_OR_STRING.contains(structure.types));
                let mut keywords = is_plain.then(|| rules::keywords(&rule.rule)).flatten().unwrap_or(json!({}));
                if keywords.get("pattern").is_some() {
                    keywords["patternErrorMessage"] = rule.demand().into();
                }
                let stated = json!({"rule": rule.rule, "message": rule.message, "messageExpression": rule.message_expression, "fieldPath": rule.field_path, "optionalOldSelf": rule.optional_old_self});
                let stated: Keywords =
                    stated.as_object()?.clone().into_iter().filter(|(_, value)| !value.is_null()).collect();
                keywords["x-kubernetes-validations"] = json!([stated]);
                keywords
            }
            _ => return None,
        })
    }
}

fn describe(schema: &Schema, out: &mut Keywords) {
    out.extend(schema.description.as_deref().map(|text| ("description".to_owned(), text.into())));
    out.extend(schema.default.as_deref().map(|default| ("default".to_owned(), default.clone())));
    if let Some(notice) = schema.deprecation() {
        out.extend([("deprecated".to_owned(), true.into()), ("deprecationMessage".to_owned(), notice.into())]);
    }
    out.extend(schema.nullable.then(|| ("nullable".to_owned(), true.into())));
    out.extend(schema.secret.then(|| ("writeOnly".to_owned(), true.into())));
}

/// Keywords that are already there go under `allOf`, apart from lists, which grow.
fn add(out: &mut Keywords, more: Value) {
    let Value::Object(mut more) = more else { return };
    for key in ["allOf", "x-kubernetes-validations"] {
        if let Some(Value::Array(items)) = more.shift_remove(key)
            && let Value::Array(all) = out.entry(key).or_insert(json!([]))
        {
            all.extend(items);
        }
    }
    if more.keys().any(|key| out.contains_key(key)) {
        return add(out, json!({"allOf": [more]}));
    }
    out.extend(more);
}

fn add_to(schema: &mut Value, more: Value) {
    schema.as_object_mut().into_iter().for_each(|keywords| add(keywords, more.clone()));
}

/// Whether its keywords refuse all that it refuses. Only then can it be negated, or counted in a `oneOf`.
fn is_exact(schema: &Schema) -> bool {
    let is_said = |constraint: &Constraint| match constraint {
        Constraint::Pattern(pattern) => portable(pattern).is_some(),
        Constraint::Size { measure, .. } => matches!(measure, Measure::Characters | Measure::Items),
        Constraint::Enum(_)
        | Constraint::Range { .. }
        | Constraint::AllOf(_)
        | Constraint::AnyOf(_)
        | Constraint::OneOf(_)
        | Constraint::Not(_) => true,
        _ => false,
    };
    schema.constraints.iter().all(is_said) && schema.children().all(is_exact)
}

/// The server makes a name from `generateName`, and so either will do.
fn require_a_name(root: &mut Value) {
    let metadata = &mut root["properties"]["metadata"];
    for part in metadata.get_mut("allOf").and_then(Value::as_array_mut).into_iter().flatten() {
        part.get_mut("required")
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|names| names.retain(|name| name != "name"));
    }
    add_to(metadata, json!({"anyOf": [{"required": ["name"]}, {"required": ["generateName"]}]}));
}

/// It needs no escape in a `$ref`.
fn definition_name(id: &str, only_decodes: bool) -> String {
    id.replace(|one: char| !one.is_ascii_alphanumeric() && one != '.', "_") + if only_decodes { ".decoded" } else { "" }
}
