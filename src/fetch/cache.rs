//! What has been fetched before. `docs/reference/sources.md` describes the layout.
//! Without a writable cache, as in many CI jobs, the only loss is a download on the next run.

use std::{fs, path::PathBuf, time::Duration};

use super::content::{Content, Pin};
use crate::{
    base::text::sha256_hex,
    io::{files, variable},
};

const CACHE_VARIABLE: &str = "KCL_EXPORT_CACHE_DIR";
const SOURCES: &str = "sources-v1";

pub fn folder() -> Option<PathBuf> {
    variable(CACHE_VARIABLE).map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("kcl-export")))
}

/// A lock can be edited, so its checksum is no path until it is seen to be one.
pub fn place_of(pin: &Pin) -> Option<PathBuf> {
    let hex = pin
        .checksum
        .strip_prefix("sha256:")
        .filter(|hex| hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some(folder()?.join(SOURCES).join("content").join(hex))
}

/// `None` if it is missing or damaged.
pub fn load(pin: &Pin) -> Option<Content> {
    Content::read(&place_of(pin)?).filter(|content| content.checksum() == pin.checksum)
}

pub fn store(pin: &Pin, content: &Content) -> Option<()> {
    let place = place_of(pin).filter(|_| load(pin).is_none())?;
    fs::create_dir_all(place.parent()?).ok()?;
    let staging = tempfile::tempdir_in(place.parent()?).ok()?;
    content.write(&staging.path().join("new")).ok()?;
    let _ = fs::rename(&place, staging.path().join("damaged"));
    fs::rename(staging.path().join("new"), place).ok()
}

/// What the name stood for when a server was last asked.
pub fn recall(name: &str) -> Option<Pin> {
    serde_json::from_slice(&fs::read(entry(name)?).ok()?).ok()
}

/// Whether a server was asked about the name within the last day.
pub fn is_recent(name: &str) -> bool {
    let age = entry(name).and_then(|path| path.metadata().ok()?.modified().ok()?.elapsed().ok());
    age.is_some_and(|age| age < Duration::from_secs(24 * 60 * 60))
}

pub fn remember(name: &str, pin: &Pin) -> Option<()> {
    let path = entry(name)?;
    files::replace(&path, path.parent()?, &serde_json::to_vec(pin).ok()?).ok()
}

fn entry(name: &str) -> Option<PathBuf> {
    Some(folder()?.join(SOURCES).join("names").join(sha256_hex(name.as_bytes()) + ".json"))
}
