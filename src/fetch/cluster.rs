//! `cluster:`: the OpenAPI 3 documents of a live API server.

use std::{collections::BTreeMap, time::Duration};

use http_body_util::BodyExt;
use serde::Deserialize;
use serde_json::Value;

use super::{Fetched, kubeconfig};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        limits, progress, text, threads,
        version::Version,
        warning::WarningKind,
    },
    document::{Bundle, Input},
    io::patience,
};

const MOST_REDIRECTS: usize = 10;

#[derive(Deserialize)]
struct Index {
    paths: BTreeMap<String, Listing>,
}

#[derive(Deserialize)]
struct Listing {
    #[serde(rename = "serverRelativeURL")]
    url: String,
}

struct Cluster {
    client: kube::Client,
    runtime: tokio::runtime::Runtime,
}

enum Failure {
    Status(u16, String),
    Empty,
    Silent,
    Other(String),
}

pub fn fetch(place: &str, context: Option<&str>) -> Result<Fetched> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(threads::cannot_start)?;
    let cluster = Cluster { client: runtime.block_on(kubeconfig::connect(place, context))?, runtime };
    let index = cluster.get("/openapi/v3", true).map_err(|failure| failure.into_error(place))?;
    let index: Index = serde_json::from_slice(&index).map_err(|error| {
        let cause = format!("/openapi/v3 is no index: {error}");
        ErrorKind::Network.error(place, cause, "check the server's address").caused_by(error)
    })?;
    let is_group = |path: &str| matches!(path.split('/').collect::<Vec<_>>()[..], ["api", _] | ["apis", _, _]);
    let groups: Vec<_> = index.paths.iter().filter(|(path, _)| is_group(path)).collect();
    let (aggregated, advance) = (cluster.aggregated(), progress::items("Reading the cluster", groups.len()));
    let (mut documents, mut warnings) = (Vec::new(), Vec::new());
    let mut leave_out = |path: &str, cause: &str| {
        let name = path.trim_start_matches("apis/");
        warnings.push(WarningKind::LeftOut.warning(format!("{place}: left out {name}: {cause}")));
    };
    for (path, listing) in groups {
        let is_aggregated = aggregated.as_ref().map(|all| all.contains_key(path));
        match (cluster.get(&listing.url, is_aggregated != Some(true)), is_aggregated) {
            (Ok(bytes), _) => documents.push(Input::named(format!("{place} {path}"), bytes)),
            (Err(failure), Some(true)) | (Err(failure @ Failure::Status(503, _)), None) => {
                leave_out(path, &failure.cause());
            }
            (Err(failure), _) => return Err(failure.into_error(&format!("{place} {path}"))),
        }
        advance(1);
    }
    // An aggregated API that has never answered is missing from the index altogether.
    for (path, _) in aggregated.iter().flatten().filter(|(path, is_up)| !**is_up && !index.paths.contains_key(*path)) {
        leave_out(path, "its API service is not available");
    }
    Ok(Fetched { bundle: Bundle::Served(documents), revision: cluster.version(), is_release: true, warnings })
}

impl Cluster {
    fn get(&self, path: &str, is_worth_retrying: bool) -> Result<Vec<u8>, Failure> {
        let wait = |failure: &Failure| match failure {
            Failure::Status(status, _) if !patience::is_transient(*status) => None,
            Failure::Silent => None,
            _ => is_worth_retrying.then_some(Duration::ZERO),
        };
        patience::retrying(|| self.runtime.block_on(self.follow(path)), wait)
    }

    /// Once a CRD has changed, the server redirects the address in its index to a new one.
    async fn follow(&self, path: &str) -> Result<Vec<u8>, Failure> {
        let mut path = path.to_owned();
        for _ in 0..MOST_REDIRECTS {
            let request = http::Request::get(&path).header("Accept", "application/json").body(Vec::new().into());
            let request = request.map_err(|error| Failure::Other(error.to_string()))?;
            let (head, mut body) = patiently(self.client.send(request)).await?.into_parts();
            let mut bytes = Vec::new();
            while let Some(frame) = patiently(async { body.frame().await.transpose() }).await? {
                bytes.extend(frame.into_data().unwrap_or_default());
                if bytes.len() as u64 > limits::INPUT_BYTES {
                    return Err(Failure::Other("the answer is past the limit on size".into()));
                }
            }
            // Only its path counts, so that the login goes to no other host.
            let next = head.headers.get("location").and_then(|to| http::Uri::try_from(to.as_bytes()).ok());
            match next.as_ref().and_then(http::Uri::path_and_query) {
                Some(next) if head.status.is_redirection() => path = next.to_string(),
                _ if !head.status.is_success() => return Err(Failure::Status(head.status.as_u16(), message(&bytes))),
                _ if bytes.trim_ascii().is_empty() => return Err(Failure::Empty),
                _ => return Ok(bytes),
            }
        }
        Err(Failure::Other("the server kept redirecting".into()))
    }

    fn json(&self, path: &str) -> Option<Value> {
        serde_json::from_slice(&self.get(path, true).ok()?).ok()
    }

    /// `v1.34.3-eks-1a2b` is 1.34.3.
    fn version(&self) -> Option<String> {
        let mut version = Version::parse(self.json("/version")?["gitVersion"].as_str()?)?;
        version.pre_release = None;
        Some(version.to_string())
    }

    /// Whether each aggregated API is up, by its path. `None` for a user who may not list them.
    fn aggregated(&self) -> Option<BTreeMap<String, bool>> {
        let entry = |service: &Value| {
            let (spec, conditions) = (&service["spec"], service["status"]["conditions"].as_array());
            let is_up =
                conditions.into_iter().flatten().any(|one| one["type"] == "Available" && one["status"] == "True");
            let path = format!("apis/{}/{}", spec["group"].as_str()?, spec["version"].as_str()?);
            spec["service"].is_object().then_some((path, is_up))
        };
        Some(
            self.json("/apis/apiregistration.k8s.io/v1/apiservices")?["items"]
                .as_array()?
                .iter()
                .filter_map(entry)
                .collect(),
        )
    }
}

async fn patiently<T>(step: impl Future<Output = kube::Result<T>>) -> Result<T, Failure> {
    let outcome = tokio::time::timeout(patience::timeout(), step).await.map_err(|_| Failure::Silent)?;
    outcome.map_err(|error| Failure::Other(kubeconfig::without_secrets(&error)))
}

fn message(body: &[u8]) -> String {
    let status: Value = serde_json::from_slice(body).unwrap_or_default();
    text::shortened(&text::one_line(status["message"].as_str().unwrap_or(&String::from_utf8_lossy(body))), 300)
}

impl Failure {
    fn cause(&self) -> String {
        match self {
            Self::Status(status, message) => format!("the server answered {status}: {message}"),
            Self::Empty => "the server's answer is empty".to_owned(),
            Self::Silent => "the request timed out".to_owned(),
            Self::Other(cause) => cause.clone(),
        }
    }

    fn into_error(self, place: &str) -> Error {
        let (kind, advice) = match self {
            Self::Status(401, _) => (ErrorKind::Login, "log in to the cluster again"),
            Self::Status(403, _) => {
                (ErrorKind::Login, "ask for `get` on the non-resource URLs /openapi and /openapi/*")
            }
            Self::Status(404, _) => (
                ErrorKind::Network,
                "if this server has no OpenAPI 3, use `kubectl get --raw /openapi/v2 | kcl-export generate -`",
            ),
            _ => (ErrorKind::Network, "check that `kubectl version` reaches the cluster, and run again"),
        };
        kind.error(place, self.cause(), advice)
    }
}
