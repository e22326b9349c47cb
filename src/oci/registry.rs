//! The part of the distribution API that we use, with timeouts and bounded retries.

use std::{io::Read, time::Duration};

use oci_spec::image::{Descriptor, MediaType};
use reqwest::{
    blocking::Response,
    header::{ACCEPT, CONTENT_TYPE, LOCATION},
};
use url::Url;

use super::{
    artifact::digest,
    credentials::Login,
    failure::{Failure, Kind},
    reference::Reference,
    session::Session,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result, with_causes},
        limits,
    },
    io::{http, patience},
};

/// The timeout covers a whole upload, so it grows by a second for each this many bytes.
const SLOWEST_UPLOAD: usize = 64 * 1024;
const DOCKER_MANIFEST_TYPE: &str = "application/vnd.docker.distribution.manifest.v2+json";

/// How to reach a registry.
pub struct Connection {
    pub login: Option<Login>,
    pub plain_http: bool,
    /// Further trusted authorities, as PEM.
    pub authorities: String,
    /// Whether tokens are asked for the right to push.
    pub pushes: bool,
}

/// One repository.
pub struct Registry {
    reference: Reference,
    session: Session,
}

impl Registry {
    pub fn new(reference: &Reference, connection: Connection) -> Result<Self> {
        reference.require_clear_host()?;
        let (scheme, repository) = (if connection.plain_http { "http" } else { "https" }, &reference.repository);
        // Docker Hub's API is not at its own name.
        let host = if reference.host == "docker.io" { "registry-1.docker.io" } else { &reference.host };
        let base = Url::parse(&format!("{scheme}://{host}/v2/{repository}/"))
            .map_err(|error| ErrorKind::Usage.error(reference, error, "check the host"))?;
        let scope = format!("repository:{repository}:{}", if connection.pushes { "pull,push" } else { "pull" });
        let (client, authorization) = (http::client(&connection.authorities)?, Default::default());
        let session = Session { client, base, login: connection.login, scope, authorization };
        Ok(Self { reference: reference.clone(), session })
    }

    pub fn explain(&self, failure: Failure) -> Error {
        failure.explain(&self.reference, self.session.login.as_ref())
    }

    pub fn manifest(&self, tag: &str) -> Result<Option<Vec<u8>>, Failure> {
        let accepted = format!("{}, {}, {DOCKER_MANIFEST_TYPE}", MediaType::ImageManifest, MediaType::ImageIndex);
        let url = self.url(&format!("manifests/{tag}"))?;
        match retrying(|| body(self.session.send(&url, |client, url| client.get(url).header(ACCEPT, &accepted))?)) {
            Err(failure) if failure.kind == Kind::Missing => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub fn blob(&self, layer: &Descriptor) -> Result<Vec<u8>, Failure> {
        let url = self.url(&format!("blobs/{}", layer.digest()))?;
        let bytes = retrying(|| body(self.session.send(&url, |client, url| client.get(url))?))?;
        if digest(&bytes) != layer.digest().as_ref() {
            return Err(Failure::new(Kind::Refused, "a layer does not match its digest"));
        }
        Ok(bytes)
    }

    /// In one piece, since hosted registries disagree about chunks.
    pub fn push_blob(&self, bytes: &[u8]) -> Result<(), Failure> {
        let timeout = patience::timeout() + Duration::from_secs((bytes.len() / SLOWEST_UPLOAD) as u64);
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

    /// This is what sets the tag.
    pub fn push_manifest(&self, tag: &str, manifest: &[u8]) -> Result<(), Failure> {
        let (url, media_type) = (self.url(&format!("manifests/{tag}"))?, MediaType::ImageManifest.to_string());
        let push = || {
            self.session
                .send(&url, |client, url| client.put(url).header(CONTENT_TYPE, &media_type).body(manifest.to_vec()))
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
