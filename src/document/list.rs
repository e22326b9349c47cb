//! Cuts a `kind: List` into its items, so that a cluster's worth of CRDs is never one tree in memory.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    parse::{self, Keep},
    stream::Part,
};
use crate::base::{error::Result, progress, threads};

/// kubectl and the API server both put `items` this early. Looking no further spares specs a second pass.
const HEAD: usize = 512;
/// Enough to be worth a progress bar.
const MANY_PARTS: usize = 100;

/// Calls `read` on each part in parallel, or on each item if the only part is a list of a kind that `is_list`
/// takes. It also gets their count.
pub fn read_parts<'t, T: Send>(
    parts: &[Part<'t>],
    is_list: fn(&str) -> bool,
    read: impl Fn(Part<'t>, usize) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let each = |parts: &[Part<'t>]| {
        let advance = (parts.len() >= MANY_PARTS).then(|| progress::items("Reading", parts.len()));
        threads::map(parts, |part| {
            let result = read(*part, parts.len());
            if let Some(advance) = &advance {
                advance(1);
            }
            result
        })
    };
    let by_item = if let [only] = parts { items(*only, is_list).map(|items| each(&items)) } else { None };
    // Items that share anchors do not parse one by one.
    let stand_alone = |all: &Vec<Result<T>>| !all.iter().any(|one| one.as_ref().is_err_and(parse::lacks_anchor));
    by_item.filter(stand_alone).unwrap_or_else(|| each(parts))
}

/// `None` if the part is not laid out as a list.
fn items(list: Part<'_>, is_list: fn(&str) -> bool) -> Option<Vec<Part<'_>>> {
    let head = &list.text[..list.text.floor_char_boundary(HEAD)];
    let texts = if head.trim_start().starts_with('{') {
        head.contains("\"items\"").then(|| json_items(list.text, is_list))??
    } else {
        yaml_items(list, head.find("\nitems:")? + "\nitems:".len(), is_list)?
    };
    Some(list.cut(texts))
}

fn json_items(text: &str, is_list: fn(&str) -> bool) -> Option<Vec<&str>> {
    #[derive(Deserialize)]
    struct List<'t> {
        kind: String,
        #[serde(borrow)]
        items: Vec<&'t RawValue>,
    }
    let list: List = serde_json::from_str(text).ok()?;
    is_list(&list.kind).then(|| list.items.into_iter().map(RawValue::get).collect())
}

/// Each item keeps its dash, and so is a sequence of one.
fn yaml_items(list: Part<'_>, after_key: usize, is_list: fn(&str) -> bool) -> Option<Vec<&str>> {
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
    let frame = Part { text: &frame, ..list }.parse(Keep::Everything).ok()?;
    let is_frame = |only: &serde_json::Value| only["items"].is_null() && only["kind"].as_str().is_some_and(is_list);
    let is_list = matches!(&frame[..], [only] if is_frame(&only.value));
    let ends = cuts.iter().skip(1).chain([&end]);
    (is_list && cuts.first() == Some(&start))
        .then(|| cuts.iter().zip(ends).map(|(from, to)| &list.text[*from..*to]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::split;

    /// For each piece that was parsed, its line or that of its fault.
    fn lines(items: &str) -> Vec<Result<usize, usize>> {
        let (file, text) = ("list.yaml".into(), format!("kind: List\nitems:\n{items}"));
        let results = read_parts(&split(&file, &text), parse::is_list_kind, |part, _| {
            part.parse(Keep::Everything).map(|_| part.line)
        });
        results.into_iter().map(|result| result.map_err(|error| error.position().unwrap().line)).collect()
    }

    #[test]
    fn one_bad_item_does_not_have_the_whole_list_parsed() {
        assert_eq!(lines("- a: 1\n- a: b: c\n- a: 3\n"), [Ok(3), Err(4), Ok(5)]);
    }

    #[test]
    fn items_that_share_an_anchor_are_parsed_together() {
        assert_eq!(lines("- a: &x 1\n- a: *x\n"), [Ok(1)]);
    }
}
