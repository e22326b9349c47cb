//! `oci://HOST/PATH:TAG`. Unlike Docker's names, one without a host is an error, and never means Docker Hub.

use std::fmt;

use crate::base::error::{ErrorKind, Result};

const FORM: &str = "write oci://HOST/PATH, such as oci://registry.example.com/kcl/widgets";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference {
    pub host: String,
    pub repository: String,
    pub tag: Option<String>,
}

impl Reference {
    /// It takes kpm's `?tag=TAG` too.
    pub fn parse(text: &str) -> Result<Self> {
        if text.contains('@') {
            // Not repeated, as it may hold a password.
            let advice = "leave that out; for a login use --username";
            return Err(ErrorKind::Usage.error("the reference", "holds a user or a digest", advice));
        }
        let refuse = |cause: &str, advice: &str| Err(ErrorKind::Usage.error(text, cause, advice));
        let Some(location) = text.strip_prefix("oci://") else { return refuse("is no OCI reference", FORM) };
        let (host, path) = location.trim_end_matches('/').split_once('/').unwrap_or((location, ""));
        let tagged = path.split_once("?tag=").or_else(|| path.split_once(':'));
        let (repository, tag) = tagged.map_or((path, None), |(repository, tag)| (repository, Some(tag)));
        let is_part = |part: &str| {
            let is_edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
            part.starts_with(is_edge)
                && part.ends_with(is_edge)
                && part.chars().all(|c| is_edge(c) || "._-".contains(c))
        };
        if host.is_empty() || host.contains(['?', '#', '\\']) || url::Url::parse(&format!("https://{host}")).is_err() {
            return refuse("names no registry host", FORM);
        }
        if !repository.split('/').all(is_part) {
            let advice = "after the host, write a path of lower-case letters, digits, ., _ and -";
            return refuse("names no valid repository", advice);
        }
        let untagged = Self { host: host.to_lowercase(), repository: repository.to_owned(), tag: None };
        tag.into_iter().try_fold(untagged, Self::with_tag)
    }

    pub fn with_tag(self, tag: &str) -> Result<Self> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if tag.is_empty() || tag.len() > 128 || tag.starts_with(['.', '-']) || !tag.chars().all(is_allowed) {
            let advice = "use up to 128 letters, digits, ., _ and -";
            return Err(ErrorKind::Usage.error(format!("the tag {tag:?}"), "is no valid tag", advice));
        }
        Ok(Self { tag: Some(tag.to_owned()), ..self })
    }

    /// A first part such as `myteam` is more likely a path whose host was forgotten.
    #[cfg(feature = "oci")]
    pub fn require_clear_host(&self) -> Result<()> {
        let is_clear = self.host.contains(['.', ':']) || self.host == "localhost";
        if is_clear { Ok(()) } else { Err(ErrorKind::Usage.error(self, "names no registry host", FORM)) }
    }

    /// Without the tag.
    pub fn url(&self) -> String {
        format!("oci://{}/{}", self.host, self.repository)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url())?;
        self.tag.iter().try_for_each(|tag| write!(f, ":{tag}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Reference;

    #[test]
    fn a_reference_without_a_host_is_an_error() {
        for url in ["oci://myreg/k8s", "oci://widgets", "oci:///a/b", "registry.example/a", "oci://127.0.0.1:15000"] {
            assert!(Reference::parse(url).and_then(|parsed| parsed.require_clear_host()).is_err(), "{url}");
        }
        assert_eq!(Reference::parse("oci://localhost/a/b/").unwrap().repository, "a/b");
    }

    #[test]
    fn a_port_is_no_tag() {
        for url in ["oci://localhost:5000/a:1.0", "oci://localhost:5000/a?tag=1.0"] {
            assert_eq!(Reference::parse(url).unwrap().to_string(), "oci://localhost:5000/a:1.0");
        }
        assert_eq!(Reference::parse("oci://localhost:5000/a").unwrap().tag, None);
    }
}
