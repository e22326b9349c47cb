//! The meaning of each constraint.

use std::{cmp::Ordering, hash::Hash};

use serde_json::{Number, Value};

use super::{
    equality::{Same, compare},
    fault::Problem,
    formats,
    walk::Walk,
};
use crate::{
    base::path::Segment,
    model::{Bound, Constraint, Dialect, Measure},
};

impl<'m> Walk<'m> {
    /// A constraint that has no schemas inside it.
    pub fn check(&mut self, constraint: &'m Constraint, value: &Value) {
        let is_within = |bound, order| order != if bound == Bound::Min { Ordering::Less } else { Ordering::Greater };
        let holds = match (constraint, value) {
            (Constraint::Enum(_), Value::Null) if self.dialect.enum_refuses_null() => false,
            (Constraint::Enum(values), _) => values.iter().any(|listed| Same(listed) == Same(value)),
            (Constraint::Range { bound, limit, exclusive }, Value::Number(number)) => {
                let is_whole = number.as_f64().is_some_and(|n| n.fract() == 0.0);
                let cut = self.dialect.limit_for_integers(limit).filter(|_| is_whole).map(Number::from);
                let order = compare(number, cut.as_ref().unwrap_or(limit));
                is_within(*bound, order) && !(*exclusive && order.is_eq())
            }
            (Constraint::MultipleOf(factor), Value::Number(number)) => is_multiple(number, factor),
            (Constraint::Size { bound, measure, limit }, _) => {
                size(value, *measure).is_none_or(|size| is_within(*bound, (size as u64).cmp(limit)))
            }
            (Constraint::Pattern(pattern), Value::String(text)) => match self.compiled.matches(
                pattern,
                text,
                if self.is_amending { Dialect::Custom } else { self.dialect },
            ) {
                Ok(matches) => matches,
                Err(reason) => return self.give_up("pattern", reason),
            },
            (Constraint::Format(format), _) => formats::holds(*format, value),
            (Constraint::UniqueItems, Value::Array(items)) => {
                return self.distinct(constraint, items, |item| Some(Same(item)));
            }
            (Constraint::UniqueKeys(keys), Value::Array(items)) => {
                return self.distinct(constraint, items, |item| {
                    item.is_object().then(|| keys.iter().map(|key| Same(&item[key])).collect::<Vec<_>>())
                });
            }
            (Constraint::Unsupported { keyword, reason }, _) => return self.give_up(keyword, &**reason),
            _ => true,
        };
        if !holds {
            self.report(Problem::Breaks(constraint), Some(value));
        }
    }

    fn distinct<'v, K: Hash + Eq>(
        &mut self,
        constraint: &'m Constraint,
        items: &'v [Value],
        key: impl Fn(&'v Value) -> Option<K>,
    ) {
        let mut seen = foldhash::HashSet::default();
        for (index, item) in items.iter().enumerate().filter(|_| items.len() > 1) {
            if key(item).is_some_and(|key| !seen.insert(key)) {
                self.inside(Segment::Index(index), |walk| walk.report(Problem::Breaks(constraint), Some(item)));
            }
        }
    }
}

fn size(value: &Value, measure: Measure) -> Option<usize> {
    match (value, measure) {
        (Value::String(text), Measure::Bytes) => Some(text.len()),
        (Value::String(text), Measure::Characters) => Some(text.chars().count()),
        (Value::Array(items), Measure::Items) => Some(items.len()),
        (Value::Object(entries), Measure::Properties) => Some(entries.len()),
        _ => None,
    }
}

fn is_multiple(number: &Number, factor: &Number) -> bool {
    if let Some((number, factor)) = number.as_i128().zip(factor.as_i128()) {
        return number.checked_rem(factor) == Some(0);
    }
    // With the server's tolerance.
    let times = (number.as_f64().unwrap_or_default() / factor.as_f64().unwrap_or(1.0)).abs();
    (times - times.round()).abs() <= times * 1e-9
}
