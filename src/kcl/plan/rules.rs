//! The files under `rules/` for one package: a table for each kind whose file can be imported alone, and one for the rest.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{planner::Planner, variables::RuleFile};
use crate::{
    base::threads,
    kcl::{
        layout::{
            catalog::{Catalog, ClassId},
            placement::Package,
        },
        rules::{ClassRules, RuleTable},
        syntax::names,
    },
};

/// Also returns how many CEL rules of the sources no walk reaches, such as those in a status that the server drops.
pub fn plan_tables(
    planner: &Planner,
    package: &Package,
    catalog: &Catalog,
    rules: &HashMap<ClassId, ClassRules>,
) -> (Vec<RuleFile>, usize) {
    let layout = planner.layout;
    let mut definitions: BTreeMap<Option<&str>, Vec<ClassId>> = BTreeMap::new();
    for (id, class) in catalog.classes.iter().enumerate() {
        if !class.is_nested && rules.contains_key(&id) && planner.entries.is_constrained(class.definition) {
            definitions.entry(layout.own_table(class)).or_default().push(id);
        }
    }
    let links = |id: &str| {
        let address = layout.placements.get(id)?.declared();
        Some((layout.rule_folder(&address.package).to_owned(), names::declared(&address.name)))
    };
    let plan = |(kind, ids): (&Option<&str>, &Vec<ClassId>)| {
        let mut table = RuleTable::new(catalog, rules, &links);
        ids.iter().for_each(|id| table.add(*id));
        planner.complete(&mut table.needs.table);
        let home = layout.table_package(package, *kind);
        let root = ".".repeat(home.0.len() + 1);
        let code = table.source(&format!("{root}{}", layout.support), &format!("{root}{}", layout.rules));
        let path = home.path("rules.k");
        let file = RuleFile { path, code, helper: table.shared_helpers() };
        (file, table.reached)
    };
    let (files, reached): (Vec<_>, Vec<_>) = threads::map(&definitions, plan).into_iter().unzip();
    let reached: BTreeSet<&ClassId> = reached.iter().flat_map(BTreeMap::keys).collect();
    (files, rules.iter().filter(|(id, _)| !reached.contains(id)).map(|(_, rules)| rules.source_rules).sum())
}
