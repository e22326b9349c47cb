//! Downloads.

use reqwest::{StatusCode, Url, blocking::Client};

use crate::{
    error::{Error, Result, with_causes},
    files,
    progress::Progress,
    runtime::{TIMEOUT_VARIABLE, timeout},
};

/// A URL without the parts that may hold a secret.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

pub fn get(url: &Url, progress: Progress) -> Result<Vec<u8>> {
    get_or(url, progress, "check the URL; for a file on GitHub, use its Raw link")
}

/// `if_missing` is the advice for a 404.
pub fn get_or(url: &Url, progress: Progress, if_missing: &str) -> Result<Vec<u8>> {
    let place = shown(url);
    let failed = |error: &dyn std::error::Error| {
        let advice = format!("check the network and HTTPS_PROXY, or raise {TIMEOUT_VARIABLE} (seconds)");
        Error::new(&place, format!("the download failed: {}", with_causes(error)), advice)
    };
    let client = Client::builder().timeout(timeout()).user_agent(crate::USER_AGENT).build();
    let response = client.and_then(|client| client.get(url.clone()).send()).map_err(|e| failed(&e.without_url()))?;
    let status = response.status();
    if !status.is_success() {
        let advice = match status {
            StatusCode::NOT_FOUND => if_missing,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "download it with your credentials and pass the file",
            _ => "try again later",
        };
        return Err(Error::new(&place, format!("the server answered {status}"), advice));
    }
    let size = response.content_length();
    let body = progress.bytes("Downloading", size).wrap_read(response);
    let bytes = files::read_limited(&place, body, size.unwrap_or(0), |error| failed(&error))?;
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Err(Error::new(&place, "is a web page, not a spec", if_missing));
    }
    Ok(bytes)
}
