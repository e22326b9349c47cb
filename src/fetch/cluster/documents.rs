//! The OpenAPI 3 documents of a server's API groups.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::connection::{Connection, Failure};
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress,
        version::Version,
    },
    document::{Bundle, Input, Served},
    fetch::Fetched,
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

pub fn fetch(place: &str, context: Option<&str>) -> Result<Fetched> {
    let connection = Connection::open(place, context)?;
    let index = connection.get("/openapi/v3", true).map_err(|failure| connection.explain(place, &failure))?;
    let index: Index = serde_json::from_slice(&index).map_err(|error| {
        let cause = format!("/openapi/v3 is no index: {error}");
        ErrorKind::Network.error(place, cause, "check the server's address").caused_by(error)
    })?;
    let groups: Vec<_> =
        index.paths.iter().filter_map(|(path, listing)| Some((api_version(path)?, path, listing))).collect();
    let (aggregated, advance) = (aggregated(&connection), progress::items("Reading the cluster", groups.len()));
    let mut all = Vec::new();
    for (api_version, path, listing) in groups {
        let (name, is_aggregated) =
            (format!("{place} {path}"), aggregated.as_ref().map(|all| all.contains_key(api_version)));
        let found = connection.get(&listing.url, is_aggregated != Some(true));
        all.push(Served {
            api_version: api_version.to_owned(),
            is_aggregated: is_aggregated.unwrap_or(matches!(found, Err(Failure::Status(503, _)))),
            document: found
                .map(|bytes| Input::named(&name, bytes))
                .map_err(|failure| connection.explain(&name, &failure)),
        });
        advance(1);
    }
    // An aggregated API that has never answered is missing from the index altogether.
    for (api_version, is_up) in aggregated.into_iter().flatten() {
        if !is_up && !all.iter().any(|one| one.api_version == api_version) {
            let down = ErrorKind::Network.error(place, "its API service is not available", "run again once it is");
            all.push(Served { api_version, is_aggregated: true, document: Err(down) });
        }
    }
    Ok(Fetched { revision: version(&connection)?, is_release: true, ..Bundle::Served(place.to_owned(), all).into() })
}

fn api_version(path: &str) -> Option<&str> {
    let is_group = matches!(path.split('/').collect::<Vec<_>>()[..], ["api", _] | ["apis", _, _]);
    path.split_once('/').filter(|_| is_group).map(|(_, rest)| rest)
}

/// `v1.34.3-eks-1a2b` is 1.34.3. Without it the module would lose its rules, so a server that fails is an error.
fn version(connection: &Connection) -> Result<Option<String>> {
    let answer: Value = match connection.get("/version", true) {
        Err(Failure::Status(401 | 403 | 404, _)) => return Ok(None),
        Err(failure) => return Err(connection.explain("the cluster's /version", &failure)),
        Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_default(),
    };
    Ok(answer["gitVersion"].as_str().and_then(Version::parse).map(|mut version| {
        version.pre_release = None;
        version.to_string()
    }))
}

/// Whether each aggregated API is up. `None` for a user who may not list them.
fn aggregated(connection: &Connection) -> Option<BTreeMap<String, bool>> {
    let entry = |service: &Value| {
        let (spec, conditions) = (&service["spec"], service["status"]["conditions"].as_array());
        let is_up = conditions.into_iter().flatten().any(|one| one["type"] == "Available" && one["status"] == "True");
        let api_version = format!("{}/{}", spec["group"].as_str()?, spec["version"].as_str()?);
        spec["service"].is_object().then_some((api_version, is_up))
    };
    let list = connection.get("/apis/apiregistration.k8s.io/v1/apiservices", true).ok()?;
    Some(serde_json::from_slice::<Value>(&list).ok()?["items"].as_array()?.iter().filter_map(entry).collect())
}
