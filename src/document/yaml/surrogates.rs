//! Escaped surrogate pairs, such as `"\ud83d\ude00"`. JSON and YAML 1.2 have them, and libyaml refuses them.

use std::{borrow::Cow, ops::Range};

const PAIR_LENGTH: usize = r"\ud83d\ude00".len();

/// The place of each pair in a text, and the character that it stands for. Only in double quotes is that its meaning.
pub fn find_pairs(text: &str) -> Vec<(Range<usize>, char)> {
    let is_escaped = |at: usize| text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
    let pair_at = |at: usize| {
        let units = [code_unit(text.get(at..)?)?, code_unit(text.get(at + PAIR_LENGTH / 2..)?)?];
        let character = char::decode_utf16(units).next()?.ok()?;
        (character.len_utf16() == 2 && !is_escaped(at)).then_some((at..at + PAIR_LENGTH, character))
    };
    text.match_indices('\\').filter_map(|(at, _)| pair_at(at)).collect()
}

/// The number in a leading `\uXXXX`.
fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok()
}

/// A text of the same length and structure, in which other escapes stand for the pairs.
pub fn masked<'t>(text: &'t str, pairs: &[(Range<usize>, char)]) -> Cow<'t, str> {
    let mut masked = Cow::Borrowed(text);
    for (bytes, _) in pairs {
        masked.to_mut().replace_range(bytes.clone(), r"\u0000\u0000");
    }
    masked
}
