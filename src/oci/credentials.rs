//! Finds a login for a registry: the environment, then kpm's file, then Docker's.

use std::{env, path::PathBuf};

use base64::prelude::*;
use docker_credential::{CredentialRetrievalError as Failure, DockerCredential};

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
    pub username: String,
    pub password: String,
    /// Where it came from, for messages.
    pub origin: String,
}

impl Login {
    /// A registry may echo what it was sent.
    pub fn redact(&self, text: &str) -> String {
        let basic = BASE64_STANDARD.encode(format!("{}:{}", self.username, self.password));
        let text = text.replace(&basic, "***");
        if self.password.is_empty() { text } else { text.replace(&self.password, "***") }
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
        (Some(username), Some(password)) => Ok(Some(Login { username, password, origin })),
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
        (None, None) => Ok(config_files().into_iter().filter(|path| path.is_file()).find_map(|path| {
            stored(host, &path)
                .inspect_err(|why| {
                    warnings
                        .push(WarningKind::Login.warning(format!("{}: {why}, so it is passed over", path.display())))
                })
                .ok()?
        })),
    }
}

fn config_files() -> Vec<PathBuf> {
    let (variable, home) = (|name| env::var_os(name).map(PathBuf::from), |path| Some(dirs::home_dir()?.join(path)));
    let kpm = match variable("KCL_PKG_PATH") {
        Some(cache) => [Some(cache), None],
        None => [dirs::data_dir().map(|data| data.join("kcl/modules")), home(".kcl/kpm")],
    };
    let docker = variable("DOCKER_CONFIG").or_else(|| home(".docker"));
    kpm.into_iter()
        .flatten()
        .map(|cache| cache.join(".kpm/config"))
        .chain(docker)
        .map(|folder| folder.join("config.json"))
        .collect()
}

fn stored(host: &str, path: &std::path::Path) -> Result<Option<Login>, String> {
    let origin = path.display().to_string();
    let text = files::read_text(path).map_err(|_| "it cannot be read")?;
    // Docker Hub's logins are stored under the address of its first API.
    let is_docker_hub = ["docker.io", "index.docker.io", "registry-1.docker.io"].contains(&host);
    let server = if is_docker_hub { "https://index.docker.io/v1/" } else { host };
    match docker_credential::get_credential_from_reader(text.as_bytes(), server) {
        Ok(DockerCredential::UsernamePassword(username, password)) => Ok(Some(Login { username, password, origin })),
        Ok(DockerCredential::IdentityToken(_)) => {
            Err("it holds an identity token, which cannot be used; pass --username".into())
        }
        Err(Failure::NoCredentialConfigured) => Ok(None),
        Err(Failure::HelperFailure { stdout, .. }) if stdout.contains("credentials not found") => Ok(None),
        // What a helper printed may hold the secret.
        Err(Failure::HelperFailure { helper, .. }) => Err(format!("its credential helper {helper} failed")),
        Err(other) => Err(other.to_string().to_lowercase()),
    }
}
