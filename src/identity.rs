//! A module's name, version and dependency: checking those that were given, and choosing the rest.

use heck::ToSnakeCase;

use crate::{
    error::{Error, Result},
    kcl::Root,
    model::{Home, Model, Title, upstream_path},
};

pub const FALLBACK_VERSION: &str = "0.1.0";

pub fn check_name(name: &str) -> Result<()> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_valid {
        return Ok(());
    }
    Err(Error::new(
        format!("the name {name:?}"),
        "cannot be imported in KCL",
        "start with a letter, and use letters, digits, _ and -",
    ))
}

/// Whether KCL's clients read it as a version, and it can be a tag.
pub fn is_version(text: &str) -> bool {
    let (numbers, pre_release) = text.split_once('-').unwrap_or((text, "0"));
    let is_made_of = |text: &str, allowed: fn(&u8) -> bool| {
        text.split('.').all(|part| !part.is_empty() && part.as_bytes().iter().all(allowed))
    };
    text.len() <= 128
        && is_made_of(numbers.strip_prefix('v').unwrap_or(numbers), u8::is_ascii_digit)
        && is_made_of(pre_release, |byte| byte.is_ascii_alphanumeric() || *byte == b'-')
}

pub fn check_version(version: &str) -> Result<()> {
    if is_version(version) {
        return Ok(());
    }
    Err(Error::new(
        format!("the version {version:?}"),
        "is not one that KCL can use as a tag",
        "write it like 1.36, 1.2.3 or 1.2.3-rc.1",
    ))
}

/// The sources' own version, without a leading `v` or build metadata.
pub fn stated_version(model: &Model) -> Option<String> {
    let stated = model.version.as_deref()?.split('+').next()?;
    is_version(stated).then(|| stated.trim_start_matches('v').to_owned())
}

pub fn default_name(model: &Model, root: &Root) -> String {
    let definitions = || model.definitions.values().filter(|one| one.home != Home::Supplied);
    let groups: Vec<&str> = definitions().filter_map(|one| Some(one.kind()?.group.as_str())).collect();
    let is_upstream = |id: &str| upstream_path(id).is_some_and(|path| !path.starts_with("apimachinery."));
    let name = match (root.name(), &model.title) {
        (Some(root), _) => root,
        (_, Some(Title::Chart(chart))) => chart,
        _ if definitions().any(|one| one.home != Home::Group && is_upstream(&one.id)) => "k8s",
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
    let Some(location) = stated.strip_prefix("oci://") else {
        return check_version(stated).map(|()| stated.into());
    };
    let tagged =
        location.split_once("?tag=").or_else(|| location.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')));
    let Some((repository, tag)) = tagged.filter(|(repository, tag)| repository.contains('/') && !tag.is_empty()) else {
        return Err(Error::new(stated, "has no repository or no tag", "write oci://HOST/PATH:TAG"));
    };
    Ok([("oci", format!("oci://{repository}")), ("tag", tag.to_owned())].into_iter().collect())
}
