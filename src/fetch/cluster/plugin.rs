//! A kubeconfig's `exec`: a program that gives the login. It runs once.

use std::{
    io::IsTerminal,
    process::{Command, Stdio},
};

use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::kubeconfig::{Cluster, Exec, InteractiveMode};
use crate::base::error::{ErrorKind, Result};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Credential {
    pub token: Option<String>,
    pub client_certificate_data: Option<String>,
    pub client_key_data: Option<String>,
}

#[derive(Deserialize)]
struct Answer {
    status: Credential,
}

pub fn run(place: &str, exec: &Exec, cluster: &Cluster, authorities: &[u8]) -> Result<Credential> {
    let failed = |cause: String| {
        let advice =
            exec.install_hint.clone().unwrap_or_else(|| format!("check that `{}` runs", exec.command.display()));
        ErrorKind::Login.error(place, format!("the login plugin {cause}"), advice)
    };
    let is_interactive = exec.interactive_mode != Some(InteractiveMode::Never) && std::io::stdin().is_terminal();
    if !is_interactive && exec.interactive_mode == Some(InteractiveMode::Always) {
        return Err(failed("needs a terminal".into()));
    }
    let mut info =
        json!({"apiVersion": exec.api_version, "kind": "ExecCredential", "spec": {"interactive": is_interactive}});
    if exec.provide_cluster_info {
        let own = cluster.extensions.iter().find(|one| one["name"] == "client.authentication.k8s.io/exec");
        info["spec"]["cluster"] = json!({
            "server": cluster.server,
            "tls-server-name": cluster.tls_server_name,
            "insecure-skip-tls-verify": cluster.insecure_skip_tls_verify,
            "certificate-authority-data": BASE64_STANDARD.encode(authorities),
            "proxy-url": cluster.proxy_url,
            "config": own.map(|one| &one["extension"]),
        });
    }
    let done = Command::new(&exec.command)
        .args(exec.args.iter().flatten())
        .envs(exec.env.iter().flatten().map(|one| (&one.name, &one.value)))
        .env("KUBERNETES_EXEC_INFO", info.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        // It may ask the user to open a page.
        .stderr(if exec.interactive_mode == Some(InteractiveMode::Never) { Stdio::null() } else { Stdio::inherit() })
        .output()
        .map_err(|error| failed(format!("did not start: {error}")))?;
    if !done.status.success() {
        return Err(failed(format!("failed with {}", done.status)));
    }
    serde_json::from_slice(&done.stdout)
        .map(|Answer { status }| status)
        .map_err(|_| failed("gave no credentials".into()))
}
