//! `cluster:`: the OpenAPI 3 documents of a live API server.

use std::collections::BTreeMap;

use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};
use serde::Deserialize;

use super::{document::Input, findings::Findings};
use crate::{
    error::{Error, Result, with_causes},
    progress::Progress,
};

#[derive(Deserialize)]
struct Index {
    paths: BTreeMap<String, Listing>,
}

#[derive(Deserialize)]
struct Listing {
    #[serde(rename = "serverRelativeURL")]
    url: String,
}

pub fn read(context: Option<&str>, progress: Progress) -> Result<Findings> {
    let place = format!("cluster:{}", context.unwrap_or_default());
    crate::runtime::block_on(async {
        let cluster = Cluster::connect(place, context).await?;
        cluster.read(progress).await
    })?
}

struct Cluster {
    place: String,
    client: Client,
}

impl Cluster {
    async fn connect(place: String, context: Option<&str>) -> Result<Self> {
        let unusable = |cause: String| {
            let known = Kubeconfig::read().map(|file| file.contexts.into_iter().map(|c| c.name).collect::<Vec<_>>());
            let advice = match known {
                Ok(names) if !names.is_empty() => format!("name one of these contexts: {}", names.join(", ")),
                _ => "set KUBECONFIG, and check it with `kubectl version`".to_owned(),
            };
            Error::new(&place, cause, advice)
        };
        let options = KubeConfigOptions { context: context.map(str::to_owned), ..KubeConfigOptions::default() };
        let config = match Config::from_kubeconfig(&options).await {
            Ok(config) => config,
            Err(_)
                if context.is_none()
                    && Kubeconfig::read().is_err()
                    && let Ok(config) = Config::incluster() =>
            {
                config
            }
            Err(error) => return Err(unusable(with_causes(&error))),
        };
        // kube does not say which plugin it could not run.
        let plugin = config.auth_info.exec.as_ref().and_then(|exec| exec.command.clone());
        let client = Client::try_from(config).map_err(|error| {
            let advice =
                plugin.map_or("check the user in the kubeconfig".into(), |name| format!("check that `{name}` runs"));
            Error::new(&place, with_causes(&error), advice)
        })?;
        Ok(Self { place, client })
    }

    async fn get(&self, path: &str) -> Result<String, Failure> {
        let request = ::http::Request::get(path).header("Accept", "application/json").body(Vec::new());
        let request = request.map_err(|error| Failure { status: None, cause: error.to_string() })?;
        match tokio::time::timeout(crate::runtime::timeout(), self.client.request_text(request)).await {
            Ok(Ok(text)) => Ok(text),
            Ok(Err(kube::Error::Api(status))) => {
                let cause = format!("the server answered {}: {}", status.code, crate::text::one_line(&status.message));
                Err(Failure { status: Some(status.code), cause })
            }
            Ok(Err(error)) => Err(Failure { status: None, cause: with_causes(&error) }),
            Err(_) => Err(Failure { status: None, cause: "the request timed out".into() }),
        }
    }

    async fn read(&self, progress: Progress) -> Result<Findings> {
        let index = self.get("/openapi/v3").await.map_err(|failure| failure.into_error(&self.place))?;
        let index: Index = serde_json::from_str(&index).map_err(|e| {
            Error::new(&self.place, format!("/openapi/v3 is no index: {e}"), "check the server's address")
        })?;
        let is_group_version =
            |path: &str| matches!(path.split('/').collect::<Vec<_>>()[..], ["api", _] | ["apis", _, _]);
        let groups: Vec<_> = index.paths.iter().filter(|(path, _)| is_group_version(path)).collect();
        let bar = progress.items("Reading the cluster", groups.len());
        let mut findings = Findings::default();
        for (path, listing) in &groups {
            match self.get(&listing.url).await {
                Ok(text) => {
                    findings.absorb(Findings::of(&Input::named(format!("{} {path}", self.place)), text.as_bytes())?)
                }
                Err(failure) if path.starts_with("apis/") && !matches!(failure.status, Some(401 | 403)) => {
                    findings.warnings.push(self.left_out(&path["apis/".len()..], &failure.cause));
                }
                Err(failure) => return Err(failure.into_error(&self.place)),
            }
            bar.inc(1);
        }
        // An aggregated API that has never answered is missing from the index altogether.
        for name in self.unavailable_services().await {
            if !index.paths.contains_key(&format!("apis/{name}")) {
                findings.warnings.push(self.left_out(&name, "its API service is not available"));
            }
        }
        findings.specs.iter_mut().for_each(super::openapi::Spec::defer_to_earlier_copies);
        findings.version = self.version().await;
        Ok(findings)
    }

    fn left_out(&self, group_version: &str, cause: &str) -> String {
        format!("{}: left out {group_version}: {cause}", self.place)
    }

    async fn json(&self, path: &str) -> Option<serde_json::Value> {
        serde_json::from_str(&self.get(path).await.ok()?).ok()
    }

    /// `v1.34.3-eks-1a2b` is 1.34.3.
    async fn version(&self) -> Option<String> {
        let about = self.json("/version").await?;
        about["gitVersion"].as_str()?.split(['-', '+']).next().map(str::to_owned)
    }

    /// Empty for a user who may not list API services.
    async fn unavailable_services(&self) -> Vec<String> {
        let list = self.json("/apis/apiregistration.k8s.io/v1/apiservices").await.unwrap_or_default();
        let is_up = |service: &serde_json::Value| {
            let conditions = service["status"]["conditions"].as_array().into_iter().flatten();
            conditions.into_iter().any(|one| one["type"] == "Available" && one["status"] == "True")
        };
        let down =
            list["items"].as_array().into_iter().flatten().filter(|s| s["spec"]["service"].is_object() && !is_up(s));
        down.filter_map(|s| Some(format!("{}/{}", s["spec"]["group"].as_str()?, s["spec"]["version"].as_str()?)))
            .collect()
    }
}

struct Failure {
    status: Option<u16>,
    cause: String,
}

impl Failure {
    fn into_error(self, place: &str) -> Error {
        let advice = match self.status {
            Some(401) => "log in to the cluster again",
            Some(403) => "ask for `get` on the non-resource URLs /openapi and /openapi/*",
            Some(404) => "this server has no OpenAPI 3; use `kubectl get --raw /openapi/v2 | kcl-export generate -`",
            _ => "check that `kubectl version` reaches the cluster",
        };
        Error::new(place, self.cause, advice)
    }
}
