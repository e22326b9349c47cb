//! Puts stanzas into files, with their imports and names, and adds the call that prints the objects.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use super::{
    naming::{self, Scope},
    stanza::{Stanza, Subject},
};
use crate::{base::threads, kcl::names};

const MAIN: &str = "main";
const STREAM_MODULE: &str = "manifests";

/// What became of one file of the input.
pub struct SourceFile<'c> {
    /// Its folders below the input's top.
    pub folders: Vec<String>,
    /// Without its extension. `None` for a pipe.
    pub stem: Option<String>,
    pub stanzas: Vec<Stanza<'c>>,
}

pub struct Program<'c> {
    sources: Vec<SourceFile<'c>>,
    /// By import path. KCL allows an alias only one meaning in a package.
    aliases: BTreeMap<&'c str, String>,
    /// What no variable may be called.
    reserved: Scope,
}

/// One file of the program. It has a name for each statement of each of its stanzas.
struct KclFile<'p, 'c> {
    stanzas: Vec<(&'p Stanza<'c>, Vec<String>)>,
    /// Import paths and their aliases, besides those of the constructors.
    imports: BTreeMap<String, String>,
    /// The variables of the objects to print. Only the main file has any.
    stream: Vec<String>,
}

impl<'c> Program<'c> {
    pub fn new(mut sources: Vec<SourceFile<'c>>) -> Self {
        sources.retain(|source| source.stanzas.iter().any(|stanza| !stanza.statements.is_empty()));
        let (mut aliases, mut reserved) = (BTreeMap::new(), Scope::default());
        for stanza in sources.iter().flat_map(|source| &source.stanzas) {
            stanza.private_keys.iter().for_each(|key| reserved.reserve(key));
            for constructor in stanza.statements.iter().filter_map(|statement| statement.constructor) {
                aliases.entry(&*constructor.import).or_insert_with(|| reserved.claim_identifier(&constructor.aliases));
            }
        }
        Self { sources, aliases, reserved }
    }

    pub fn objects(&self) -> usize {
        let statements = self.sources.iter().flat_map(|source| &source.stanzas).flat_map(|stanza| &stanza.statements);
        statements.filter(|statement| matches!(statement.subject, Subject::Object { .. })).count()
    }

    /// The whole program as one file.
    pub fn text(&self) -> String {
        let mut scope = self.reserved.clone();
        let mut file = KclFile::of(self.sources.iter().flat_map(|source| &source.stanzas), &mut scope);
        file.stream = file.objects().cloned().collect();
        file.text(&self.aliases)
    }

    /// The path and text of a file for each of the input's, and of `main.k`, which prints all objects.
    /// `module_names` are those of the package and its dependencies, which a file or folder at its top would hide.
    pub fn files(&self, module_names: &[String]) -> Vec<(String, String)> {
        let mut tree = FileNames::new(module_names);
        let mut scopes: BTreeMap<Vec<String>, Scope> = BTreeMap::new();
        let mut files = Vec::new();
        let mut main = KclFile::of([], &mut Scope::default());
        let mut objects = Vec::new();
        for source in &self.sources {
            let package = tree.folder(&source.folders);
            let file =
                KclFile::of(&source.stanzas, scopes.entry(package.clone()).or_insert_with(|| self.reserved.clone()));
            objects.push((package.join("."), Vec::from_iter(file.objects().cloned())));
            match &source.stem {
                Some(stem) => files.push((tree.file(&package, stem), file)),
                None => main.stanzas.extend(file.stanzas),
            }
        }
        let top = scopes.entry(Vec::new()).or_insert_with(|| self.reserved.clone());
        for (package, variables) in objects {
            let wishes = [package.rsplit('.').next().unwrap_or_default().to_owned(), package.replace('.', "_")];
            let alias = (!package.is_empty())
                .then(|| main.imports.entry(package).or_insert_with(|| top.claim_identifier(&wishes)).clone() + ".");
            let prefix = alias.unwrap_or_default();
            main.stream.extend(variables.into_iter().map(|variable| format!("{prefix}{variable}")));
        }
        files.push((format!("{MAIN}.k"), main));
        threads::map(files, |(path, file)| (path, file.text(&self.aliases)))
    }
}

impl<'p, 'c> KclFile<'p, 'c> {
    fn of(stanzas: impl IntoIterator<Item = &'p Stanza<'c>>, scope: &mut Scope) -> Self {
        let mut named = |stanza: &'p Stanza<'c>| {
            let wishes = stanza.statements.iter().map(|statement| naming::variable_wishes(&statement.subject));
            (stanza, wishes.map(|wishes| scope.claim_identifier(&wishes)).collect())
        };
        Self { stanzas: stanzas.into_iter().map(&mut named).collect(), imports: BTreeMap::new(), stream: Vec::new() }
    }

    fn objects(&self) -> impl Iterator<Item = &String> {
        let all = self.stanzas.iter().flat_map(|(stanza, names)| stanza.statements.iter().zip(names));
        all.filter(|(statement, _)| matches!(statement.subject, Subject::Object { .. })).map(|(_, name)| name)
    }

    fn text(&self, aliases: &BTreeMap<&str, String>) -> String {
        let mut out = self.import_lines(aliases);
        let mut waiting: Vec<&String> = Vec::new();
        for (stanza, names) in &self.stanzas {
            for (statement, name) in stanza.statements.iter().zip(names) {
                out.push_str(if out.is_empty() { "" } else { "\n" });
                out.extend(waiting.drain(..).chain(&statement.comments).flat_map(|comment| [comment, "\n"]));
                out.extend([name, " = "]);
                if let Some(constructor) = statement.constructor {
                    out.extend([&aliases[&*constructor.import], ".", &constructor.schema, " "]);
                }
                statement.code.write(names, &mut out);
                out.push('\n');
            }
            waiting.extend(&stanza.loose_comments);
        }
        if !self.stream.is_empty() {
            out.push('\n');
        }
        out.extend(waiting.into_iter().flat_map(|comment| [comment, "\n"]));
        let _ = match &self.stream[..] {
            [] => Ok(()),
            [only] => writeln!(out, "{STREAM_MODULE}.yaml_stream([{only}])"),
            all => writeln!(out, "{STREAM_MODULE}.yaml_stream([\n    {}\n])", all.join("\n    ")),
        };
        out
    }

    fn import_lines(&self, aliases: &BTreeMap<&str, String>) -> String {
        let statements = self.stanzas.iter().flat_map(|(stanza, _)| &stanza.statements);
        let used = BTreeSet::from_iter(statements.filter_map(|statement| Some(&*statement.constructor?.import)));
        let standard = (!self.stream.is_empty()).then_some((STREAM_MODULE, STREAM_MODULE));
        let modules = used.into_iter().map(|path| (path, &*aliases[path]));
        let own = self.imports.iter().map(|(path, alias)| (&**path, &**alias));
        let line = |(path, alias)| format!("import {}\n", names::import(path, alias));
        standard.into_iter().chain(modules).chain(own).map(line).collect()
    }
}

/// Gives each folder and file of the input a name that KCL can import and compile.
struct FileNames {
    /// By the input's folders.
    packages: BTreeMap<Vec<String>, Vec<String>>,
    /// By package.
    taken: BTreeMap<Vec<String>, Scope>,
    /// What would hide a module, or be taken for the main file.
    special: Vec<String>,
}

impl FileNames {
    fn new(module_names: &[String]) -> Self {
        let special = module_names.iter().map(|name| names::segment(name)).chain([MAIN.to_owned()]).collect();
        Self { packages: BTreeMap::new(), taken: BTreeMap::new(), special }
    }

    fn folder(&mut self, folders: &[String]) -> Vec<String> {
        let Some((last, above)) = folders.split_last() else { return Vec::new() };
        if let Some(known) = self.packages.get(folders) {
            return known.clone();
        }
        let mut package = self.folder(above);
        let wish = names::segment(last);
        let wish = if names::is_keyword(&wish) { wish + "_" } else { wish };
        package.push(self.claim(&package, wish));
        self.packages.insert(folders.to_vec(), package.clone());
        package
    }

    fn file(&mut self, package: &[String], stem: &str) -> String {
        let name = self.claim(package, names::file_stem(stem));
        [package, &[name + ".k"]].concat().join("/")
    }

    fn claim(&mut self, package: &[String], wish: String) -> String {
        let is_special =
            self.special.iter().any(|name| name.eq_ignore_ascii_case(&wish)) || names::is_standard_module(&wish);
        let wish = if package.is_empty() && is_special { wish + "_" } else { wish };
        self.taken.entry(package.to_vec()).or_default().claim(&[wish])
    }
}
