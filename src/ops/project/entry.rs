//! One module's table, and loading what it names.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::PoisonError,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    base::{
        error::{ErrorKind, Result},
        range::Range,
    },
    document,
    fetch::{Freshness, Pin, Source},
    io::files,
    ops::{
        api::{Api, LoadOptions, Loading, assignment},
        options::Options,
    },
};

/// By [`Source::key`].
pub type Pins = BTreeMap<String, Pin>;

/// What loading does with a module's pins.
#[derive(Clone, Copy)]
pub enum Pinning<'p> {
    Keep(&'p Pins),
    /// Upstream is asked what each name stands for now.
    Replace(&'p Pins),
}

/// Its fields are the keys of the table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub sources: Vec<String>,
    pub out: Option<PathBuf>,
    pub registry: Option<String>,
    /// The versions that `update` may move it to.
    pub range: Option<Range>,
    /// Whether it is only pinned for `vet`, and has no folder.
    pub vet_only: bool,
    /// To render a chart with: a table, or the path of a file. `true` is `--values`.
    pub values: Value,
    pub root_name: Option<String>,
    pub closed: bool,
    pub force: bool,
    pub offline: bool,
    pub fetch_refs: bool,
    pub plain_http: bool,
    pub ca_file: Option<PathBuf>,
    pub proto_group: Vec<String>,
    pub proto_inline: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
    /// The key of its table.
    #[serde(skip)]
    pub key: String,
    /// The project's folder.
    #[serde(skip)]
    pub root: PathBuf,
}

impl Entry {
    /// Makes its paths, which are relative to the project, relative to where we run.
    pub fn rooted(mut self, root: &Path) -> Self {
        let Options { overlay, add, templates, .. } = &mut self.options;
        let paths = overlay.iter_mut().chain(add).chain(templates).chain(&mut self.ca_file).chain(&mut self.out);
        paths.for_each(|path| *path = root.join(&*path));
        Self { root: root.to_owned(), ..self }
    }

    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| self.root.join("modules").join(&self.key))
    }

    pub fn parsed_sources(&self) -> Result<Vec<Source>> {
        let sources = Source::parse_all(&self.sources)?;
        if sources.contains(&Source::Stdin) {
            return Err(ErrorKind::Usage.error("-", "cannot be read again later", "save it to a file in the project"));
        }
        Ok(sources)
    }

    /// `given` are the command line's, which count for all modules.
    pub fn load_options(&self, given: &LoadOptions) -> Result<LoadOptions> {
        let group = |text: &String| {
            assignment(text)
                .map_err(|advice| ErrorKind::Usage.error("proto_group", format!("{text} names no group"), advice))
        };
        Ok(LoadOptions {
            offline: self.offline || given.offline,
            fetch_refs: self.fetch_refs || given.fetch_refs,
            plain_http: self.plain_http || given.plain_http,
            ca_file: given.ca_file.clone().or(self.ca_file.clone()),
            proto_group: [self.proto_group.iter().map(group).collect::<Result<_>>()?, given.proto_group.clone()]
                .concat(),
            proto_inline: [&self.proto_inline[..], &given.proto_inline].concat(),
            values: self.values == true || given.values,
            root_name: self.root_name.clone().or(given.root_name.clone()),
            closed: self.closed || given.closed,
            include: self.options.include.clone(),
            exclude: self.options.exclude.clone(),
        })
    }

    /// Also returns the pins of all that was fetched.
    pub fn load(&self, given: &LoadOptions, pinning: Pinning) -> Result<(Api, Pins)> {
        let options = self.load_options(given)?;
        let mut loading = Loading::new(&options);
        loading.fetcher.base = self.root.clone();
        match pinning {
            Pinning::Keep(locked) => loading.fetcher.lock = Some(locked.clone()),
            Pinning::Replace(earlier) => {
                loading.fetcher.lock = Some(Pins::new());
                loading.fetcher.earlier = earlier.clone();
                if !options.offline {
                    loading.fetcher.freshness = Freshness::Always;
                }
            }
        }
        loading.values = self.chart_values()?;
        let api = loading.api(&self.parsed_sources()?)?;
        Ok((api, loading.fetcher.pins.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }

    fn chart_values(&self) -> Result<Value> {
        let Value::String(path) = &self.values else {
            return Ok(self.values.as_object().cloned().map(Value::from).unwrap_or_default());
        };
        let (name, text) = (path.as_str().into(), files::read_text(&self.root.join(path))?);
        document::parse_first(&name, &text)
    }
}
