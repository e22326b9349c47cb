//! The usage example of a module's README: the schema that is easiest to fill in.

use serde_json::{Value, json};

use super::variables::Example;
use crate::{
    kcl::{
        expr::Printer,
        layout::placement::{Placement, Placements},
        syntax::names,
        types::Record,
    },
    model::{Bound, Constraint, Format, Measure, Model, Schema, Stability, Types},
};

const MOST_ENTRIES: usize = 24;

pub fn choose(model: &Model, placements: &Placements, module: &str) -> Option<Example> {
    let filled = |placement: &Placement| {
        let mut sample = Sample { model, entries: Vec::new(), is_complete: true };
        if placement.definition.kind().is_some()
            && placement.definition.schema.inline()?.properties.contains_key("metadata")
        {
            sample.entries.push(("metadata.name".into(), "example".into()));
        }
        sample.fill(Record::declared_by(&placement.definition.schema)?, "");
        // Its rules are all about its data.
        sample.is_complete |= placement.definition.kind().is_some_and(|gvk| gvk.to_string() == "v1/ConfigMap");
        Some(sample)
    };
    let rank = |placement: &Placement, sample: &Sample| {
        let kind = placement.definition.kind();
        let is_unstable = kind.is_some_and(|gvk| gvk.stability() != Stability::Stable);
        (
            kind.is_none(),
            !sample.is_complete,
            is_unstable,
            kind.is_some_and(|gvk| gvk.kind != "ConfigMap"),
            sample.entries.len(),
        )
    };
    let candidates =
        placements.values().filter(|one| one.definition.is_record).filter_map(|one| Some((one, filled(one)?)));
    let (placement, sample) = candidates.min_by_key(|(placement, sample)| rank(placement, sample))?;
    let path = placement.public.package.import(module);
    let last = path.rsplit('.').next().unwrap_or_default();
    let is_usable = names::attribute(last) == last;
    let entry = |(path, value): &(String, Value)| format!("{path} = {}", Printer::for_readers().print(&value.into()));
    Some(Example {
        import: if is_usable { format!("import {path}") } else { format!("import {path} as api") },
        schema: format!("{}.{}", if is_usable { last } else { "api" }, placement.public.name),
        entries: sample.entries.iter().map(entry).collect(),
        is_complete: sample.is_complete,
    })
}

struct Sample<'m> {
    model: &'m Model,
    entries: Vec<(String, Value)>,
    is_complete: bool,
}

impl Sample<'_> {
    fn fill(&mut self, record: Record, prefix: &str) {
        self.is_complete &= record.constraints.is_empty();
        let is_needed =
            |(name, field): &(&String, &Schema)| record.object.required.contains(*name) && field.default.is_none();
        for (name, field) in record.object.properties.iter().filter(is_needed).filter(|(name, _)| *name != "metadata") {
            if !names::is_nameable(name) || self.entries.len() >= MOST_ENTRIES || prefix.len() > 120 {
                self.is_complete = false;
                return;
            }
            let (path, before) = (format!("{prefix}{}", names::attribute(name)), self.entries.len());
            if let Some(inner) = Record::of(field, self.model) {
                self.fill(inner, &format!("{path}."));
            }
            if self.entries.len() == before {
                self.is_complete &= field.constraints.iter().all(takes_placeholder);
                self.entries.push((path, placeholder(field)));
            }
        }
    }
}

fn placeholder(schema: &Schema) -> Value {
    match (schema.enumeration().and_then(<[Value]>::first), schema.types.each().next()) {
        (Some(first), _) => first.clone(),
        (_, Some(Types::OBJECT)) => json!({}),
        (_, Some(Types::ARRAY)) => json!([]),
        (_, Some(Types::BOOLEAN)) => json!(true),
        (_, Some(Types::STRING)) => json!("example"),
        _ => json!(1),
    }
}

fn takes_placeholder(constraint: &Constraint) -> bool {
    let is_within = |bound, limit: f64, value: f64| if bound == Bound::Min { limit <= value } else { limit >= value };
    match constraint {
        Constraint::Range { bound, limit, exclusive: false } => {
            limit.as_f64().is_some_and(|n| is_within(*bound, n, 1.0))
        }
        Constraint::Size { bound, measure: Measure::Characters, limit } => is_within(*bound, *limit as f64, 7.0),
        Constraint::Size { bound, .. } => *bound == Bound::Max,
        Constraint::Enum(_)
        | Constraint::Format(Format::Int32)
        | Constraint::UniqueItems
        | Constraint::UniqueKeys(_) => true,
        _ => false,
    }
}
