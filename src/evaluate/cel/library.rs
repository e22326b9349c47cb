//! Hands each call to its library. Conversions, optionals, quantities and versions are here.

use regex::Regex;

use super::{
    formatting, lists,
    machine::{Meter, NO_OVERLOAD, OVERFLOW, Result, error},
    network, operators, strings, time,
    value::Val,
};
use crate::{
    cel::Function as F,
    evaluate::{formats, quantity::Quantity},
    model::Format,
};

use Val::{Bool, Bytes, Double, Duration, Int, Optional, Semver, Str, Timestamp, Uint};

pub fn call<'v>(function: F, arguments: &[Val<'v>], pattern: Option<&Regex>, meter: &Meter) -> Result<Val<'v>> {
    Ok(match (function, arguments) {
        (F::GetHours | F::GetMinutes | F::GetSeconds | F::GetMilliseconds, [Val::Zero]) => Int(0),
        (_, [Val::Zero]) if !matches!(function, F::Dyn | F::OptionalOf) => call(function, &[Int(0)], None, meter)?,
        (F::Size, [Str(text)]) => Val::count(text.chars().count()),
        (F::Size, [value @ (Bytes(_) | Val::List(_) | Val::Map(_))]) => Val::count(value.weight()),
        (F::Type, [value]) => Val::Type(value.type_name()),
        (F::Dyn, [value]) => value.clone(),
        (F::Int | F::Uint | F::Double | F::Bool | F::String | F::Bytes | F::Duration | F::Timestamp, [value]) => {
            convert(function, value)?
        }

        (F::OptionalNone, []) => Optional(None),
        (F::OptionalOf, [value]) => Val::optional(Some(value.clone())),
        (F::OptionalOfNonZeroValue, [value]) => Val::optional(Some(value.clone()).filter(|value| !is_zero(value))),
        (F::HasValue, [Optional(inner)]) => Bool(inner.is_some()),
        (F::Value, [value]) => value.clone().unwrapped()?.ok_or(error("an optional has no value"))?,

        (F::IsQuantity, [Str(text)]) => Bool(Quantity::parse(text).is_some()),
        (F::Quantity, [Str(text)]) => Val::Quantity(Quantity::parse(text).ok_or(error("it is no quantity"))?),
        (_, [Val::Quantity(_) | Semver(_), ..]) => measured(function, arguments)?,
        (F::IsSemver | F::Semver, [Str(text), rest @ ..]) => {
            match (function, version(text, matches!(rest, [Bool(true)]))) {
                (F::IsSemver, found) => Bool(found.is_some()),
                (_, found) => Semver(found.ok_or(error("it is no semantic version"))?.into()),
            }
        }

        (_, [Duration(span)]) => Int(time::in_units(function, *span).ok_or(NO_OVERLOAD)?),
        (_, [Timestamp(at, _)]) => Int(time::calendar(function, *at, "UTC")?),
        (_, [Timestamp(at, _), Str(zone)]) => Int(time::calendar(function, *at, zone)?),
        (F::ListsRange, [Int(count)]) => {
            meter.charge(((*count).max(0) as usize).saturating_mul(10)).map(|()| Val::list((0..*count).map(Int)))?
        }
        (_, [Val::List(list), rest @ ..]) => lists::call(function, list, rest, meter)?,
        (F::IsUrl | F::Url | F::IsIp | F::Ip | F::IpIsCanonical | F::IsCidr | F::Cidr | F::FormatNamed, _)
        | (_, [Val::Url(_) | Val::Ip(_) | Val::Cidr(_) | Val::Format(_), ..]) => network::call(function, arguments)?,
        (_, [Str(text), rest @ ..]) => strings::call(function, text, rest, pattern, meter)?,
        _ => return Err(NO_OVERLOAD),
    })
}

pub fn convert<'v>(to: F, value: &Val<'v>) -> Result<Val<'v>> {
    let unfit = || error("a type conversion failed");
    Ok(match (to, value) {
        (F::Int, Int(_)) | (F::Uint, Uint(_)) | (F::Double, Double(_)) | (F::Bool, Bool(_)) | (F::Bytes, Bytes(_)) => {
            value.clone()
        }
        (F::Duration, Duration(_)) | (F::Timestamp, Timestamp(..)) => value.clone(),
        (F::Int, Uint(whole)) => Int((*whole).try_into().map_err(|_| OVERFLOW)?),
        (F::Int, Double(n)) => Int((n.abs() < i64::MAX as f64).then_some(*n as i64).ok_or(OVERFLOW)?),
        (F::Int, Str(text)) => Int(text.parse().map_err(|_| unfit())?),
        (F::Int, Duration(span)) => Int(*span),
        (F::Int, Timestamp(at, _)) => Int(at.div_euclid(time::SECOND) as i64),
        (F::Uint, Int(whole)) => Uint((*whole).try_into().map_err(|_| OVERFLOW)?),
        (F::Uint, Double(n)) => Uint((0.0..u64::MAX as f64).contains(n).then_some(*n as u64).ok_or(OVERFLOW)?),
        (F::Uint, Str(text)) => Uint(text.parse().ok().filter(|_| !text.starts_with('+')).ok_or_else(unfit)?),
        (F::Double, Int(whole)) => Double(*whole as f64),
        (F::Double, Uint(whole)) => Double(*whole as f64),
        (F::Double, Str(text)) => Double(go_double(text).ok_or_else(unfit)?),
        (F::Bool, Str(text)) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Bool(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Bool(false),
            _ => return Err(unfit()),
        },
        (F::String, _) => formatting::shown(value)?.into(),
        (F::Bytes, Str(text)) => Bytes(text.as_bytes().into()),
        (F::Duration, Str(text)) => Duration(time::duration(text).ok_or_else(unfit)?),
        (F::Duration, Int(span)) => Duration(*span),
        (F::Timestamp, Str(text)) if formats::is(Format::GoTime, text) => {
            let (at, offset) = time::instant(text)?;
            Timestamp(time::in_range(at)?, offset)
        }
        (F::Timestamp, Int(seconds)) => Timestamp(time::in_range(i128::from(*seconds) * time::SECOND)?, 0),
        _ => return Err(unfit()),
    })
}

/// Go's `ParseFloat`, which takes an underscore between digits and a hexadecimal form, and refuses what is too large.
fn go_double(text: &str) -> Option<f64> {
    let is_digit = |piece: Option<char>| {
        piece.is_some_and(|one| one.is_ascii_hexdigit() && (one.is_ascii_digit() || text.contains(['x', 'X'])))
    };
    let pieces = Vec::from_iter(text.split('_'));
    let plain = pieces
        .windows(2)
        .all(|pair| is_digit(pair[0].chars().last()) && is_digit(pair[1].chars().next()))
        .then(|| pieces.concat().to_lowercase())?;
    let number = match plain.trim_start_matches(['+', '-']).strip_prefix("0x").map(|hex| hex.split_once('p')) {
        None => plain.parse().ok()?,
        Some(parts) => {
            let (digits, power) = parts?;
            let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
            let size = u128::from_str_radix(&digits.replacen('.', "", 1), 16).ok()? as f64
                * 2_f64.powi(power.parse::<i32>().ok()?.saturating_sub(4 * places));
            if plain.starts_with('-') { -size } else { size }
        }
    };
    Some(number).filter(|number: &f64| !number.is_infinite() || plain.contains("inf"))
}

fn is_zero(value: &Val) -> bool {
    match value {
        Str(_) | Bytes(_) | Val::List(_) | Val::Map(_) => value.weight() == 0,
        Double(n) => *n == 0.0,
        Timestamp(at, _) => *at == time::FIRST,
        _ => matches!(value, Val::Null | Bool(false) | Int(0) | Uint(0) | Duration(0)),
    }
}

/// The methods of quantities and versions.
fn measured<'v>(function: F, arguments: &[Val<'v>]) -> Result<Val<'v>> {
    let order = |a, b| operators::order(a, b)?.ok_or(NO_OVERLOAD);
    Ok(match (function, arguments) {
        (F::IsLessThan, [a, b]) => Bool(order(a, b)?.is_lt()),
        (F::IsGreaterThan, [a, b]) => Bool(order(a, b)?.is_gt()),
        (F::CompareTo, [a, b]) => Int(order(a, b)? as i64),
        (F::Sign, [Val::Quantity(a)]) => Int(a.sign()),
        (F::IsInteger, [Val::Quantity(a)]) => Bool(a.integer().is_some()),
        (F::AsInteger, [Val::Quantity(a)]) => Int(a.integer().ok_or(error("a quantity is no integer"))?),
        (F::AsApproximateFloat, [Val::Quantity(a)]) => Double(a.approximate()),
        (F::Add | F::Sub, [Val::Quantity(a), Val::Quantity(b)]) => Val::Quantity(a.plus(*b, function == F::Sub)),
        (F::Add | F::Sub, [Val::Quantity(a), Int(b)]) => Val::Quantity(a.plus((*b).into(), function == F::Sub)),
        (F::Major, [Semver(version)]) => Int(version.major as i64),
        (F::Minor, [Semver(version)]) => Int(version.minor as i64),
        (F::Patch, [Semver(version)]) => Int(version.patch as i64),
        _ => return Err(NO_OVERLOAD),
    })
}

/// Normalising drops a `v` and leading zeros, and fills in missing numbers.
fn version(text: &str, normalises: bool) -> Option<semver::Version> {
    if !normalises {
        return text.parse().ok();
    }
    let bare = |part: &str| match part.trim_start_matches('0') {
        rest if part.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(bare).collect();
    parts.resize(3, "0".to_owned());
    parts.join(".").parse().ok()
}
