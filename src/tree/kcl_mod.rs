//! Updates our keys in a `kcl.mod`, and leaves the user's keys, comments and order alone.

use std::path::Path;

use toml_edit::{DocumentMut, Item};

use crate::{
    error::{Error, Result},
    files,
};

/// `previous` and `next` are the file as we generated it last time and now.
pub fn merge(path: &Path, current: &[u8], previous: &str, next: &[u8]) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let parse = |bytes| {
        let text = files::decode(&name, bytes)?;
        text.parse::<DocumentMut>()
            .map_err(|error| Error::new(&name, error, "fix the file, or delete it to have a new one made"))
    };
    if current == previous.as_bytes() {
        return Ok(next.to_vec());
    }
    let (mut merged, previous, next) =
        (parse(current)?, previous.parse::<DocumentMut>().unwrap_or_default(), parse(next)?);
    let before = merged.to_string();
    for (table, key, value) in entries(&previous).filter(|(table, key, _)| get(&next, table, key).is_none()) {
        if get(&merged, table, key).is_some_and(|now| same(now, value)) {
            merged[table].as_table_like_mut().map(|table| table.remove(key));
        }
    }
    for (table, key, value) in entries(&next) {
        // An edition that the user chose stays.
        let is_chosen = |now| key == "edition" && !get(&previous, table, key).is_some_and(|ours| same(now, ours));
        if !get(&merged, table, key).is_some_and(|now| same(now, value) || is_chosen(now)) {
            if merged.get(table).is_none_or(|found| !found.is_table_like()) {
                merged.insert(table, toml_edit::table());
            }
            let comment = get(&merged, table, key).and_then(Item::as_value).map(|now| now.decor().clone());
            merged[table][key] = value.clone();
            if let (Some(comment), Some(new)) = (comment, merged[table][key].as_value_mut()) {
                *new.decor_mut() = comment;
            }
        }
    }
    let after = merged.to_string();
    Ok(if after == before { current.to_vec() } else { after.into() })
}

fn entries(document: &DocumentMut) -> impl Iterator<Item = (&str, &str, &Item)> {
    let tables = document.iter().filter_map(|(name, item)| Some((name, item.as_table_like()?)));
    tables.flat_map(|(name, table)| table.iter().map(move |(key, value)| (name, key, value)))
}

fn get<'d>(document: &'d DocumentMut, table: &str, key: &str) -> Option<&'d Item> {
    document.get(table)?.as_table_like()?.get(key)
}

/// Whether `now` says all that `ours` does. kpm adds a `version` to a dependency's table.
fn same(now: &Item, ours: &Item) -> bool {
    match (now.as_table_like(), ours.as_table_like()) {
        (Some(now), Some(ours)) => ours.iter().all(|(key, value)| now.get(key).is_some_and(|found| same(found, value))),
        _ if now.is_str() => now.as_str() == ours.as_str(),
        _ => now.to_string().trim() == ours.to_string().trim(),
    }
}
