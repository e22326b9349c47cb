//! Requests to one repository, logging in as the registry demands.

use std::{cell::RefCell, io::Cursor};

use reqwest::{
    StatusCode,
    blocking::{Body, Client, RequestBuilder, Response},
    header::CONTENT_TYPE,
};
use serde_json::Value;
use url::Url;

use super::{
    credentials::{Login, Secret},
    failure::{Failure, Kind, challenges, parameter},
};

pub struct Session {
    pub client: Client,
    /// Of the repository, with a final `/`.
    pub base: Url,
    pub login: Option<Login>,
    /// What a token is asked for.
    pub scope: String,
    pub authorization: RefCell<Authorization>,
}

#[derive(Default)]
pub enum Authorization {
    #[default]
    None,
    Basic,
    Token(String),
}

impl Session {
    /// A successful response. A challenge is answered once, which also renews an expired token.
    pub fn send(&self, url: &Url, request: impl Fn(&Client, Url) -> RequestBuilder) -> Result<Response, Failure> {
        // An upload may be sent on to a store, which must not see the login.
        let is_own = |url: &Url| url.origin() == self.base.origin();
        let send = || {
            let request = request(&self.client, url.clone());
            match &*self.authorization.borrow() {
                Authorization::Basic if is_own(url) => self.with_login(request),
                Authorization::Token(token) if is_own(url) => request.bearer_auth(token),
                _ => request,
            }
            .send()
        };
        let mut response = send()?;
        if response.status() == StatusCode::UNAUTHORIZED && !is_own(response.url()) {
            let host = response.url().authority();
            return Err(Failure::new(Kind::Refused, format!("it sent us to {host}, which wants a login of its own")));
        }
        if response.status() == StatusCode::UNAUTHORIZED
            && let Some(answer) = self.answer(&response)?
        {
            self.authorization.replace(answer);
            response = send()?;
        }
        if response.status().is_success() {
            return Ok(response);
        }
        // The token server took the login, so it is not the login that is at fault.
        let has_token = matches!(*self.authorization.borrow(), Authorization::Token(_));
        let is_known = has_token && self.secret().is_some_and(|secret| !matches!(secret, Secret::Token(_)));
        let mut failure = Failure::from(response);
        if failure.kind == Kind::Login && is_known {
            failure.kind = Kind::Permission;
        }
        Err(failure)
    }

    fn with_login(&self, request: RequestBuilder) -> RequestBuilder {
        match self.secret() {
            Some(Secret::Password { username, password }) => request.basic_auth(username, Some(password)),
            _ => request,
        }
    }

    fn secret(&self) -> Option<&Secret> {
        self.login.as_ref().map(|login| &login.secret)
    }

    fn answer(&self, refusal: &Response) -> Result<Option<Authorization>, Failure> {
        if let Some(Secret::Token(token)) = self.secret() {
            return Ok(Some(Authorization::Token(token.clone())));
        }
        if challenges(refusal).any(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer")) {
            return self.token(refusal).map(|token| Some(Authorization::Token(token)));
        }
        let is_new = !matches!(*self.authorization.borrow(), Authorization::Basic);
        Ok((is_new && self.login.is_some()).then_some(Authorization::Basic))
    }

    fn token(&self, refusal: &Response) -> Result<String, Failure> {
        let realm = parameter(refusal, "realm").and_then(|realm| self.base.join(&realm).ok());
        let realm = realm.filter(|realm| realm.scheme() == "https" || realm.scheme() == self.base.scheme());
        let mut realm =
            realm.ok_or_else(|| Failure::new(Kind::Refused, "it names no token server that is safe to use"))?;
        let wanted = parameter(refusal, "service")
            .map(|service| ("service", service))
            .into_iter()
            .chain([("scope", self.scope.clone())]);
        let response = if let Some(Secret::Identity(token)) = self.secret() {
            let grant = [("grant_type", "refresh_token"), ("client_id", "kcl-export"), ("refresh_token", token)];
            let form =
                url::form_urlencoded::Serializer::new(String::new()).extend_pairs(grant).extend_pairs(wanted).finish();
            // A redirect must not take the form, with its secret, to another host. One that is a stream is not sent twice.
            let body = Body::sized(Cursor::new(form.clone()), form.len() as u64);
            self.client.post(realm).header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body).send()?
        } else {
            realm.query_pairs_mut().extend_pairs(wanted);
            self.with_login(self.client.get(realm)).send()?
        };
        if !response.status().is_success() {
            return Err(response.into());
        }
        let answer: Value = serde_json::from_slice(&response.bytes()?).unwrap_or_default();
        let token =
            ["token", "access_token"].iter().find_map(|key| answer[key].as_str().filter(|text| !text.is_empty()));
        token.map(str::to_owned).ok_or_else(|| Failure::new(Kind::Refused, "the token server's answer is no token"))
    }
}
