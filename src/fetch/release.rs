//! `k8s:1.36`: upstream's swagger for a release, downloaded once.

use std::{fs, path::Path};

use url::Url;

use super::{
    Fetched, cache,
    download::{self, Body},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        origin::Origin,
        version::Version,
    },
    document::{Bundle, Input, shown},
    io::{files, variable},
    oci::Access,
};

const MIRROR_VARIABLE: &str = "KCL_EXPORT_K8S_MIRROR";
const UPSTREAM: &str = "https://raw.githubusercontent.com/kubernetes/kubernetes";
const FILE: &str = "swagger.json";
/// Tells an altered copy from the download. A CRC is enough for accidents, and costs every run far less than SHA-256.
const CHECKSUM_FILE: &str = "swagger.json.crc32";
/// A mirror that answers every path must not keep us asking.
const MOST_STEPS: u32 = 40;
/// How many releases in a row a mirror may lack before we stop looking for later ones.
const WIDEST_GAP: u32 = 12;

/// `may_download` and `accept`, which sees the bytes, can each stop it.
pub fn fetch<T>(
    release: &Version,
    access: &Access,
    may_download: impl Fn() -> Result<()>,
    accept: impl Fn(&[u8]) -> Result<()>,
    read: impl Fn(Fetched) -> Result<T>,
) -> Result<T> {
    let tag = tag(release);
    let read = |name: String, bytes: Vec<u8>| {
        accept(&bytes)?;
        let origin = Origin {
            address: "https://github.com/kubernetes/kubernetes".to_owned(),
            version: Some(tag.clone()),
            license: Some("Apache-2.0".to_owned()),
            ..Origin::default()
        };
        read(Fetched {
            revision: Some(release.to_string()),
            is_release: true,
            origin: Some(origin),
            ..Bundle::File(Input::named(name, bytes)).into()
        })
    };
    let cache = cache::folder().map(|cache| cache.join("k8s").join(&tag));
    if let Some(Ok(found)) = cache.as_deref().and_then(intact).map(|bytes| read(format!("k8s:{release}"), bytes)) {
        return Ok(found);
    }
    may_download()?;
    let (url, advice) = (url(&tag)?, format!("check that Kubernetes {tag} exists, and {MIRROR_VARIABLE} if it is set"));
    let bytes = download::get(&url, access, Body::Decoded, &advice)?;
    let found = read(shown(&url), bytes.clone())?;
    if let Some(folder) = cache {
        let store = |name: &str, contents: &[u8]| files::replace(&folder.join(name), &folder, contents);
        let _ = store(CHECKSUM_FILE, checksum(&bytes).as_bytes()).and_then(|()| store(FILE, &bytes));
    }
    Ok(found)
}

/// A copy without a checksum is taken as it is: earlier releases wrote none, and users may fill the cache by hand.
fn intact(folder: &Path) -> Option<Vec<u8>> {
    let bytes = files::read(&folder.join(FILE)).ok()?;
    fs::read_to_string(folder.join(CHECKSUM_FILE)).ok().is_none_or(|stated| stated == checksum(&bytes)).then_some(bytes)
}

fn checksum(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    format!("{:08x}\n", crc.sum())
}

/// The releases from this minor release on, written with as many numbers. A mirror has no list, so each is asked for.
pub fn available(first: &Version, access: &Access) -> Result<Vec<String>> {
    let [major, minor, patch] = [0, 1, 2].map(|index| first.number(index).unwrap_or(0));
    let exists = |minor: u32, patch: u32| {
        Ok(download::find(&url(&format!("v{major}.{minor}.{patch}"))?, access, Body::Skipped)?.is_some())
    };
    let minors = probe(minor, |minor| exists(minor, 0))?;
    if first.precision() == 2 {
        return Ok(minors.iter().map(|minor| format!("{major}.{minor}")).collect());
    }
    let mut found = Vec::new();
    for one in [minor].into_iter().chain(minors.into_iter().filter(|later| *later > minor)) {
        let patches = probe(if one == minor { patch } else { 0 }, |patch| exists(one, patch))?;
        found.extend(patches.iter().map(|patch| format!("{major}.{one}.{patch}")));
    }
    Ok(found)
}

fn probe(first: u32, exists: impl Fn(u32) -> Result<bool>) -> Result<Vec<u32>> {
    let mut found = Vec::new();
    for number in first..=first.saturating_add(MOST_STEPS) {
        if number - found.last().unwrap_or(&first) > WIDEST_GAP {
            break;
        }
        if exists(number)? {
            found.push(number);
        }
    }
    Ok(found)
}

/// A tag, not the release branch: what a tag holds never changes, so the cache never goes stale.
fn tag(release: &Version) -> String {
    format!("v{release}{}", if release.precision() == 2 { ".0" } else { "" })
}

fn url(tag: &str) -> Result<Url> {
    let base = variable(MIRROR_VARIABLE).unwrap_or_else(|| UPSTREAM.to_owned());
    let url = if base.contains("{tag}") {
        base.replace("{tag}", tag)
    } else {
        format!("{}/{tag}/api/openapi-spec/{FILE}", base.trim_end_matches('/'))
    };
    Url::parse(&url).map_err(|error| ErrorKind::Usage.error(MIRROR_VARIABLE, error, "set it to https://HOST/PATH"))
}
