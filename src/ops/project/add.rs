//! `add`: one more module.

use std::path::Path;

use super::{
    entry::Entry,
    file::FILE,
    root::{Project, require_apart},
    sync::{self, Synced},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
    },
    fetch::Source,
    io::files,
    ops::{api::LoadOptions, generate::Module},
};

impl Project {
    /// Generates a module, and enters it in the project file and the lock. If that fails, neither changes.
    /// Sources are named as on the command line, with paths relative to the folder that the project was looked for in.
    pub fn add(&self, sources: &[impl AsRef<str>], name: Option<&str>, load: &LoadOptions) -> Result<Synced> {
        let state = self.open()?;
        let sources = sources.iter().map(|source| self.portable(source.as_ref())).collect::<Result<Vec<_>>>()?;
        let require_free = |key: &str| match state.entry(key) {
            Ok(_) => Err(ErrorKind::Conflict.error(
                FILE,
                format!("already has the module {key}"),
                format!("choose another --name, or run `kcl-export update {key}`"),
            )),
            Err(_) => Ok(()),
        };
        name.map(require_free).transpose()?;
        let blank = state.file.blank(name, &sources)?;
        let (api, pins) = threads::on_pool(|| blank.load(load, None))?;
        let module = Module::generate(&api, &blank.options)?;
        require_free(module.name())?;

        let file = state.file.with_module(module.name(), &sources, &self.settings(load))?;
        let entries = file.entries()?;
        require_apart(&self.root, &entries)?;
        let entry: &Entry = entries.iter().find(|entry| entry.key == module.name()).unwrap_or(&blank);
        let synced = threads::on_pool(|| sync::write(entry, &api, &module, sync::mode(false, entry.force)))?;
        let mut lock = state.lock.clone();
        lock.set(&entry.key, pins);
        state.save(&file, Some(&lock)).map(|()| synced)
    }

    /// A source as the project file has it.
    fn portable(&self, source: &str) -> Result<String> {
        Ok(if let Source::Path(path) = Source::parse(source.as_ref())? {
            self.relative(&path)
        } else {
            source.to_owned()
        })
    }

    fn relative(&self, path: &Path) -> String {
        let path = self.inside.join(path);
        let (whole, root) = (files::resolved(&self.root.join(&path)), files::resolved(&self.root));
        let shortest = whole.strip_prefix(root).unwrap_or(&path);
        Some(shortest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            .filter(|text| !text.is_empty())
            .unwrap_or(".".into())
    }

    /// The flags without which the next `sync` could not read the sources.
    fn settings(&self, load: &LoadOptions) -> Vec<(&'static str, toml_edit::Value)> {
        let list = |all: Vec<String>| (!all.is_empty()).then(|| toml_edit::Value::from_iter(all));
        let all = [
            ("values", load.values.then(|| true.into())),
            ("root_name", load.root_name.as_ref().map(Into::into)),
            ("closed", load.closed.then(|| true.into())),
            ("plain_http", load.plain_http.then(|| true.into())),
            ("ca_file", load.ca_file.as_deref().map(|path| self.relative(path).into())),
            (
                "proto_group",
                list(load.proto_group.iter().map(|(package, group)| format!("{package}={group}")).collect()),
            ),
            ("proto_inline", list(load.proto_inline.clone())),
        ];
        all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}
