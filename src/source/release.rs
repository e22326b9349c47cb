//! `k8s:1.36`: upstream's swagger for a release, downloaded once.

use std::{
    env, fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use reqwest::Url;

use super::{document::Input, findings::Findings, http};
use crate::{
    error::{Error, Result},
    files,
    progress::Progress,
};

const MIRROR_VARIABLE: &str = "KCL_EXPORT_K8S_MIRROR";
const CACHE_VARIABLE: &str = "KCL_EXPORT_CACHE_DIR";
const UPSTREAM: &str = "https://raw.githubusercontent.com/kubernetes/kubernetes";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Release(String);

impl Release {
    pub fn parse(text: &str) -> Result<Self> {
        let version = text.strip_prefix('v').unwrap_or(text);
        let (numbers, prerelease) = version.split_once('-').unwrap_or((version, ""));
        let parts: Vec<&str> = numbers.split('.').collect();
        let is_release = (parts.len() == 3 || parts.len() == 2 && numbers == version)
            && parts.iter().all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
            && prerelease.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
        if !is_release {
            return Err(Error::new(format!("k8s:{text}"), "is not a release", "write k8s:1.36 or k8s:1.36.2"));
        }
        Ok(Self(version.to_owned()))
    }

    /// A tag, not the release branch: what a tag holds never changes, so the cache never goes stale.
    fn tag(&self) -> String {
        let patch = if self.0.matches('.').count() == 1 { ".0" } else { "" };
        format!("v{}{patch}", self.0)
    }

    fn url(&self) -> Result<Url> {
        let base = variable(MIRROR_VARIABLE).unwrap_or_else(|| UPSTREAM.to_owned());
        let url = if base.contains("{tag}") {
            base.replace("{tag}", &self.tag())
        } else {
            format!("{}/{}/api/openapi-spec/swagger.json", base.trim_end_matches('/'), self.tag())
        };
        Url::parse(&url).map_err(|error| Error::new(MIRROR_VARIABLE, error, "set it to https://HOST/PATH"))
    }

    fn cache_file(&self) -> Option<PathBuf> {
        let folder =
            variable(CACHE_VARIABLE).map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("kcl-export")));
        Some(folder?.join("k8s").join(self.tag()).join("swagger.json"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn read(release: &Release, progress: Progress) -> Result<Findings> {
    let parse = |name: String, bytes: &[u8]| {
        let findings = Findings::of(&Input::named(&name), bytes)?;
        findings.require_something(&name)?;
        Ok(Findings { version: Some(release.to_string()), ..findings })
    };
    let cache = release.cache_file();
    // A damaged copy is fetched again.
    if let Some(Ok(findings)) = cache.as_deref().map(|file| parse(format!("k8s:{release}"), &files::read(file)?)) {
        return Ok(findings);
    }
    let url = release.url()?;
    let advice = format!("check that Kubernetes {} exists, and {MIRROR_VARIABLE} if it is set", release.tag());
    let bytes = http::get_or(&url, progress, &advice)?;
    let findings = parse(http::shown(&url), &bytes)?;
    // Without a writable cache, as in many CI jobs, the only loss is a download on the next run.
    let _ = cache.map(|file| store(&file, &bytes));
    Ok(findings)
}

fn store(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(bytes)?;
    Ok(temporary.persist(file).map(drop)?)
}
