//! The pipeline from a model to a module.

use std::path::Path;

use crate::{
    Api, Checks, Layout,
    error::{Error, Result},
    identity,
    kcl::{self, PlanOptions, Planner, Root},
    model::{Filter, Model},
    progress::Progress,
    render::{Identity, Overrides, Rendered, Renderer, Templates},
    runtime, tree,
};

/// How to generate a module. Each field is the flag of the same name of `kcl-export generate`.
#[derive(Debug, Clone, Default, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The module's name (by default, taken from the sources)
    #[arg(long)]
    pub name: Option<String>,
    /// The module's version (by default the sources' own, else 0.1.0)
    #[arg(long, value_name = "VERSION")]
    pub module_version: Option<String>,
    /// The module's description
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// Keep only the kinds whose group/version/Kind matches this glob, and what they reach
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave out the kinds whose group/version/Kind matches this glob
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Where the schemas of CRDs go
    #[arg(long, value_enum, default_value_t)]
    pub layout: Layout,
    /// Which constraints become checks
    #[arg(long, value_enum, default_value_t)]
    pub checks: Checks,
    /// Take ObjectMeta from this k8s module: a version, or oci://HOST/PATH:TAG
    #[arg(long, value_name = "VERSION|URL")]
    pub k8s_dependency: Option<String>,
    /// Leave out each kind's status
    #[arg(long)]
    pub omit_status: bool,
    /// Leave defaults to the server: they stay in the docstrings, but not in the output
    #[arg(long)]
    pub omit_defaults: bool,
    /// Leave out the reference pages
    #[arg(long)]
    pub no_docs: bool,
    /// One file for each package, with no docstrings or pages: the fastest to compile
    #[arg(long)]
    pub compact: bool,
}

/// A generated KCL module, in memory.
#[derive(Debug)]
pub struct Module {
    pub(crate) identity: Identity,
    pub(crate) rendered: Rendered,
    /// What the user should know about the choices that were made.
    pub(crate) remarks: Vec<String>,
}

impl Module {
    /// Generates the module. Nothing is written.
    pub fn generate(api: &Api, options: &Options) -> Result<Self> {
        runtime::on_pool(|| Self::build(&mut api.0.model.clone(), options, &Overrides::new(), Progress::Hidden))
    }

    /// The name under which programs import it.
    pub fn name(&self) -> &str {
        &self.identity.name
    }

    /// Each file's path, relative to the module and with `/` between its parts, and its contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.rendered.tree.iter().map(|(path, contents)| (path.as_str(), contents.as_slice()))
    }

    /// A line for each constraint of the sources that the module does not enforce.
    pub fn unenforced(&self) -> impl Iterator<Item = String> {
        self.rendered.coverage.gaps.iter().map(ToString::to_string)
    }

    /// Brings a folder in line with the module. It fails rather than overwrite a file that it did not generate.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        runtime::on_pool(|| tree::write(&self.rendered.tree, folder, false).map(drop))
    }

    pub(crate) fn build(
        model: &mut Model,
        options: &Options,
        overrides: &Overrides,
        progress: Progress,
    ) -> Result<Self> {
        // Before the filter, so that leaving out some kinds does not move the others.
        let root = Root::of(model);
        let mut remarks = narrow(model, options)?;
        let mut identity = identify(model, &root, options, &mut remarks)?;
        let plan_options = PlanOptions {
            checks: options.checks,
            layout: options.layout,
            depends_on_k8s: identity.k8s_dependency.is_some(),
            compact: options.compact,
            omits_defaults: options.omit_defaults,
        };
        let planner = Planner::new(model, &root, plan_options, &identity.name)?;
        let is_taken = |name: &str| planner.has_directory(name) || plan_options.depends_on_k8s && name == "k8s";
        if is_taken(&identity.name) && options.name.is_some() {
            let cause =
                "is also the name of one of the module's folders or of its dependency, and KCL cannot tell them apart";
            return Err(Error::new(format!("--name {}", identity.name), cause, "choose another name"));
        }
        while is_taken(&identity.name) {
            identity.name.push_str("_api");
        }
        let (templates, has_pages) = (Templates::new(overrides)?, !options.no_docs && !options.compact);
        let rendered =
            Renderer { planner: &planner, templates: &templates, identity: &identity, has_pages }.module(progress)?;
        Ok(Self { identity, rendered, remarks })
    }
}

fn narrow(model: &mut Model, options: &Options) -> Result<Vec<String>> {
    let filter = Filter::new(&options.include, &options.exclude)?;
    let remarks = filter.check(&[model])?;
    if options.omit_status {
        model.omit_status();
    }
    filter.apply(model);
    if options.omit_defaults {
        kcl::spell_out_constants(model);
    }
    Ok(remarks)
}

fn identify(model: &Model, root: &Root, options: &Options, remarks: &mut Vec<String>) -> Result<Identity> {
    options.name.as_deref().map(identity::check_name).transpose()?;
    options.module_version.as_deref().map(identity::check_version).transpose()?;
    let version = options.module_version.clone().or_else(|| identity::stated_version(model)).unwrap_or_else(|| {
        remarks.push(format!(
            "the sources state no version, so it is {}; --module-version sets another",
            identity::FALLBACK_VERSION
        ));
        identity::FALLBACK_VERSION.to_owned()
    });
    Ok(Identity {
        name: options.name.clone().unwrap_or_else(|| identity::default_name(model, root)),
        version,
        description: options.description.clone(),
        k8s_dependency: options.k8s_dependency.as_deref().map(identity::k8s_dependency).transpose()?,
    })
}
