//! What follows from how definitions refer to each other.

use std::{collections::BTreeSet, path::Path};

use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use petgraph::{
    algo::kosaraju_scc,
    graphmap::DiGraphMap,
    visit::{Dfs, Walker},
};

use super::fault::Fault;
use crate::model::{Constraint, Definition, DefinitionId, NameSource, Schema};

pub type Definitions = IndexMap<DefinitionId, Definition>;
type Graph = DiGraphMap<usize, ()>;

/// The id of a schema inside another. It has no folder in it, since it is stored in modules.
pub fn inner_id(document: &str, pointer: &str) -> String {
    format!("{}#{pointer}", Path::new(document).file_name().unwrap_or_default().to_string_lossy())
}

/// The first definition that leads back to itself through `$ref` and `allOf` alone.
pub fn first_in_a_cycle(definitions: &Definitions) -> Option<&DefinitionId> {
    let graph = graph(definitions, |one| if one.is_record { Vec::new() } else { bases(&one.schema) });
    definitions.get_index(in_cycles(&graph).min()?).map(|(id, _)| id)
}

pub fn cycle() -> Fault {
    Fault::new(
        "is a $ref cycle: it stands for nothing but itself",
        "give one of the definitions in the cycle a type or properties",
    )
}

/// A part with fields that holds itself cannot be written out, so it becomes a record.
pub fn name_recursive_parts(definitions: &mut Definitions) {
    let graph = graph(definitions, |one| {
        let mut found = Vec::new();
        if one.name_source == NameSource::Anonymous {
            one.schema.visit_references(&mut |id| found.push(id));
        }
        found
    });
    for index in in_cycles(&graph) {
        let part = &mut definitions[index];
        if part.schema.inline().is_some_and(|object| !object.properties.is_empty()) {
            let is_word = |step: &&str| !["components", "schemas", "definitions", "$defs", "properties"].contains(step);
            let words: String =
                part.id.split('/').skip(1).filter(is_word).map(|step| step.to_upper_camel_case()).collect();
            (part.name_source, part.is_record) = (NameSource::Inner { name: words + "Node" }, true);
        }
    }
}

pub fn find_subtypes(definitions: &mut Definitions, has_discriminator: impl Fn(&DefinitionId) -> bool) {
    let is_base = |one: &Definition| one.dialect.is_plain() && has_discriminator(&one.id);
    let marked: BTreeSet<usize> = (0..definitions.len()).filter(|index| is_base(&definitions[*index])).collect();
    if marked.is_empty() {
        return;
    }
    let extensions: Graph =
        graph(definitions, |one| bases(&one.schema)).all_edges().map(|(from, to, ())| (to, from)).collect();
    for base in marked.into_iter().filter(|base| extensions.contains_node(*base)) {
        let below = BTreeSet::from_iter(Dfs::new(&extensions, base).iter(&extensions).skip(1));
        definitions[base].subtypes = below.into_iter().map(|index| definitions[index].id.clone()).collect();
    }
}

/// What a schema refers to through `$ref` and `allOf`.
fn bases(schema: &Schema) -> Vec<&DefinitionId> {
    let parts =
        schema.constraints.iter().filter(|one| matches!(one, Constraint::AllOf(_))).flat_map(Constraint::subschemas);
    schema.constraints.iter().filter_map(Constraint::target).chain(parts.flat_map(bases)).collect()
}

fn graph<'d>(definitions: &'d Definitions, targets: impl Fn(&'d Definition) -> Vec<&'d DefinitionId>) -> Graph {
    let edges =
        |(from, one)| targets(one).into_iter().filter_map(move |id| Some((from, definitions.get_index_of(id)?)));
    definitions.values().enumerate().flat_map(edges).collect()
}

fn in_cycles(graph: &Graph) -> impl Iterator<Item = usize> {
    kosaraju_scc(graph).into_iter().filter(|group| group.len() > 1 || graph.contains_edge(group[0], group[0])).flatten()
}
