//! The constraints that choose which schema each part of a value must fit.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{fault::Problem, walk::Walk};
use crate::{
    base::path::Segment,
    model::{Constraint, Extra, Schema, Types},
};

/// Items or fields, by their places in a value.
type Places = BTreeSet<usize>;

fn parts(value: &Value) -> Vec<(Segment<'_>, &Value)> {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Segment::Index(index), item));
    items.chain(value.as_object().into_iter().flatten().map(|(name, field)| (name.as_str().into(), field))).collect()
}

impl<'m> Walk<'m> {
    pub fn apply(&mut self, constraint: &'m Constraint, value: &Value) {
        let all = parts(value);
        for (place, schema) in self.chosen(constraint, value) {
            let (segment, part) = &all[place];
            self.inside(segment.clone(), |walk| match segment {
                Segment::Field(_) if schema.is_never() => walk.report(Problem::UnknownField(None), None),
                _ => walk.validate(schema, part),
            });
        }
    }

    /// `contains`. An item that was not judged never leads to a refusal.
    pub fn count(&mut self, constraint: &'m Constraint, value: &Value) {
        let (Constraint::Contains { item, least, most, .. }, Value::Array(items)) = (constraint, value) else { return };
        let attempts: Vec<_> = items.iter().map(|one| self.attempt(item, one)).filter(|one| !one.fails()).collect();
        let surely = attempts.iter().filter(|one| one.passes()).count() as u64;
        if (attempts.len() as u64) < *least || most.is_some_and(|most| surely > most) {
            self.report(Problem::Breaks(constraint), None);
        } else {
            self.faults.extend(attempts.into_iter().flat_map(|one| one.0).take(1));
        }
    }

    fn chosen(&mut self, constraint: &'m Constraint, value: &Value) -> Vec<(usize, &'m Schema)> {
        let mut all = Vec::new();
        match (constraint, value) {
            (Constraint::Tuple { parts, has_rest }, Value::Array(items)) => {
                all.extend(
                    (0..items.len()).zip(parts.iter().chain(parts.last().filter(|_| *has_rest).into_iter().cycle())),
                );
            }
            (Constraint::Patterned { keys, parts }, Value::Object(entries)) => {
                for (place, name) in entries.keys().enumerate() {
                    let mut is_known = keys.declared.contains(name);
                    for (pattern, part) in keys.patterns.iter().zip(parts) {
                        let matches = self
                            .compiled
                            .matches(pattern, name, self.dialect)
                            .inspect_err(|reason| self.give_up("patternProperties", *reason));
                        is_known |= matches != Ok(false);
                        all.extend((matches == Ok(true)).then_some((place, part)));
                    }
                    all.extend(parts.get(keys.patterns.len()).filter(|_| !is_known).map(|rest| (place, rest)));
                }
            }
            (Constraint::Unevaluated { of, parts: schemas }, _) if Types::of(value) == *of => {
                let (mut evaluated, start) = (Places::new(), self.faults.len());
                self.evaluated(&schemas[0], value, &mut evaluated);
                if self.faults.len() == start {
                    all.extend(
                        (0..parts(value).len())
                            .filter(|place| !evaluated.contains(place))
                            .map(|place| (place, &schemas[1])),
                    );
                }
            }
            _ => {}
        }
        all
    }

    /// Adds the parts that the schema speaks of, through the alternatives that the value fits. A fault says that it is not known.
    fn evaluated(&mut self, schema: &'m Schema, value: &Value, found: &mut Places) {
        self.within(schema, |walk| {
            let object = walk.model.object(schema);
            let is_spoken_of = |segment: &Segment| match segment.name() {
                Some(name) => {
                    object.is_some_and(|object| object.extra != Extra::Unstated || object.properties.contains_key(name))
                }
                None => schema.items.is_some(),
            };
            let all = parts(value);
            found.extend((0..all.len()).filter(|place| is_spoken_of(&all[*place].0)));
            for constraint in &schema.constraints {
                let holding: Vec<&Schema> = match constraint {
                    Constraint::AllOf(parts) => parts.iter().collect(),
                    Constraint::AnyOf(arms) | Constraint::OneOf(arms) => {
                        arms.iter().filter(|arm| walk.fits(arm, value)).collect()
                    }
                    Constraint::Conditional(parts) if walk.fits(&parts[0], value) => vec![&parts[0], &parts[1]],
                    Constraint::Conditional(parts) => vec![&parts[2]],
                    _ => Vec::new(),
                };
                holding.into_iter().for_each(|part| walk.evaluated(part, value, found));
                match constraint {
                    Constraint::Reference(id) => {
                        walk.follow(id, value, |walk, schema| walk.evaluated(schema, value, found))
                    }
                    Constraint::Contains { item, evaluates: true, .. } if value.is_array() => {
                        found.extend((0..all.len()).filter(|place| walk.fits(item, all[*place].1)))
                    }
                    Constraint::Unevaluated { of, .. } if Types::of(value) == *of => found.extend(0..all.len()),
                    Constraint::Unsupported { .. } => walk.check(constraint, value),
                    _ => found.extend(walk.chosen(constraint, value).into_iter().map(|(place, _)| place)),
                }
            }
        });
    }

    /// What could not be judged is reported.
    fn fits(&mut self, schema: &'m Schema, value: &Value) -> bool {
        let attempt = self.attempt(schema, value);
        let fits = !attempt.fails();
        self.faults.extend(attempt.0.into_iter().filter(|_| fits));
        fits
    }
}
