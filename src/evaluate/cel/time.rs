//! Durations and timestamps, in nanoseconds.

use jiff::{
    SignedDuration,
    civil::{self, DateTime},
    tz::TimeZone,
};

use super::machine::{NO_OVERLOAD, OVERFLOW, Result, error};
use crate::cel::Function as F;

pub const SECOND: i128 = 1_000_000_000;
/// The start of the year 1.
pub const FIRST: i128 = -62_135_596_800 * SECOND;
const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// Each unit's size, its names in Go, and the names and the start of a word that only the format `duration` takes.
const UNITS: [(i128, &[&str], &[&str], &str); 8] = [
    (1, &["ns"], &[], "nano"),
    (1_000, &["us", "µs", "μs"], &[], "micro"),
    (1_000_000, &["ms"], &[], "milli"),
    (SECOND, &["s"], &[], "sec"),
    (60 * SECOND, &["m"], &[], "min"),
    (3_600 * SECOND, &["h"], &["hr"], "hour"),
    (86_400 * SECOND, &[], &["d"], "day"),
    (604_800 * SECOND, &[], &["w", "wk"], "week"),
];

/// Each number of a text, with what follows it.
fn terms(mut text: &str, is_figure: fn(char) -> bool) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (number, rest) = text.split_at(text.find(|c| !is_figure(c)).unwrap_or(text.len()));
        let (unit, rest) = rest.split_at(rest.find(is_figure).unwrap_or(rest.len()));
        (!std::mem::replace(&mut text, rest).is_empty()).then_some((number, unit))
    })
}

/// Go's `ParseDuration`.
pub fn duration(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let term = |(number, unit): (&str, &str)| {
        let (size, ..) = UNITS.iter().find(|(_, names, ..)| names.contains(&unit))?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (whole, fraction) =
            (format!("0{whole}").parse::<i64>().ok()?, format!("0.{fraction}").parse::<f64>().ok()?);
        number.contains(|c| c != '.').then(|| i128::from(whole) * size + (fraction * *size as f64 + 1e-6) as i128)
    };
    let sum: i128 = match unsigned {
        "" => return None,
        "0" => 0,
        _ => terms(unsigned, |c| c == '.' || c.is_ascii_digit()).map(term).sum::<Option<_>>()?,
    };
    (if text.starts_with('-') { -sum } else { sum }).try_into().ok()
}

/// A field of the format `duration` may also be written like `3 days`.
pub fn stored_duration(text: &str) -> Result<i64> {
    let term = |(number, after): (&str, &str)| {
        let word = after.trim_start().split(|c: char| !c.is_alphabetic()).next()?.to_lowercase();
        let is_named = |names: &[&str]| names.contains(&word.as_str());
        let (size, ..) =
            UNITS.iter().find(|(_, go, others, start)| is_named(go) || is_named(others) || word.starts_with(start))?;
        Some(i128::from(number.parse::<i64>().ok()?) * size)
    };
    let loose =
        || terms(text, |c| c.is_ascii_digit()).filter_map(term).reduce(i128::saturating_add).map(|sum| sum as i64);
    duration(text).or_else(loose).ok_or(error("it is no duration"))
}

/// A date, or a time in RFC 3339's form, with its offset in seconds. A format takes a lower-case `t`, and a rule does not.
pub fn instant(text: &str) -> Result<(i128, i32)> {
    let parsed = || {
        let signed = text.len().checked_sub(6).filter(|at| *at > 10).and_then(|at| text.split_at_checked(at));
        let (local, shift) = signed.and_then(|(local, zone)| Some((local, offset(zone)?))).unwrap_or((text, 0));
        let mut numbers = local.split(|c: char| !c.is_ascii_digit());
        let year = numbers.next()?.parse().ok()?;
        let [month, day, hour, minute, second] =
            [(); 5].map(|()| numbers.next().and_then(|digits| digits.parse().ok()).unwrap_or(0));
        let nanos = format!("{:0<9.9}", numbers.next().unwrap_or_default()).parse().ok()?;
        let at = DateTime::new(year, month, day, hour, minute, second, nanos).ok()?;
        Some((at.duration_since(EPOCH).as_nanos() - shift * SECOND, shift as i32))
    };
    parsed().filter(|_| !text.contains(['t', 'z'])).ok_or(error("it is no timestamp"))
}

/// `+05:30` in seconds.
fn offset(zone: &str) -> Option<i128> {
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_once(':')?;
    let seconds = i128::from(hours.parse::<u8>().ok()?) * 3_600 + i128::from(minutes.parse::<u8>().ok()?) * 60;
    Some(if zone.starts_with('-') { -seconds } else { seconds })
}

/// From the year 1 to 9999.
pub fn in_range(at: i128) -> Result<i128> {
    (FIRST..253_402_300_800 * SECOND).contains(&at).then_some(at).ok_or(OVERFLOW)
}

/// In RFC 3339's form.
pub fn shown(at: i128, offset: i32) -> Result<String> {
    let (local, minutes) = (civil(at + i128::from(offset) * SECOND)?, offset.abs() / 60);
    let sign = if offset < 0 { '-' } else { '+' };
    Ok(if offset == 0 { format!("{local}Z") } else { format!("{local}{sign}{:02}:{:02}", minutes / 60, minutes % 60) })
}

fn civil(at: i128) -> Result<DateTime> {
    EPOCH.checked_add(SignedDuration::new((at / SECOND) as i64, (at % SECOND) as i32)).map_err(|_| OVERFLOW)
}

pub fn in_units(function: F, span: i64) -> Option<i64> {
    let size = match function {
        F::GetHours => 3_600 * SECOND,
        F::GetMinutes => 60 * SECOND,
        F::GetSeconds => SECOND,
        F::GetMilliseconds => 1_000_000,
        _ => return None,
    };
    Some(span / size as i64)
}

pub fn calendar(function: F, at: i128, zone: &str) -> Result<i64> {
    let shift = match offset(zone).or_else(|| offset(&format!("+{zone}"))) {
        Some(seconds) => seconds,
        None if ["UTC", "Local", ""].contains(&zone) => 0,
        None => {
            let zone = TimeZone::get(zone)
                .ok()
                .filter(|found| found.iana_name() == Some(zone))
                .ok_or(error("it is no time zone"))?;
            zone.to_offset(jiff::Timestamp::from_nanosecond(at).map_err(|_| OVERFLOW)?).seconds().into()
        }
    };
    let local = civil(at + shift * SECOND)?;
    Ok(match function {
        F::GetFullYear => local.year().into(),
        F::GetMonth => i64::from(local.month()) - 1,
        F::GetDate => local.day().into(),
        F::GetDayOfMonth => i64::from(local.day()) - 1,
        F::GetDayOfWeek => local.weekday().to_sunday_zero_offset().into(),
        F::GetDayOfYear => i64::from(local.day_of_year()) - 1,
        F::GetHours => local.hour().into(),
        F::GetMinutes => local.minute().into(),
        F::GetSeconds => local.second().into(),
        F::GetMilliseconds => local.millisecond().into(),
        _ => return Err(NO_OVERLOAD),
    })
}
