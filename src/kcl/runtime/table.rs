//! Schemas as data, for what no type and no single check can say. `library/judge.k` reads them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use foldhash::HashMap;
use serde_json::json;

use super::{
    helper::Helper,
    step::{On, Step, Steps, Test},
};
use crate::{
    evaluate::re2,
    kcl::lower::code_names,
    model::{Constraint, DefinitionId, Dialect, Extra, Format, Measure, Model, Object, Schema, Types},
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
pub struct Unlowered<'m> {
    pub model: &'m Model,
    /// Kubernetes' own schemas never need them.
    gaps: OnceLock<Gaps>,
}

impl<'m> Unlowered<'m> {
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
                let steps = self.model.definitions.get(&id).map(|one| self.schema(&one.schema, one.dialect, table));
                table.schemas.insert(id.to_string(), json!(steps.unwrap_or_default()).to_string());
            }
        }
    }

    fn schema(&self, schema: &Schema, dialect: Dialect, table: &mut Table) -> Steps {
        let mut steps = Steps::new();
        if schema.types != Types::ALL {
            let mut names = Vec::from_iter(schema.types.each().map(|one| one.to_string()));
            names.extend(schema.nullable.then(|| "null".into()));
            steps.push(Test::Type { names }.saying(format!("must be of type {}", schema.types)));
        }
        if let Some(id) = schema.reference() {
            let step = self.step(&Constraint::Reference(id.clone()), dialect, table);
            steps.extend(step.map(|step| Step { on: On(Types::OBJECT), ..step }));
        }
        if let Some(object) = schema.inline() {
            steps.extend(self.object(object, dialect, table));
        }
        if let Some(items) = &schema.items {
            let rest = Some(self.schema(items, dialect, table));
            steps.push(Test::Items { on: On(Types::ARRAY), first: Vec::new(), rest }.into());
        }
        steps.extend(schema.constraints.iter().filter_map(|one| self.step(one, dialect, table)));
        // OpenAPI's `nullable` holds whatever else is said.
        let may_refuse_null =
            schema.constraints.iter().any(|one| !one.subschemas().is_empty() || one.target().is_some());
        if schema.nullable && !dialect.null_is_a_value() && may_refuse_null {
            let is_null = self.schema(&Schema::null(), dialect, table);
            return vec![Test::If { parts: vec![is_null, Steps::new(), steps] }.into()];
        }
        steps
    }

    fn object(&self, object: &Object, dialect: Dialect, table: &mut Table) -> Steps {
        let on = On(Types::OBJECT);
        let in_code = |name: &String| code_names::of(name, object).to_owned();
        let has = |name| Test::Has { on, name: in_code(name) }.saying("must be set");
        let mut steps = Steps::from_iter(object.required.iter().map(has));
        let fields =
            object.properties.iter().map(|(name, field)| (in_code(name), self.schema(field, dialect, table))).collect();
        let rest = match &object.extra {
            Extra::Values(values) => Some(self.schema(values, dialect, table)),
            Extra::Forbidden => Some(unknown_field()),
            Extra::Anything | Extra::Shallow => Some(Steps::new()),
            Extra::Unstated | Extra::Pruned if object.properties.is_empty() => return steps,
            Extra::Unstated | Extra::Pruned => None,
        };
        // In KCL, None is a common way to leave a field out.
        let optional = object.properties.keys().filter(|name| !object.required.contains(*name));
        let unset = (!dialect.null_is_a_value()).then(|| optional.map(in_code).collect());
        steps.push(Test::Fields { on, fields, patterns: Vec::new(), rest, unset }.into());
        steps
    }

    fn step(&self, constraint: &Constraint, dialect: Dialect, table: &mut Table) -> Option<Step> {
        let test = self.test(constraint, dialect, table)?;
        let has_own_message = constraint.subschemas().is_empty() && constraint.target().is_none()
            || matches!(test, Test::Any { .. } | Test::One { .. } | Test::Not { .. } | Test::Contains { .. });
        let says = has_own_message.then(|| constraint.demand());
        let is_int32 = *constraint == Constraint::Format(Format::Int32);
        Some(Step { test, says, on: On(if is_int32 { Types::NUMBER } else { constraint.applies_to() }) })
    }

    /// What cannot be judged is left out, and so is any test that would refuse a value because of that.
    fn test(&self, constraint: &Constraint, dialect: Dialect, table: &mut Table) -> Option<Test> {
        let has_gap = |all: &[Schema]| all.iter().any(|one| self.gap_in(one).is_some());
        let other_fields = |schema: &Schema, table: &mut Table| {
            if schema.is_never() { unknown_field() } else { self.schema(schema, dialect, table) }
        };
        let mut parts = Vec::from_iter(constraint.subschemas().iter().map(|one| self.schema(one, dialect, table)));
        let translated = |pattern: &String| re2::compile_ecma(pattern).and(re2::ecma_for_kcl(pattern)).ok();
        Some(match constraint {
            Constraint::Enum(values) => Test::Enum { values: values.clone() },
            Constraint::Range { bound, limit, exclusive } => {
                Test::Range { sign: (*bound).into(), limit: limit.clone(), strict: *exclusive }
            }
            Constraint::MultipleOf(factor) => Test::Multiple { factor: factor.clone() },
            Constraint::Size { measure: Measure::Bytes, .. } => return None,
            Constraint::Size { bound, limit, .. } => {
                Test::Size { sign: (*bound).into(), limit: (*limit).min(i64::MAX as u64) }
            }
            Constraint::Pattern(pattern) => Test::Pattern { pattern: translated(pattern)? },
            Constraint::Format(format) => {
                table.formats.insert(Helper::of_format(*format));
                Test::Format { name: Helper::of_format(*format).name() }
            }
            Constraint::UniqueItems => Test::Unique,
            Constraint::PropertyNames(_) => Test::Names { rest: parts.pop()? },
            Constraint::AllOf(_) | Constraint::Amended(_) => Test::All { parts },
            Constraint::OneOf(arms) if !has_gap(arms) => Test::One { parts },
            Constraint::AnyOf(_) | Constraint::OneOf(_) => Test::Any { parts },
            Constraint::Not(_) if !has_gap(constraint.subschemas()) => Test::Not { parts },
            Constraint::Conditional(all) if !has_gap(&all[..1]) => Test::If { parts },
            Constraint::Conditional(_) => Test::Any { parts: parts.split_off(1) },
            Constraint::Tuple { has_rest, .. } => {
                let rest = if *has_rest { Some(parts.pop()?) } else { None };
                Test::Items { on: On::ALL, first: parts, rest }
            }
            Constraint::Patterned { keys, parts: schemas } => {
                let patterns =
                    keys.patterns.iter().zip(parts).map(|(pattern, part)| Some((translated(pattern)?, part)));
                Test::Fields {
                    on: On::ALL,
                    fields: keys.declared.iter().map(|name| (name.clone(), Steps::new())).collect(),
                    patterns: patterns.collect::<Option<_>>()?,
                    rest: schemas.get(keys.patterns.len()).map(|others| other_fields(others, table)),
                    unset: None,
                }
            }
            Constraint::Contains { least, most, evaluates, .. } => {
                let most = most.filter(|_| !has_gap(constraint.subschemas()));
                Test::Contains { item: parts.pop()?, least: *least, most, evaluates: *evaluates }
            }
            Constraint::Unevaluated { of, parts: schemas } if !has_gap(&schemas[..1]) => {
                let rest = if *of == Types::OBJECT { other_fields(&schemas[1], table) } else { parts.pop()? };
                Test::Unevaluated { whole: parts.swap_remove(0), rest }
            }
            Constraint::Merged { under, .. } => Test::Merged { under: (**under).clone(), whole: parts.pop()? },
            Constraint::Reference(id) => {
                table.references.insert(id.clone());
                Test::Ref { id: id.clone() }
            }
            Constraint::Not(_)
            | Constraint::Unevaluated { .. }
            | Constraint::Rule(_)
            | Constraint::UniqueKeys(_)
            | Constraint::Unsupported { .. } => return None,
        })
    }
}

fn unknown_field() -> Steps {
    vec![Test::Type { names: Vec::new() }.saying("is no known field")]
}

fn patterns(constraint: &Constraint) -> &[String] {
    match constraint {
        Constraint::Pattern(pattern) => std::slice::from_ref(pattern),
        Constraint::Patterned { keys, .. } => &keys.patterns,
        _ => &[],
    }
}
