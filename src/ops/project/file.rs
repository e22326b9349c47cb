//! The text of `kcl-export.toml`: reading it strictly, and editing it without touching the rest.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IntoDeserializer},
};
use serde_json::{Map, Value, json};
use toml_edit::{Document, Item, TableLike};

use super::entry::Entry;
use crate::{
    base::{
        error::{Error, Result},
        text,
    },
    document::toml,
    package,
    server::PodSecurity,
};

pub const FILE: &str = "kcl-export.toml";
pub const NEW_FILE: &str = "format = 1\n";
const FORMAT: i64 = 1;

type Keys = Map<String, Value>;

#[derive(Debug, Clone)]
pub struct ProjectFile {
    root: PathBuf,
    document: Document<String>,
}

/// Its fields are the keys of `[vet]`. It has no `render`, so that a pull request cannot switch that on.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VetTable {
    pub exclude: Vec<String>,
    pub skip_kind: Vec<String>,
    pub waive: Vec<String>,
    pub ignore: Vec<PathBuf>,
    pub catalog: Vec<String>,
    pub context: Vec<PathBuf>,
    pub pod_security: Option<PodSecurity>,
    pub skip_unknown: bool,
    pub strict: bool,
}

impl ProjectFile {
    pub fn parse(root: &Path, text: &str) -> Result<Self> {
        let document = toml::parse(&root.join(FILE).to_string_lossy(), text, FORMAT, "fix the TOML")?;
        Ok(Self { root: root.to_owned(), document })
    }

    pub fn text(&self) -> &str {
        self.document.raw()
    }

    /// In the file's order, with the defaults filled in.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let (top, known) = (self.document.as_table(), ["format", "tables", "defaults", "modules", "vet", "schemas"]);
        if let Some((key, _)) = top.iter().find(|(key, _)| !known.contains(key)) {
            return Err(self.unknown(top, key, known.into_iter()));
        }
        let (defaults, Some(modules)) = (self.defaults()?, self.table(top, "modules")?) else { return Ok(Vec::new()) };
        let entry = |(key, _): (&str, &Item)| {
            let refuse = |cause: &str, advice: &str| self.fault(span_of(modules, key), cause, advice);
            package::check_name(key)
                .map_err(|error| refuse(&format!("{key:?} cannot be imported in KCL"), error.cause_and_advice().1))?;
            let entry = self.entry(key, &defaults, self.keys::<Entry>(self.table(modules, key)?, "generate")?);
            if entry.sources.is_empty() {
                return Err(refuse(&format!("the module {key} has no sources"), "add sources = [\"…\"]"));
            }
            Ok(entry)
        };
        modules.iter().map(entry).collect()
    }

    /// The folder for JSON Schemas, relative to the project.
    pub fn schemas(&self) -> Result<Option<&str>> {
        let refuse = |stated: &Item| self.fault(stated.span(), "schemas is no path", "write schemas = \"schemas\"");
        self.document
            .get("schemas")
            .map(|stated| stated.as_str().filter(|path| !path.is_empty()).ok_or_else(|| refuse(stated)))
            .transpose()
    }

    pub fn vet(&self) -> Result<VetTable> {
        let keys = self.keys::<VetTable>(self.table(self.document.as_table(), "vet")?, "vet")?;
        // Each key has been seen to fit.
        Ok(VetTable::deserialize(Value::Object(keys)).unwrap_or_default())
    }

    /// The user's tables of projects, for `add`.
    pub fn tables(&self) -> Result<Vec<PathBuf>> {
        let Some(stated) = self.document.get("tables") else { return Ok(Vec::new()) };
        let paths =
            stated.as_array().and_then(|all| all.iter().map(|one| Some(self.root.join(one.as_str()?))).collect());
        paths.ok_or_else(|| {
            self.fault(stated.span(), "tables is no list of paths", "write tables = [\"projects.toml\"]")
        })
    }

    /// What a module with these sources and no other key would be. Without a key, its sources name it.
    pub fn blank(&self, key: Option<&str>, sources: &[String]) -> Result<Entry> {
        let mut entry = self.entry(
            key.unwrap_or_default(),
            &self.defaults()?,
            Keys::from_iter([("sources".into(), json!(sources))]),
        );
        entry.options.name = key.map(str::to_owned);
        Ok(entry)
    }

    pub fn with_module(&self, key: &str, sources: &[String], settings: &[(&str, toml_edit::Value)]) -> Result<Self> {
        let settings: String = settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let (text, sources) = (self.text(), toml_edit::Array::from_iter(sources));
        if let Some(inline) = self.document.get("modules").filter(|all| all.is_inline_table()) {
            return Err(self.fault(
                inline.span(),
                "nothing can be added to an inline table",
                "write each module as [modules.NAME]",
            ));
        }
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        let table = format!("{gap}\n[modules.{key}]\nsources = {sources}\n{settings}");
        Self::parse(
            &self.root,
            &(text.to_owned() + &if text.contains("\r\n") { table.replace('\n', "\r\n") } else { table }),
        )
    }

    /// Replaces each of the old sources with the new one at its index, and nothing around it.
    pub fn with_sources(&self, key: &str, old: &[String], new: &[String]) -> Result<Self> {
        if old == new {
            return Ok(self.clone());
        }
        let stated = self.document.get("modules").and_then(|all| all.get(key)?.get("sources")?.as_value());
        let stated = stated.map(|one| one.as_array().map_or(vec![one], |all| all.iter().collect())).unwrap_or_default();
        let mut text = self.text().to_owned();
        for source in stated.into_iter().rev() {
            let moved = old.iter().zip(new).find(|(old, new)| old != new && source.as_str() == Some(old));
            if let Some(((_, new), span)) = moved.zip(source.span()) {
                text.replace_range(span, &toml_edit::Value::from(new).to_string());
            }
        }
        Self::parse(&self.root, &text)
    }

    fn entry(&self, key: &str, defaults: &Keys, own: Keys) -> Entry {
        let mut keys = defaults.clone();
        for parent in ["out", "registry"] {
            if let Some(Value::String(path)) = keys.get_mut(parent) {
                *path = format!("{}/{key}", path.trim_end_matches('/'));
            }
        }
        keys.insert("name".into(), key.into());
        keys.extend(own);
        // Each key has been seen to fit.
        Entry { key: key.to_owned(), ..Entry::deserialize(Value::Object(keys)).unwrap_or_default() }.rooted(&self.root)
    }

    fn defaults(&self) -> Result<Keys> {
        let table = self.table(self.document.as_table(), "defaults")?;
        match table
            .and_then(|table| Some((table, ["sources", "name"].into_iter().find(|key| table.contains_key(key))?)))
        {
            Some((table, key)) => Err(self.fault(
                span_of(table, key),
                &format!("{key} can have no default"),
                "move it to a module's table",
            )),
            None => self.keys::<Entry>(table, "generate"),
        }
    }

    fn table<'d>(&self, parent: &'d dyn TableLike, key: &str) -> Result<Option<&'d dyn TableLike>> {
        let refuse = || {
            self.fault(
                span_of(parent, key),
                &format!("{key} is no table"),
                "write [defaults] or [modules.NAME], with its keys below",
            )
        };
        parent.get(key).map(|item| item.as_table_like().ok_or_else(refuse)).transpose()
    }

    /// Spelled as fields are. They are judged one at a time, so that a fault has its line. `command` has flags of
    /// the same names.
    fn keys<T: Default + Serialize + DeserializeOwned>(
        &self,
        table: Option<&dyn TableLike>,
        command: &str,
    ) -> Result<Keys> {
        let (Some(table), Value::Object(known)) = (table, json!(T::default())) else { return Ok(Keys::new()) };
        let mut keys = Keys::new();
        for (written, item) in table.iter() {
            let key = written.replace('-', "_");
            let blank =
                known.get(&key).ok_or_else(|| self.unknown(table, written, known.keys().map(String::as_str)))?;
            let value =
                item.clone().into_value().ok().and_then(|value| Value::deserialize(value.into_deserializer()).ok());
            let value = match value.unwrap_or_default() {
                one @ Value::String(_) if blank.is_array() => json!([one]),
                other => other,
            };
            let refuse =
                |cause: &str, advice: &str| self.fault(span_of(table, written), &format!("{written}: {cause}"), advice);
            T::deserialize(json!({&key: value})).map_err(|error| {
                refuse(&error.to_string(), &format!("see `kcl-export {command} --help`; a version needs quotes"))
            })?;
            if key == "values" && !(value.is_string() || value.is_object() || value.is_boolean()) {
                return Err(refuse("is no table, path or true", "write it like values.crds.enabled = true"));
            }
            if keys.insert(key, value).is_some() {
                return Err(refuse("is there twice, in two spellings", "remove one"));
            }
        }
        Ok(keys)
    }

    fn unknown<'k>(&self, table: &dyn TableLike, key: &str, mut known: impl Iterator<Item = &'k str> + Clone) -> Error {
        let all = Vec::from_iter(known.clone()).join(", ");
        let advice = match text::nearest(key, known.clone())
            .or_else(|| known.find(|one| one.ends_with(key) || key.starts_with(one)))
        {
            Some(nearest) => format!("write {nearest}"),
            None => format!("use one of {all}"),
        };
        self.fault(span_of(table, key), &format!("unknown key {key}"), &advice)
    }

    fn fault(&self, span: Option<Range<usize>>, cause: &str, advice: &str) -> Error {
        toml::fault(&self.root.join(FILE).to_string_lossy(), self.text(), span, cause, advice)
    }
}

fn span_of(table: &dyn TableLike, key: &str) -> Option<Range<usize>> {
    table.key(key)?.span()
}
