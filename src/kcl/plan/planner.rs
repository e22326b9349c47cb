//! What the plans of all files share, and the parts of a module that belong to no one package.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{
    example,
    variables::{Example, KindPlan},
};
use crate::{
    base::path::FieldPath,
    cel::Parser,
    kcl::{
        layout::ModuleLayout,
        lower::Lowered,
        options::PlanOptions,
        rules::{Entries, Words},
        runtime::{
            Helper, support,
            table::{Table, Unlowered},
        },
    },
    model::{Definition, Gvk, Model, NameSource},
};

pub struct Planner<'m> {
    pub(super) model: &'m Model,
    pub(super) stated: Unlowered<'m>,
    pub(super) options: PlanOptions,
    pub layout: &'m ModuleLayout<'m>,
    /// The definitions that have a parent to take the checks that they cannot make themselves.
    pub(super) referenced: HashSet<&'m str>,
    pub(super) entries: Entries<'m>,
    pub(super) words: Words,
    pub(super) rules: Parser,
}

impl<'m> Planner<'m> {
    pub fn new(model: &'m Lowered, layout: &'m ModuleLayout<'m>, options: PlanOptions) -> Self {
        let mut referenced = HashSet::default();
        for definition in model.definitions.values().filter(|definition| definition.is_record) {
            definition.schema.visit_references(&mut |id| referenced.extend((*id != definition.id).then_some(&**id)));
        }
        Self {
            model,
            stated: Unlowered::new(model.amended),
            options,
            layout,
            referenced,
            entries: Entries::of(model),
            words: Words::default(),
            rules: Parser::default(),
        }
    }

    /// The path and code of the support package, if any helper is called.
    pub fn support(&self, helpers: &BTreeSet<Helper>, mut table: Table) -> Option<(String, String)> {
        self.complete(&mut table);
        (!helpers.is_empty()).then(|| (self.layout.support.path("support.k"), support::source(helpers, &table)))
    }

    /// Adds the definitions that a table's schemas refer to.
    pub(super) fn complete(&self, table: &mut Table) {
        if !table.schemas.is_empty() {
            self.stated.writer().complete(table);
        }
    }

    pub fn kinds(&self) -> Vec<KindPlan> {
        let placed = |(gvk, definition): (&Gvk, &'m Definition)| {
            let address = self.layout.address(definition, &FieldPath::default())?;
            let stands_alone = definition.name_source == NameSource::Group && !self.options.compact;
            Some(KindPlan { gvk: gvk.clone(), address, stands_alone })
        };
        self.model.kinds().into_iter().filter_map(placed).collect()
    }

    pub fn example(&self, module: &str) -> Option<Example> {
        example::choose(self.model, &self.layout.placements, module)
    }
}
