//! `git+URL@REF//PATH`, with the user's own git and credentials.

use std::{collections::BTreeMap, fmt, path::Path, process::Command};

use tempfile::TempDir;

use super::{git_tree, upstream::Upstream};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        text,
    },
    fetch::content::{Content, Revision},
    io::{
        process::{self, Failure},
        variable,
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Git {
    /// As the user wrote it, up to the ref.
    written: String,
    url: String,
    pub reference: Option<String>,
    path: String,
}

/// An empty repository of our own, to fetch into.
pub struct GitRepository<'s> {
    git: &'s Git,
    /// What a relative URL is relative to.
    base: &'s Path,
    scratch: TempDir,
    has_own_ssh: bool,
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

    /// A whole commit id.
    pub fn commit(&self) -> Option<&str> {
        self.reference.as_deref().filter(|name| is_commit(name))
    }

    /// Over HTTP, a user alone may be a token too.
    fn without_login(&self, text: &str) -> String {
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

fn is_commit(name: &str) -> bool {
    name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl fmt::Display for Git {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.without_login(&self.written_with(self.reference.as_deref())))
    }
}

impl<'s> GitRepository<'s> {
    pub fn new(git: &'s Git, base: &'s Path) -> Result<Self> {
        let mut repository =
            Self { git, base, scratch: tempfile::tempdir().at(&std::env::temp_dir())?, has_own_ssh: true };
        repository.run(&["init", "--bare", "--quiet", "--template="], b"")?;
        repository.has_own_ssh = variable("GIT_SSH_COMMAND").or(variable("GIT_SSH")).is_some()
            || repository.run(&["config", "core.sshCommand"], b"").is_ok();
        Ok(repository)
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let silence = format!("http.lowSpeedTime={}", crate::io::timeout().as_secs());
        let settings = [
            "core.hooksPath=/dev/null",
            "protocol.ext.allow=never",
            "credential.interactive=never",
            "maintenance.auto=false",
            "gc.auto=0",
            "http.lowSpeedLimit=1",
            &silence,
        ];
        let mut command = Command::new("git");
        command
            .current_dir(Path::new(".").join(self.base))
            .env("GIT_DIR", self.scratch.path())
            .env("GIT_TERMINAL_PROMPT", "0");
        // Set while a hook of the user's own repository runs us.
        for name in ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
            command.env_remove(name);
        }
        command.envs((!self.has_own_ssh).then_some(("GIT_SSH_COMMAND", "ssh -o BatchMode=yes")));
        command.args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        process::output(&mut command, input).map_err(|failure| match failure {
            Failure::NotInstalled => ErrorKind::Usage.error(self.git, "git is not installed", "install git"),
            Failure::Failed(said) => {
                let advice = "check that `git ls-remote URL` works without a prompt";
                ErrorKind::Network.error(self.git, format!("git failed: {}", self.git.without_login(&said)), advice)
            }
        })
    }

    /// The commit of each ref. An annotated tag has that of what it points to, which is listed second.
    fn refs(&self, only: Option<&str>) -> Result<BTreeMap<String, String>> {
        let url = &self.git.url;
        let listed = match only {
            Some(name) => self.run(&["ls-remote", "--", url, name, &format!("{name}^{{}}")], b"")?,
            None => self.run(&["ls-remote", "--tags", "--heads", "--", url], b"")?,
        };
        let entry = |(commit, name): (&str, &str)| (name.trim_end_matches("^{}").to_owned(), commit.to_owned());
        let mut refs = BTreeMap::new();
        refs.extend(String::from_utf8_lossy(&listed).lines().filter_map(|line| line.split_once('\t')).map(entry));
        Ok(refs)
    }
}

impl Upstream for GitRepository<'_> {
    fn resolve(&self) -> Result<Revision> {
        if let Some(commit) = self.git.commit() {
            return Ok(Revision { commit: Some(commit.to_lowercase()), ..Revision::default() });
        }
        let name = self.git.reference.as_deref().unwrap_or("HEAD");
        let refs = self.refs(Some(name).filter(|name| *name == "HEAD" || name.starts_with("refs/")))?;
        let found =
            ["refs/tags/", "refs/heads/", ""].iter().find_map(|prefix| refs.get_key_value(&format!("{prefix}{name}")));
        let Some((full, commit)) = found else {
            let names = refs.keys().filter_map(|full| full.splitn(3, '/').nth(2));
            let advice = format!("name a tag, a branch or a whole commit id; {}", text::likest(name, names));
            return Err(ErrorKind::Usage.error(self.git, format!("the repository has no ref {name}"), advice));
        };
        Ok(Revision {
            version: full.strip_prefix("refs/tags/").map(str::to_owned),
            commit: Some(commit.clone()),
            digest: None,
        })
    }

    fn download(&self, revision: &Revision) -> Result<Content> {
        let commit = revision.commit.as_deref().filter(|id| is_commit(id)).unwrap_or("none");
        let name = self.git.reference.as_deref().unwrap_or("HEAD");
        let fetch = |depth, what| self.run(&["fetch", "--quiet", "--no-tags", depth, "--", &self.git.url, what], b"");
        // Old servers give only what a ref points to, and those of plain files know no depth.
        fetch("--depth=1", commit)
            .or_else(|_| fetch("--depth=1", name))
            .or_else(|_| fetch("--no-recurse-submodules", name))?;
        if self.run(&["cat-file", "-e", &format!("{commit}^{{commit}}")], b"").is_err() {
            let cause = format!("{name} was moved, and the repository no longer has the pinned commit {commit}");
            return Err(ErrorKind::Conflict.error(
                self.git,
                cause,
                "review the change, and take it with `kcl-export update`",
            ));
        }
        git_tree::read(&|arguments, input| self.run(arguments, input), self.git, commit, &self.git.path)
    }

    fn versions(&self) -> Result<Vec<String>> {
        Ok(self.refs(None)?.keys().filter_map(|full| Some(full.strip_prefix("refs/tags/")?.to_owned())).collect())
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
