//! Talks to a registry, with timeouts and bounded retries.

use std::time::Duration;

use oci_client::{
    Client, Reference, RegistryOperation,
    client::{Certificate, CertificateEncoding, ClientConfig, ClientProtocol},
    errors::OciDistributionError as OciError,
    manifest::{OCI_IMAGE_INDEX_MEDIA_TYPE, OciDescriptor},
    secrets::RegistryAuth,
};

use super::{
    artifact::{self, MANIFEST_TYPE},
    credentials::Login,
    destination::Destination,
    failure::{Failure, Kind},
};
use crate::runtime::timeout;

const PAUSES_MS: [u64; 4] = [250, 500, 1000, 2000];
/// The timeout covers a whole upload, so it grows by a second for each this many bytes.
const SLOWEST_UPLOAD: usize = 64 * 1024;
const DOCKER_MANIFEST_TYPE: &str = "application/vnd.docker.distribution.manifest.v2+json";

pub struct Registry {
    pub destination: Destination,
    pub login: Option<Login>,
    pub plain_http: bool,
    /// Further trusted authorities, as PEM.
    pub authorities: Option<Vec<u8>>,
}

impl Registry {
    /// The manifest under the tag.
    pub async fn manifest(&self) -> Result<Option<Vec<u8>>, Failure> {
        let accepted = [MANIFEST_TYPE, OCI_IMAGE_INDEX_MEDIA_TYPE, DOCKER_MANIFEST_TYPE];
        let pull = async |client: &Client, at: &Reference| client.pull_manifest_raw(at, &self.auth(), &accepted).await;
        match self.retrying(RegistryOperation::Pull, 0, pull).await {
            Ok((manifest, _)) => Ok(Some(manifest.to_vec())),
            Err(failure) if failure.kind == Kind::Missing => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    pub async fn blob(&self, layer: &OciDescriptor) -> Result<Vec<u8>, Failure> {
        let pull = async |client: &Client, at: &Reference| {
            let mut bytes = Vec::new();
            client.pull_blob(at, layer.digest.as_str(), &mut bytes).await.map(|()| bytes)
        };
        self.retrying(RegistryOperation::Pull, 0, pull).await
    }

    pub async fn push_blob(&self, bytes: &[u8]) -> Result<(), Failure> {
        let digest = artifact::digest(bytes);
        let push =
            async |client: &Client, at: &Reference| client.push_blob(at, bytes.to_vec(), &digest).await.map(drop);
        self.retrying(RegistryOperation::Push, bytes.len(), push).await
    }

    /// This is what sets the tag.
    pub async fn push_manifest(&self, manifest: &[u8]) -> Result<(), Failure> {
        let push = async |client: &Client, at: &Reference| {
            client
                .push_manifest_raw(at, manifest.to_vec(), http::HeaderValue::from_static(MANIFEST_TYPE))
                .await
                .map(drop)
        };
        self.retrying(RegistryOperation::Push, 0, push).await
    }

    async fn retrying<T>(
        &self,
        operation: RegistryOperation,
        upload: usize,
        request: impl AsyncFn(&Client, &Reference) -> Result<T, OciError>,
    ) -> Result<T, Failure> {
        let Destination { host, repository, tag } = self.destination.clone();
        let reference = Reference::with_tag(host, repository, tag);
        let attempt = async || {
            // A new client has no token, and so none that has expired.
            let client = self.client(upload)?;
            client.auth(&reference, &self.auth(), operation).await?;
            request(&client, &reference).await
        };
        let mut was_refused = false;
        for pause in PAUSES_MS {
            match attempt().await.map_err(Failure::from) {
                Err(failure) if matches!(failure.kind, Kind::Network | Kind::Overloaded) => {}
                // Once only: wrong passwords lock accounts.
                Err(failure) if failure.kind == Kind::Login && !was_refused => was_refused = true,
                outcome => return outcome,
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
        }
        Ok(attempt().await?)
    }

    fn auth(&self) -> RegistryAuth {
        let basic = |login: &Login| RegistryAuth::Basic(login.username.clone(), login.password.clone());
        self.login.as_ref().map_or(RegistryAuth::Anonymous, basic)
    }

    fn client(&self, upload: usize) -> Result<Client, OciError> {
        let pem = self.authorities.as_deref().map(String::from_utf8_lossy).unwrap_or_default();
        let certificates =
            pem.split_inclusive("-----END CERTIFICATE-----").filter(|one| one.contains("BEGIN CERTIFICATE"));
        let certificate = |pem: &str| Certificate { encoding: CertificateEncoding::Pem, data: pem.into() };
        Client::try_from(ClientConfig {
            protocol: if self.plain_http { ClientProtocol::Http } else { ClientProtocol::Https },
            // Hosted registries disagree about chunks.
            use_monolithic_push: true,
            extra_root_certificates: certificates.map(certificate).collect(),
            connect_timeout: Some(timeout()),
            read_timeout: Some(timeout() + Duration::from_secs((upload / SLOWEST_UPLOAD) as u64)),
            user_agent: crate::USER_AGENT,
            ..ClientConfig::default()
        })
    }
}
