//! `k8s:1.36`: upstream's swagger for a release, downloaded once.

use url::Url;

use super::{
    Fetched, cache,
    download::{self, Encoding},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        version::Version,
    },
    document::{Bundle, Input, shown},
    io::{files, variable},
};

const MIRROR_VARIABLE: &str = "KCL_EXPORT_K8S_MIRROR";
const UPSTREAM: &str = "https://raw.githubusercontent.com/kubernetes/kubernetes";
const FILE: &str = "swagger.json";
/// A mirror that answers every path must not keep us asking.
const MOST_STEPS: usize = 40;

/// `may_download` and `accept`, which sees the bytes, can each stop it.
pub fn fetch<T>(
    release: &Version,
    may_download: impl Fn() -> Result<()>,
    accept: impl Fn(&[u8]) -> Result<()>,
    read: impl Fn(Fetched) -> Result<T>,
) -> Result<T> {
    let read = |name: String, bytes: Vec<u8>| {
        accept(&bytes)?;
        read(Fetched {
            revision: Some(release.to_string()),
            is_release: true,
            ..Bundle::File(Input::named(name, bytes)).into()
        })
    };
    let tag = tag(release);
    let cache = cache::folder().map(|cache| cache.join("k8s").join(&tag));
    if let Some(Ok(found)) =
        cache.as_ref().map(|folder| read(format!("k8s:{release}"), files::read(&folder.join(FILE))?))
    {
        return Ok(found);
    }
    may_download()?;
    let (url, advice) = (url(&tag)?, format!("check that Kubernetes {tag} exists, and {MIRROR_VARIABLE} if it is set"));
    let bytes = download::get(&url, Encoding::Decoded, &advice)?;
    let found = read(shown(&url), bytes.clone())?;
    let _ = cache.map(|folder| files::replace(&folder.join(FILE), &folder, &bytes));
    Ok(found)
}

/// The later releases that are written with as many numbers. A mirror has no list, so each is asked for.
pub fn later(release: &Version) -> Result<Vec<String>> {
    let mut numbers: Vec<u32> = (0..release.precision()).filter_map(|index| release.number(index)).collect();
    let mut found = Vec::new();
    for place in 1..numbers.len() {
        for _ in 0..MOST_STEPS {
            let mut next = numbers.clone();
            next[place] = next[place].saturating_add(1);
            next[place + 1..].fill(0);
            let Some(version) = Version::parse(&Vec::from_iter(next.iter().map(u32::to_string)).join(".")) else {
                break;
            };
            if download::find(&url(&tag(&version))?, Encoding::Decoded)?.is_none() {
                break;
            }
            found.push(version.to_string());
            numbers = next;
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
