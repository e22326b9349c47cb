//! Downloads.

use url::Url;

use crate::{
    base::error::{ErrorKind, Result},
    document::shown,
};

/// Whether a `Content-Encoding` is undone. Some servers label a `.tgz` with one, and its digest is of it as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Decoded,
    Kept,
}

/// `if_missing` is the advice for a 404.
pub fn get(url: &Url, encoding: Encoding, if_missing: &str) -> Result<Vec<u8>> {
    match find(url, encoding)? {
        None => Err(ErrorKind::Network.error(shown(url), "the server answered 404 Not Found", if_missing)),
        Some(bytes) if bytes.trim_ascii_start().starts_with(b"<") => {
            Err(ErrorKind::Syntax.error(shown(url), "is a web page, not a spec", if_missing))
        }
        Some(bytes) => Ok(bytes),
    }
}

#[cfg(not(feature = "http"))]
pub fn find(url: &Url, _: Encoding) -> Result<Option<Vec<u8>>> {
    Err(crate::base::error::Error::needs_feature(shown(url), "http"))
}

/// `None` for a 404.
#[cfg(feature = "http")]
pub fn find(url: &Url, encoding: Encoding) -> Result<Option<Vec<u8>>> {
    use crate::{
        base::error::with_causes,
        io::{files, http, patience, tls::Tls},
    };

    let (place, client) =
        (shown(url), http::client(&Tls::default(), |builder| builder.gzip(encoding == Encoding::Decoded))?);
    let failed = |error: std::io::Error| {
        let advice = format!("check the network and HTTPS_PROXY, or raise {} (seconds)", crate::io::TIMEOUT_VARIABLE);
        ErrorKind::Network
            .error(&place, format!("the download failed: {}", with_causes(&error)), advice)
            .caused_by(error)
    };
    let attempt = || {
        let response = client.get(url.clone()).send().map_err(|error| {
            let is_final = error.is_timeout() || error.is_redirect() || http::is_certificate_error(&error);
            (failed(std::io::Error::other(error.without_url())), (!is_final).then(Default::default))
        })?;
        let status = response.status();
        let (kind, advice) = match status.as_u16() {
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
