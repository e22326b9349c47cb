//! `kcl.mod`: what it says, and updating our keys in it while the user's keys, comments and order stay.

use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::tree::with_line_feeds;
use crate::{
    base::{
        error::{ErrorKind, Position, Result},
        version::Version,
    },
    document::decode,
};

/// What publishing needs of a `kcl.mod`.
#[cfg(feature = "oci")]
#[derive(Debug, Clone)]
pub struct KclMod {
    pub name: String,
    pub version: String,
    pub description: String,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// The dependencies that are a path on this machine.
    pub local_dependencies: Vec<String>,
}

#[cfg(feature = "oci")]
impl KclMod {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (document, place) = (parse(path, bytes)?, path.display());
        let text = |key: &str| Some(get(&document, "package", key)?.as_str()?.to_owned());
        let missing = |key| ErrorKind::Syntax.error(&place, format!("[package] has no {key}"), "add it, in quotes");
        let (name, version) =
            (text("name").ok_or_else(|| missing("name"))?, text("version").ok_or_else(|| missing("version"))?);
        check_name(&name).and(check_version(&version)).map_err(|error| error.within(&place))?;
        let [include, exclude] = ["include", "exclude"].map(|key| {
            let listed = get(&document, "package", key).and_then(Item::as_array).into_iter().flatten();
            listed.filter_map(|pattern| Some(pattern.as_str()?.to_owned())).collect()
        });
        let local = entries(&document).filter(|(table, _, one)| *table == "dependencies" && one.get("path").is_some());
        let local_dependencies = local.map(|(_, key, _)| key.to_owned()).collect();
        Ok(Self {
            name,
            version,
            description: text("description").unwrap_or_default(),
            include,
            exclude,
            local_dependencies,
        })
    }
}

/// The name in a module's `kcl.mod`.
pub fn name_in(path: &Path, bytes: &[u8]) -> Result<String> {
    let document = parse(path, bytes)?;
    let name = get(&document, "package", "name").and_then(Item::as_str);
    let name =
        name.ok_or_else(|| ErrorKind::Syntax.error(path.display(), "[package] has no name", "add it, in quotes"))?;
    check_name(name).map_err(|error| error.within(path.display()))?;
    Ok(name.to_owned())
}

/// The `kcl.mod` of a user's program. Each dependency is a name and a folder.
pub fn of_program(name: &str, dependencies: &[(&str, String)]) -> String {
    let quoted = |text: &str| toml_edit::Value::from(text).to_string();
    let mut text = format!("[package]\nname = {}\nedition = \"v0.11.2\"\nversion = \"0.1.0\"\n", quoted(name));
    if !dependencies.is_empty() {
        text += "\n[dependencies]\n";
        text.extend(dependencies.iter().map(|(name, folder)| format!("{name} = {{ path = {} }}\n", quoted(folder))));
    }
    text
}

/// The file with another version, and all else as it was.
#[cfg(feature = "oci")]
pub fn with_version(path: &Path, bytes: &[u8], version: &str) -> Result<Vec<u8>> {
    let mut document = parse(path, bytes)?;
    if let Some(stated) = document.get_mut("package").and_then(|package| package.get_mut("version")?.as_value_mut()) {
        let comment = stated.decor().clone();
        *stated = version.into();
        *stated.decor_mut() = comment;
    }
    Ok(document.to_string().into())
}

pub fn check_name(name: &str) -> Result<()> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_valid {
        return Ok(());
    }
    Err(ErrorKind::Usage.error(
        format!("the name {name:?}"),
        "cannot be imported in KCL",
        "start with a letter, and use letters, digits, _ and -",
    ))
}

pub fn check_version(version: &str) -> Result<()> {
    if Version::is_tag(version) {
        return Ok(());
    }
    Err(ErrorKind::Usage.error(
        format!("the version {version:?}"),
        "is not one that KCL can use as a tag",
        "write it like 1.36, 1.2.3 or 1.2.3-rc.1",
    ))
}

fn parse(path: &Path, bytes: &[u8]) -> Result<DocumentMut> {
    let name = path.to_string_lossy();
    let text = decode(&name, bytes)?;
    text.parse().map_err(|error: toml_edit::TomlError| {
        let position = Position::of_offset(&name, &text, error.span().map_or(0, |span| span.start));
        let advice = "fix the TOML, or delete the file to have a new one made";
        ErrorKind::Syntax.error_at(position, error.message(), advice).caused_by(error)
    })
}

/// `previous` and `next` are the file as we generated it last time and now.
pub fn merge(path: &Path, current: &[u8], previous: &str, next: &[u8]) -> Result<Vec<u8>> {
    if *with_line_feeds(current) == *previous.as_bytes() {
        return Ok(next.to_vec());
    }
    let (mut merged, next) = (parse(path, current)?, parse(path, next)?);
    let previous = parse(path, previous.as_bytes()).unwrap_or_default();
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
