//! The HTTP client, for downloads and for registries.

use std::{io::Read, time::Duration};

use reqwest::{
    Certificate,
    blocking::{Client, Response},
    header::RETRY_AFTER,
};

use super::patience::timeout;
use crate::base::{
    error::{ErrorKind, Result, with_causes},
    progress::{self, Advance, Unit},
};

const USER_AGENT: &str = concat!("kcl-export/", env!("CARGO_PKG_VERSION"));

/// It trusts the authorities in the PEM text besides the system's.
pub fn client(authorities: &str) -> Result<Client> {
    let build = || {
        let certificates = Certificate::from_pem_bundle(authorities.as_bytes())?;
        let builder = || Client::builder().timeout(timeout()).user_agent(USER_AGENT);
        // A system with no store of authorities can still use those that were given, and plain HTTP.
        builder()
            .tls_certs_merge(certificates.clone())
            .build()
            .or_else(|_| builder().tls_certs_only(certificates).build())
    };
    build().map_err(|error| {
        let advice = "check the certificate authorities, and HTTPS_PROXY";
        ErrorKind::Usage.error("the HTTP client", with_causes(&error), advice).caused_by(error)
    })
}

pub fn is_certificate_error(error: &(dyn std::error::Error + 'static)) -> bool {
    // An I/O error leaves the error that it wraps out of its sources.
    let mut chain = std::iter::successors(Some(error), |error| match error.downcast_ref::<std::io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    });
    chain.any(|error| matches!(error.downcast_ref(), Some(rustls::Error::InvalidCertificate(_))))
}

/// The pause that a server asks for before the next try.
pub fn retry_after(response: &Response) -> Duration {
    let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    Duration::from_secs(seconds.unwrap_or(0))
}

/// A response's body, which reports how much of it has been read.
pub struct Download(Response, Advance);

impl Download {
    pub fn new(response: Response) -> Self {
        let advance = progress::start("Downloading", response.content_length(), Unit::Bytes);
        Self(response, advance)
    }
}

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1(*count as u64))
    }
}
