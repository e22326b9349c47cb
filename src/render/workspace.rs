//! The repository on the disk: where its top is, and its files by the names that the user knows.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use foldhash::HashMap;
use serde_json::Value;

use crate::{
    base::error::{Position, Result},
    document::{Excerpt, Keep, Part, Written, Yaml},
    io::{files, process},
    manifests::{Exclusions, ManifestFile},
};

/// All paths here are canonical.
pub struct Workspace {
    /// What the paths of Flux and Argo CD are relative to.
    pub root: PathBuf,
    /// Whether all of the repository is vetted.
    pub is_whole: bool,
    pub exclusions: Exclusions,
    here: PathBuf,
    names: HashMap<PathBuf, Arc<str>>,
    documents: Mutex<HashMap<PathBuf, Result<Arc<[Written]>>>>,
    remotes: OnceLock<Vec<String>>,
}

impl Workspace {
    /// `paths` are those that the user gave, and `instructions` the objects of Flux and Argo CD among the files.
    pub fn new(paths: &[PathBuf], files: &[ManifestFile], exclusions: Exclusions, instructions: &[&Value]) -> Self {
        let given = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
        let here = files::resolved(Path::new("."));
        let start = given.first().and_then(|path| path.ancestors().find(|one| one.is_dir())).unwrap_or(&here);
        let root = find_root(start, instructions);
        Self {
            is_whole: given.iter().any(|path| root.starts_with(path)),
            names: files.iter().map(|file| (file.canonical_path(), file.name.clone())).collect(),
            root,
            here,
            exclusions,
            documents: Mutex::default(),
            remotes: OnceLock::new(),
        }
    }

    pub fn name(&self, path: &Path) -> Arc<str> {
        self.names.get(path).cloned().unwrap_or_else(|| self.shown(path).into())
    }

    /// As it is reached from where we run.
    pub fn shown(&self, path: &Path) -> String {
        files::relative(&self.here, path)
    }

    /// A path as Flux and Argo CD take it. `None` if it leads out of the repository.
    pub fn inside(&self, path: &str) -> Option<PathBuf> {
        Some(files::resolved(&self.root.join(path.trim_start_matches('/')))).filter(|path| path.starts_with(&self.root))
    }

    pub fn line_of(&self, path: &Path, line: usize) -> Excerpt {
        Excerpt::at_position(Position { file: self.name(path), line, column: 1 })
    }

    /// None if the file cannot be read.
    pub fn documents(&self, path: &Path) -> Arc<[Written]> {
        self.read(path).unwrap_or_default()
    }

    pub fn read(&self, path: &Path) -> Result<Arc<[Written]>> {
        let cache = || self.documents.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(path) {
            return known.clone();
        }
        let parse = |text: String| {
            Ok(Written::all(Part::whole(&self.name(path), &text).parse_as(Keep::Everything, Yaml::Kubectl)?).into())
        };
        let documents = files::read_text(path).and_then(parse);
        cache().entry(path.to_owned()).or_insert(documents).clone()
    }

    /// The URLs of the checkout's git remotes.
    pub fn remotes(&self) -> &[String] {
        let ask = || {
            let mut git = Command::new("git");
            git.args(["config", "--file"])
                .arg(self.root.join(".git/config"))
                .args(["--get-regexp", r"^remote\..*\.url$"]);
            let lines = process::output(&mut git, b"").unwrap_or_default();
            String::from_utf8_lossy(&lines)
                .lines()
                .filter_map(|line| Some(line.split_once(' ')?.1.to_owned()))
                .collect()
        };
        self.remotes.get_or_init(ask)
    }
}

/// The folder at or above `start` in which most of the stated paths exist. It is not always the top of a checkout: a
/// repository may be an example inside another, or have been unpacked from an archive.
fn find_root(start: &Path, instructions: &[&Value]) -> PathBuf {
    let stated = instructions.iter().flat_map(|object| {
        let spec = &object["spec"];
        let sources = spec["sources"].as_array().into_iter().flatten().chain([spec, &spec["source"]]);
        sources.map(|source| &source["path"]).chain([&spec["chart"]["spec"]["chart"]]).filter_map(Value::as_str)
    });
    let stated = Vec::from_iter(stated.map(|path| path.trim_start_matches(['.', '/'])).filter(|path| !path.is_empty()));
    let checkout = start.ancestors().find(|folder| folder.join(".git").exists());
    let candidates = start
        .ancestors()
        .take_while(|folder| checkout.map_or(folder.parent().is_some(), |top| folder.starts_with(top)));
    let rank = |folder: &&Path| {
        let found = stated.iter().filter(|path| folder.join(path).is_dir()).count();
        (found, Some(*folder) == checkout, folder.components().count())
    };
    candidates.max_by_key(rank).unwrap_or(start).to_owned()
}
