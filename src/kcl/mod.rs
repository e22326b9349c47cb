//! The KCL plan: every decision about the generated code. Templates only arrange what is decided here.

mod catalog;
mod cel;
mod checks;
mod cycles;
mod defaults;
mod docstring;
mod example;
mod expr;
mod file;
mod kcl_import;
mod literal;
mod names;
mod nested;
mod placement;
pub mod plan;
mod printer;
mod schema;
mod sharing;
mod support;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

pub use defaults::spell_out_constants;
pub use names::segment;
pub use placement::{Address, Package, Root};
pub use support::Helper;
pub use types::{SchemaName, Type};

use catalog::Catalog;
use file::FilePlanner;
use placement::{Placement, Placements};
use plan::{FilePlan, KindPlan};

use crate::{
    error::{Error, Result},
    model::{Home, Model},
};

/// Which constraints become checks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Checks {
    /// Types only
    None,
    /// All but CEL rules
    Schema,
    /// Everything that KCL can express
    #[default]
    All,
}

/// Where the schemas of CRDs go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Layout {
    /// GROUP/VERSION/kind.k
    #[default]
    Group,
    /// VERSION/kind.k
    Version,
    /// The files and schema names of `kcl import -m crd`
    KclImport,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct PlanOptions {
    pub checks: Checks,
    pub layout: Layout,
    /// ObjectMeta comes from the k8s module.
    pub depends_on_k8s: bool,
    /// One file for each package, without docstrings.
    pub compact: bool,
    /// Defaults are left to the server.
    pub omits_defaults: bool,
}

pub struct Planner<'m> {
    model: &'m Model,
    options: PlanOptions,
    placements: Placements<'m>,
    /// The definitions that have a parent to take the checks that they cannot make themselves.
    referenced: HashSet<&'m str>,
    support: Package,
    /// The top-level folder for what cannot be declared at its own address.
    shared: String,
    rules: cel::Rules,
}

/// The definitions that have an address in one package.
#[derive(Debug, Default)]
pub struct Members<'p> {
    declared: Vec<&'p Placement<'p>>,
    forwarded: Vec<&'p Placement<'p>>,
}

impl<'m> Planner<'m> {
    pub fn new(model: &'m Model, root: &Root, options: PlanOptions, module: &str) -> Result<Self> {
        let mut placements = placement::place(model, root, &options)?;
        let shared = placement::free_directory("shared", &placements, module);
        cycles::untangle(&mut placements, &shared);
        let support = Package::of([placement::free_directory("support", &placements, module)]);
        let mut referenced = HashSet::default();
        for definition in model.definitions.values().filter(|definition| definition.is_record) {
            definition.schema.visit_references(&mut |id| referenced.extend((*id != definition.id).then_some(&**id)));
        }
        Ok(Self { model, options, placements, referenced, support, shared, rules: cel::Rules::default() })
    }

    /// KCL cannot tell a top-level directory from a module of the same name.
    pub fn has_directory(&self, name: &str) -> bool {
        self.placements.values().any(|one| one.public.package.0.first().is_some_and(|top| *top == segment(name)))
    }

    pub fn packages(&self) -> Result<BTreeMap<&Package, Members<'_>>> {
        let mut packages: BTreeMap<&Package, Members> = BTreeMap::new();
        for placement in self.placements.values() {
            packages.entry(&placement.declared().package).or_default().declared.push(placement);
            if placement.moved.is_some() {
                packages.entry(&placement.public.package).or_default().forwarded.push(placement);
            }
        }
        if packages.is_empty() {
            return Err(Error::new("the inputs", "nothing is left to generate", "widen --include or --exclude"));
        }
        Ok(packages)
    }

    pub fn files(&self, package: &Package, members: &Members) -> Vec<FilePlan> {
        let catalog = Catalog::new(&members.declared, &members.forwarded, &self.options);
        let shared = package.beneath(&self.shared);
        let planner = || FilePlanner::new(self, package, &shared, &catalog);
        let mut files: Vec<FilePlan> =
            catalog.files.par_iter().map(|(stem, contents)| planner().plan(stem, contents)).collect();
        if self.options.compact {
            files = vec![FilePlan::merged(package.path("schemas.k"), files)];
        }
        files.par_extend(catalog.shared_files.par_iter().map(|(stem, contents)| planner().plan_shared(stem, contents)));
        files
    }

    /// The path and code of the support package, if any helper is called.
    pub fn support(&self, helpers: &BTreeSet<Helper>) -> Option<(String, String)> {
        (!helpers.is_empty()).then(|| (self.support.path("support.k"), support::source(helpers)))
    }

    pub fn kinds(&self) -> Vec<KindPlan> {
        let placed = |(gvk, definition): (&crate::model::Gvk, &crate::model::Definition)| {
            let address = self.placements.get(&*definition.id)?.public.clone();
            let stands_alone = definition.home == Home::Group && !self.options.compact;
            Some(KindPlan { gvk: gvk.clone(), address, stands_alone })
        };
        self.model.kinds().into_iter().filter_map(placed).collect()
    }

    pub fn example(&self, module: &str) -> Option<plan::Example> {
        example::choose(self.model, &self.placements, module)
    }
}
