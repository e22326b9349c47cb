//! Fetching from a git repository, with the user's own git and credentials.

use std::{collections::BTreeMap, fs, path::Path, process::Command, time::Duration};

use tempfile::TempDir;

use super::{
    git::{Git, is_commit},
    git_tree, license,
    upstream::Upstream,
};
use crate::{
    base::{
        error::{AtPath, Error, ErrorKind, Result},
        text,
    },
    fetch::content::{self, Content, Details, Revision},
    io::{
        TIMEOUT_VARIABLE, patience,
        process::{self, Failure},
        timeout, variable,
    },
};

/// What git says when a connection broke off, and asking again may help.
const DROPPED: [&str; 5] = ["Connection reset", "Empty reply", "early EOF", "unexpected disconnect", "transfer closed"];

/// An empty repository of our own, to fetch into.
pub struct GitRepository<'s> {
    git: &'s Git,
    /// What a relative URL is relative to.
    base: &'s Path,
    scratch: TempDir,
    has_own_ssh: bool,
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

    fn command(&self, arguments: &[&str]) -> Command {
        let silence = format!("http.lowSpeedTime={}", timeout().as_secs());
        let settings = [
            "core.hooksPath=/dev/null",
            "protocol.ext.allow=never",
            "credential.interactive=never",
            "maintenance.auto=false",
            "gc.auto=0",
            // Unpacking a small fetch reports no progress, and so would look like silence.
            "fetch.unpackLimit=1",
            "http.lowSpeedLimit=1",
            &silence,
        ];
        let mut command = Command::new("git");
        command
            .current_dir(Path::new(".").join(self.base))
            .env("GIT_DIR", self.scratch.path())
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("LC_ALL", "C");
        // Set while a hook of the user's own repository runs us.
        for name in ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
            command.env_remove(name);
        }
        command.envs((!self.has_own_ssh).then_some(("GIT_SSH_COMMAND", "ssh -o BatchMode=yes")));
        command.args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        command
    }

    /// Runs a command that needs no server.
    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        process::output(&mut self.command(arguments), input).map_err(|failure| self.explain(&failure))
    }

    /// Runs a command that talks to the server. Git has a timeout only for HTTP, and that one is let to fire first.
    fn ask(&self, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
        let most_silence = timeout() + Duration::from_secs(if self.git.url.starts_with("http") { 5 } else { 0 });
        let attempt = || process::output_unless_silent(&mut self.command(arguments), b"", most_silence);
        patience::retrying(attempt, |failure| is_transient(failure).then_some(Duration::ZERO))
    }

    fn explain(&self, failure: &Failure) -> Error {
        match failure {
            Failure::NotInstalled => ErrorKind::Usage.error(self.git, "git is not installed", "install git"),
            Failure::Silent => {
                let advice = format!("check the network, or raise {TIMEOUT_VARIABLE} (seconds)");
                ErrorKind::Network.error(self.git, "the server stayed silent, so git timed out", advice)
            }
            Failure::Failed(said) => {
                // Lines of progress end in a carriage return.
                let lines = Vec::from_iter(said.lines().filter(|line| !line.contains('\r')));
                let said = Failure::Failed(self.git.without_login(&lines.join(" "))).summary();
                let advice = "check that `git ls-remote URL` works without a prompt";
                ErrorKind::Network.error(self.git, format!("git failed: {said}"), advice)
            }
        }
    }

    /// Asks for ever more until it has the commit. Old servers give only what a ref points to, and those that serve
    /// plain files know no depth.
    fn fetch(&self, commit: &str) -> Result<()> {
        let (name, whole_history) = (self.git.reference.as_deref().unwrap_or("HEAD"), "--depth=2147483647");
        let everything = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
        let attempts: [(&[&str], &[&str]); 4] = [
            (&["--depth=1"], &[commit]),
            (&["--depth=1"], &[name]),
            (&[whole_history], &everything),
            (&[], &everything),
        ];
        let mut last = Ok(());
        for (depth, wanted) in attempts {
            let command = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules"];
            last = self.ask(&[&command, depth, &["--", &self.git.url], wanted].concat()).map(drop);
            match &last {
                Ok(()) if self.run(&["cat-file", "-e", &format!("{commit}^{{commit}}")], b"").is_ok() => return Ok(()),
                Err(failure) if is_transient(failure) || matches!(failure, Failure::Silent) => break,
                _ => {}
            }
        }
        last.map_err(|failure| self.explain(&failure))?;
        let cause = format!("{name} was moved, and the repository no longer has the pinned commit {commit}");
        Err(ErrorKind::Conflict.error(self.git, cause, "review the change, and take it with `kcl-export update`"))
    }

    fn text(&self, arguments: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.run(arguments, b"").ok()?).into_owned())
    }

    fn license(&self, commit: &str) -> Option<String> {
        let names = self.text(&["ls-tree", "-z", "--name-only", commit])?;
        let file = names.split('\0').find(|name| license::is_license_file(name))?;
        license::identify(&self.text(&["cat-file", "blob", &format!("{commit}:{file}")])?)
    }

    /// The commit of each ref. An annotated tag has that of what it points to, which is listed second.
    fn refs(&self, only: Option<&str>) -> Result<BTreeMap<String, String>> {
        let url = &self.git.url;
        let listed = match only {
            Some(name) => self.ask(&["ls-remote", "--", url, name, &format!("{name}^{{}}")]),
            None => self.ask(&["ls-remote", "--tags", "--heads", "--", url]),
        };
        let listed = listed.map_err(|failure| self.explain(&failure))?;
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

    fn download(&self, revision: &Revision) -> Result<(Content, Details)> {
        let commit = revision.commit.as_deref().filter(|id| is_commit(id)).unwrap_or("none");
        // A repository holds ids of one sort, and which one is only known now.
        if commit.len() == 64 {
            let scratch = self.scratch.path();
            fs::remove_dir_all(scratch).and_then(|()| fs::create_dir(scratch)).at(scratch)?;
            self.run(&["init", "--bare", "--quiet", "--template=", "--object-format=sha256"], b"")?;
        }
        self.fetch(commit)?;
        let (content, unread) =
            git_tree::read(&|arguments, input| self.run(arguments, input), self.git, commit, &self.git.path)?;
        let time = self.text(&["log", "-1", "--no-show-signature", "--format=%cI", commit]);
        let created = time.as_deref().and_then(content::timestamp);
        Ok((content, Details { created, license: self.license(commit), unread }))
    }

    fn versions(&self) -> Result<Vec<String>> {
        Ok(self.refs(None)?.keys().filter_map(|full| Some(full.strip_prefix("refs/tags/")?.to_owned())).collect())
    }
}

fn is_transient(failure: &Failure) -> bool {
    let Failure::Failed(said) = failure else { return false };
    let status = said.split_once("returned error: ").and_then(|(_, rest)| rest.get(..3)?.parse().ok());
    status.map_or_else(|| DROPPED.iter().any(|words| said.contains(words)), patience::is_transient)
}
