//! A client for the [OCI distribution API]: tags, manifests and blobs, with timeouts and bounded retries.
//!
//! [OCI distribution API]: https://github.com/opencontainers/distribution-spec/blob/main/spec.md

use std::{io::Read, time::Duration};

use reqwest::{
    blocking::Response,
    header::{ACCEPT, CONTENT_TYPE, LINK, LOCATION},
};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::{
    Access,
    credentials::Login,
    failure::{Failure, Intent, Kind},
    manifest::{Descriptor, digest, media_type},
    reference::Reference,
    session::Session,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result, with_causes},
        limits,
    },
    io::{http, patience, timeout, tls::Tls, variable},
};

/// In bytes a second. The timeout covers a whole upload, so it grows with the size of the blob.
const SLOWEST_UPLOAD: usize = 64 * 1024;

/// Ends a listing of tags whose `Link` headers lead in a circle.
const MOST_PAGES: usize = 1_000;

/// A connection to one repository of a registry.
pub struct Registry {
    reference: Reference,
    session: Session,
    intent: Intent,
}

impl Registry {
    pub fn to_pull(reference: &Reference, access: &Access, login: Option<Login>) -> Result<Self> {
        Self::new(reference, access, login, Intent::Pull)
    }

    /// Lookups ask for the right to push too. Without it, Quay denies access to a repository that does not exist yet.
    pub fn to_push(reference: &Reference, access: &Access, login: Option<Login>) -> Result<Self> {
        Self::new(reference, access, login, Intent::Push)
    }

    fn new(reference: &Reference, access: &Access, login: Option<Login>, intent: Intent) -> Result<Self> {
        reference.require_clear_host()?;
        let is_plain =
            access.plain_http || variable("OCI_REG_PLAIN_HTTP").is_some_and(|value| value.eq_ignore_ascii_case("on"));
        let scheme = if is_plain { "http" } else { "https" };
        let repository = &reference.repository;
        // Docker Hub serves its API from another host than the one in references.
        let host = if reference.host == "docker.io" { "registry-1.docker.io" } else { &reference.host };
        let base = Url::parse(&format!("{scheme}://{host}/v2/{repository}/"))
            .map_err(|error| ErrorKind::Usage.error(reference, error, "check the host"))?;
        let scope = format!("repository:{repository}:{}", if intent == Intent::Push { "pull,push" } else { "pull" });
        let client = http::client(&Tls::trusting(access.ca_file.as_deref())?, |builder| builder)?;
        let session = Session { client, base, login, scope, authorization: Default::default() };
        Ok(Self { reference: reference.clone(), session, intent })
    }

    pub fn explain(&self, failure: Failure) -> Error {
        failure.explain(&self.reference, self.session.login.as_ref(), self.intent)
    }

    /// All tags. The list is empty only if the registry itself says that the repository does not exist. A 404 from a
    /// proxy must not make a version look like the first.
    pub fn tags(&self) -> Result<Vec<String>, Failure> {
        let mut next = Some(self.url("tags/list")?);
        let mut tags = Vec::new();
        for _ in 0..MOST_PAGES {
            let Some(url) = next.take() else { return Ok(tags) };
            let page = retrying(|| {
                let response = self.session.send(&url, |client, url| client.get(url))?;
                let links = response.headers().get_all(LINK).iter().filter_map(|header| header.to_str().ok());
                let link = links
                    .flat_map(|all| all.split('<'))
                    .filter_map(|one| one.split_once('>'))
                    .find(|(_, about)| about.contains("next"));
                next = link.and_then(|(target, _)| url.join(target).ok());
                body(response)
            });
            let page: Value = match page {
                Err(failure) if failure.is_unknown_repository && tags.is_empty() => return Ok(tags),
                Err(failure) if failure.kind == Kind::Missing => {
                    return Err(Failure::new(Kind::Garbled, "the list of tags gave a 404 that is not a registry's"));
                }
                page => serde_json::from_slice(&page?).unwrap_or_default(),
            };
            // A repository whose tags were all deleted has `"tags": null`.
            let listed = page.get("tags").and_then(|all| Option::<Vec<String>>::deserialize(all).ok());
            tags.extend(
                listed.ok_or_else(|| Failure::new(Kind::Garbled, "it is no list of tags"))?.unwrap_or_default(),
            );
        }
        Err(Failure::new(Kind::Refused, "its list of tags does not end"))
    }

    pub fn manifest(&self, tag: &str) -> Result<Option<Vec<u8>>, Failure> {
        let accepted = [media_type::MANIFEST, media_type::INDEX, media_type::DOCKER_MANIFEST].join(", ");
        let url = self.url(&format!("manifests/{tag}"))?;
        match retrying(|| body(self.session.send(&url, |client, url| client.get(url).header(ACCEPT, &accepted))?)) {
            Err(failure) if failure.kind == Kind::Missing => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub fn blob(&self, layer: &Descriptor) -> Result<Vec<u8>, Failure> {
        let url = self.url(&format!("blobs/{}", layer.digest))?;
        let bytes = retrying(|| body(self.session.send(&url, |client, url| client.get(url))?))?;
        if digest(&bytes) != layer.digest {
            return Err(Failure::new(Kind::Refused, "a layer does not match its digest"));
        }
        Ok(bytes)
    }

    /// Uploads a blob in one request, since hosted registries disagree about chunks.
    pub fn push_blob(&self, bytes: &[u8]) -> Result<(), Failure> {
        let timeout = timeout() + Duration::from_secs((bytes.len() / SLOWEST_UPLOAD) as u64);
        retrying(|| {
            let started = self.session.send(&self.url("blobs/uploads/")?, |client, url| client.post(url).body(""))?;
            let location = started.headers().get(LOCATION).and_then(|to| started.url().join(to.to_str().ok()?).ok());
            let mut upload = location.ok_or_else(|| Failure::new(Kind::Refused, "it names no place for an upload"))?;
            upload.query_pairs_mut().append_pair("digest", &digest(bytes));
            let sent = self.session.send(&upload, |client, url| {
                client.put(url).header(CONTENT_TYPE, "application/octet-stream").body(bytes.to_vec()).timeout(timeout)
            });
            sent.map(drop)
        })
    }

    /// Uploads a manifest and points the tag at it.
    pub fn push_manifest(&self, tag: &str, manifest: &[u8]) -> Result<(), Failure> {
        let url = self.url(&format!("manifests/{tag}"))?;
        let push = || {
            self.session.send(&url, |client, url| {
                client.put(url).header(CONTENT_TYPE, media_type::MANIFEST).body(manifest.to_vec())
            })
        };
        retrying(push).map(drop)
    }

    fn url(&self, path: &str) -> Result<Url, Failure> {
        self.session.base.join(path).map_err(|error| Failure::new(Kind::Refused, error.to_string()))
    }
}

fn retrying<T>(attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    patience::retrying(attempt, Failure::wait)
}

fn body(response: Response) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = http::Download::new(response).take(limits::INPUT_BYTES).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Failure::new(Kind::Network, with_causes(&error)))
}
