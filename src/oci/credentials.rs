//! Finds a login for a registry: the environment, then the files of kpm, Docker and Helm.

use std::{
    env,
    path::{Path, PathBuf},
};

use base64::prelude::*;
use docker_credential::{CredentialRetrievalError as Failure, DockerCredential};
use serde_json::{Map, Value, json};

use crate::{
    base::{
        error::{ErrorKind, Result},
        warning::{Warning, WarningKind},
    },
    io::{files, variable},
};

pub const USERNAME_VARIABLE: &str = "KCL_EXPORT_USERNAME";
pub const PASSWORD_VARIABLE: &str = "KCL_EXPORT_PASSWORD";

/// It has no `Debug`, so that it cannot be printed by accident.
pub struct Login {
    pub secret: Secret,
    /// Where it came from, for messages.
    pub origin: String,
}

pub enum Secret {
    Password {
        username: String,
        password: String,
    },
    /// A refresh token, which the token server takes in exchange for a token.
    Identity(String),
    /// A token for the registry itself.
    Token(String),
}

impl Login {
    /// A registry may echo what it was sent.
    pub fn redact(&self, text: &str) -> String {
        let secrets = match &self.secret {
            Secret::Password { username, password } => {
                vec![BASE64_STANDARD.encode(format!("{username}:{password}")), password.clone()]
            }
            Secret::Identity(token) | Secret::Token(token) => vec![token.clone()],
        };
        secrets
            .iter()
            .filter(|secret| !secret.is_empty())
            .fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }
}

/// `username` and `password` are what the command line gave.
pub fn find(
    host: &str,
    username: Option<String>,
    password: Option<String>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Login>> {
    let origin = if password.is_some() { "--password-stdin" } else { PASSWORD_VARIABLE }.to_owned();
    match (username.or_else(|| variable(USERNAME_VARIABLE)), password.or_else(|| variable(PASSWORD_VARIABLE))) {
        (Some(username), Some(password)) => Ok(Some(Login { secret: Secret::Password { username, password }, origin })),
        (Some(_), None) => Err(ErrorKind::Login.error(
            "the login",
            "has no password",
            format!("pass --password-stdin, or set {PASSWORD_VARIABLE}"),
        )),
        (None, Some(_)) => Err(ErrorKind::Login.error(
            "the login",
            "has no user",
            format!("pass --username, or set {USERNAME_VARIABLE}"),
        )),
        (None, None) => Ok(stored(host, warnings)),
    }
}

/// A login that names this host. Those of the environment name none, so they never go to a source.
pub fn stored(host: &str, warnings: &mut Vec<Warning>) -> Option<Login> {
    config_files().into_iter().filter(|path| path.is_file()).find_map(|path| {
        let origin = path.display().to_string();
        let warn =
            |why: &String| warnings.push(WarningKind::Login.warning(format!("{origin}: {why}, so it is passed over")));
        Some(Login { secret: in_file(host, &path).inspect_err(warn).ok()??, origin })
    })
}

fn config_files() -> Vec<PathBuf> {
    let (variable, home) = (|name| env::var_os(name).map(PathBuf::from), |path| Some(dirs::home_dir()?.join(path)));
    let kpm = match variable("KCL_PKG_PATH") {
        Some(cache) => [Some(cache), None],
        None => [dirs::data_dir().map(|data| data.join("kcl/modules")), home(".kcl/kpm")],
    };
    let docker = variable("DOCKER_CONFIG").or_else(|| home(".docker"));
    let helm = variable("XDG_CONFIG_HOME").or_else(dirs::preference_dir);
    kpm.into_iter()
        .flatten()
        .map(|cache| cache.join(".kpm/config"))
        .chain(docker)
        .map(|folder| folder.join("config.json"))
        .chain(variable("HELM_REGISTRY_CONFIG").or(helm.map(|folder| folder.join("helm/registry/config.json"))))
        .collect()
}

fn in_file(host: &str, path: &Path) -> Result<Option<Secret>, String> {
    let text = files::read_text(path).map_err(|_| "it cannot be read")?;
    let mut config: Map<String, Value> = serde_json::from_str(&text).map_err(|_| "it is no JSON object")?;
    // Docker Hub's logins are stored under the address of its first API.
    let is_docker_hub = ["docker.io", "index.docker.io", "registry-1.docker.io"].contains(&host);
    let server = if is_docker_hub { "https://index.docker.io/v1/" } else { host };
    // Docker asks a helper first, and the crate last.
    let mut auths = config.remove("auths").and_then(|all| all.as_object().cloned()).unwrap_or_default();
    config.retain(|_, value| value != "");
    let from_helper = look_up(&config.into(), server);
    if let Ok(Some(secret)) = from_helper {
        return Ok(Some(secret));
    }
    auths.values_mut().filter_map(Value::as_object_mut).for_each(|entry| entry.retain(|_, value| value != ""));
    let token =
        auths.get(server).and_then(|entry| entry["registrytoken"].as_str()).map(|token| Secret::Token(token.into()));
    token.or(look_up(&json!({"auths": auths}), server)?).map_or(from_helper, |secret| Ok(Some(secret)))
}

fn look_up(config: &Value, server: &str) -> Result<Option<Secret>, String> {
    match docker_credential::get_credential_from_reader(config.to_string().as_bytes(), server) {
        Ok(DockerCredential::UsernamePassword(_, password)) if password.is_empty() => Ok(None),
        Ok(DockerCredential::UsernamePassword(username, password)) => Ok(Some(Secret::Password { username, password })),
        Ok(DockerCredential::IdentityToken(token)) => Ok(Some(Secret::Identity(token))),
        Err(Failure::NoCredentialConfigured) => Ok(None),
        Err(Failure::HelperFailure { stdout, .. }) if stdout.contains("credentials not found") => Ok(None),
        // What a helper printed may hold the secret.
        Err(Failure::HelperFailure { helper, .. }) => Err(format!("its credential helper {helper} failed")),
        Err(other) => Err(other.to_string().to_lowercase()),
    }
}
