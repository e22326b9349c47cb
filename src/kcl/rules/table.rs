//! Gathers one table: the nodes that some schemas reach, and each distinct node and lambda once.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::Value;

use super::{
    node::{ClassRules, Link, Node},
    row::{Conditions, Container, Failure, Mode, Row},
    test::{Role, Test},
};
use crate::kcl::{
    expr::Needs,
    layout::catalog::{Catalog, ClassId},
    syntax::names,
};

/// For a definition of another package, the name of that package's table and of the definition's node in it.
pub type Links<'l> = &'l dyn Fn(&str) -> Option<(String, String)>;

pub struct RuleTable<'t> {
    catalog: &'t Catalog<'t>,
    rules: &'t HashMap<ClassId, ClassRules>,
    links: Links<'t>,
    /// By the name of a schema, the path of a field, or the messages of a single value's tests.
    pub(super) nodes: IndexMap<String, Row>,
    /// The key of each node that is no schema's own.
    keys: HashMap<Row, String>,
    /// By their expressions.
    pub(super) lambdas: IndexMap<Vec<String>, Lambda<'t>>,
    pub(super) has_entries: bool,
    /// Whether it has a definition that other tables may link to.
    pub(super) has_links: bool,
    /// The names of the other tables that it links to.
    pub others: BTreeSet<String>,
    pub needs: Needs,
    /// The classes that it has reached, and whether each has a node.
    pub reached: BTreeMap<ClassId, bool>,
    names: HashMap<String, usize>,
}

pub(super) struct Lambda<'t> {
    pub name: String,
    /// For each of its expressions, the test that it is for.
    pub tests: Vec<&'t Test>,
}

impl<'t> RuleTable<'t> {
    pub fn new(catalog: &'t Catalog<'t>, rules: &'t HashMap<ClassId, ClassRules>, links: Links<'t>) -> Self {
        Self {
            catalog,
            rules,
            links,
            nodes: IndexMap::new(),
            keys: HashMap::default(),
            lambdas: IndexMap::new(),
            has_entries: false,
            has_links: false,
            others: BTreeSet::new(),
            needs: Needs::default(),
            reached: BTreeMap::new(),
            names: HashMap::default(),
        }
    }

    /// Adds a definition's nodes, and all that they reach in its package.
    pub fn add(&mut self, id: ClassId) {
        let Some(rules) = self.rules.get(&id) else { return };
        self.has_links |= self.class(id).is_some();
        let Some(entry) = &rules.entry else { return };
        self.reached.entry(id).or_insert(false);
        self.has_entries = true;
        self.nodes.insert(entry.key.clone(), Row::default());
        let kind = self.catalog.classes[id].definition.kind().is_some();
        let row = Row { attributes: entry.attributes.clone(), kind, ..self.row(&entry.node, &entry.key) };
        self.nodes.insert(entry.key.clone(), row);
    }

    /// The key of the class's node, or `None` if every value passes it. It comes before the nodes that it names.
    fn class(&mut self, id: ClassId) -> Option<String> {
        let class = &self.catalog.classes[id];
        let name = names::declared(&class.name);
        if !self.reached.contains_key(&id) {
            let node = self.rules.get(&id)?.inner.as_ref()?;
            self.reached.insert(id, true);
            self.nodes.insert(name.clone(), Row::default());
            let row = self.row(node, &name);
            // A definition may hold itself, and other tables count on its node.
            if row == Row::default() && class.is_nested {
                self.nodes.shift_remove(&name);
                self.reached.insert(id, false);
            } else {
                self.nodes.insert(name.clone(), row);
            }
        }
        self.reached[&id].then_some(name)
    }

    /// The key of the node for a part of a value, or `None` if every value passes it.
    fn part(&mut self, node: &'t Node, path: String) -> Option<String> {
        let row = self.row(node, &path);
        self.key_of(row, path)
    }

    /// Equal nodes have one key.
    fn key_of(&mut self, row: Row, path: String) -> Option<String> {
        if row == Row::default() {
            return None;
        }
        if let Some(key) = self.keys.get(&row) {
            return Some(key.clone());
        }
        let is_link = row == Row { table: row.table.clone(), also: row.also.clone(), ..Row::default() };
        let is_leaf = row == Row { tests: row.tests.clone(), with: row.with.clone(), ..Row::default() };
        let mut key = match (&row.table, &row.also[..], &row.tests) {
            (None, [only], _) if is_link => return Some(only.clone()),
            (Some(table), [schema], _) if is_link => format!("{table}.{schema}"),
            (.., Some(tests)) if is_leaf => {
                Vec::from_iter(tests.failures.iter().map(|one| one.says.as_str())).join("; ")
            }
            _ => path,
        };
        // A rule's message could be the name of a schema, which has neither a space nor a dot.
        while self.nodes.contains_key(&key) || !key.contains([' ', '.']) {
            key.push('.');
        }
        self.keys.insert(row.clone(), key.clone());
        self.nodes.insert(key.clone(), row);
        Some(key)
    }

    fn row(&mut self, node: &'t Node, path: &str) -> Row {
        let mut row = self.object_row(node, path);
        let items = node.items.as_ref().and_then(|items| self.part(items, format!("{path}[]")));
        if node.is_untyped {
            let only = |container, row: Row| Row { only: (row != Row::default()).then_some(container), ..row };
            let object = self.key_of(only(Container::Dict, row), format!("{path} as an object"));
            let list = self.key_of(only(Container::List, Row { items, ..Row::default() }), format!("{path} as a list"));
            row = Row { also: object.into_iter().chain(list).collect(), ..Row::default() };
        } else {
            row.items = items;
        }
        let others = Vec::from_iter(node.also.iter().filter_map(|other| self.part(other, format!("{path} also"))));
        if !others.is_empty() && row.table.is_some() {
            let link = Row { table: row.table.take(), also: std::mem::take(&mut row.also), ..Row::default() };
            row.also.extend(self.key_of(link, path.to_owned()));
        }
        row.also.extend(others);
        let (rules, tests) = node.tests.iter().partition(|test| test.role == Role::Rule && !node.is_plain_scalar);
        row.tests = self.conditions(tests, path, &mut row.with);
        row.rules = self.conditions(rules, path, &mut row.with);
        if row != Row::default() {
            row.passes = node.passes.clone();
            row.mode = node.is_secret.then_some(Mode::Secret).or(node.only_decodes.then_some(Mode::Decoded));
        }
        row
    }

    /// What the node says of the parts of an object.
    fn object_row(&mut self, node: &'t Node, path: &str) -> Row {
        let mut row = Row::default();
        match &node.link {
            Some(Link::Class(id)) => row.also.extend(self.class(*id)),
            Some(Link::Definition(id)) if let Some((table, schema)) = (self.links)(id) => {
                row.table = Some(table);
                row.also.push(schema);
            }
            _ => {}
        }
        self.others.extend(row.table.clone());
        row.keys = node.keys.as_ref().and_then(|keys| self.part(keys, format!("{path} keys")));
        row.values = node.values.as_ref().and_then(|values| self.part(values, format!("{path}{{}}")));
        for (name, field) in &node.fields {
            let key = self.part(field, format!("{path}.{name}"));
            // A field without demands must still be kept from those for the other values.
            let key = key.or_else(|| row.values.is_some().then(|| self.anything()));
            row.fields.extend(key.map(|key| (name.clone(), key)));
        }
        row
    }

    /// The key of a node that every value passes.
    fn anything(&mut self) -> String {
        let key = "any value".to_owned();
        self.nodes.entry(key.clone()).or_default();
        key
    }

    /// One lambda for all the tests, since a call costs more than most conditions do.
    fn conditions(&mut self, tests: Vec<&'t Test>, path: &str, arguments: &mut Vec<Value>) -> Option<Conditions> {
        if tests.is_empty() {
            return None;
        }
        let (mut expressions, mut failures) = (Vec::new(), Vec::new());
        for test in &tests {
            let first = arguments.len();
            arguments.extend(test.arguments.iter().cloned());
            expressions.push(test.condition.text(first));
            let detail = test.detail.as_ref().map(|code| self.lambda(vec![code.text(first)], Vec::new(), "detail"));
            failures.push(Failure {
                says: test.message.clone(),
                blames: test.blamed.clone(),
                detail,
                structural: test.is_structural(),
                decoded: test.role == Role::Decoding,
            });
            for code in [&test.condition].into_iter().chain(&test.detail) {
                self.needs.add(code.needs.clone());
            }
        }
        // A lambda with a rule's own code is named after the first place that has it.
        let keywords = Vec::from_iter(tests.iter().map(|test| test.keyword.as_str())).join(", ");
        let name = if tests.iter().any(|test| test.source.is_some()) { path } else { &keywords };
        Some(Conditions { lambda: self.lambda(expressions, tests, name), failures })
    }

    /// Returns its name, which has a number if another lambda has taken `name`.
    fn lambda(&mut self, expressions: Vec<String>, tests: Vec<&'t Test>, name: &str) -> String {
        let lambda = self.lambdas.entry(expressions).or_insert_with(|| {
            let count = self.names.entry(name.to_owned()).or_default();
            *count += 1;
            Lambda { name: if *count == 1 { name.to_owned() } else { format!("{name} #{count}") }, tests }
        });
        lambda.name.clone()
    }
}
