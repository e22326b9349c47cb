//! The HTTP client, for downloads, clusters and registries.

use std::{io::Read, time::Duration};

use reqwest::{
    blocking::{Client, ClientBuilder, Response},
    header::RETRY_AFTER,
};

use super::{timeout, tls::Tls};
use crate::base::{
    error::{ErrorKind, Result, with_causes},
    progress::{self, Advance, Unit},
};

const USER_AGENT: &str = concat!("kcl-export/", env!("CARGO_PKG_VERSION"));

/// It leaves `Content-Encoding` alone unless `adjust` says otherwise, since archives are checked by their digests.
pub fn client(tls: &Tls, adjust: impl FnOnce(ClientBuilder) -> ClientBuilder) -> Result<Client> {
    let failed = |error: &dyn std::error::Error| {
        ErrorKind::Usage.error("the HTTP client", with_causes(error), "check the certificates, and HTTPS_PROXY")
    };
    let builder = Client::builder().timeout(timeout()).user_agent(USER_AGENT).no_gzip();
    let builder = builder.tls_backend_preconfigured(tls.config().map_err(|error| failed(&*error))?);
    adjust(builder).build().map_err(|error| failed(&error).caused_by(error))
}

type Failure = dyn std::error::Error + 'static;

pub fn is_certificate_error(error: &Failure) -> bool {
    causes(error).any(|error| matches!(error.downcast_ref(), Some(rustls::Error::InvalidCertificate(_))))
}

#[cfg(feature = "cluster")]
pub fn is_timeout(error: &Failure) -> bool {
    causes(error).any(|error| error.downcast_ref().is_some_and(reqwest::Error::is_timeout))
}

/// An I/O error leaves the error that it wraps out of its sources.
fn causes(error: &Failure) -> impl Iterator<Item = &Failure> {
    std::iter::successors(Some(error), |error| match error.downcast_ref::<std::io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

/// The pause that a server asks for before the next try, in seconds or as a date.
pub fn retry_after(response: &Response) -> Duration {
    let stated = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let until_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(stated).ok()?;
        Duration::try_from(date.duration_since(jiff::Timestamp::now())).ok()
    };
    stated.parse().ok().map(Duration::from_secs).or_else(until_date).unwrap_or_default()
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
