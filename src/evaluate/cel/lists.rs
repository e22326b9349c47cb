//! The functions on lists and sets.

use std::cmp::Ordering;

use super::{
    machine::{Meter, NO_OVERLOAD, Result, error},
    operators::{binary, contains, equal, every, order},
    value::{List, Val},
};
use crate::cel::{BinaryOperator, Function as F, Order};

pub fn call<'v>(function: F, list: &List<'v>, rest: &[Val<'v>], meter: &Meter) -> Result<Val<'v>> {
    meter.charge(list.len())?;
    let items: Vec<Val> = list.iter().collect::<Result<_>>()?;
    let has_all = |all: &List<'v>, some: &List<'v>| every(some.iter(), |item| contains(all, &item?, meter));
    let sorted = || sorted(items.iter().map(|item| (item.clone(), item.clone())).collect());
    Ok(match (function, rest) {
        (F::IsSorted, []) => {
            every(items.windows(2), |pair| Ok(order(&pair[0], &pair[1]) != Ok(Some(Ordering::Greater))))?.into()
        }
        (F::Sort, []) => Val::list(sorted()?),
        (F::Min | F::Max, []) => {
            // The server passes over two items that it cannot compare, here and in `isSorted`.
            let beaten = Ok(Some(if function == F::Min { Ordering::Greater } else { Ordering::Less }));
            items
                .iter()
                .reduce(|best, item| if order(best, item) == beaten { item } else { best })
                .cloned()
                .ok_or(error("the list is empty"))?
        }
        (F::Sum, []) => match items.split_first() {
            Some((first, others)) => {
                others.iter().try_fold(first.clone(), |sum, item| binary(BinaryOperator::Add, &sum, item, meter))?
            }
            None => zero_of(list),
        },
        (F::First, []) => Val::optional(items.first().cloned()),
        (F::Last, []) => Val::optional(items.last().cloned()),
        (F::Reverse, []) => Val::list(items.into_iter().rev()),
        (F::Distinct, []) => {
            let mut kept: Vec<Val> = Vec::new();
            for item in items {
                let is_new = every(&kept, |other| Ok(!equal(other, &item, meter)?))?;
                kept.extend(is_new.then_some(item));
            }
            Val::list(kept)
        }
        (F::Flatten, []) => Val::list(flattened(items, 1, meter)?),
        (F::Flatten, [Val::Int(depth @ 0..)]) => Val::list(flattened(items, *depth, meter)?),
        (F::Slice, [Val::Int(from), Val::Int(to)]) => Val::List(List::Made(
            items.get(*from as usize..*to as usize).ok_or(error("a slice is out of range"))?.into(),
            Order::Fixed,
        )),
        (F::OptionalUnwrap | F::UnwrapOpt, []) => {
            Val::list(items.into_iter().filter_map(|item| item.unwrapped().transpose()).collect::<Result<Vec<_>>>()?)
        }
        (F::Join, []) => joined(&items, "", meter)?,
        (F::Join, [Val::Str(separator)]) => joined(&items, separator, meter)?,
        (F::IndexOf | F::LastIndexOf, [wanted]) => {
            let same: Vec<bool> = items.iter().map(|item| equal(item, wanted, meter)).collect::<Result<_>>()?;
            let index =
                if function == F::IndexOf { same.iter().position(|is| *is) } else { same.iter().rposition(|is| *is) };
            index.map_or(Val::Int(-1), Val::count)
        }
        (F::SetsContains, [Val::List(other)]) => has_all(list, other)?.into(),
        (F::SetsEquivalent, [Val::List(other)]) => (has_all(list, other)? && has_all(other, list)?).into(),
        (F::SetsIntersects, [Val::List(other)]) => (!every(&items, |item| Ok(!contains(other, item, meter)?))?).into(),
        _ => return Err(NO_OVERLOAD),
    })
}

/// Each item comes with its key.
pub fn sorted_by<'v>(keyed: Vec<(Val<'v>, Val<'v>)>) -> Result<Val<'v>> {
    sorted(keyed).map(Val::list)
}

fn sorted<'v>(mut keyed: Vec<(Val<'v>, Val<'v>)>) -> Result<Vec<Val<'v>>> {
    // Sorting needs a total order.
    let is_like_first =
        |(_, key): &(Val, Val)| Ok(key.type_name() == keyed[0].1.type_name() && order(key, key)?.is_some());
    if !every(&keyed, is_like_first)? {
        return Err(NO_OVERLOAD);
    }
    keyed.sort_by(|a, b| order(&a.1, &b.1).ok().flatten().unwrap_or(Ordering::Equal));
    Ok(keyed.into_iter().map(|(item, _)| item).collect())
}

/// The sum of no items, whose type only a schema can tell.
fn zero_of<'v>(list: &List) -> Val<'v> {
    use crate::{cel::Text, model::Types};
    match list {
        List::Stored(list) if let Some(items) = &list.schema.items => match (items.types, Text::of(items)) {
            (Types::NUMBER, _) => Val::Double(0.0),
            (_, Text::Duration) => Val::Duration(0),
            _ => Val::Int(0),
        },
        _ => Val::Zero,
    }
}

fn flattened<'v>(items: Vec<Val<'v>>, depth: i64, meter: &Meter) -> Result<Vec<Val<'v>>> {
    let mut all = Vec::new();
    for item in items {
        meter.charge(10)?;
        match item {
            Val::List(inner) if depth > 0 => {
                all.extend(flattened(inner.iter().collect::<Result<_>>()?, depth - 1, meter)?)
            }
            item => all.push(item),
        }
    }
    Ok(all)
}

fn joined<'v>(items: &[Val], separator: &str, meter: &Meter) -> Result<Val<'v>> {
    meter.charge(items.iter().map(|item| item.weight() + separator.len()).sum())?;
    let texts = items.iter().map(|item| if let Val::Str(text) = item { Ok(&**text) } else { Err(NO_OVERLOAD) });
    Ok(texts.collect::<Result<Vec<_>>>()?.join(separator).into())
}
