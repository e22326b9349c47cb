//! What a registry's failure means: whether to try again, and what to tell the user.

use oci_client::errors::{OciDistributionError as OciError, OciErrorCode};

use super::{
    credentials::{Login, PASSWORD_VARIABLE, USERNAME_VARIABLE},
    destination::Destination,
};
use crate::{
    error::{Error, with_causes},
    text,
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
}

#[derive(Debug)]
pub struct Failure {
    pub kind: Kind,
    detail: String,
}

impl From<OciError> for Failure {
    fn from(error: OciError) -> Self {
        let (kind, detail) = match error {
            OciError::UnauthorizedError { .. } => (Kind::Login, "401".to_owned()),
            OciError::AuthenticationFailure(reason) if reason.contains("DENIED") => (Kind::Permission, reason),
            OciError::AuthenticationFailure(reason) => (Kind::Login, reason),
            // The parser's message can quote the token.
            OciError::RegistryTokenDecodeError(_) => (Kind::Login, "the token server's answer is no token".to_owned()),
            OciError::ImageManifestNotFoundError(reason) => (Kind::Missing, reason),
            OciError::ServerError { code, message, .. } => (of_status(code, &message), format!("{code} {message}")),
            OciError::RegistryError { envelope, .. } => {
                let kind = match envelope.errors.first().map(|first| &first.code) {
                    Some(OciErrorCode::ManifestUnknown | OciErrorCode::NameUnknown | OciErrorCode::NotFound) => {
                        Kind::Missing
                    }
                    Some(OciErrorCode::Unauthorized) => Kind::Login,
                    Some(OciErrorCode::Denied) => Kind::Permission,
                    Some(OciErrorCode::Toomanyrequests) => Kind::Overloaded,
                    _ => Kind::Refused,
                };
                (kind, envelope.to_string())
            }
            OciError::RequestError(error) => {
                let (status, detail) = (error.status(), with_causes(&error.without_url()));
                let otherwise = if detail.contains("certificate") { Kind::Certificate } else { Kind::Network };
                (status.map_or(otherwise, |status| of_status(status.as_u16(), "")), detail)
            }
            other => (Kind::Refused, with_causes(&other)),
        };
        Self { kind, detail }
    }
}

fn of_status(code: u16, body: &str) -> Kind {
    match code {
        // A valid token that lacks the scope gets a 401 too.
        401 if body.contains("DENIED") || body.contains("insufficient_scope") => Kind::Permission,
        401 => Kind::Login,
        403 => Kind::Permission,
        404 => Kind::Missing,
        408 | 429 | 500.. => Kind::Overloaded,
        _ => Kind::Refused,
    }
}

impl Failure {
    pub fn explain(&self, destination: &Destination, login: Option<&Login>) -> Error {
        let log_in = format!(
            "pass --username with --password-stdin, set {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}, or run `docker login`"
        );
        let (cause, advice) = match (self.kind, login) {
            (Kind::Login, None) => ("the registry needs a login, and none was found".to_owned(), log_in.as_str()),
            (Kind::Login, Some(login)) => (
                format!("the login from {} was refused", login.origin),
                "check the password, and that the user may push here",
            ),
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
            (Kind::Refused, _) => (
                "the registry refused".into(),
                "check that it takes OCI artifacts, and that its tags are not immutable",
            ),
        };
        let detail = login.map_or_else(|| self.detail.clone(), |login| login.redact(&self.detail));
        Error::new(destination, format!("{cause} ({})", text::shortened(&text::one_line(&detail), 300)), advice)
    }
}
