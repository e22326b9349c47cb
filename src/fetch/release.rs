//! `k8s:1.36`: upstream's swagger for a release, downloaded once.

use std::path::PathBuf;

use url::Url;

use super::{Fetched, download};
use crate::{
    base::{
        error::{ErrorKind, Result},
        version::Version,
    },
    document::{Bundle, Input, shown},
    io::{files, variable},
};

const MIRROR_VARIABLE: &str = "KCL_EXPORT_K8S_MIRROR";
const CACHE_VARIABLE: &str = "KCL_EXPORT_CACHE_DIR";
const UPSTREAM: &str = "https://raw.githubusercontent.com/kubernetes/kubernetes";
const FILE: &str = "swagger.json";

pub fn fetch<T>(release: &Version, read: impl Fn(Fetched) -> Result<T>) -> Result<T> {
    let read = |name: String, bytes| {
        read(Fetched {
            revision: Some(release.to_string()),
            is_release: true,
            ..Bundle::File(Input::named(name, bytes)).into()
        })
    };
    // A tag, not the release branch: what a tag holds never changes, so the cache never goes stale.
    let tag = format!("v{release}{}", if release.precision() == 2 { ".0" } else { "" });
    let cache = cache_folder().map(|cache| cache.join("k8s").join(&tag));
    if let Some(Ok(found)) =
        cache.as_ref().map(|folder| read(format!("k8s:{release}"), files::read(&folder.join(FILE))?))
    {
        return Ok(found);
    }
    let url = url(&tag)?;
    let bytes =
        download::get(&url, &format!("check that Kubernetes {tag} exists, and {MIRROR_VARIABLE} if it is set"))?;
    let found = read(shown(&url), bytes.clone())?;
    // Without a writable cache, as in many CI jobs, the only loss is a download on the next run.
    let _ = cache.map(|folder| files::replace(&folder.join(FILE), &folder, &bytes));
    Ok(found)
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

fn cache_folder() -> Option<PathBuf> {
    variable(CACHE_VARIABLE).map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("kcl-export")))
}
