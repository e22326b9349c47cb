//! Downloads.

use url::Url;

use crate::{base::error::Result, document::shown};

#[cfg(not(feature = "http"))]
pub fn get(url: &Url, _: &str) -> Result<Vec<u8>> {
    Err(crate::base::error::Error::needs_feature(shown(url), "http"))
}

/// `if_missing` is the advice for a 404.
#[cfg(feature = "http")]
pub fn get(url: &Url, if_missing: &str) -> Result<Vec<u8>> {
    use crate::{
        base::error::{ErrorKind, with_causes},
        io::{files, http, patience},
    };

    let (place, client) = (shown(url), http::client("")?);
    let failed = |error: std::io::Error| {
        let advice = format!("check the network and HTTPS_PROXY, or raise {} (seconds)", patience::TIMEOUT_VARIABLE);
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
                    .map_err(|error| (error.clone(), (error.kind() == ErrorKind::Network).then(Default::default)));
            }
            404 => (ErrorKind::Network, if_missing),
            401 | 403 => (ErrorKind::Login, "download it with your credentials and pass the file"),
            _ => (ErrorKind::Network, "try again later"),
        };
        let wait = patience::is_transient(status.as_u16()).then(|| http::retry_after(&response));
        Err((kind.error(&place, format!("the server answered {status}"), advice), wait))
    };
    let bytes = patience::retrying(attempt, |(_, wait)| *wait).map_err(|(error, _)| error)?;
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Err(ErrorKind::Syntax.error(&place, "is a web page, not a spec", if_missing));
    }
    Ok(bytes)
}
