//! Where a module goes. Parsed here, since `oci-client` sends anything without a clear host to Docker Hub.

use std::fmt;

use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Destination {
    pub host: String,
    pub repository: String,
    pub tag: String,
}

impl Destination {
    pub fn parse(url: &str, tag: &str) -> Result<Self> {
        const FORM: &str = "write oci://HOST/PATH, such as oci://registry.example.com/kcl/widgets";
        if url.contains('@') {
            // Not repeated, as it may hold a password.
            return Err(Error::new(
                "the reference",
                "holds a user or a digest",
                "leave that out; for a login use --username",
            ));
        }
        let refuse = |cause: &str, advice: &str| Err(Error::new(url, cause, advice));
        let Some(location) = url.strip_prefix("oci://") else { return refuse("is no OCI reference", FORM) };
        let (host, repository) = location.trim_end_matches('/').split_once('/').unwrap_or((location, ""));
        let is_part = |part: &str| {
            let is_edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
            part.starts_with(is_edge)
                && part.ends_with(is_edge)
                && part.chars().all(|c| is_edge(c) || "._-".contains(c))
        };
        let is_tag_character = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if !(host.contains(['.', ':']) || host == "localhost") || host.parse::<http::uri::Authority>().is_err() {
            refuse("names no registry host", FORM)
        } else if repository.contains([':', '?']) {
            refuse("holds a tag", "pass the tag with --tag, or leave it to be the module's version")
        } else if !repository.split('/').all(is_part) {
            refuse(
                "names no valid repository",
                "after the host, write a path of lower-case letters, digits, ., _ and -",
            )
        } else if tag.is_empty() || tag.len() > 128 || tag.starts_with(['.', '-']) || !tag.chars().all(is_tag_character)
        {
            Err(Error::new(format!("--tag {tag}"), "is no valid tag", "use up to 128 letters, digits, ., _ and -"))
        } else {
            Ok(Self { host: host.to_lowercase(), repository: repository.to_owned(), tag: tag.to_owned() })
        }
    }

    pub fn url(&self) -> String {
        format!("oci://{}/{}", self.host, self.repository)
    }

    /// What those who use the module run.
    pub fn add_command(&self) -> String {
        format!("kcl mod add {} --tag {}", self.url(), self.tag)
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.url(), self.tag)
    }
}

#[cfg(test)]
mod tests {
    use super::Destination;

    #[test]
    fn a_reference_without_a_host_is_an_error() {
        for url in ["oci://myreg/k8s", "oci://widgets", "oci:///a/b", "registry.example/a", "oci://127.0.0.1:15000"] {
            assert!(Destination::parse(url, "1.0").is_err(), "{url}");
        }
        assert_eq!(Destination::parse("oci://localhost/a/b/", "1.0").unwrap().repository, "a/b");
    }
}
