//! What templates see. The serialised names are a promise to users: see `docs/reference/templates.md`.

use std::{collections::BTreeSet, sync::Arc};

use serde::Serialize;

use crate::{
    base::path::FieldPath,
    kcl::{
        layout::{
            catalog::ClassId,
            placement::{Address, Package},
        },
        rules::ClassRules,
        runtime::{Helper, table::Table},
        types::Type,
    },
    model::Gvk,
};

/// The files of one package, and those under `shared/` and `rules/` that it needs.
pub struct PackagePlan {
    pub files: Vec<FilePlan>,
    pub tables: Vec<RuleFile>,
    /// How many CEL rules stand in a status that the server drops from a new object.
    pub rules_on_update: usize,
}

/// A rule table. No template arranges it.
pub struct RuleFile {
    pub path: String,
    pub code: String,
    /// What it takes from the support package.
    pub helper: Option<Helper>,
}

#[derive(Debug, Default, Serialize)]
pub struct FilePlan {
    pub path: String,
    pub imports: BTreeSet<Import>,
    pub schemas: Vec<SchemaPlan>,
    pub aliases: Vec<Alias>,
    #[serde(skip)]
    pub helpers: BTreeSet<Helper>,
    #[serde(skip)]
    pub table: Table,
    #[serde(skip)]
    pub coverage: Coverage,
    /// What its schemas leave to a rule table.
    #[serde(skip)]
    pub rules: Vec<(ClassId, ClassRules)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Import {
    #[serde(skip)]
    pub source: ImportSource,
    pub path: String,
    pub alias: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ImportSource {
    Standard,
    Dependency,
    Own(Package),
    /// A file under `shared/` that declares some of the package's own schemas.
    Shared,
    /// A file under `rules/`.
    Rules,
}

#[derive(Debug, Serialize)]
pub struct SchemaPlan {
    pub name: String,
    /// Lines that are safe in a raw docstring.
    pub doc: Vec<String>,
    pub has_docstring: bool,
    /// The type of the values under undeclared keys, if the schema allows any.
    pub extra_type: Option<String>,
    pub attributes: Vec<AttributePlan>,
    pub deferred: Vec<DeferredDefault>,
    pub checks: Vec<CheckPlan>,
    #[serde(skip)]
    pub description: Option<Arc<str>>,
}

#[derive(Debug, Serialize)]
pub struct AttributePlan {
    /// As the declaration spells it.
    pub name: String,
    #[serde(rename = "type", serialize_with = "as_text")]
    pub kcl_type: Type,
    pub required: bool,
    /// Empty if the declaration has none.
    pub default: String,
    /// A default that must not be blended with a given value, or empty.
    pub deferred: String,
    /// Whether to declare it with `deferred` as its default first, which is where `kcl doc` looks for one.
    pub shows_deferred: bool,
    pub doc_header: String,
    pub doc: Vec<String>,
    #[serde(skip)]
    pub reference: Reference,
}

/// An attribute as the reference pages show it.
#[derive(Debug, Default)]
pub struct Reference {
    pub key: String,
    /// Its type, with the names that its own kind has for nested schemas.
    pub type_name: String,
    pub default: Option<String>,
    pub description: Option<Arc<str>>,
}

/// An attribute's `deferred`, for templates that assign it after the declarations.
#[derive(Debug, Serialize)]
pub struct DeferredDefault {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Serialize)]
pub struct CheckPlan {
    /// The CEL rule that it came from, or empty.
    pub comment: String,
    pub condition: String,
    /// Empty if it always applies.
    pub guard: String,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Alias {
    pub name: String,
    #[serde(rename = "type", serialize_with = "as_text")]
    pub kcl_type: Type,
    /// Comment lines.
    pub doc: Vec<String>,
    /// A schema that inherits from a `type` gets nothing, so a name that was a schema's is a variable.
    pub is_variable: bool,
}

/// How much of the sources the generated code enforces.
#[derive(Debug, Default)]
pub struct Coverage {
    pub gaps: Vec<Gap>,
    pub checks: usize,
    pub rules_enforced: usize,
    pub rules_unenforced: usize,
    pub rules_on_update: usize,
}

#[derive(Debug, Clone)]
pub struct Gap {
    pub path: FieldPath<'static>,
    pub what: String,
    pub reason: String,
}

#[derive(Debug)]
pub struct KindPlan {
    pub gvk: Gvk,
    pub address: Address,
    /// Whether its file can be imported alone.
    pub stands_alone: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Example {
    /// The whole import statement.
    pub import: String,
    pub schema: String,
    pub entries: Vec<String>,
    /// Whether its values are sure to pass the schema's checks.
    pub is_complete: bool,
}

fn as_text<S: serde::Serializer>(kcl_type: &Type, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(kcl_type)
}

impl FilePlan {
    pub fn merged(path: String, files: Vec<Self>) -> Self {
        let mut all = Self { path, ..Self::default() };
        for file in files {
            all.imports.extend(file.imports);
            all.schemas.extend(file.schemas);
            all.aliases.extend(file.aliases);
            all.helpers.extend(file.helpers);
            all.table.add(file.table);
            all.coverage.add(file.coverage);
        }
        all
    }
}

impl Coverage {
    pub fn add(&mut self, other: Self) {
        self.gaps.extend(other.gaps);
        self.checks += other.checks;
        self.rules_enforced += other.rules_enforced;
        self.rules_unenforced += other.rules_unenforced;
        self.rules_on_update += other.rules_on_update;
    }
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#}: {}: {}", self.path, self.what, self.reason)
    }
}
