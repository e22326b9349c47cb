//! Schemas as data, for what no type and no single check can say. `library/judge.k` reads them.
//!
//! A schema is a list of steps. Each has a `test`, the kind of value that it is `on`, and what it `says` of a failure.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use foldhash::HashMap;
use serde_json::{Value, json};

use super::helper::Helper;
use crate::{
    evaluate::re2,
    model::{Bound, Constraint, DefinitionId, Dialect, Extra, Format, Measure, Model, Object, Schema, Types},
};

/// The schemas that a module's checks name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// Each as JSON.
    pub schemas: BTreeMap<String, String>,
    pub formats: BTreeSet<Helper>,
    references: BTreeSet<DefinitionId>,
}

/// Writes the schemas of a model as its sources state them.
pub struct Writer<'m> {
    model: &'m Model,
    gaps: &'m Gaps,
}

/// For each definition that holds or reaches something that cannot be judged, the reason.
type Gaps = HashMap<DefinitionId, String>;

/// The model before it was lowered.
pub struct Stated<'m> {
    pub model: &'m Model,
    /// Kubernetes' own schemas never need them.
    gaps: OnceLock<Gaps>,
}

impl<'m> Stated<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, gaps: OnceLock::new() }
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { model: self.model, gaps: self.gaps.get_or_init(|| self.find_gaps()) }
    }

    fn find_gaps(&self) -> Gaps {
        let (mut gaps, mut users, mut pending) = (Gaps::default(), HashMap::<_, Vec<_>>::default(), Vec::new());
        for definition in self.model.definitions.values() {
            definition.schema.visit_references(&mut |id| users.entry(id).or_default().push(&definition.id));
            pending.extend(
                Writer { model: self.model, gaps: &gaps }
                    .gap_in(&definition.schema)
                    .map(|reason| (&definition.id, reason)),
            );
        }
        while let Some((id, reason)) = pending.pop() {
            if !gaps.contains_key(id) {
                pending.extend(users.get(id).into_iter().flatten().map(|user| (*user, reason.clone())));
                gaps.insert(id.clone(), reason);
            }
        }
        gaps
    }
}

impl Table {
    pub fn add(&mut self, other: Self) {
        self.schemas.extend(other.schemas);
        self.formats.extend(other.formats);
        self.references.extend(other.references);
    }
}

impl Writer<'_> {
    /// Why some values that break the constraint will pass.
    pub fn gap(&self, constraint: &Constraint) -> Option<String> {
        let own = match constraint {
            Constraint::Unsupported { keyword, reason } => Some(format!("{keyword}: {reason}")),
            Constraint::Rule(_) | Constraint::UniqueKeys(_) => {
                Some(format!("{} is not translated there", constraint.keyword()))
            }
            Constraint::Reference(id) => self.gaps.get(&**id).cloned(),
            _ => patterns(constraint).iter().find_map(|pattern| re2::compile_ecma(pattern).err()).map(str::to_owned),
        };
        own.or_else(|| constraint.subschemas().iter().find_map(|one| self.gap_in(one)))
    }

    fn gap_in(&self, schema: &Schema) -> Option<String> {
        let named = schema.reference().and_then(|id| self.gaps.get(&**id).cloned());
        named
            .or_else(|| schema.constraints.iter().find_map(|one| self.gap(one)))
            .or_else(|| schema.parts().find_map(|one| self.gap_in(one)))
    }

    /// The constraint's key, and a table that has it. `None` if nothing of it can be judged.
    pub fn constraint(&self, constraint: &Constraint, dialect: Dialect) -> Option<(String, Table)> {
        let mut table = Table::default();
        let text = json!([self.step(constraint, dialect, &mut table)?]).to_string();
        let key = format!("{}#{}", constraint.keyword(), &crate::base::text::sha256_hex(text.as_bytes())[..12]);
        table.schemas.insert(key.clone(), text);
        Some((key, table))
    }

    /// Adds the definitions that it refers to.
    pub fn complete(&self, table: &mut Table) {
        while let Some(id) = table.references.pop_first() {
            if !table.schemas.contains_key(&*id) {
                let steps = self
                    .model
                    .definitions
                    .get(&id)
                    .map_or(json!([]), |one| self.schema(&one.schema, one.dialect, table));
                table.schemas.insert(id.to_string(), steps.to_string());
            }
        }
    }

    fn schema(&self, schema: &Schema, dialect: Dialect, table: &mut Table) -> Value {
        let mut steps = Vec::new();
        if schema.types != Types::ALL {
            let names = Vec::from_iter(
                schema.types.each().map(|one| one.to_string()).chain(schema.nullable.then(|| "null".into())),
            );
            steps.push(
                json!({"test": "type", "names": names, "says": format!("must be of type {} (type)", schema.types)}),
            );
        }
        if let Some(id) = schema.reference() {
            steps.extend(
                self.step(&Constraint::Reference(id.clone()), dialect, table).map(|step| on(step, Types::OBJECT)),
            );
        }
        steps.extend(schema.inline().into_iter().flat_map(|object| self.object(object, dialect, table)));
        if let Some(items) = &schema.items {
            steps
                .push(json!({"test": "items", "on": "array", "first": [], "rest": self.schema(items, dialect, table)}));
        }
        steps.extend(schema.constraints.iter().filter_map(|one| self.step(one, dialect, table)));
        // OpenAPI's `nullable` holds whatever else is said.
        if schema.nullable
            && dialect != Dialect::JsonSchema
            && schema.constraints.iter().any(|one| !one.subschemas().is_empty() || one.target().is_some())
        {
            return json!([{"test": "if", "parts": [self.schema(&Schema::null(), dialect, table), [], steps]}]);
        }
        steps.into()
    }

    fn object(&self, object: &Object, dialect: Dialect, table: &mut Table) -> Vec<Value> {
        let spelt = |name: &'_ String| object.aliases.get(name).unwrap_or(name).clone();
        let required = object
            .required
            .iter()
            .map(|name| json!({"test": "has", "on": "object", "name": spelt(name), "says": "must be set (required)"}));
        let mut steps = Vec::from_iter(required);
        let fields = Value::from_iter(
            object.properties.iter().map(|(name, field)| (spelt(name), self.schema(field, dialect, table))),
        );
        let mut step = json!({"test": "fields", "on": "object", "fields": fields, "patterns": []});
        match &object.extra {
            Extra::Values(values) => step["rest"] = self.schema(values, dialect, table),
            Extra::Forbidden => step["rest"] = unknown_field(),
            Extra::Anything | Extra::Shallow => step["rest"] = json!([]),
            _ if object.properties.is_empty() => return steps,
            _ => {}
        }
        // In KCL, None is a common way to leave a field out.
        if dialect != Dialect::JsonSchema {
            step["unset"] =
                object.properties.keys().filter(|name| !object.required.contains(*name)).map(spelt).collect();
        }
        steps.push(step);
        steps
    }

    /// What cannot be judged is left out, and so is what would turn that into a refusal.
    fn step(&self, constraint: &Constraint, dialect: Dialect, table: &mut Table) -> Option<Value> {
        let has_gap = |all: &[Schema]| all.iter().any(|one| self.gap_in(one).is_some());
        let rest = |schema: &Schema, table: &mut Table| {
            if schema.is_never() { unknown_field() } else { self.schema(schema, dialect, table) }
        };
        let parts = Vec::from_iter(constraint.subschemas().iter().map(|one| self.schema(one, dialect, table)));
        let translated = |pattern: &String| re2::compile_ecma(pattern).and(re2::ecma_for_kcl(pattern)).ok();
        let mut step = match constraint {
            Constraint::Enum(values) => json!({"test": "enum", "values": values}),
            Constraint::Range { bound, limit, exclusive } => {
                json!({"test": "range", "sign": sign(*bound), "limit": limit, "strict": exclusive})
            }
            Constraint::MultipleOf(factor) => json!({"test": "multiple", "factor": factor}),
            Constraint::Size { measure: Measure::Bytes, .. } => return None,
            Constraint::Size { bound, limit, .. } => {
                json!({"test": "size", "sign": sign(*bound), "limit": (*limit).min(i64::MAX as u64)})
            }
            Constraint::Pattern(pattern) => json!({"test": "pattern", "pattern": translated(pattern)?}),
            Constraint::Format(format) => {
                table.formats.insert(Helper::of_format(*format));
                json!({"test": "format", "name": Helper::of_format(*format).name()})
            }
            Constraint::UniqueItems => json!({"test": "unique"}),
            Constraint::PropertyNames(_) => json!({"test": "names", "rest": parts[0]}),
            Constraint::AllOf(_) | Constraint::Amended(_) => json!({"test": "all", "parts": parts}),
            Constraint::OneOf(arms) if !has_gap(arms) => json!({"test": "one", "parts": parts}),
            Constraint::AnyOf(_) | Constraint::OneOf(_) => json!({"test": "any", "parts": parts}),
            Constraint::Not(_) if !has_gap(constraint.subschemas()) => json!({"test": "not", "parts": parts}),
            Constraint::Conditional(all) if !has_gap(&all[..1]) => json!({"test": "if", "parts": parts}),
            Constraint::Conditional(_) => json!({"test": "any", "parts": parts[1..]}),
            Constraint::Tuple { has_rest: true, .. } => {
                json!({"test": "items", "first": parts.split_last()?.1, "rest": parts.last()})
            }
            Constraint::Tuple { .. } => json!({"test": "items", "first": parts}),
            Constraint::Patterned { keys, parts: schemas } => {
                let patterns =
                    keys.patterns.iter().zip(&parts).map(|(pattern, part)| Some(json!([translated(pattern)?, part])));
                let fields = Value::from_iter(keys.declared.iter().map(|name| (name, json!([]))));
                let mut step =
                    json!({"test": "fields", "fields": fields, "patterns": patterns.collect::<Option<Vec<_>>>()?});
                schemas.get(keys.patterns.len()).into_iter().for_each(|others| step["rest"] = rest(others, table));
                step
            }
            Constraint::Contains { least, most, evaluates, .. } => {
                let most = most.filter(|_| !has_gap(constraint.subschemas()));
                json!({"test": "contains", "item": parts[0], "least": least, "most": most, "evaluates": evaluates})
            }
            Constraint::Unevaluated { of, parts: schemas } if !has_gap(&schemas[..1]) => {
                let rest = if *of == Types::OBJECT { rest(&schemas[1], table) } else { parts[1].clone() };
                json!({"test": "unevaluated", "whole": parts[0], "rest": rest})
            }
            Constraint::Merged { under, .. } => json!({"test": "merged", "under": under, "whole": parts[0]}),
            Constraint::Reference(id) => {
                table.references.insert(id.clone());
                json!({"test": "ref", "id": id})
            }
            Constraint::Not(_)
            | Constraint::Unevaluated { .. }
            | Constraint::Rule(_)
            | Constraint::UniqueKeys(_)
            | Constraint::Unsupported { .. } => return None,
        };
        if constraint.subschemas().is_empty() && constraint.target().is_none()
            || ["any", "one", "not", "contains"].iter().any(|test| step["test"] == *test)
        {
            step["says"] = format!("{} ({})", constraint.demand(), constraint.keyword()).into();
        }
        Some(on(
            step,
            if *constraint == Constraint::Format(Format::Int32) { Types::NUMBER } else { constraint.applies_to() },
        ))
    }
}

fn on(mut step: Value, types: Types) -> Value {
    if types != Types::ALL {
        step["on"] = types.to_string().into();
    }
    step
}

fn sign(bound: Bound) -> i32 {
    if bound == Bound::Min { 1 } else { -1 }
}

fn unknown_field() -> Value {
    json!([{"test": "type", "names": [], "says": "is no known field (additionalProperties)"}])
}

fn patterns(constraint: &Constraint) -> &[String] {
    match constraint {
        Constraint::Pattern(pattern) => std::slice::from_ref(pattern),
        Constraint::Patterned { keys, .. } => &keys.patterns,
        _ => &[],
    }
}
