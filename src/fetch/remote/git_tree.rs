//! The files at a path of a commit, straight from its objects. A checkout would run filters and change line endings.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Component, Path, PathBuf},
};

use crate::{
    base::{
        error::{ErrorKind, Result},
        limits, text,
    },
    document::has_extension,
    fetch::content::Content,
};

/// Runs git with arguments and an input.
type Run<'r> = &'r dyn Fn(&[&str], &[u8]) -> Result<Vec<u8>>;

const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
/// Links that are followed, which may form a cycle.
const MOST_LINKS: usize = 1_000;

struct Object {
    id: String,
    is_tree: bool,
    size: usize,
}

impl Object {
    /// From `ID TYPE SIZE`.
    fn parse(words: &[&str]) -> Option<Self> {
        let [id, kind @ ("blob" | "tree"), size] = words else { return None };
        Some(Self { id: (*id).to_owned(), is_tree: *kind == "tree", size: size.parse().ok()? })
    }
}

/// Also returns the paths that could not be followed: submodules, and links that lead into one or to nothing.
pub fn read(run: Run, place: &dyn Display, commit: &str, path: &str) -> Result<(Content, Vec<String>)> {
    // Links are followed inside the repository, and never out of it.
    let find = |path: &str| -> Result<Option<Object>> {
        let answer = run(&["cat-file", "--batch-check", "--follow-symlinks"], format!("{commit}:{path}\n").as_bytes())?;
        Ok(Object::parse(&Vec::from_iter(String::from_utf8_lossy(&answer).split_whitespace())))
    };
    let Some(top) = find(path)? else {
        let listing = String::from_utf8_lossy(&run(&["ls-tree", "-r", "-t", "-z", commit], b"")?).into_owned();
        let all = listing.split('\0').filter_map(|line| line.split_once('\t'));
        let holds_path =
            |(head, name): &(&str, &str)| head.starts_with(SUBMODULE_MODE) && Path::new(path).starts_with(name);
        if let Some((_, submodule)) = all.clone().find(holds_path) {
            let cause = format!("{submodule} is a submodule, and those are not fetched");
            return Err(ErrorKind::Usage.error(place, cause, "name the submodule's own repository"));
        }
        let advice = text::likest(path, all.map(|(_, name)| name));
        return Err(ErrorKind::Usage.error(place, format!("the repository has no path {path} there"), advice));
    };
    let mut unread = Vec::new();
    let (mut pending, mut blobs, mut links) = (vec![(PathBuf::new(), top, Vec::new())], Vec::new(), 0..MOST_LINKS);
    while let Some((at, object, mut around)) = pending.pop() {
        if !object.is_tree {
            blobs.push((at, object));
            continue;
        }
        let listing = String::from_utf8_lossy(&run(&["ls-tree", "-r", "-l", "-z", &object.id], b"")?).into_owned();
        around.push(object.id);
        for (head, name) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let [mode, kind, id, size] = Vec::from_iter(head.split_whitespace())[..] else { continue };
            let inner = at.join(name);
            let found = match mode {
                _ if name.contains('\n') || !inner.components().all(|part| matches!(part, Component::Normal(_))) => {
                    None
                }
                LINK_MODE if links.next().is_none() => return Err(too_large(place)),
                LINK_MODE => find(&Path::new(path).join(&inner).to_string_lossy().replace('\\', "/"))?,
                _ => Object::parse(&[id, kind, size]),
            };
            let may_be_source =
                inner.extension().is_none() || has_extension(&inner, &["yaml", "yml", "json", "proto", "tgz"]);
            if found.is_none() && (mode == SUBMODULE_MODE || mode == LINK_MODE && may_be_source) {
                unread.push(inner.to_string_lossy().replace('\\', "/"));
            }
            pending.extend(found.filter(|one| !around.contains(&one.id)).map(|one| (inner, one, around.clone())));
        }
    }
    if blobs.iter().map(|(_, blob)| blob.size as u64).sum::<u64>() > limits::INPUT_BYTES {
        return Err(too_large(place));
    }
    let all = run(
        &["cat-file", "--batch"],
        blobs.iter().map(|(_, blob)| format!("{}\n", blob.id)).collect::<String>().as_bytes(),
    )?;
    // Each is a line, its bytes and a line break.
    let (mut rest, mut files) = (&all[..], BTreeMap::new());
    for (at, blob) in blobs {
        let body = rest.splitn(2, |byte| *byte == b'\n').nth(1).unwrap_or_default();
        files.insert(at, body.get(..blob.size).unwrap_or_default().to_vec());
        rest = body.get(blob.size + 1..).unwrap_or_default();
    }
    Ok((files.remove(Path::new("")).map_or(Content::Tree(files), Content::File), unread))
}

fn too_large(place: &dyn Display) -> crate::base::error::Error {
    let cause = format!("is past the limit of {} MiB or {MOST_LINKS} links", limits::INPUT_BYTES / limits::MIB);
    ErrorKind::Limit.error(place, cause, "name the folder that holds the definitions, with //PATH")
}
