//! Requests to the server of one context, with its login, proxy and retries.

use std::{io::Read, path::PathBuf, time::Duration};

use base64::prelude::*;
use reqwest::{
    Proxy,
    blocking::Client,
    header::{ACCEPT, AUTHORIZATION, HOST, HeaderMap, HeaderName, HeaderValue, LOCATION},
    redirect::Policy,
};
use serde_json::Value;
use url::{Host, Position, Url};

use super::{
    kubeconfig::{self, User},
    plugin::{self, Credential},
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result, with_causes},
        limits, text,
    },
    io::{files, http, patience, tls::Tls},
};

const MOST_REDIRECTS: usize = 10;

pub struct Connection {
    client: Client,
    /// It may have a path, as behind Rancher.
    server: Url,
    has_auth_provider: bool,
}

pub enum Failure {
    Status(u16, String),
    Empty,
    Silent,
    Certificate(String),
    Other(String),
}

impl Connection {
    pub fn open(place: &str, context: Option<&str>) -> Result<Self> {
        let (cluster, user) = kubeconfig::load(place, context)?;
        let invalid = |what: &str| {
            ErrorKind::Usage.error(
                place,
                format!("the kubeconfig's {what} is not valid"),
                "check it with `kubectl version`",
            )
        };
        let pem = |data: &Option<String>, file: &Option<PathBuf>| match data {
            Some(data) => {
                let decoded = BASE64_STANDARD.decode(data.replace(['\r', '\n'], ""));
                decoded.map(Some).map_err(|_| invalid("base64 of a certificate or key"))
            }
            None => file.as_deref().map(files::read).transpose(),
        };
        let authorities = pem(&cluster.certificate_authority_data, &cluster.certificate_authority)?.unwrap_or_default();
        let own = pem(&user.client_certificate_data, &user.client_certificate)?
            .zip(pem(&user.client_key_data, &user.client_key)?);
        let mut authorization = authorization(&user)?;
        let issued = match &user.exec {
            Some(exec) if authorization.is_none() && own.is_none() => plugin::run(place, exec, &cluster, &authorities)?,
            _ => Credential::default(),
        };
        authorization =
            authorization.or(issued.token.filter(|token| !token.is_empty()).map(|token| format!("Bearer {token}")));
        let pair = issued.client_certificate_data.zip(issued.client_key_data).filter(|(chain, _)| !chain.is_empty());
        let tls = Tls {
            is_exclusive: !authorities.is_empty(),
            authorities,
            trusts_anyone: cluster.insecure_skip_tls_verify,
            server_name: cluster.tls_server_name.clone(),
            identity: own.or(pair.map(|(chain, key)| (chain.into(), key.into()))).map(Into::into),
        };
        let mut headers = headers(authorization, &user).ok_or_else(|| invalid("token or user"))?;
        let scheme = if cluster.server.contains("://") { "" } else { "https://" };
        let mut server = Url::parse(&format!("{scheme}{}", cluster.server)).map_err(|_| invalid("server"))?;
        let proxy = cluster.proxy_url.as_deref().map(Proxy::all).transpose().map_err(|_| invalid("proxy-url"))?;
        let is_loopback = match server.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        };
        // Teleport routes by the name in the greeting, and the client takes that from the URL.
        let is_direct =
            proxy.is_none() && (is_loopback || ["HTTPS_PROXY", "https_proxy"].map(crate::io::variable) == [None, None]);
        let alias =
            cluster.tls_server_name.filter(|name| is_direct && matches!(Host::parse(name), Ok(Host::Domain(_))));
        let alias = alias.and_then(|name| Some((name, server.socket_addrs(|| None).ok()?)));
        if let Some((name, _)) = &alias {
            headers.extend(HeaderValue::from_str(server.authority()).map(|host| (HOST, host)));
            server.set_host(Some(name)).map_err(|_| invalid("tls-server-name"))?;
        }
        let client = http::client(&tls, |builder| {
            let builder = builder.gzip(true).redirect(Policy::none()).default_headers(headers);
            let builder =
                alias.iter().fold(builder, |builder, (name, addresses)| builder.resolve_to_addrs(name, addresses));
            match proxy {
                Some(proxy) => builder.proxy(proxy),
                None if is_loopback || alias.is_some() => builder.no_proxy(),
                None => builder,
            }
        });
        Ok(Self {
            client: client.map_err(|error| error.within(place))?,
            server,
            has_auth_provider: !user.auth_provider.is_null(),
        })
    }

    pub fn get(&self, path: &str, is_worth_retrying: bool) -> Result<Vec<u8>, Failure> {
        let wait = |failure: &Failure| match failure {
            Failure::Status(status, _) if !patience::is_transient(*status) => None,
            Failure::Silent | Failure::Certificate(_) => None,
            _ => is_worth_retrying.then_some(Duration::ZERO),
        };
        patience::retrying(|| self.follow(path), wait)
    }

    /// Once a CRD has changed, the server redirects the address in its index to a new one.
    fn follow(&self, path: &str) -> Result<Vec<u8>, Failure> {
        let (origin, prefix) = (&self.server[..Position::BeforePath], self.server.path().trim_end_matches('/'));
        let mut path = path.to_owned();
        for _ in 0..MOST_REDIRECTS {
            let inside = path.strip_prefix(prefix).unwrap_or(&path).trim_start_matches('/');
            let request = self.client.get(format!("{origin}{prefix}/{inside}")).header(ACCEPT, "application/json");
            let response = request.send().map_err(|error| Failure::of(&error.without_url()))?;
            let (status, mut bytes) = (response.status(), Vec::new());
            let next = response.headers().get(LOCATION).and_then(|to| response.url().join(to.to_str().ok()?).ok());
            response.take(limits::INPUT_BYTES + 1).read_to_end(&mut bytes).map_err(|error| Failure::of(&error))?;
            match next {
                // Only its path counts, so that the login goes to no other host.
                Some(next) if status.is_redirection() => path = next[Position::BeforePath..].to_owned(),
                _ if !status.is_success() => return Err(Failure::Status(status.as_u16(), message(&bytes))),
                _ if bytes.trim_ascii().is_empty() => return Err(Failure::Empty),
                _ if bytes.len() as u64 > limits::INPUT_BYTES => {
                    return Err(Failure::Other("the answer is past the limit on size".into()));
                }
                _ => return Ok(bytes),
            }
        }
        Err(Failure::Other("the server kept redirecting".into()))
    }

    pub fn explain(&self, place: &str, failure: &Failure) -> Error {
        let (kind, advice) = match failure {
            // A refresh uses up the refresh token, so only the tool that rewrites the kubeconfig may do it.
            Failure::Status(401, _) if self.has_auth_provider => {
                (ErrorKind::Login, "run `kubectl version`, which renews the auth-provider's token; kcl-export does not")
            }
            Failure::Status(401, _) => (ErrorKind::Login, "log in to the cluster again"),
            Failure::Status(403, _) => {
                (ErrorKind::Login, "ask for `get` on the non-resource URLs /openapi and /openapi/*")
            }
            Failure::Status(404, _) => (
                ErrorKind::Network,
                "if this server has no OpenAPI 3, use `kubectl get --raw /openapi/v2 | kcl-export generate -`",
            ),
            _ => (ErrorKind::Network, "check that `kubectl version` reaches the cluster, and run again"),
        };
        kind.error(place, failure.cause(), advice)
    }
}

fn authorization(user: &User) -> Result<Option<String>> {
    let from_file = match user.token_file.as_deref().map(files::read_text).transpose() {
        Err(_) if user.token.is_some() => None,
        read => read?,
    };
    let provided = ["id-token", "access-token"].into_iter().find_map(|key| user.auth_provider["config"][key].as_str());
    let bearer =
        from_file.as_deref().or(user.token.as_deref()).or(provided).map(|token| format!("Bearer {}", token.trim()));
    let pair = user.username.as_ref().map(|name| format!("{name}:{}", user.password.as_deref().unwrap_or_default()));
    Ok(bearer.or(pair.map(|pair| format!("Basic {}", BASE64_STANDARD.encode(pair)))))
}

fn headers(authorization: Option<String>, user: &User) -> Option<HeaderMap> {
    let single = [("impersonate-user", &user.as_user), ("impersonate-uid", &user.as_uid)];
    let single = single.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let all = single.chain(user.as_groups.iter().map(|group| ("impersonate-group", group)));
    let all = all.map(|(name, value)| (HeaderName::from_static(name), value));
    let all = all.chain(authorization.iter().map(|value| (AUTHORIZATION, value)));
    all.map(|(name, value)| Some((name, HeaderValue::from_str(value).ok()?))).collect()
}

fn message(body: &[u8]) -> String {
    let status: Value = serde_json::from_slice(body).unwrap_or_default();
    text::shortened(&text::one_line(status["message"].as_str().unwrap_or(&String::from_utf8_lossy(body))), 300)
}

impl Failure {
    fn of(error: &(dyn std::error::Error + 'static)) -> Self {
        match () {
            () if http::is_timeout(error) => Self::Silent,
            () if http::is_certificate_error(error) => Self::Certificate(with_causes(error)),
            () => Self::Other(with_causes(error)),
        }
    }

    pub fn cause(&self) -> String {
        match self {
            Self::Status(status, message) => format!("the server answered {status}: {message}"),
            Self::Empty => "the server's answer is empty".to_owned(),
            Self::Silent => "the request timed out".to_owned(),
            Self::Certificate(cause) | Self::Other(cause) => cause.clone(),
        }
    }
}
