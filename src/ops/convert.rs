//! `convert`: from manifests to a KCL program that prints them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    api::Api,
    installed::Installed,
    vet::{self, Vet, VetOptions},
};
use crate::{
    base::{
        error::{AtPath, ErrorKind, Result},
        text, threads,
        warning::{Warning, WarningKind},
    },
    convert::{Constructors, Converter, Program, Remarks, SourceFile},
    io::files,
    kcl::names,
    manifests::{self, Batch, ManifestFile, ManifestFiles, Purpose, Reading},
    package::{self, KCL_MOD, KclModule},
    vet::{Catalog, Judge, Tally, UnknownKinds, report::Report},
};

/// How to convert. Each field is the flag of the same name of `kcl-export convert`.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The folder of a generated module (by default the project's modules)
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub module: Vec<PathBuf>,
    /// Write a KCL package to this folder, instead of one program to standard output
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "DIR"))]
    pub out: Option<PathBuf>,
    /// Overwrite files that are already in that folder
    #[cfg_attr(feature = "cli", arg(long, requires = "out"))]
    pub force: bool,
    /// Drop what the server added to stored objects, such as status, managedFields and defaults
    #[cfg_attr(feature = "cli", arg(long))]
    pub clean: bool,
    /// The schema of documents that have no apiVersion and kind
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub schema: Option<String>,
}

/// Manifests as KCL, in memory.
///
/// ```
/// use kcl_export::{Api, Conversion, ConvertOptions, Module, Options};
///
/// let module = tempfile::tempdir()?;
/// Module::generate(&Api::load(["examples/crds"])?, &Options::default())?.write(&module)?;
/// let mut options = ConvertOptions::default();
/// options.module.push(module.path().into());
///
/// let conversion = Conversion::run(["examples/deploy"], &options)?;
/// let (path, code) = conversion.files().next().unwrap();
/// assert!(path == "main.k" && code.contains("manifests.yaml_stream("));
/// assert_eq!(conversion.vet().summary().errors, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Conversion {
    files: Vec<(String, String)>,
    objects: usize,
    vet: Vet,
    out: Option<PathBuf>,
    is_forced: bool,
}

impl Conversion {
    /// Each path is a file, a folder or `-`. Nothing is written. A document that does not parse is an error.
    pub fn run<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, options: &ConvertOptions) -> Result<Self> {
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        threads::on_pool(|| {
            let mut warnings = Vec::new();
            let (modules, catalog) = read_modules(&options.module, &mut warnings)?;
            let schema = options.schema.as_deref().map(|name| catalog.named(name)).transpose()?.or(catalog.only_root());
            let constructors = Constructors::of(&modules, catalog.model(), schema);
            let converter = Converter {
                constructors: &constructors,
                evaluator: catalog.evaluator(),
                definition_of: &|gvk| catalog.kind(gvk),
                schema,
                cleans: options.clean,
            };
            let judge = Judge { schema, unknown_kinds: UnknownKinds::Counted, ..Judge::new(&catalog) };

            let (mut inputs, top) = (ManifestFiles::find(&paths)?.files, common_folder(&paths));
            let (mut sources, mut remarks, mut tally) = (Vec::new(), Remarks::default(), Tally::default());
            for (source, more_remarks, more) in
                threads::try_map(&mut inputs, |file| convert_file(file, &top, converter, judge))?
            {
                sources.push(source);
                remarks.absorb(more_remarks);
                tally.absorb(more);
            }
            warnings.extend(remarks.warnings(catalog.model()));

            let program = Program::new(sources);
            let objects = program.objects();
            if objects == 0 {
                let advice =
                    "pass rendered YAML or JSON, such as the output of `helm template`, or name a schema with --schema";
                return Err(ErrorKind::Usage.error(
                    "the files",
                    "hold no object with an apiVersion and a kind",
                    advice,
                ));
            }
            let files = match &options.out {
                Some(folder) => package_files(&program, folder, &modules, &options.module),
                None => vec![("main.k".to_owned(), program.text())],
            };
            // The remarks name the kinds that no module has, and a module lists what it cannot enforce.
            tally.unjudged.clear();
            let report = Report { tally, files: inputs.into_iter().map(|file| file.name).collect(), ignored: 0 };
            Ok(Self {
                files,
                objects,
                vet: Vet { report, warnings },
                out: options.out.clone(),
                is_forced: options.force,
            })
        })
    }

    /// Each file's path inside `out`, and its text. Without `out`, the whole program is one `main.k`.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// How many objects the program prints.
    pub fn objects(&self) -> usize {
        self.objects
    }

    /// The server's verdict on the objects, by the modules' definitions. Those that it would refuse are converted too.
    pub fn vet(&self) -> &Vet {
        &self.vet
    }

    /// What the user should know, such as the kinds that no module has.
    pub fn diagnostics(&self) -> &[Warning] {
        self.vet.diagnostics()
    }

    /// Writes the files to `out`. Without `force` it writes none if any of them is already there.
    pub fn write(&self) -> Result<()> {
        let no_folder = || ErrorKind::Usage.error("the conversion", "has no folder", "set `out` in its options");
        let folder = self.out.as_ref().ok_or_else(no_folder)?;
        let paths = self.files().map(|(path, _)| path);
        let existing = Vec::from_iter(paths.filter(|path| folder.join(path).symlink_metadata().is_ok()));
        if !existing.is_empty() && !self.is_forced {
            let cause = format!("already has {}", text::some_of(&existing, 5));
            return Err(ErrorKind::Conflict.error(folder.display(), cause, "choose another --out, or pass --force"));
        }
        let write = |(path, text): &(String, String)| {
            let path = folder.join(path);
            files::replace(&path, path.parent().unwrap_or(folder), text.as_bytes())
        };
        fs::create_dir_all(folder).at(folder)?;
        threads::on_pool(|| threads::try_map(&self.files, write)).map(drop)
    }
}

fn read_modules(folders: &[PathBuf], warnings: &mut Vec<Warning>) -> Result<(Vec<KclModule>, Catalog)> {
    let (mut modules, mut models): (Vec<KclModule>, _) = (Vec::new(), Vec::new());
    for (folder, Installed { module, model }) in
        folders.iter().zip(threads::try_map(folders, |folder| Installed::read(folder))?)
    {
        let place = folder.display().to_string();
        if modules.iter().any(|other| names::segment(&other.name) == names::segment(&module.name)) {
            let cause = format!("is the second module named {}", module.name);
            return Err(ErrorKind::Conflict.error(place, cause, "leave it out, or generate it with another --name"));
        }
        modules.push(module);
        match model {
            Some(model) => models.push((place, model)),
            None => warnings.push(WarningKind::LeftOut.warning(format!(
                "{place} does not say what it was made from, so objects of its kinds are not vetted; generate it again"
            ))),
        }
    }
    let api = Api::of_modules(models)?;
    warnings.extend(api.warnings);
    // A module that was made without the rules of built-in kinds said so then.
    Ok((modules, vet::catalog(api.model, &VetOptions::default(), &mut Vec::new())?))
}

fn convert_file<'c>(
    file: &mut ManifestFile,
    top: &Path,
    converter: Converter<'c>,
    judge: Judge,
) -> Result<(SourceFile<'c>, Remarks, Tally)> {
    let convert = |batch: Batch| {
        let (part, quotes_lines) = (batch.part, judge.may_quote(&batch));
        let mut entries = batch.into_entries();
        let (stanza, remarks) = converter.convert(part, &mut entries);
        (stanza, remarks, judge.entries(entries, quotes_lines))
    };
    let (mut source, mut remarks, mut tally) = (source_file(file, top), Remarks::default(), Tally::default());
    let mut unreadable = None;
    let reading = if judge.reading() == Reading::Objects { Reading::ObjectsAndComments } else { judge.reading() };
    manifests::read(file, reading, convert, |result| match result {
        Ok((stanza, more_remarks, more)) => {
            source.stanzas.push(stanza);
            remarks.absorb(more_remarks);
            tally.absorb(more);
        }
        Err(fault) => drop(unreadable.get_or_insert(fault)),
    })?;
    remarks.kustomize_files.extend((file.purpose == Purpose::Patch).then(|| file.name.to_string()));
    unreadable.map_or(Ok((source, remarks, tally)), |fault| Err(fault.into_error("convert -")))
}

/// Where a file is below the top of the input.
fn source_file<'c>(file: &ManifestFile, top: &Path) -> SourceFile<'c> {
    let text = |name: &std::ffi::OsStr| name.to_string_lossy().into_owned();
    let path = absolute(&file.path);
    let inside = path.strip_prefix(top).ok().filter(|_| !file.is_piped());
    SourceFile {
        folders: inside.and_then(Path::parent).into_iter().flatten().map(text).collect(),
        stem: inside.and_then(Path::file_stem).map(text),
        stanzas: Vec::new(),
    }
}

/// The deepest folder that holds all the files and folders.
fn common_folder(paths: &[PathBuf]) -> PathBuf {
    let folder = |path: &PathBuf| if path.is_dir() { absolute(path) } else { absolute(path).with_file_name("") };
    let folders = paths.iter().filter(|path| path.is_dir() || path.is_file()).map(folder);
    folders.reduce(|a, b| a.iter().zip(&b).take_while(|(x, y)| x == y).map(|(x, _)| x).collect()).unwrap_or_default()
}

/// Links are not followed, so that the program's files follow the tree as the user sees it.
fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn package_files(
    program: &Program,
    folder: &Path,
    modules: &[KclModule],
    folders: &[PathBuf],
) -> Vec<(String, String)> {
    let folder = files::resolved(folder);
    let mut taken = Vec::from_iter(modules.iter().map(|module| module.name.clone()));
    let mut name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if package::check_name(&name).is_err() {
        name = "app".to_owned();
    }
    while taken.iter().any(|other| names::segment(other) == names::segment(&name)) {
        name += "_app";
    }
    let relative = |module: &PathBuf| files::relative(&folder, &files::resolved(module));
    let dependencies = Vec::from_iter(modules.iter().map(|module| &*module.name).zip(folders.iter().map(relative)));
    let manifest = (KCL_MOD.to_owned(), package::of_program(&name, &dependencies));
    // A module that was made with `--k8s-dependency` brings that name along.
    taken.extend([name, "k8s".to_owned()]);
    program.files(&taken).into_iter().chain([manifest]).collect()
}
