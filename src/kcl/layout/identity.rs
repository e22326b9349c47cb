//! A module's name, version and dependency, where they were not given or need reading.

use heck::ToSnakeCase;

use super::placement::CommonPrefix;
use crate::{
    base::{
        error::{ErrorKind, Result},
        origin::Origin,
        text,
        version::Version,
    },
    model::{Model, NameSource, Title, upstream_path},
    oci::reference::Reference,
    package::{About, check_name, check_version},
};

pub const FALLBACK_VERSION: &str = "0.1.0";

/// What a module says of itself.
#[derive(Debug, Clone)]
pub struct Identity {
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub k8s_dependency: Option<toml_edit::Value>,
    pub about: About,
}

/// A sentence on what a module holds, for those that were given no description.
pub fn summary(model: &Model, origins: &[Origin]) -> String {
    let kinds = model.kinds();
    let mut names = Vec::from_iter(kinds.keys().map(|gvk| gvk.kind.as_str()));
    let mut groups = Vec::from_iter(kinds.keys().map(|gvk| gvk.group.as_str()));
    if names.is_empty() {
        let named = model.definitions.values().filter(|one| one.name_source != NameSource::Anonymous);
        names.extend(
            model
                .root()
                .map_or_else(|| Vec::from_iter(named), |root| vec![root])
                .iter()
                .filter_map(|one| one.id.rsplit('.').next()),
        );
    }
    for list in [&mut names, &mut groups] {
        list.sort_unstable();
        list.dedup();
    }
    let held = match () {
        () if groups.contains(&"") => format!("{} of Kubernetes", text::count(names.len(), "kind")),
        () if groups.is_empty() => text::some_of(&names, 4),
        () => format!("{} ({})", text::some_of(&names, 4), text::some_of(&groups, 2)),
    };
    let upstream = origins.first().map(|origin| {
        let place = origin.address.split_once("://").map_or(&*origin.address, |(_, rest)| rest);
        format!(", generated from {place} {}", origin.version.as_deref().unwrap_or_default())
    });
    text::one_line(&format!("KCL schemas for {held}{}", upstream.unwrap_or_default())) + "."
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
