//! Plans one file: its schemas, its aliases and the imports that they need.

use super::{
    planner::Planner,
    rules::plan_tables,
    variables::{Alias, FilePlan, Gap, Import, ImportSource, PackagePlan},
};
use crate::{
    base::{path::FieldPath, threads},
    kcl::{
        checks::Reach,
        expr::Printer,
        layout::{
            Members,
            catalog::{Catalog, Class, ClassId, FileContents, Meaning},
            placement::{self, Address, Package, Placement},
        },
        rules::Link,
        syntax::{
            docstring,
            names::{self, REGEX_ALIAS, RULES_ALIAS, SUPPORT_ALIAS},
        },
        types::{SchemaName, Type},
    },
    model::{Dialect, Schema},
};

pub fn plan_package(planner: &Planner, package: &Package, members: &Members) -> PackagePlan {
    let catalog = planner.layout.catalog(members);
    let shared = package.beneath(&planner.layout.shared);
    let new = || FilePlanner::new(planner, package, &shared, &catalog);
    let mut files: Vec<FilePlan> = threads::map(&catalog.files, |(stem, contents)| new().plan(stem, contents));
    let mut shared_files: Vec<FilePlan> =
        threads::map(&catalog.shared_files, |(stem, contents)| new().plan_shared(stem, contents));
    let rules = files.iter_mut().chain(&mut shared_files).flat_map(|file| file.rules.drain(..)).collect();
    let (tables, rules_on_update) = plan_tables(planner, package, &catalog, &rules);
    if planner.options.compact {
        files = vec![FilePlan::merged(package.path("schemas.k"), files)];
    }
    files.append(&mut shared_files);
    PackagePlan { files, tables, rules_on_update }
}

pub struct FilePlanner<'p> {
    pub planner: &'p Planner<'p>,
    package: &'p Package,
    pub catalog: &'p Catalog<'p>,
    /// The folder for the package's shared files.
    shared: &'p Package,
    /// Set while one of those is planned.
    shared_file: Option<&'p str>,
    pub printer: Printer,
    pub file: FilePlan,
}

impl<'p> FilePlanner<'p> {
    fn new(planner: &'p Planner<'p>, package: &'p Package, shared: &'p Package, catalog: &'p Catalog<'p>) -> Self {
        let (printer, file) = (Printer::default(), FilePlan::default());
        Self { planner, package, catalog, shared, shared_file: None, printer, file }
    }

    fn plan_shared(self, stem: &'p str, contents: &'p FileContents<'p>) -> FilePlan {
        Self { shared_file: Some(stem), ..self }.plan(stem, contents)
    }

    fn plan(mut self, stem: &str, contents: &'p FileContents<'p>) -> FilePlan {
        self.file.path = self.folder().path(&format!("{stem}.k"));
        self.file.schemas = contents.classes.iter().map(|id| self.schema(*id)).collect();
        self.file.aliases = contents.aliases.iter().map(|placement| self.alias(placement)).collect();
        for (name, meaning) in &contents.synonyms {
            let kcl_type = match meaning {
                Meaning::Class(id) | Meaning::Namesake(id) => Type::Schema(self.class(*id)),
                Meaning::Reference(schema) => self.type_of(schema, Dialect::Custom),
            };
            let is_variable = matches!(kcl_type, Type::Schema(_)) && !matches!(meaning, Meaning::Namesake(_));
            self.file.aliases.push(Alias { name: name.clone(), kcl_type, doc: Vec::new(), is_variable });
        }
        if self.printer.needs.uses_regex {
            self.file.imports.insert(Import {
                source: ImportSource::Standard,
                path: "regex".into(),
                alias: REGEX_ALIAS.into(),
            });
        }
        if !self.printer.needs.helpers.is_empty() {
            self.import(&self.planner.layout.support, SUPPORT_ALIAS.into());
        }
        FilePlan { helpers: self.printer.needs.helpers, table: self.printer.needs.table, ..self.file }
    }

    pub fn type_of(&mut self, schema: &'p Schema, dialect: Dialect) -> Type {
        Type::of(schema, &mut |record| match self.catalog.class_of(record, dialect) {
            Some(id) => Some(self.class(id)),
            None => self.definition(record.reference()?),
        })
    }

    /// Where the demands of the record that this schema stands for are found.
    pub fn reach(&self, schema: &'p Schema, dialect: Dialect) -> Reach {
        let referred = self.planner.model.referred(schema);
        if referred.is_some_and(|one| one.kind().is_some() || !self.planner.entries.is_constrained(one)) {
            return Reach::Nowhere;
        }
        match (self.catalog.class_of(schema, dialect), referred) {
            (Some(id), _) => Reach::Linked(Link::Class(id)),
            (None, Some(one)) if self.planner.layout.placements.contains_key(&*one.id) => {
                Reach::Linked(Link::Definition(one.id.clone()))
            }
            (None, _) => Reach::Inline,
        }
    }

    /// Imports the rule table of a definition's class, and returns the alias.
    pub fn import_rules(&mut self, class: &Class) -> String {
        let layout = self.planner.layout;
        let kind = layout.own_table(class);
        // One alias cannot stand for two tables in a package.
        let alias =
            kind.map_or(RULES_ALIAS.to_owned(), |kind| format!("_{}_{}", layout.rules, self.catalog.initials[kind]));
        let path = self.relative(&layout.table_package(self.package, kind));
        self.file.imports.insert(Import { source: ImportSource::Rules, path, alias: alias.clone() });
        alias
    }

    fn folder(&self) -> &'p Package {
        if self.shared_file.is_some() { self.shared } else { self.package }
    }

    fn class(&mut self, id: ClassId) -> SchemaName {
        let class = &self.catalog.classes[id];
        let alias = class.shared_file.as_deref().filter(|stem| Some(*stem) != self.shared_file).map(|stem| {
            // No package's alias ends in `_`.
            let (path, alias) =
                (format!("{}.{stem}", self.relative(self.shared)), format!("_{}_", self.catalog.initials[stem]));
            self.file.imports.insert(Import { source: ImportSource::Shared, path, alias: alias.clone() });
            alias
        });
        SchemaName { alias, name: names::declared(&class.name) }
    }

    fn definition(&mut self, id: &str) -> Option<SchemaName> {
        if let Some((path, name)) = placement::in_dependency(id, &self.planner.options) {
            let alias = "_k8s_meta".to_owned();
            self.file.imports.insert(Import { source: ImportSource::Dependency, path, alias: alias.clone() });
            return Some(SchemaName { alias: Some(alias), name });
        }
        Some(self.at(self.planner.layout.placements.get(id)?.declared()))
    }

    fn at(&mut self, address: &Address) -> SchemaName {
        let alias = (address.package != *self.package).then(|| self.import(&address.package, alias(&address.package)));
        SchemaName { alias, name: names::declared(&address.name) }
    }

    /// Only a relative import works wherever the module is put and whatever it is called there.
    fn relative(&self, package: &Package) -> String {
        format!("{}{package}", ".".repeat(self.folder().0.len() + 1))
    }

    fn import(&mut self, package: &Package, alias: String) -> String {
        let path = self.relative(package);
        self.file.imports.insert(Import { source: ImportSource::Own(package.clone()), path, alias: alias.clone() });
        alias
    }

    fn alias(&mut self, placement: &'p Placement<'p>) -> Alias {
        let definition = placement.definition;
        let described = definition.schema.description.as_deref().filter(|_| !self.planner.options.compact);
        let doc =
            described.unwrap_or_default().trim().lines().map(|line| docstring::line(line).trim_end().into()).collect();
        if let Some(moved) = placement.moved.as_ref().filter(|moved| moved.package != *self.package) {
            let kcl_type = Type::Schema(self.at(moved));
            return Alias {
                name: placement.public.name.clone(),
                kcl_type,
                doc,
                is_variable: placement.definition.is_record,
            };
        }
        let imports = self.file.imports.clone();
        let mut kcl_type = self.type_of(&definition.schema, definition.dialect);
        if !kcl_type.can_be_aliased() {
            (kcl_type, self.file.imports) = (Type::Any, imports);
            let reason = "its alias is `any`; attributes that refer to it have the full type".to_owned();
            self.file.coverage.gaps.push(Gap {
                path: FieldPath::of([definition.id.to_string()]),
                what: "type".into(),
                reason,
            });
        }
        let is_variable = matches!(kcl_type, Type::Schema(_));
        Alias { name: placement.declared().name.clone(), kcl_type, doc, is_variable }
    }
}

/// Distinct for distinct packages, since one alias for two is an error even across files.
fn alias(package: &Package) -> String {
    let joined: String = package.0.iter().map(|segment| format!("_{}", segment.replace('_', "__"))).collect();
    let is_ambiguous = package.0.iter().any(|segment| segment.starts_with('_') || segment.ends_with('_'));
    if is_ambiguous || [REGEX_ALIAS, RULES_ALIAS, SUPPORT_ALIAS, "_k8s_meta"].contains(&joined.as_str()) {
        format!("{joined}_{}", crate::base::text::fingerprint(&package.to_string()))
    } else {
        joined
    }
}
