//! Scalars as a person would write them in KCL, in spellings that the formatter leaves alone.

use std::fmt::Write;

use serde_json::{Number, Value};

use crate::kcl::literal;

pub fn write(value: &Value, out: &mut String) {
    match value {
        Value::String(text) => write_string(text, out),
        Value::Number(number) => write_number(number, out),
        Value::Bool(true) => out.push_str("True"),
        Value::Bool(false) => out.push_str("False"),
        _ => out.push_str("None"),
    }
}

pub fn has_several_lines(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains('\n'))
}

/// The code for a number beyond 64-bit integers, which Kubernetes reads as a float: its digits times a power of two.
/// The formatter would turn a literal into an integer that does not parse, and any key `float` would hide that builtin.
pub fn large_number(number: &Number) -> Option<String> {
    let float = number.as_f64().filter(|float| !number.is_i64() && float.abs() >= -(i64::MIN as f64))?;
    let (mut digits, mut exponent) = (float, 0);
    while digits % 2.0 == 0.0 {
        (digits, exponent) = (digits / 2.0, exponent + 1);
    }
    Some(format!("{} * 0.5 ** -{exponent}", digits as i64))
}

fn write_number(number: &Number, out: &mut String) {
    let _ = match (number.as_i64(), number.as_f64().unwrap_or_default()) {
        // The digits of this one are no integer without their sign.
        (Some(i64::MIN), _) => write!(out, "{} - 1", i64::MIN + 1),
        (Some(whole), _) => write!(out, "{whole}"),
        // kubectl too sends `1.0` as `1`.
        (None, 0.0) => write!(out, "0"),
        (None, float) => write!(out, "{float}"),
    };
}

fn write_string(text: &str, out: &mut String) {
    let is_plain = |c: char| !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}');
    let is_visible = text.chars().all(|c| is_plain(c) || matches!(c, '\n' | '\t'));
    // Scripts and patterns read best in a raw string, where nothing needs an escape.
    let prefix = if text.contains('\\') || text.contains("${") { "r" } else { "" };
    let can_be_raw = is_visible && !text.ends_with('\\');
    // In triple quotes, KCL 0.13 drops a first line break and the indentation that all lines share.
    if !text.contains('\n') || text.starts_with(char::is_whitespace) {
        match ['"', '\''].into_iter().find(|quote| !text.contains(*quote)) {
            Some(quote) if can_be_raw && !text.contains(['\t', '\n']) => {
                out.push_str(&format!("{prefix}{quote}{text}{quote}"))
            }
            _ => out.push_str(&literal::string(text)),
        }
        return;
    }
    if !prefix.is_empty() && can_be_raw && !text.contains("\"\"\"") && !text.ends_with('"') {
        return out.extend(["r\"\"\"", text, "\"\"\""]);
    }
    out.push_str("\"\"\"\\\n");
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '\\' => out.push_str("\\\\"),
            // Three in a row would end the string, and so would one before the closing three.
            '"' if rest.is_empty() || rest.starts_with("\"\"") => out.push_str("\\\""),
            '$' if rest.starts_with('{') => out.push_str("\\u0024"),
            '\r' => out.push_str("\\r"),
            c if is_plain(c) || matches!(c, '\n' | '\t') => out.push(c),
            c => out.push_str(&format!("\\u{:04x}", u32::from(c))),
        }
    }
    out.push_str("\"\"\"");
}
