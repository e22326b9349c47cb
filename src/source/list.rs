//! Cuts a `kind: List` into its items, so that a cluster's worth of CRDs is never one tree in memory.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::document::{self, Part};

/// kubectl and the API server both put `items` this early. Looking no further spares specs a second pass.
const HEAD: usize = 512;

/// `None` if the part is not laid out as a list. YAML items that share anchors will not parse one by one.
pub fn items<'t>(list: Part<'t>) -> Option<Vec<Part<'t>>> {
    let head = &list.text[..list.text.floor_char_boundary(HEAD)];
    let texts = if head.trim_start().starts_with('{') {
        head.contains("\"items\"").then(|| json_items(list.text))??
    } else {
        yaml_items(list, head.find("\nitems:")? + "\nitems:".len())?
    };
    let (mut counted, mut line) = (0, list.line);
    let part = |text: &'t str| {
        let start = text.as_ptr().addr() - list.text.as_ptr().addr();
        line += list.text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count();
        counted = start;
        Part { text, line }
    };
    Some(texts.into_iter().map(part).collect())
}

fn json_items(text: &str) -> Option<Vec<&str>> {
    #[derive(Deserialize)]
    struct List<'t> {
        kind: String,
        #[serde(borrow)]
        items: Vec<&'t RawValue>,
    }
    let list: List = serde_json::from_str(text).ok()?;
    document::is_list_kind(&list.kind).then(|| list.items.into_iter().map(RawValue::get).collect())
}

/// Each item keeps its dash, and so is a sequence of one.
fn yaml_items(list: Part<'_>, after_key: usize) -> Option<Vec<&str>> {
    let mut lines = list.text[after_key..].split_inclusive('\n');
    let mut end = after_key + lines.next().filter(|rest| rest.trim().is_empty())?.len();
    let first = &list.text[end..];
    let dash = format!("{}- ", &first[..first.len() - first.trim_start_matches(' ').len()]);
    let (start, mut cuts) = (end, Vec::new());
    for line in lines.take_while(|line| line.starts_with([' ', '#', '\r', '\n']) || line.starts_with(&dash)) {
        cuts.extend(line.starts_with(&dash).then_some(end));
        end += line.len();
    }
    let frame = [&list.text[..start], &list.text[end..]].concat();
    let frame = Part { text: &frame, line: list.line }.parse("").ok()?;
    let is_list = matches!(&frame[..], [only] if only["items"].is_null() && only["kind"].as_str().is_some_and(document::is_list_kind));
    let ends = cuts.iter().skip(1).chain([&end]);
    (is_list && cuts.first() == Some(&start))
        .then(|| cuts.iter().zip(ends).map(|(from, to)| &list.text[*from..*to]).collect())
}
