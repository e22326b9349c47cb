//! Strings, numbers and booleans to try, the plainest first.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::{Value, json};

use super::hints::Hints;
use crate::{
    evaluate::re2,
    model::{Format, Types},
};

const TEXTS: [&str; 12] = ["a", "b", "", "A", "1", "a-b", "a.b", "/a", "a b", "é", "example.com/a", "1s"];

pub fn scalars(types: Types, hints: &Hints) -> Vec<Value> {
    let mut all = hints.values.clone();
    if types.contains(Types::STRING) {
        let patterns: Vec<Hir> = hints
            .patterns
            .iter()
            .filter_map(|pattern| regex_syntax::parse(&re2::for_rust(pattern).ok()?).ok())
            .collect();
        let mut texts: Vec<String> = hints.formats.iter().map(|format| example(*format).to_owned()).collect();
        texts.extend(patterns.iter().flat_map(|pattern| [1, 0].map(|length| matching(pattern, 0, length))));
        texts.extend(TEXTS.map(str::to_owned));
        for length in &hints.sizes {
            texts.push("a".repeat(*length));
            texts.extend(patterns.iter().map(|pattern| matching(pattern, 0, *length)));
        }
        texts.extend(
            patterns.iter().flat_map(|pattern| {
                (1..8).flat_map(move |choice| [0, 6].map(|length| matching(pattern, choice, length)))
            }),
        );
        all.extend(texts.into_iter().map(Value::from));
    }
    all.extend([
        json!(1),
        json!(0),
        json!(-1),
        json!(2),
        json!(7),
        json!(0.5),
        json!(100_000),
        json!(true),
        json!(false),
    ]);
    let mut seen = foldhash::HashSet::default();
    all.retain(|value| !value.is_null() && types.contains(Types::of(value)) && seen.insert(value.to_string()));
    all
}

/// A text that the pattern matches, as near to the length as it allows. `choice` picks among alternatives.
fn matching(pattern: &Hir, choice: usize, length: usize) -> String {
    let write = |mut spare| {
        let mut text = String::new();
        spell(pattern, choice, &mut spare, &mut text);
        text
    };
    // A second time, since the alternative that grows may start shorter than the first.
    let missing = |spare| length.saturating_sub(write(spare).chars().count());
    write(missing(0) + missing(missing(0)))
}

fn spell(pattern: &Hir, choice: usize, spare: &mut usize, out: &mut String) {
    match pattern.kind() {
        _ if out.len() > 20_000 => {}
        HirKind::Literal(literal) => out.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let usual: Vec<char> = "a1A-._/:* é"
                .chars()
                .filter(has)
                .chain(class.iter().map(|range| range.end()).filter(char::is_ascii_graphic))
                .collect();
            out.extend(usual.get(choice % usual.len().max(1)).copied().or_else(|| Some(class.iter().next()?.start())));
        }
        HirKind::Capture(group) => spell(&group.sub, choice, spare, out),
        HirKind::Concat(parts) => parts.iter().for_each(|part| spell(part, choice, spare, out)),
        HirKind::Alternation(arms) => {
            // To grow, it needs an alternative that can.
            let longest = arms.iter().max_by_key(|arm| arm.properties().maximum_len().unwrap_or(usize::MAX));
            longest
                .filter(|_| *spare > 0 && choice == 0)
                .or(arms.get(choice % arms.len()))
                .into_iter()
                .for_each(|arm| spell(arm, choice, spare, out));
        }
        HirKind::Repetition(repeat) => {
            (0..repeat.min).for_each(|_| spell(&repeat.sub, choice, spare, out));
            let least = repeat.sub.properties().minimum_len().unwrap_or(1).max(1);
            for _ in repeat.min..repeat.max.unwrap_or(u32::MAX) {
                let Some(rest) = spare.checked_sub(least) else { break };
                *spare = rest;
                spell(&repeat.sub, choice, spare, out);
            }
        }
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}

fn example(format: Format) -> &'static str {
    match format {
        Format::Int32 | Format::Quantity => "1",
        Format::GoBytes | Format::Byte => "YQ==",
        Format::GoTime | Format::DateTime => "2024-01-02T03:04:05Z",
        Format::BsonObjectId => "0123456789abcdef01234567",
        Format::Cidr => "192.0.2.0/24",
        Format::CreditCard => "4111111111111111",
        Format::Date => "2024-01-02",
        Format::Duration => "1s",
        Format::Email => "a@example.com",
        Format::HexColor => "#fff",
        Format::Hostname => "example.com",
        Format::Ipv4 => "192.0.2.1",
        Format::Ipv6 => "2001:db8::1",
        Format::Isbn | Format::Isbn10 => "0000000000",
        Format::Isbn13 => "0000000000000",
        Format::Mac => "02:00:00:00:00:01",
        Format::RgbColor => "rgb(0,0,0)",
        Format::Ssn => "000-00-0000",
        Format::Uri => "https://example.com",
        Format::Uuid3 => "00000000-0000-3000-8000-000000000000",
        Format::Uuid | Format::Uuid4 => "00000000-0000-4000-8000-000000000000",
        Format::Uuid5 => "00000000-0000-5000-8000-000000000000",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_matches_its_pattern_and_has_the_length_that_was_asked_for() {
        for pattern in [r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z]+)*$", r"^(Same|v\d+)$", r"^\p{L}{2,}%$"] {
            let text = matching(&regex_syntax::parse(&re2::for_rust(pattern).unwrap()).unwrap(), 0, 64);
            assert!(re2::compile(pattern).unwrap().is_match(&text) && text.chars().count() == 64, "{pattern}: {text}");
        }
    }
}
