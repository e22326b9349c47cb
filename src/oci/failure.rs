//! What a registry's failure means: whether to try again, and what to tell the user.

use std::time::Duration;

use reqwest::{blocking::Response, header::WWW_AUTHENTICATE};
use serde_json::Value;

use super::{
    credentials::{Login, PASSWORD_VARIABLE, USERNAME_VARIABLE},
    reference::Reference,
};
use crate::{
    base::{
        error::{Error, ErrorKind, with_causes},
        text,
    },
    io::{http, patience},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Login,
    Permission,
    Missing,
    Network,
    Certificate,
    Overloaded,
    Refused,
    /// The answer is none that the distribution API allows.
    Garbled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Pull,
    Push,
}

#[derive(Debug)]
pub struct Failure {
    pub kind: Kind,
    /// Whether the registry said, in its own format, that it has no such repository.
    pub is_unknown_repository: bool,
    detail: String,
    /// The pause that the server asked for.
    pause: Duration,
    source: Option<reqwest::Error>,
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let kind = if http::is_certificate_error(&error) { Kind::Certificate } else { Kind::Network };
        Self { detail: with_causes(&error), source: Some(error), ..Self::new(kind, "") }
    }
}

impl From<Response> for Failure {
    fn from(response: Response) -> Self {
        let (status, pause) = (response.status().as_u16(), http::retry_after(&response));
        let lacks_scope = parameter(&response, "error").is_some_and(|error| error == "insufficient_scope");
        let body = response.text().unwrap_or_default();
        let first = serde_json::from_str::<Value>(&body).unwrap_or_default()["errors"][0].clone();
        let kind = match status {
            // A valid token that lacks the scope gets a 401 too.
            401 if lacks_scope || first["code"] == "DENIED" => Kind::Permission,
            401 => Kind::Login,
            403 => Kind::Permission,
            404 => Kind::Missing,
            _ if patience::is_transient(status) => Kind::Overloaded,
            _ => Kind::Refused,
        };
        // The specification's code is NAME_UNKNOWN, and Harbor's is NOT_FOUND.
        let is_unknown_repository = status == 404 && (first["code"] == "NAME_UNKNOWN" || first["code"] == "NOT_FOUND");
        let detail = format!("{status} {}", first["message"].as_str().unwrap_or(&body));
        Self { pause, is_unknown_repository, ..Self::new(kind, detail) }
    }
}

/// The ways to log in that a response offers.
pub fn challenges(response: &Response) -> impl Iterator<Item = http_auth::ChallengeRef<'_>> {
    let headers = response.headers().get_all(WWW_AUTHENTICATE).iter();
    headers.filter_map(|header| http_auth::parse_challenges(header.to_str().ok()?).ok()).flatten()
}

/// A parameter of one of them.
pub fn parameter(response: &Response, name: &str) -> Option<String> {
    let mut all = challenges(response).flat_map(|challenge| challenge.params);
    all.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_unescaped())
}

impl Failure {
    pub fn new(kind: Kind, detail: impl Into<String>) -> Self {
        Self { kind, is_unknown_repository: false, detail: detail.into(), pause: Duration::ZERO, source: None }
    }

    /// `None` if it would only come again. A login is never tried twice, since wrong passwords lock accounts.
    pub fn wait(&self) -> Option<Duration> {
        matches!(self.kind, Kind::Network | Kind::Overloaded).then_some(self.pause)
    }

    pub fn explain(self, reference: &Reference, login: Option<&Login>, intent: Intent) -> Error {
        let log_in = match intent {
            Intent::Pull => "check the path, and run `docker login` or `helm registry login`".to_owned(),
            Intent::Push => format!(
                "pass --username with --password-stdin, set {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}, or run `docker login`"
            ),
        };
        let (cause, advice) = match (self.kind, login) {
            (Kind::Login, None) => ("the registry needs a login, and none was found".to_owned(), log_in.as_str()),
            (Kind::Login, Some(login)) => (
                format!("the login from {} was refused", login.origin),
                "check the password, and the user's rights to this repository",
            ),
            (Kind::Permission, _) if intent == Intent::Pull => {
                ("permission to read was denied".into(), log_in.as_str())
            }
            (Kind::Permission, _) => {
                ("permission to push was denied".into(), "log in as a user who may write to this repository")
            }
            (Kind::Missing, _) => {
                ("the repository does not exist".into(), "check the path; some registries need it created first")
            }
            (Kind::Network, _) => (
                "the network failed".into(),
                "check the host and HTTPS_PROXY; for a registry without TLS, pass --plain-http",
            ),
            (Kind::Certificate, _) => {
                ("the registry's certificate is not trusted".into(), "pass its authority with --ca-file")
            }
            (Kind::Overloaded, _) => ("the registry kept failing".into(), "try again later"),
            (Kind::Garbled, _) => {
                ("the answer was not understood".into(), "check any proxy in front of the registry, and run again")
            }
            (Kind::Refused, _) => (
                "the registry refused".into(),
                "check that it takes OCI artifacts, and that its tags are not immutable",
            ),
        };
        let detail = login.map_or_else(|| self.detail.clone(), |login| login.redact(&self.detail));
        let kind =
            if matches!(self.kind, Kind::Login | Kind::Permission) { ErrorKind::Login } else { ErrorKind::Network };
        let error =
            kind.error(reference, format!("{cause} ({})", text::shortened(&text::one_line(&detail), 300)), advice);
        self.source.into_iter().fold(error, Error::caused_by)
    }
}
