//! Downloads.

use url::Url;

use crate::{
    base::error::{ErrorKind, Result},
    document::shown,
    oci::Access,
};

/// What is wanted of a response's body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Body {
    /// With its `Content-Encoding` undone.
    Decoded,
    /// As it was sent. Some servers label a `.tgz` with an encoding, and its digest is of the `.tgz`.
    Raw,
    /// Nothing, since the question is only whether it is there.
    Skipped,
}

/// `if_missing` is the advice for a 404.
pub fn get(url: &Url, access: &Access, body: Body, if_missing: &str) -> Result<Vec<u8>> {
    match find(url, access, body)? {
        None => Err(ErrorKind::Network.error(shown(url), "the server answered 404 Not Found", if_missing)),
        Some(bytes) if bytes.trim_ascii_start().starts_with(b"<") => {
            Err(ErrorKind::Syntax.error(shown(url), "is a web page, not a spec", if_missing))
        }
        Some(bytes) => Ok(bytes),
    }
}

#[cfg(not(feature = "http"))]
pub fn find(url: &Url, _: &Access, _: Body) -> Result<Option<Vec<u8>>> {
    Err(crate::base::error::Error::needs_feature(shown(url), "http"))
}

/// `None` for a 404.
#[cfg(feature = "http")]
pub fn find(url: &Url, access: &Access, body: Body) -> Result<Option<Vec<u8>>> {
    use crate::{
        base::error::with_causes,
        io::{files, http, patience, tls::Tls},
    };

    let place = shown(url);
    let client =
        http::client(&Tls::trusting(access.ca_file.as_deref())?, |builder| builder.gzip(body == Body::Decoded))?;
    let failed = |error: std::io::Error| {
        let (cause, advice) = if http::is_certificate_error(&error) {
            (
                "the server's certificate is not trusted",
                "pass its authority with --ca-file, or set SSL_CERT_FILE".into(),
            )
        } else {
            let timeout = crate::io::TIMEOUT_VARIABLE;
            ("the download failed", format!("check the network and HTTPS_PROXY, or raise {timeout} (seconds)"))
        };
        ErrorKind::Network.error(&place, format!("{cause}: {}", with_causes(&error)), advice).caused_by(error)
    };
    let attempt = || {
        let response = client.get(url.clone()).send().map_err(|error| {
            let is_final = error.is_timeout() || error.is_redirect() || http::is_certificate_error(&error);
            (failed(std::io::Error::other(error.without_url())), (!is_final).then(Default::default))
        })?;
        let status = response.status();
        let (kind, advice) = match status.as_u16() {
            200..300 if body == Body::Skipped => return Ok(Some(Vec::new())),
            200..300 => {
                let size = response.content_length().unwrap_or(0);
                return files::read_limited(&place, http::Download::new(response), size, failed)
                    .map(Some)
                    .map_err(|error| (error.clone(), (error.kind() == ErrorKind::Network).then(Default::default)));
            }
            404 => return Ok(None),
            401 | 403 => (ErrorKind::Login, "download it with your credentials and pass the file"),
            _ => (ErrorKind::Network, "try again later"),
        };
        let wait = patience::is_transient(status.as_u16()).then(|| http::retry_after(&response));
        Err((kind.error(&place, format!("the server answered {status}"), advice), wait))
    };
    patience::retrying(attempt, |(_, wait)| *wait).map_err(|(error, _)| error)
}
