//! A module's name, version and dependency, where they were not given or need reading.

use heck::ToSnakeCase;

use super::placement::CommonPrefix;
use crate::{
    base::{
        error::{ErrorKind, Result},
        version::Version,
    },
    model::{Model, NameSource, Title, upstream_path},
    oci::reference::Reference,
    package::{check_name, check_version},
};

pub const FALLBACK_VERSION: &str = "0.1.0";

/// What `kcl.mod` says of a module.
#[derive(Debug, Clone)]
pub struct Identity {
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub k8s_dependency: Option<toml_edit::Value>,
}

/// The sources' own version, without a leading `v` or build metadata.
pub fn stated_version(model: &Model) -> Option<String> {
    Some(Version::parse(model.version.as_deref()?)?.to_string()).filter(|text| Version::is_tag(text))
}

pub fn default_name(model: &Model, prefix: &CommonPrefix) -> String {
    let definitions = || model.definitions.values().filter(|one| one.name_source != NameSource::Supplied);
    let groups: Vec<&str> = definitions().filter_map(|one| Some(one.kind()?.group.as_str())).collect();
    let is_upstream = |id: &str| upstream_path(id).is_some_and(|path| !path.starts_with("apimachinery."));
    let name = match (prefix.name(), &model.title) {
        (Some(prefix), _) => prefix,
        (_, Some(Title::Chart(chart))) => chart,
        _ if definitions().any(|one| one.name_source != NameSource::Group && is_upstream(&one.id)) => "k8s",
        _ if let Some(label) = shared_label(&groups) => label,
        (_, Some(Title::Document(title))) => title,
        _ => "",
    };
    if check_name(name).is_ok() && name == name.to_lowercase() {
        return name.to_owned();
    }
    let words: String = name.chars().map(|c| if c.is_ascii() { c } else { ' ' }).take(60).collect();
    Some(words.to_snake_case()).filter(|name| check_name(name).is_ok()).unwrap_or("api".into())
}

/// `cert-manager` for `cert-manager.io` and `acme.cert-manager.io`.
fn shared_label<'g>(groups: &[&'g str]) -> Option<&'g str> {
    let shares = |suffix: &&str| groups.iter().all(|group| group == suffix || group.ends_with(&format!(".{suffix}")));
    let mut suffixes = std::iter::successors(groups.first().copied(), |group| Some(group.split_once('.')?.1));
    let (label, _) = suffixes.find(shares)?.split_once('.')?;
    (!label.ends_with("k8s")).then_some(label)
}

/// The value of the `k8s` key under `[dependencies]`.
pub fn k8s_dependency(stated: &str) -> Result<toml_edit::Value> {
    if !stated.starts_with("oci://") {
        return check_version(stated).map(|()| stated.into());
    }
    let reference = Reference::parse(stated)?;
    let tag = reference
        .tag
        .clone()
        .ok_or_else(|| ErrorKind::Usage.error(stated, "has no tag", "write oci://HOST/PATH:TAG"))?;
    Ok([("oci", reference.url()), ("tag", tag)].into_iter().collect())
}
