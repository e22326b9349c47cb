//! The support package: the helpers in `library/*.k`, cut down to those that a module calls.
//!
//! An attribute hides any name that it shares with a builtin, a parameter or a loop variable, even
//! inside a lambda of another package. So every name in those files starts with `_`, and a helper
//! is exported by one line of the form `name = _name`.

use std::{collections::BTreeSet, sync::LazyLock};

use indexmap::IndexMap;

use super::{helper::Helper, table::Table};
use crate::kcl::syntax::literal;

const SOURCES: [&str; 8] = [
    include_str!("library/values.k"),
    include_str!("library/formats.k"),
    include_str!("library/cel.k"),
    include_str!("library/time.k"),
    include_str!("library/quantity.k"),
    include_str!("library/network.k"),
    include_str!("library/walk.k"),
    include_str!("library/judge.k"),
];

/// Each paragraph of the sources, by the name that it defines or imports.
static DEFINITIONS: LazyLock<IndexMap<&str, &str>> = LazyLock::new(|| {
    let named = |paragraph: &'static str| {
        let line = paragraph.lines().find(|line| !line.starts_with('#'))?;
        let name = if line.starts_with("import ") { line.rsplit(' ').next() } else { line.split([' ', ':']).next() };
        Some((name?, paragraph))
    };
    SOURCES.iter().flat_map(|source| source.trim_end().split("\n\n")).filter_map(named).collect()
});

/// The code of some helpers, and of all that they call.
pub struct Library {
    pub imports: String,
    pub definitions: String,
}

impl Library {
    /// `others` are further names that are needed, without their `_`.
    pub fn new<'n>(helpers: &BTreeSet<Helper>, others: impl IntoIterator<Item = &'n str>, table: &Table) -> Self {
        let mut names = Vec::from_iter(helpers.iter().chain(&table.formats).map(|helper| helper.name()));
        names.extend(others);
        names.extend((!table.schemas.is_empty()).then_some("json"));
        let mut pending =
            Vec::from_iter(names.iter().filter_map(|name| DEFINITIONS.get_index_of(&*format!("_{name}"))));
        let mut needed = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if needed.insert(index) {
                let words = DEFINITIONS[index].split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                pending.extend(words.filter_map(|word| DEFINITIONS.get_index_of(word)));
            }
        }
        let mut library = Self { imports: String::new(), definitions: String::new() };
        for text in needed.into_iter().map(|index| DEFINITIONS[index]) {
            let part = if text.starts_with("import ") { &mut library.imports } else { &mut library.definitions };
            part.extend([text, if text.ends_with("\n}") { "\n\n" } else { "\n" }]);
        }
        if !table.schemas.is_empty() {
            library.definitions += &table_source(table);
        }
        library
    }
}

fn table_source(table: &Table) -> String {
    let formats = Vec::from_iter(table.formats.iter().map(|helper| format!("{0} = _{0}", helper.name())));
    let mut out = format!("_formats: any = {{{}}}\n_schemas: any = {{\n", formats.join(", "));
    for (key, json) in &table.schemas {
        out += &format!("    {} = _json.decode({})\n", literal::string(key), literal::string(json));
    }
    out + "}\n"
}

/// The support package's code: imports, then definitions, then exports.
pub fn source(helpers: &BTreeSet<Helper>, table: &Table) -> String {
    let Library { imports, definitions } = Library::new(helpers, [], table);
    let mut out = if imports.is_empty() { definitions } else { format!("{imports}\n{definitions}") };
    let names: BTreeSet<&str> = helpers.iter().map(|helper| helper.name()).collect();
    out.extend(names.into_iter().map(|name| format!("{name} = _{name}\n")));
    out
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    /// It would be taken for a call, and bring in code that needs a table.
    #[test]
    fn no_variable_of_another_file_is_named_like_a_part_of_the_judge() {
        let (judge, others) = SOURCES.split_last().unwrap();
        let words = others.iter().flat_map(|source| source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        let mut named = words.filter_map(|word| DEFINITIONS.get(word));
        assert_eq!(named.find(|definition| judge.contains(**definition)), None);
    }

    #[test]
    fn every_helper_is_defined() {
        let missing = Helper::iter().filter(|helper| !DEFINITIONS.contains_key(&*format!("_{}", helper.name())));
        assert_eq!(missing.collect::<Vec<_>>(), []);
    }
}
