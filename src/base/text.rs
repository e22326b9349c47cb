//! Keeps text from a spec inert where it is shown, and words counts.

use sha2::{Digest, Sha256};

/// Markdown that reads as the given text, on one line, also inside a table cell.
pub fn markdown(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 16);
    for c in text.trim().chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => out.extend(['\\', c]),
            '-' | '+' | '=' if out.is_empty() => out.extend(['\\', c]),
            c if c.is_control() => out.push(' '),
            c => out.push(c),
        }
    }
    out
}

/// A Markdown code span. Text that could end the span or its table cell is shown as plain text.
pub fn markdown_code(text: &str) -> String {
    if text.is_empty() || text.contains(|c: char| c.is_control() || "`\\<".contains(c)) {
        markdown(text)
    } else {
        format!("`{}`", text.replace('|', "\\|"))
    }
}

/// Text without the control characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { '\u{fffd}' } else { c }).collect()
}

/// The words of a text on one line.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

pub fn one_word(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 kind", "2 kinds".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: &[T], most: usize) -> String {
    let shown = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Six hex digits that depend on the text alone, to tell apart names that would be the same.
pub fn fingerprint(text: &str) -> String {
    sha256_hex(text.as_bytes())[..6].to_owned()
}

/// The candidate that a misspelt word was most likely meant to be.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let (word, most) = (word.to_lowercase(), (word.len() / 3).clamp(1, 4));
    let alike = candidates.into_iter().filter(|one| one.len().abs_diff(word.len()) <= most);
    let distances = alike.map(|one| (strsim::osa_distance(&word, &one.to_lowercase()), one));
    distances.filter(|(distance, _)| *distance <= most).min().map(|(_, one)| one)
}

/// The few candidates that are most like a word, however far they are.
pub fn likest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> String {
    let mut all: Vec<(usize, &str)> =
        candidates.into_iter().map(|one| (strsim::osa_distance(word, one), one)).collect();
    all.sort();
    all.dedup();
    match Vec::from_iter(all.iter().take(5).map(|(_, one)| *one)).join(", ") {
        names if names.is_empty() => "it has none".to_owned(),
        names => format!("the nearest are {names}"),
    }
}
