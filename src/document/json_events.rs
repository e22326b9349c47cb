//! Where the values of a JSON text are. serde_json does not tell, and libyaml refuses some valid JSON, such as a
//! surrogate pair or a key of more than 1,024 bytes.

use serde::de::IgnoredAny;

use super::event::{Event, EventKind, Scalar, Style};

/// `None` unless the text is a stream of JSON values that starts with an object or an array.
pub fn json_events(text: &str) -> Option<impl Iterator<Item = Event>> {
    let is_json = text.trim_start().starts_with(['{', '['])
        && serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok());
    let mut end = 0;
    let next_event = move || {
        let start = end + text[end..].find(|character| !is_separator(character))?;
        let (kind, length) = first_token(&text[start..])?;
        end = start + length;
        Some(Event { kind, bytes: start..end, anchor: None })
    };
    is_json.then(|| std::iter::from_fn(next_event))
}

fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, ',' | ':')
}

/// The token that some valid JSON starts with, and its length.
fn first_token(json: &str) -> Option<(EventKind, usize)> {
    let scalar = |text, style| EventKind::Scalar(Scalar { text, style, tag: None, is_in_brackets: true });
    Some(match json.chars().next()? {
        '{' => (EventKind::MappingStart, 1),
        '[' => (EventKind::SequenceStart, 1),
        '}' | ']' => (EventKind::CollectionEnd, 1),
        '"' => {
            let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
            (scalar(strings.next()?.ok()?, Style::Quoted), strings.byte_offset())
        }
        _ => {
            let length = json.find(|next| is_separator(next) || "{}[]\"".contains(next)).unwrap_or(json.len());
            (scalar(json[..length].to_owned(), Style::Plain), length)
        }
    })
}
