//! What is decided for a whole module: where each definition goes, and which folders are ours.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::{
    example,
    variables::{Example, KindPlan},
};
use crate::{
    base::error::{ErrorKind, Result},
    cel::Parser,
    kcl::{
        layout::{
            cycles,
            placement::{self, CommonPrefix, Package, Placement, Placements},
        },
        options::PlanOptions,
        runtime::{
            Helper, support,
            table::{Stated, Table},
        },
        syntax::names::segment,
    },
    model::{Model, NameSource},
};

pub struct Planner<'m> {
    pub(super) model: &'m Model,
    pub(super) stated: Stated<'m>,
    pub(super) options: PlanOptions,
    pub(super) placements: Placements<'m>,
    /// The definitions that have a parent to take the checks that they cannot make themselves.
    pub(super) referenced: HashSet<&'m str>,
    pub(super) support: Package,
    /// The top-level folder for what cannot be declared at its own address.
    pub(super) shared: String,
    pub(super) rules: Parser,
}

/// The definitions that have an address in one package.
#[derive(Debug, Default)]
pub struct Members<'p> {
    pub(super) declared: Vec<&'p Placement<'p>>,
    pub(super) forwarded: Vec<&'p Placement<'p>>,
}

impl<'m> Planner<'m> {
    pub fn new(
        model: &'m Model,
        stated: &'m Model,
        prefix: &CommonPrefix,
        options: PlanOptions,
        module: &str,
    ) -> Result<Self> {
        let mut placements = placement::place(model, prefix, &options)?;
        let shared = placement::free_directory("shared", &placements, module);
        cycles::untangle(&mut placements, &shared);
        let support = Package::of([placement::free_directory("support", &placements, module)]);
        let mut referenced = HashSet::default();
        for definition in model.definitions.values().filter(|definition| definition.is_record) {
            definition.schema.visit_references(&mut |id| referenced.extend((*id != definition.id).then_some(&**id)));
        }
        Ok(Self {
            model,
            stated: Stated::new(stated),
            options,
            placements,
            referenced,
            support,
            shared,
            rules: Parser::default(),
        })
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
            return Err(ErrorKind::Usage.error(
                "the inputs",
                "nothing is left to generate",
                "widen --include or --exclude",
            ));
        }
        Ok(packages)
    }

    /// The path and code of the support package, if any helper is called.
    pub fn support(&self, helpers: &BTreeSet<Helper>, mut table: Table) -> Option<(String, String)> {
        if !table.schemas.is_empty() {
            self.stated.writer().complete(&mut table);
        }
        (!helpers.is_empty()).then(|| (self.support.path("support.k"), support::source(helpers, &table)))
    }

    pub fn kinds(&self) -> Vec<KindPlan> {
        let placed = |(gvk, definition): (&crate::model::Gvk, &crate::model::Definition)| {
            let address = self.placements.get(&*definition.id)?.public.clone();
            let stands_alone = definition.name_source == NameSource::Group && !self.options.compact;
            Some(KindPlan { gvk: gvk.clone(), address, stands_alone })
        };
        self.model.kinds().into_iter().filter_map(placed).collect()
    }

    pub fn example(&self, module: &str) -> Option<Example> {
        example::choose(self.model, &self.placements, module)
    }
}
