//! Whether a new constraint refuses nothing that an old schema accepts.

use serde_json::{Number, Value};

use crate::{
    evaluate::Evaluator,
    model::{ANY, Bound, Constraint, Dialect, Measure, Object, Schema, Types},
};

/// A range of more integers is not gone through.
const MOST_INTEGERS: i64 = 256;

pub fn is_implied(new: &Constraint, old: &Schema, evaluator: Evaluator, dialect: Dialect) -> bool {
    let is_in_any_case = |values: Vec<Value>| {
        let only = ANY.clone().with(new.clone());
        let judge = |schema, value: &Value| evaluator.judge_part(schema, dialect, &mut value.clone());
        values
            .iter()
            .all(|value| judge(&only, value).is_empty() || judge(old, value).iter().any(|fault| fault.refuses()))
    };
    // A rule on the stored object passes every new one, and may still refuse an update.
    let is_rule = matches!(new, Constraint::Rule(_));
    old.constraints.iter().any(|known| implies(known, new, old.types))
        || evaluator.model.object(old).is_some_and(|object| counts_its_fields(new, object))
        || !is_rule && all_values(old).is_some_and(is_in_any_case)
}

/// Whether the required fields meet a bound on their number, or the declared ones cannot pass it.
fn counts_its_fields(constraint: &Constraint, object: &Object) -> bool {
    match *constraint {
        Constraint::Size { bound: Bound::Min, measure: Measure::Properties, limit } => {
            object.required.len() as u64 >= limit
        }
        Constraint::Size { bound: Bound::Max, measure: Measure::Properties, limit } => {
            object.is_closed() && object.properties.len() as u64 <= limit
        }
        _ => false,
    }
}

fn implies(known: &Constraint, new: &Constraint, types: Types) -> bool {
    match (known, new) {
        (Constraint::Range { bound, .. }, Constraint::Range { bound: side, .. })
            if types.intersection(Types::NUMBER) == Types::INTEGER =>
        {
            bound == side
                && whole_limit(known)
                    .zip(whole_limit(new))
                    .is_some_and(|(ours, theirs)| if *bound == Bound::Min { ours >= theirs } else { ours <= theirs })
        }
        (Constraint::Size { bound, measure, limit }, Constraint::Size { bound: side, measure: unit, limit: other }) => {
            (bound, measure) == (side, unit) && if *bound == Bound::Min { limit >= other } else { limit <= other }
        }
        (
            Constraint::Size { bound: Bound::Max, measure: Measure::Items, limit: ..=1 },
            Constraint::UniqueItems | Constraint::UniqueKeys(_),
        )
        | (Constraint::UniqueKeys(_), Constraint::UniqueItems) => true,
        (Constraint::UniqueKeys(keys), Constraint::UniqueKeys(more)) => keys.iter().all(|key| more.contains(key)),
        (Constraint::AnyOf(arms) | Constraint::OneOf(arms), Constraint::AnyOf(more)) => {
            arms.iter().all(|arm| more.contains(arm))
        }
        _ => known.implies(new),
    }
}

/// The last integer inside a whole bound.
fn whole_limit(constraint: &Constraint) -> Option<i64> {
    let Constraint::Range { bound, limit, exclusive } = constraint else { return None };
    limit.as_i64()?.checked_add(i64::from(*exclusive) * if *bound == Bound::Min { 1 } else { -1 })
}

/// A few values among which are all that the schema accepts.
fn all_values(schema: &Schema) -> Option<Vec<Value>> {
    let limit = |side| {
        schema
            .constraints
            .iter()
            .filter(|one| matches!(one, Constraint::Range { bound, .. } if *bound == side))
            .find_map(whole_limit)
    };
    let mut values = match (schema.enumeration(), schema.types) {
        (Some(values), _) => values.to_vec(),
        (_, Types::BOOLEAN) => vec![true.into(), false.into()],
        (_, Types::INTEGER) => {
            let (least, most) = limit(Bound::Min)
                .zip(limit(Bound::Max))
                .filter(|(least, most)| most.saturating_sub(*least) < MOST_INTEGERS)?;
            (least..=most).map(|whole| Number::from(whole).into()).collect()
        }
        _ => return None,
    };
    values.extend(schema.nullable.then_some(Value::Null));
    Some(values)
}
