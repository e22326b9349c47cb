//! Strings as KCL source. Nothing in them is ever interpolated.

use std::fmt::Write;

pub fn string(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for (at, c) in text.char_indices() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '$' if !text[at..].starts_with("${") => out.push(c),
            c if c == '$' || c.is_control() || "\u{2028}\u{2029}\u{feff}".contains(c) => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            c => out.push(c),
        }
    }
    out.push('"');
    out
}

/// A raw string where that is safe, since patterns are full of backslashes.
pub fn pattern(text: &str) -> String {
    let is_plain = |c: char| c != '"' && !c.is_control();
    if text.chars().all(is_plain) && !text.ends_with('\\') && !text.contains("${") {
        format!("r\"{text}\"")
    } else {
        string(text)
    }
}

/// A JSON string that can stand inside a raw KCL string: it holds no `${`, and no character that ends a line.
pub fn push_json_string(text: &str, out: &mut String) {
    out.push('"');
    for (at, c) in text.char_indices() {
        match c {
            '\\' => out.push_str(r"\\"),
            '$' if !text[at..].starts_with("${") => out.push(c),
            c if c.is_control() || "$\u{2028}\u{2029}\u{feff}".contains(c) => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            '"' => out.push_str("\\\""),
            c => out.push(c),
        }
    }
    out.push('"');
}

/// Whether a literal type made of this string accepts the string.
pub fn can_be_a_type(text: &str) -> bool {
    text.chars().all(|c| matches!(c, ' '..='~') && !"\\\"".contains(c)) && !text.contains("${")
}
