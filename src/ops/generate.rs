//! `generate`: from a model to a module, and from a module to a folder.

use std::path::{Path, PathBuf};

use super::{api::Api, options::Options};
use crate::{
    base::{
        error::{ErrorKind, Result},
        origin::Origin,
        text::{self, count},
        threads,
        warning::{Warning, WarningKind},
    },
    document::{SNAPSHOT, has_extension},
    io::files,
    kcl::{
        self, CommonPrefix, Lowered, ModuleLayout, Planner,
        identity::{self, Identity},
        render::{Overrides, Rendered, Renderer, Template, Templates},
    },
    model::{Filter, Gvk, Model},
    overlay::Amended,
    package::{self, About, Change, Comparison},
    snapshot,
};

/// A generated KCL module, in memory.
///
/// ```
/// use kcl_export::{Api, Module, Options, WriteMode};
///
/// let module = Module::generate(&Api::load(["examples/shop.yaml"])?, &Options::default())?;
/// let folder = tempfile::tempdir()?;
/// module.write(&folder)?;
/// assert!(module.write_with(&folder, WriteMode::Check)?.changed.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Module {
    identity: Identity,
    rendered: Rendered,
    added: Vec<PathBuf>,
    /// The `apiVersion` of each API that was down.
    unavailable: Vec<String>,
    warnings: Vec<Warning>,
}

/// What a module holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Kinds of object.
    pub kinds: usize,
    /// KCL schemas.
    pub schemas: usize,
    /// KCL packages.
    pub packages: usize,
    /// Checks in those schemas.
    pub checks: usize,
    /// CEL rules that became checks.
    pub rules_enforced: usize,
    /// CEL rules that could not.
    pub rules_unenforced: usize,
    /// CEL rules that only an update can break.
    pub rules_on_update: usize,
}

/// What [`Module::write_with`] may do to a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum WriteMode {
    /// Nothing: it only says what would change.
    Check,
    /// Change the files that were generated, and fail if another is in the way.
    Update,
    /// Also overwrite files that were not generated.
    Force,
}

/// How a folder differed from a module.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Each file that differed, by its path in the module.
    pub changed: Vec<(Change, String)>,
    /// How many were as they should be.
    pub unchanged: usize,
}

impl WriteMode {
    pub(crate) fn of(is_dry: bool, is_forced: bool) -> Self {
        match (is_dry, is_forced) {
            (true, _) => Self::Check,
            (_, true) => Self::Force,
            _ => Self::Update,
        }
    }

    /// Brings the folder in line with the tree, or only compares the two.
    pub(super) fn apply(self, tree: &package::Tree, folder: &Path) -> Result<Changes> {
        let comparison = threads::on_pool(|| match self {
            Self::Check => Comparison::of(tree, folder),
            _ => package::write(tree, folder, self == Self::Force),
        })?;
        let changed = comparison.changes().map(|(change, path)| (change, path.to_owned())).collect();
        Ok(Changes { changed, unchanged: comparison.unchanged })
    }
}

impl Module {
    /// Generates the module. Nothing is written.
    pub fn generate(api: &Api, options: &Options) -> Result<Self> {
        if api.model.is_from_snapshot {
            let advice = "pass the definitions that it was made from; a module is a source for diff and vet";
            return Err(ErrorKind::Usage.error("the sources", "include a generated module", advice));
        }
        threads::on_pool(|| {
            let build = || {
                let (model, note) = options.rule_flags().amend(api.model.clone(), options.complete)?;
                Self::build(&model, &api.origins, options).map(|module| (module, note))
            };
            let (built, snapshot) = rayon::join(build, || options.snapshot(&api.model));
            let (mut module, note) = built?;
            module
                .rendered
                .tree
                .files
                .insert(SNAPSHOT.into(), [snapshot?, module.identity.about.text().into()].concat());
            module.warnings.extend(note);
            options.add.iter().try_for_each(|path| package::add(&mut module.rendered.tree, path))?;
            if options.strict {
                module.require_whole(api)?;
            }
            Ok(module)
        })
    }

    /// The name under which programs import it.
    pub fn name(&self) -> &str {
        &self.identity.name
    }

    /// The version in its `kcl.mod`.
    pub fn version(&self) -> &str {
        &self.identity.version
    }

    /// An import statement for one of its packages.
    pub fn import(&self) -> String {
        let example = self.rendered.example.as_ref().map(|example| example.import.clone());
        example.unwrap_or_else(|| format!("import {}", kcl::segment(self.name())))
    }

    /// What it holds.
    pub fn counts(&self) -> Counts {
        let Rendered { kinds, schemas, packages, ref coverage, .. } = self.rendered;
        Counts {
            kinds,
            schemas,
            packages,
            checks: coverage.checks,
            rules_enforced: coverage.rules_enforced,
            rules_unenforced: coverage.rules_unenforced,
            rules_on_update: coverage.rules_on_update,
        }
    }

    /// What the user should know about the choices that were made.
    pub fn diagnostics(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each file's path, relative to the module and with `/` between its parts, and its contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.rendered.tree.files.iter().map(|(path, contents)| (path.as_str(), contents.as_slice()))
    }

    /// A line for each constraint of the sources that the module does not enforce.
    pub fn unenforced(&self) -> impl Iterator<Item = String> {
        self.rendered.coverage.gaps.iter().map(ToString::to_string)
    }

    /// Brings a folder in line with the module. It fails rather than overwrite a file that it did not generate.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.write_with(folder, WriteMode::Update).map(drop)
    }

    /// The same in any mode, with what changed.
    pub fn write_with(&self, folder: impl AsRef<Path>, mode: WriteMode) -> Result<Changes> {
        let (folder, tree) = (folder.as_ref(), &self.rendered.tree);
        self.added.iter().try_for_each(|path| package::require_apart(path, folder))?;
        let is_down = |gvk: &Gvk| self.unavailable.contains(&gvk.api_version());
        if mode == WriteMode::Update && !self.unavailable.is_empty() {
            threads::on_pool(|| self.require_no_loss(folder, is_down))?;
        }
        mode.apply(tree, folder)
    }

    /// Fails if writing would take from a folder a kind that may be missing only because a source could not be read.
    pub(super) fn require_no_loss(&self, folder: &Path, is_at_risk: impl Fn(&Gvk) -> bool) -> Result<()> {
        let read = |bytes: &[u8]| snapshot::read(&SNAPSHOT.into(), bytes).ok();
        let before = files::read(&folder.join(SNAPSHOT)).ok().and_then(|bytes| read(&bytes));
        let lost: Vec<String> = match before.zip(self.rendered.tree.files.get(SNAPSHOT).and_then(|bytes| read(bytes))) {
            Some((before, after)) => {
                let kept = after.kinds();
                before
                    .kinds()
                    .into_keys()
                    .filter(|gvk| !kept.contains_key(gvk) && is_at_risk(gvk))
                    .map(Gvk::to_string)
                    .collect()
            }
            None => {
                let comparison = Comparison::of(&self.rendered.tree, folder)?;
                comparison
                    .changes()
                    .filter(|(change, _)| *change == Change::Remove)
                    .map(|(_, path)| path.to_owned())
                    .collect()
            }
        };
        if lost.is_empty() {
            return Ok(());
        }
        let cause = format!("would lose {}, and a part of its sources could not be read", text::some_of(&lost, 5));
        Err(ErrorKind::Conflict.error(folder.display(), cause, "run again once all can be read, or pass --force"))
    }

    fn build(amended: &Amended, origins: &[Origin], options: &Options) -> Result<Self> {
        let mut model = kcl::lower(amended)?;
        let overrides = options.templates.as_deref().map(read_templates).transpose()?.unwrap_or_default();
        // Before the filter, so that leaving out some kinds does not move the others.
        let prefix = CommonPrefix::of(&model);
        let mut warnings = narrow(&mut model, options)?;
        let mut identity = identify(&model, &prefix, origins, options, &mut warnings)?;
        let plan_options = options.plan_options();
        let layout = ModuleLayout::new(&model, &prefix, plan_options, &identity.name)?;
        let planner = Planner::new(&model, &layout, plan_options);
        let is_taken = |name: &str| layout.has_directory(name) || plan_options.depends_on_k8s && name == "k8s";
        if is_taken(&identity.name) && options.name.is_some() {
            let cause =
                "is also the name of one of the module's folders or of its dependency, and KCL cannot tell them apart";
            return Err(ErrorKind::Conflict.error(format!("--name {}", identity.name), cause, "choose another name"));
        }
        while is_taken(&identity.name) {
            identity.name.push_str("_api");
        }
        let (templates, has_pages) = (Templates::new(&overrides)?, !options.no_docs && !options.compact);
        let rendered = Renderer {
            planner: &planner,
            templates: &templates,
            identity: &identity,
            has_pages,
            splits_pages: !overrides.contains_key(&Template::Package),
        }
        .module()?;
        Ok(Self { identity, rendered, added: options.add.clone(), unavailable: model.unavailable.clone(), warnings })
    }

    fn require_whole(&self, api: &Api) -> Result<()> {
        let (gaps, warnings) =
            (self.rendered.coverage.gaps.len(), api.diagnostics().iter().filter(|one| one.is_a_gap()).count());
        if gaps + warnings == 0 {
            return Ok(());
        }
        let mut cause =
            format!("{} not enforced, and {} about the sources", count(gaps, "constraint"), count(warnings, "warning"));
        cause.extend(self.unenforced().map(|gap| format!("\n  not enforced: {gap}")));
        Err(ErrorKind::Strict.error(
            "--strict",
            cause,
            "leave out the kinds concerned with --exclude, or drop --strict",
        ))
    }
}

fn narrow(model: &mut Lowered, options: &Options) -> Result<Vec<Warning>> {
    let filter = Filter::new(&options.include, &options.exclude)?;
    let warnings = filter.check(&[model])?;
    if options.omit_status {
        model.omit_status();
    }
    filter.apply(model);
    if options.omit_defaults {
        kcl::spell_out_constants(model);
    }
    Ok(warnings)
}

fn identify(
    model: &Model,
    prefix: &CommonPrefix,
    origins: &[Origin],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Identity> {
    options.name.as_deref().map(package::check_name).transpose()?;
    options.module_version.as_deref().map(package::check_version).transpose()?;
    let version = options.module_version.clone().or_else(|| identity::stated_version(model)).unwrap_or_else(|| {
        warnings.push(WarningKind::Assumed.warning(format!(
            "the sources state no version, so it is {}; --module-version or a project's module_version sets another",
            identity::FALLBACK_VERSION
        )));
        identity::FALLBACK_VERSION.to_owned()
    });
    let summary = identity::summary(model, origins);
    let mut origins = origins.to_vec();
    origins.dedup();
    if options.license.is_some() {
        // Local sources have no origin, and may have a licence all the same.
        origins.resize_with(origins.len().max(1), Origin::default);
        origins.iter_mut().for_each(|origin| origin.license.clone_from(&options.license));
    }
    Ok(Identity {
        about: About { summary, origins },
        name: options.name.clone().unwrap_or_else(|| identity::default_name(model, prefix)),
        version,
        description: options.description.clone(),
        k8s_dependency: options.k8s_dependency.as_deref().map(identity::k8s_dependency).transpose()?,
    })
}

fn read_templates(folder: &Path) -> Result<Overrides> {
    let advice = format!("name each template as one of {}", Template::ALL.map(Template::file_name).join(", "));
    let mut overrides = Overrides::new();
    for path in files::walk(folder)?.iter().filter(|path| has_extension(path, &["tera"])) {
        let template = Template::ALL.into_iter().find(|template| path.ends_with(template.file_name()));
        let template =
            template.ok_or_else(|| ErrorKind::Template.error(path.display(), "replaces no template", &advice))?;
        overrides.insert(template, files::read_text(path)?);
    }
    if overrides.is_empty() {
        Err(ErrorKind::Template.error(folder.display(), "holds no template", advice))
    } else {
        Ok(overrides)
    }
}
