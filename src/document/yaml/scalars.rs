//! Decides whether a scalar is null, a boolean, a number or a string.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Number, Value};

use crate::document::event::{Scalar, Style};

/// The rules for scalars without quotes. They differ in what a bare `no`, `on` or `010` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yaml {
    /// As kubectl and Helm read it, with go-yaml. Even a key is a boolean or a number first, so `on` becomes `"true"`.
    Kubectl,
    /// The same for values, but a key keeps its spelling. It is for files that never reach those programs.
    V1_1,
    V1_2,
    /// Each scalar but null is a string, so that a version such as `1.10` keeps its spelling.
    Untyped,
}

const CORE_TAG_PREFIX: &str = "tag:yaml.org,2002:";

/// The value of a scalar, or why it has none.
pub fn resolve(scalar: Scalar, version: Yaml) -> Result<Value, &'static str> {
    let text = scalar.text.as_str();
    let tag = scalar.tag.as_deref().map(|tag| tag.strip_prefix(CORE_TAG_PREFIX).unwrap_or(tag));
    let typed = match tag {
        Some("str" | "timestamp" | "!") => None,
        Some("binary") => Some(binary(text).ok_or("a !!binary value must be the base64 of UTF-8 text")?),
        Some("null") if is_null(text) => Some(Value::Null),
        Some("null") => return Err("a !!null value must be empty"),
        Some("bool") => Some(boolean(text.trim(), version).ok_or("a !!bool value must be true or false")?),
        Some("int") => Some(integer(text.trim(), version)?.ok_or("an !!int value must be an integer")?),
        Some("float") => {
            let whole = integer(text.trim(), version).ok().flatten().and_then(|whole| whole.as_f64());
            Some(whole.map(Value::from).or_else(|| float(text.trim())).ok_or("a !!float value must be a number")?)
        }
        // An application's own tag, such as `!Ref`, says nothing about the type. To kubectl it makes a string.
        Some(_) if version == Yaml::Kubectl => None,
        _ if scalar.style != Style::Plain => None,
        _ if is_null(text) => Some(Value::Null),
        _ if version == Yaml::Untyped => None,
        _ => match boolean(text, version) {
            Some(boolean) => Some(boolean),
            None => number(text, version)?,
        },
    };
    match typed {
        Some(Value::String(_)) if version == Yaml::Kubectl && tag != Some("binary") => {
            Err("JSON has no infinity and no NaN, so put it in quotes")
        }
        typed => Ok(typed.unwrap_or(Value::String(scalar.text))),
    }
}

/// What kubectl makes of a key without quotes, if that is not the key as it is written.
pub fn respelled_key(key: &str) -> Option<String> {
    let value = boolean(key, Yaml::Kubectl).or_else(|| go_number(key))?;
    let spelled = match value.as_f64().filter(|_| value.is_f64()) {
        // Go's shortest form of a 32-bit float.
        Some(float) if float != 0.0 && !(1e-4..1e6).contains(&float.abs()) => {
            let scientific = format!("{:e}", float as f32);
            let (digits, exponent) = scientific.split_once('e')?;
            format!("{digits}e{:+03}", exponent.parse::<i32>().ok()?)
        }
        Some(float) => (float as f32).to_string(),
        None => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    };
    (spelled != key).then_some(spelled)
}

pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

fn boolean(text: &str, version: Yaml) -> Option<Value> {
    match text {
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ if version == Yaml::V1_2 => None,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false.into()),
        _ => None,
    }
}

fn number(text: &str, version: Yaml) -> Result<Option<Value>, &'static str> {
    if version != Yaml::V1_2 {
        return Ok(go_number(text));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Ok(None);
    }
    Ok(integer(text, version)?.or_else(|| float(text)))
}

/// go-yaml drops all underscores, and tries as a float what is no integer. So `09` is 9, although `010` is 8.
/// See `resolve` in <https://github.com/go-yaml/yaml/blob/v2/resolve.go>.
fn go_number(text: &str) -> Option<Value> {
    let plain = match text.bytes().next()? {
        b'0'..=b'9' | b'+' | b'-' if text.contains('_') => Cow::Owned(text.replace('_', "")),
        b'0'..=b'9' | b'+' | b'-' | b'.' => Cow::Borrowed(text),
        _ => return None,
    };
    let is_finite = |number: &Value| number.is_number() || plain.contains(['n', 'N']);
    let as_float = || {
        let number = float(&plain).filter(is_finite)?;
        let whole = plain.parse::<i64>().ok().filter(|whole| whole.unsigned_abs() < 1 << f64::MANTISSA_DIGITS);
        Some(whole.map_or(number, Value::from))
    };
    integer(&plain, Yaml::V1_1).ok().flatten().or_else(as_float)
}

/// Decimal, `0x`, `0o` and `0b`, and in YAML 1.1 `0644`. Single underscores may stand between the digits.
fn integer(text: &str, version: Yaml) -> Result<Option<Value>, &'static str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] if version == Yaml::V1_2 => return Ok(None),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    let is_group_of_digits = |group: &str| !group.is_empty() && group.chars().all(|digit| digit.is_digit(radix));
    if !digits.split('_').all(is_group_of_digits) {
        return Ok(None);
    }
    let Ok(magnitude) = i128::from_str_radix(&digits.replace('_', ""), radix) else { return Ok(None) };
    let signed = if text.starts_with('-') { -magnitude } else { magnitude };
    let number = Number::from_i128(signed).ok_or("an integer must fit in 64 bits, or stand in quotes")?;
    Ok(Some(number.into()))
}

/// JSON has no infinity and no NaN, so those become strings.
fn float(text: &str) -> Option<Value> {
    let infinity = || Some(if text.starts_with('-') { "-.inf" } else { ".inf" }.into());
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" => infinity(),
        ".nan" | ".NaN" | ".NAN" if text.starts_with('.') => Some(".nan".into()),
        // Rust would also take `inf` and `nan`.
        unsigned if unsigned.starts_with(char::is_alphabetic) => None,
        _ => Number::from_f64(text.parse().ok()?).map(Value::Number).or_else(infinity),
    }
}

fn binary(text: &str) -> Option<Value> {
    let encoded: String = text.split_ascii_whitespace().collect();
    String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok().map(Value::String)
}
