//! Values as text: `string()`, `format()` and `strings.quote()`.

use super::{
    machine::{Meter, NO_OVERLOAD, Result, error},
    time,
    value::{List, Val},
};
use Val::{Double, Int, Str, Uint};

pub fn quoted(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c) {
        Some(index) => vec!['\\', char::from(b"abfnrtv\\\""[index])],
        None => vec![c],
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// What `string()` gives.
pub fn shown(value: &Val) -> Result<String> {
    Ok(match value {
        Str(text) => text.to_string(),
        Int(whole) => whole.to_string(),
        Val::Zero => "0".to_owned(),
        Uint(whole) => whole.to_string(),
        Val::Bool(on) => on.to_string(),
        Val::Double(n) => shortest(*n),
        Val::Bytes(bytes) => str::from_utf8(bytes).map_err(|_| error("the bytes are no UTF-8"))?.to_owned(),
        Val::Duration(span) => format!("{}s", *span as f64 / 1e9),
        Val::Timestamp(at, offset) => time::shown(*at, *offset)?,
        Val::Ip(address) => address.to_string(),
        Val::Cidr(block) => block.to_string(),
        _ => return Err(NO_OVERLOAD),
    })
}

/// Go's `%g`, with as few digits as tell the number.
fn shortest(n: f64) -> String {
    match format!("{n:e}").split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ if n.is_infinite() => if n > 0.0 { "+Inf" } else { "-Inf" }.to_owned(),
        _ => n.to_string(),
    }
}

pub fn formatted(template: &str, values: &List, meter: &Meter) -> Result<String> {
    let (mut out, mut rest, mut values) = (String::new(), template, values.iter());
    while let Some((before, clause)) = rest.split_once('%') {
        let after_precision = clause.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
        let precision =
            clause[..clause.len() - after_precision.len()].trim_start_matches('.').parse::<u8>().unwrap_or(6);
        let mut letters = after_precision.chars();
        let piece = match letters.next().ok_or(error("a format ends in %"))? {
            '%' => "%".to_owned(),
            verb => {
                clause_for(verb, precision.into(), &values.next().ok_or(error("a format lacks an argument"))??, meter)?
            }
        };
        meter.charge(piece.len())?;
        out.extend([before, &piece]);
        rest = letters.as_str();
    }
    Ok(out + rest)
}

fn clause_for(verb: char, precision: usize, value: &Val, meter: &Meter) -> Result<String> {
    let whole = match value {
        Int(whole) => Some(i128::from(*whole)),
        Uint(whole) => Some(i128::from(*whole)),
        Val::Zero => Some(0),
        _ => None,
    };
    let double = match value {
        Double(n) => Some(*n),
        Val::Zero => Some(0.0),
        Str(word) if ["NaN", "Infinity", "-Infinity"].contains(&&**word) => word.parse().ok(),
        _ => None,
    };
    let (sign, size) = (if whole < Some(0) { "-" } else { "" }, whole.unwrap_or_default().abs());
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    Ok(match (verb, value) {
        ('s', Val::List(_) | Val::Map(_) | Val::Null | Val::Type(_)) => literal(value, meter)?,
        ('s', _) => shown(value)?,
        ('X', _) => clause_for('x', precision, value, meter)?.to_uppercase(),
        ('d', _) if whole.is_some() => format!("{sign}{size}"),
        ('x', _) if whole.is_some() => format!("{sign}{size:x}"),
        ('o', _) if whole.is_some() => format!("{sign}{size:o}"),
        ('b', _) if whole.is_some() => format!("{sign}{size:b}"),
        ('b', Val::Bool(on)) => u8::from(*on).to_string(),
        ('x', Str(text)) => hex(text.as_bytes()),
        ('x', Val::Bytes(bytes)) => hex(bytes),
        ('f' | 'e', _) if let Some(n) = double => match verb {
            _ if !n.is_finite() => n.to_string().replace("inf", "∞"),
            'f' => in_thousands(&format!("{n:.precision$}")),
            _ => scientific(n),
        },
        _ => return Err(error("a format does not fit its argument")),
    })
}

/// The server prints numbers for American readers.
fn in_thousands(number: &str) -> String {
    let (first, mut text) = (usize::from(number.starts_with('-')), number.to_owned());
    let end = number.find('.').unwrap_or(number.len());
    (first + 1..end).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    text
}

/// It has six places whatever the precision.
fn scientific(n: f64) -> String {
    let plain = format!("{n:.6e}");
    let (digits, power) = plain.split_once('e').unwrap_or_default();
    let raised = |one: char| "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth("-0123456789".find(one)?);
    let padded = format!("{}{:0>2}", if power.starts_with('-') { "-" } else { "" }, power.trim_start_matches('-'));
    format!("{digits}×10{}", padded.chars().filter_map(raised).collect::<String>())
}

/// As an item of a list or map is shown.
fn literal(value: &Val, meter: &Meter) -> Result<String> {
    meter.charge(1 + value.weight())?;
    Ok(match value {
        Val::Null => "null".to_owned(),
        Val::Type(name) => (*name).to_owned(),
        Str(text) => quoted(text),
        Val::Bytes(_) => format!("b{}", quoted(&shown(value)?)),
        Double(n) if n.is_finite() => format!("{n:.6}"),
        Double(_) => quoted(&shown(value)?),
        Val::Duration(_) => format!("duration({})", quoted(&shown(value)?)),
        Val::Timestamp(..) => format!("timestamp({})", quoted(&shown(value)?)),
        Val::List(list) => {
            format!("[{}]", list.iter().map(|item| literal(&item?, meter)).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Val::Map(map) => {
            let entry = |(key, value): (Val, Val)| Ok((literal(&key, meter)?, literal(&value, meter)?));
            let mut entries = map.entries()?.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
            entries.sort();
            format!("{{{}}}", Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}:{value}"))).join(", "))
        }
        _ => shown(value)?,
    })
}
