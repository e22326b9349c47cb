//! Reads a file a few documents at a time, so that memory follows the largest document and not the file.

use std::cell::LazyCell;

use serde_json::Value;

use super::{
    entry::{Entry, Manifest, Role, add_entries},
    file::{ManifestFile, Purpose},
    unreadable::Unreadable,
};
use crate::{
    base::error::{Error, ErrorKind, Position, Result},
    document::{self, BadBytes, Document, Keep, Part, Positions, Yaml},
};

/// What the files are expected to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Kubernetes objects, which may stand in Lists or inside other documents.
    Objects,
    /// The same, with what kubectl passes over in silence passed over too: bytes that are not UTF-8, and what follows `...`.
    ObjectsAsApplied,
    /// The same as `Objects`, and every comment is in the text of some batch.
    ObjectsAndComments,
    /// Documents of one schema, such as a chart's values. Each is taken as it is.
    WholeDocuments(Yaml),
}

/// The documents that were parsed together. That is usually one document, or one item of a List.
pub struct Batch<'t> {
    pub part: Part<'t>,
    /// Where the text starts that kubectl does not read, if there is any.
    pub unread: Option<Position>,
    documents: Vec<Document<'t>>,
    reading: Reading,
    purpose: Purpose,
}

impl<'t> Batch<'t> {
    /// All that the text holds, with whatever stands beside the objects.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.documents.iter().map(|document| &document.value)
    }

    /// In the order in which they are written. A patch file has none.
    pub fn into_entries(self) -> Vec<Entry<'t>> {
        let mut entries = Vec::new();
        for document in self.documents {
            match (self.purpose, self.reading, Role::of(&document.value)) {
                (Purpose::Patch, ..) => {}
                (_, Reading::WholeDocuments(_), role) => entries.push(Entry { document, role }),
                // kustomize needs no `apiVersion` or `kind`. But Flux's Kustomization, an object, may be in such a file.
                (Purpose::Kustomization, _, Role::Other | Role::IncompleteObject) => {
                    entries.push(Entry { document, role: Role::Kustomization });
                }
                _ => add_entries(document, &mut entries),
            }
        }
        entries
    }

    /// Only the objects, unless each document is taken as it is.
    pub fn into_manifests(self) -> Vec<Manifest> {
        let (part, takes_all) = (self.part, matches!(self.reading, Reading::WholeDocuments(_)));
        let positions = LazyCell::new(|| Positions::of(part));
        let mut manifests = Vec::new();
        for Entry { document, role } in self.into_entries() {
            let gvk = match role {
                Role::Object(gvk) if !takes_all => Some(gvk),
                _ if takes_all => None,
                _ => continue,
            };
            let is_inside = document.path.0.len() > 1 && std::ptr::eq(document.part.text, part.text);
            let line = if is_inside { positions.of_value(&document.path).start.line } else { document.part.line };
            manifests.push(Manifest { file: document.part.file.clone(), line, gvk, value: document.value });
        }
        manifests
    }
}

/// Calls `handle` on each batch of a file, in parallel. `gather` then gets the results in the order of the file.
///
/// What does not parse goes to `gather` too. The error is for a file that cannot be opened or is past a limit.
pub fn read<T: Send>(
    file: &mut ManifestFile,
    reading: Reading,
    handle: impl Fn(Batch) -> T + Sync,
    mut gather: impl FnMut(Result<T, Unreadable>),
) -> Result<()> {
    let purpose = file.purpose;
    let bad_bytes = if reading == Reading::ObjectsAsApplied { BadBytes::Replaced } else { BadBytes::Refused };
    let mut past_a_limit = None;
    let outcome = file.each_chunk(bad_bytes, |chunk| {
        for result in read_chunk(chunk, purpose, reading, &handle) {
            match result {
                Err(Unreadable { limit: Some(error), .. }) => drop(past_a_limit.get_or_insert(error)),
                result => gather(result),
            }
        }
    });
    match past_a_limit.map_or(outcome, Err) {
        Err(not_text) if not_text.kind() == ErrorKind::Syntax => {
            gather(Err(Unreadable::new(&file.name, &not_text)));
            Ok(())
        }
        outcome => outcome,
    }
}

/// The same for the objects of a text that is in memory.
pub fn read_text<T: Send>(
    text: Part,
    purpose: Purpose,
    handle: impl Fn(Batch) -> T + Sync,
) -> Vec<Result<T, Unreadable>> {
    read_chunk(text, purpose, Reading::Objects, &handle)
}

fn read_chunk<T: Send>(
    chunk: Part,
    purpose: Purpose,
    reading: Reading,
    handle: &(impl Fn(Batch) -> T + Sync),
) -> Vec<Result<T, Unreadable>> {
    let (keep, version) = match reading {
        Reading::WholeDocuments(version) => (Keep::Lists, version),
        _ => (Keep::Everything, Yaml::Kubectl),
    };
    let is_parsed_by_item: fn(&str) -> bool = match reading {
        // A comment may stand outside all items.
        Reading::ObjectsAndComments if chunk.text.contains('#') => |_| false,
        // The items of a typed list, such as a `PodList`, take their kind from the list, and cannot be parsed alone.
        Reading::Objects | Reading::ObjectsAsApplied | Reading::ObjectsAndComments => |kind| kind == "List",
        Reading::WholeDocuments(_) => |_| false,
    };
    let parts = chunk.split();
    let results = document::read_parts(&parts, is_parsed_by_item, |part, _| {
        let (part, unread) = if reading == Reading::ObjectsAsApplied { up_to_end_marker(part) } else { (part, None) };
        Ok(handle(Batch { part, unread, documents: part.parse_as(keep, version)?, reading, purpose }))
    });
    let unreadable = |error: Error| {
        let line = error.position().map_or(chunk.line, |position| position.line);
        let part = parts[..parts.partition_point(|part| part.line <= line)].last().unwrap_or(&chunk);
        Unreadable::in_part(*part, &error)
    };
    results.into_iter().map(|result| result.map_err(unreadable)).collect()
}

/// kubectl cuts a file at each `---` and reads one document of each piece, so it never sees one that follows `...`.
fn up_to_end_marker(part: Part) -> (Part, Option<Position>) {
    let is_marker = |at: &usize| part.text[at + "\n...".len()..].starts_with(['\n', '\r', ' ']);
    let Some(end) = part.text.match_indices("\n...").map(|(at, _)| at).find(is_marker) else { return (part, None) };
    let mut rest = part.text[end + 1..].lines().skip(1).map(str::trim);
    let has_content = rest.any(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    if has_content {
        (Part { text: &part.text[..=end], ..part }, Some(part.position_at(end + 1)))
    } else {
        (part, None)
    }
}

/// Calls `handle` on the entries of each document that mentions one of the words. No other is parsed, and any fault in
/// the file is left for `read` to report.
pub fn scan<T: Send>(file: &mut ManifestFile, words: &[&str], handle: impl Fn(Vec<Entry>) -> Vec<T> + Sync) -> Vec<T> {
    let purpose = file.purpose;
    let is_mentioned = |part: &Part| words.iter().any(|word| part.text.contains(word));
    let found_in = |part: Part, _| {
        let documents = part.parse_as(Keep::Everything, Yaml::Kubectl)?;
        Ok(handle(Batch { part, unread: None, documents, reading: Reading::Objects, purpose }.into_entries()))
    };
    let mut found = Vec::new();
    let _ = file.each_chunk(BadBytes::Replaced, |chunk| {
        if is_mentioned(&chunk) {
            let parts: Vec<Part> = chunk.split().into_iter().filter(is_mentioned).collect();
            found
                .extend(document::read_parts(&parts, document::is_list_kind, found_in).into_iter().flatten().flatten());
        }
    });
    found
}
