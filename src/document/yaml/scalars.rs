//! Decides whether a scalar is null, a boolean, a number or a string.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Number, Value};

use crate::document::event::{Scalar, Style};

/// The rules for scalars without quotes. They differ in what a bare `no`, `on` or `010` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yaml {
    /// As kubectl and Helm read it.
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
        // An application's own tag, such as `!Ref`, says nothing about the type.
        _ if scalar.style != Style::Plain => None,
        _ if is_null(text) => Some(Value::Null),
        _ if version == Yaml::Untyped => None,
        _ => match boolean(text, version) {
            Some(boolean) => Some(boolean),
            None => number(text, version)?,
        },
    };
    Ok(typed.unwrap_or(Value::String(scalar.text)))
}

pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

fn boolean(text: &str, version: Yaml) -> Option<Value> {
    let is_one_of = |words: [&str; 4]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match text {
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ if version == Yaml::V1_2 => None,
        _ if is_one_of(["true", "yes", "y", "on"]) => Some(true.into()),
        _ if is_one_of(["false", "no", "n", "off"]) => Some(false.into()),
        _ => None,
    }
}

fn number(text: &str, version: Yaml) -> Result<Option<Value>, &'static str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Ok(None);
    }
    if let Some(integer) = integer(text, version)? {
        return Ok(Some(integer));
    }
    // `09` looks like an octal number and is none. It is not tried again as a float.
    let looks_octal =
        version == Yaml::V1_1 && unsigned.starts_with('0') && unsigned.bytes().all(|byte| byte.is_ascii_digit());
    Ok(if looks_octal { None } else { float(text) })
}

/// Decimal, `0x`, `0o` and `0b`, and in YAML 1.1 `0644`. Single underscores may stand between the digits.
fn integer(text: &str, version: Yaml) -> Result<Option<Value>, &'static str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, mut digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] if version == Yaml::V1_2 => return Ok(None),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if radix != 10 && version != Yaml::V1_2 {
        digits = digits.strip_prefix('_').unwrap_or(digits);
    }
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
