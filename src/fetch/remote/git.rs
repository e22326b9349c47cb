//! The name of a git source: `git+URL@REF//PATH`.

use std::fmt;

use crate::base::error::{ErrorKind, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Git {
    /// As the user wrote it, up to the ref.
    written: String,
    pub(super) url: String,
    pub reference: Option<String>,
    pub(super) path: String,
}

impl Git {
    pub fn parse(text: &str) -> Result<Self> {
        let (prefix, rest) = text.split_at(if text.starts_with("git+") { "git+".len() } else { "github:".len() });
        // An `@` before the URL's path is a user's, and `//` there is the scheme's.
        let authority = rest.find("://").map_or(0, |index| index + "://".len());
        let separators: &[char] = if authority == 0 { &['/', ':'] } else { &['/'] };
        let start = rest[authority..].find(separators).map_or(0, |index| authority + index + 1);
        let (location, path) = rest[start..].split_once("//").unwrap_or((&rest[start..], ""));
        let (location, reference) =
            location.split_once('@').map_or((location, None), |(left, right)| (left, Some(right)));
        let (repository, path) = (&rest[..start + location.len()], path.trim_matches('/').trim_start_matches("./"));
        let url = if prefix == "git+" { repository.to_owned() } else { format!("https://github.com/{repository}") };
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('-') && !part.contains(char::is_control);
        let is_name = |name: &str| {
            is_plain(name) && !name.starts_with('+') && !name.contains([' ', ':', '*', '?', '[', '^', '~', '\\'])
        };
        if !(is_plain(repository) && reference.is_none_or(is_name))
            || path.contains(char::is_control)
            || path.split('/').any(|part| part == "..")
        {
            let advice = "write git+URL@REF//PATH or github:OWNER/REPO@REF//PATH, where no part starts with a -";
            return Err(ErrorKind::Usage.error("the git source", "has no valid URL, ref or path", advice));
        }
        let path = if path == "." { "" } else { path }.to_owned();
        Ok(Self { written: format!("{prefix}{repository}"), url, reference: reference.map(str::to_owned), path })
    }

    pub fn written_with(&self, reference: Option<&str>) -> String {
        let reference = reference.map(|name| format!("@{name}")).unwrap_or_default();
        format!("{}{reference}{}{}", self.written, if self.path.is_empty() { "" } else { "//" }, self.path)
    }

    pub fn address(&self) -> String {
        self.without_login(&self.url)
    }

    /// A whole commit id.
    pub fn commit(&self) -> Option<&str> {
        self.reference.as_deref().filter(|name| is_commit(name))
    }

    /// Over HTTP, a user alone may be a token too.
    pub(super) fn without_login(&self, text: &str) -> String {
        let authority = self
            .url
            .split_once("://")
            .filter(|(scheme, _)| scheme.starts_with("http"))
            .and_then(|(_, rest)| rest.split('/').next());
        authority
            .and_then(|all| all.rsplit_once('@'))
            .map_or(text.to_owned(), |(login, _)| text.replace(&format!("{login}@"), ""))
    }
}

/// Of SHA-1 or of SHA-256.
pub(super) fn is_commit(name: &str) -> bool {
    matches!(name.len(), 40 | 64) && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl fmt::Display for Git {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.without_login(&self.written_with(self.reference.as_deref())))
    }
}

#[cfg(test)]
mod tests {
    use super::Git;

    #[test]
    fn a_user_a_ref_and_a_path_are_told_apart() {
        for (text, url, reference, path) in [
            ("git+ssh://git@host/a/b.git@api/v1@2//c/d/", "ssh://git@host/a/b.git", Some("api/v1@2"), "c/d"),
            ("git+git@host:b@main", "git@host:b", Some("main"), ""),
            ("git+file:///a/b//c", "file:///a/b", None, "c"),
            ("github:a/b@v1//c", "https://github.com/a/b", Some("v1"), "c"),
        ] {
            let git = Git::parse(text).unwrap();
            assert_eq!((&*git.url, git.reference.as_deref(), &*git.path), (url, reference, path));
        }
    }

    #[test]
    fn a_login_is_never_shown() {
        assert_eq!(Git::parse("git+https://me:secret@host/a@v1").unwrap().to_string(), "git+https://host/a@v1");
    }
}
