//! Equality, order and arithmetic.

use std::cmp::Ordering;

use super::{
    machine::{Meter, NO_OVERLOAD, OVERFLOW, Result, Stop, error},
    time,
    value::{List, Map, Subject, Val},
};
use crate::cel::{BinaryOperator as Operator, Order};

use Val::{Bool, Bytes, Double, Duration, Int, Str, Timestamp, Uint};

pub fn binary<'v>(operator: Operator, a: &Val<'v>, b: &Val<'v>, meter: &Meter) -> Result<Val<'v>> {
    if matches!((a, b), (Val::Zero, _) | (_, Val::Zero)) {
        return match (a.beside(b), b.beside(a)) {
            (Val::Zero, _) if matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply) => {
                Ok(Val::Zero)
            }
            (Val::Zero, _) => binary(operator, &Int(0), &Int(0), meter),
            (a, b) => binary(operator, &a, &b, meter),
        };
    }
    let is = |test: fn(Ordering) -> bool| Ok(Bool(order(a, b)?.is_some_and(test)));
    match (operator, b) {
        (Operator::Equal, _) => equal(a, b, meter).map(Bool),
        (Operator::NotEqual, _) => equal(a, b, meter).map(|same| Bool(!same)),
        (Operator::Less, _) => is(Ordering::is_lt),
        (Operator::AtMost, _) => is(Ordering::is_le),
        (Operator::Greater, _) => is(Ordering::is_gt),
        (Operator::AtLeast, _) => is(Ordering::is_ge),
        (Operator::In, Val::List(list)) => contains(list, a, meter).map(Bool),
        (Operator::In, Val::Map(map)) => Ok(Bool(look_up(map, a, meter)?.is_some())),
        (Operator::In, _) => Err(NO_OVERLOAD),
        _ => arithmetic(operator, a, b, meter),
    }
}

/// `None` for a double that is no number.
pub fn order(a: &Val, b: &Val) -> Result<Option<Ordering>> {
    let whole = |value: &Val| match value {
        Int(whole) => Some(i128::from(*whole)),
        Uint(whole) => Some(i128::from(*whole)),
        Val::Zero => Some(0),
        _ => None,
    };
    let double = |value: &Val| if let Double(n) = value { Some(*n) } else { whole(value).map(|whole| whole as f64) };
    Ok(Some(match (a, b) {
        (Str(a), Str(b)) => a.cmp(b),
        (Bool(a), Bool(b)) => a.cmp(b),
        (Bytes(a), Bytes(b)) => a.cmp(b),
        (Duration(a), Duration(b)) => a.cmp(b),
        (Timestamp(a, _), Timestamp(b, _)) => a.cmp(b),
        (Val::Quantity(a), Val::Quantity(b)) => a.compare(*b),
        (Val::Semver(a), Val::Semver(b)) => a.cmp_precedence(b),
        _ if let Some((a, b)) = whole(a).zip(whole(b)) => a.cmp(&b),
        _ => return double(a).zip(double(b)).map(|(a, b)| a.partial_cmp(&b)).ok_or(NO_OVERLOAD),
    }))
}

pub fn equal<'v>(a: &Val<'v>, b: &Val<'v>, meter: &Meter) -> Result<bool> {
    meter.charge(1)?;
    Ok(match (a, b) {
        (Val::List(a), Val::List(b)) if a.len() != b.len() => false,
        (Val::List(a), Val::List(b)) if a.order() == Order::Fixed => {
            every(a.iter().zip(b.iter()), |(a, b)| equal(&a?, &b?, meter))?
        }
        // The server has an index, so that our search of a long list is no cost of its rule.
        (Val::List(a), Val::List(b)) => every(b.iter(), |item| contains(a, &item?, meter)).map_err(too_long)?,
        (Val::Map(a), Val::Map(b)) => {
            let b = &match b {
                Map::Stored(map) => Map::Stored(Subject { hides_undeclared: false, ..*map }),
                made => made.clone(),
            };
            let has = |(key, value): (Val<'v>, Val<'v>)| match look_up(b, &key, meter)? {
                Some(other) => equal(&value, &other, meter),
                None => Ok(matches!(value, Val::Null) && b.has_null(&key)),
            };
            a.len() == b.len() && every(a.entries()?, has)?
        }
        (Val::Optional(Some(a)), Val::Optional(Some(b))) => equal(a, b, meter)?,
        (Val::Optional(None), Val::Optional(None)) | (Val::Null, Val::Null) => true,
        (Val::Type(a), Val::Type(b)) => a == b,
        (Val::Url(a), Val::Url(b)) => a == b,
        (Val::Ip(a), Val::Ip(b)) => a == b,
        (Val::Cidr(a), Val::Cidr(b)) => a == b,
        (Val::Format(a), Val::Format(b)) => a == b,
        _ => order(a, b) == Ok(Some(Ordering::Equal)),
    })
}

fn too_long(stop: Stop) -> Stop {
    if stop == Stop::Cost { Stop::Unsupported("it compares sets that are too long") } else { stop }
}

pub fn every<T>(items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(test).find(|outcome| *outcome != Ok(true)).unwrap_or(Ok(true))
}

pub fn contains<'v>(list: &List<'v>, wanted: &Val<'v>, meter: &Meter) -> Result<bool> {
    every(list.iter(), |item| Ok(!equal(&item?, wanted, meter)?)).map(|none| !none)
}

pub fn look_up<'v>(map: &Map<'v>, key: &Val<'v>, meter: &Meter) -> Result<Option<Val<'v>>> {
    if let Str(key) = key {
        return map.select(key, key).transpose();
    }
    for (known, value) in map.entries()? {
        if equal(&known, key, meter)? {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

fn arithmetic<'v>(operator: Operator, a: &Val<'v>, b: &Val<'v>, meter: &Meter) -> Result<Val<'v>> {
    meter.charge(a.weight() + b.weight())?;
    let whole = |a: i128, b: i128| match operator {
        Operator::Add => Ok(a + b),
        Operator::Subtract => Ok(a - b),
        Operator::Multiply => a.checked_mul(b).ok_or(OVERFLOW),
        Operator::Divide => a.checked_div(b).ok_or(error("division by zero")),
        _ => a.checked_rem(b).ok_or(error("modulus by zero")),
    };
    let narrow = |whole: i128| i64::try_from(whole).map_err(|_| OVERFLOW);
    Ok(match (a, operator, b) {
        (Int(a), _, Int(b)) => Int(narrow(whole((*a).into(), (*b).into())?)?),
        (Uint(a), _, Uint(b)) => Uint(whole((*a).into(), (*b).into())?.try_into().map_err(|_| OVERFLOW)?),
        (Double(a), Operator::Add, Double(b)) => Double(a + b),
        (Double(a), Operator::Subtract, Double(b)) => Double(a - b),
        (Double(a), Operator::Multiply, Double(b)) => Double(a * b),
        (Double(a), Operator::Divide, Double(b)) => Double(a / b),
        (Str(a), Operator::Add, Str(b)) => format!("{a}{b}").into(),
        (Bytes(a), Operator::Add, Bytes(b)) => Bytes([&a[..], b].concat().into()),
        (Val::List(a), Operator::Add, Val::List(b)) => concatenation(a, b, meter)?,
        (Duration(a), Operator::Add | Operator::Subtract, Duration(b)) => {
            Duration(narrow(whole((*a).into(), (*b).into())?)?)
        }
        (Timestamp(at, offset), Operator::Add | Operator::Subtract, Duration(span))
        | (Duration(span), Operator::Add, Timestamp(at, offset)) => {
            Timestamp(time::in_range(whole(*at, (*span).into())?)?, *offset)
        }
        (Timestamp(a, _), Operator::Subtract, Timestamp(b, _)) => Duration(narrow(a - b)?),
        _ => return Err(NO_OVERLOAD),
    })
}

/// A set gains only what it lacks. In a list of the type `map`, an item replaces the one with its keys.
fn concatenation<'v>(a: &List<'v>, b: &List<'v>, meter: &Meter) -> Result<Val<'v>> {
    let keys = match (a.order(), a) {
        (Order::Keyed, List::Stored(list)) => list.schema.list_keys(),
        (Order::Keyed, _) => return Err(Stop::Unsupported("it adds three lists of the type map")),
        _ => None,
    };
    let identity = |item: &Val<'v>| match (keys, item) {
        (Some(keys), Val::Map(item)) => keys
            .iter()
            .map(|key| item.select(key, key).unwrap_or(Ok(Val::Null)))
            .collect::<Result<Vec<_>>>()
            .map(Val::list),
        _ => Ok(item.clone()),
    };
    let mut items: Vec<Val> = a.iter().collect::<Result<_>>()?;
    for item in b.iter() {
        let item = item?;
        let mut place = None;
        if a.order() != Order::Fixed {
            for (index, other) in items.iter().enumerate() {
                let is_same = equal(&identity(other)?, &identity(&item)?, meter).map_err(too_long)?;
                if is_same && place.is_none() {
                    place = Some(index);
                }
            }
        }
        match place {
            Some(index) => items[index] = item,
            None => items.push(item),
        }
    }
    Ok(Val::List(List::Made(items.into(), a.order())))
}
