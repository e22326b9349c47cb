//! The direction of imports in `src`, as docs/architecture.md states it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use syn::visit::{self, Visit};

use crate::harness::{REPOSITORY, files_under};

/// Each folder, and those that it may use besides `base`.
const ALLOWED: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("model", &[]),
    ("document", &[]),
    ("io", &["document"]),
    ("cel", &["model"]),
    ("evaluate", &["model", "cel"]),
    ("snapshot", &["model", "document"]),
    ("read", &["model", "document", "evaluate", "snapshot"]),
    ("overlay", &["model", "document", "cel", "read"]),
    ("known", &["model", "document"]),
    ("oci", &["io"]),
    ("fetch", &["document", "io", "oci"]),
    ("package", &["document", "io"]),
    ("kcl", &["model", "cel", "evaluate", "overlay", "oci", "package"]),
    ("manifests", &["model", "document", "io", "read"]),
    ("diff", &["model", "evaluate", "manifests"]),
    ("server", &["model", "document", "cel", "evaluate", "read"]),
    ("export", &["model", "cel", "evaluate"]),
    ("explain", &["model", "cel", "server"]),
    ("render", &["model", "document", "io", "manifests"]),
    ("vet", &["model", "document", "evaluate", "overlay", "known", "manifests", "render", "read", "server"]),
    ("convert", &["model", "document", "evaluate", "kcl", "known", "manifests", "package", "server"]),
    ("edit", &["document"]),
    ("migrate", &["model", "document", "cel", "evaluate", "edit", "kcl", "manifests", "package"]),
    (
        "ops",
        &[
            "migrate",
            "convert",
            "known",
            "evaluate",
            "overlay",
            "vet",
            "model",
            "document",
            "io",
            "read",
            "oci",
            "fetch",
            "package",
            "kcl",
            "diff",
            "snapshot",
            "manifests",
            "render",
            "export",
            "explain",
            "server",
        ],
    ),
    ("cli", &["document", "io", "package", "diff", "vet", "migrate", "export", "ops"]),
];

/// From the top of the crate.
type Name = Vec<String>;

/// What one file names, as it is written.
#[derive(Default)]
struct Mentions(Vec<Name>);

impl Mentions {
    fn add_tree(&mut self, mut prefix: Name, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(path) => self.add_tree([prefix, vec![path.ident.to_string()]].concat(), &path.tree),
            syn::UseTree::Group(group) => group.items.iter().for_each(|item| self.add_tree(prefix.clone(), item)),
            syn::UseTree::Glob(_) => self.0.push(prefix),
            syn::UseTree::Name(syn::UseName { ident }) | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                prefix.extend((ident != "self").then(|| ident.to_string()));
                self.0.push(prefix);
            }
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Name::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// Unit tests may use what they like.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

struct Crate(BTreeMap<Name, Mentions>);

impl Crate {
    fn new(files: BTreeMap<String, String>) -> Self {
        let module = |(path, code): (String, String)| {
            let name = path.strip_suffix(".rs").filter(|name| name.contains('/'))?.trim_end_matches("/mod");
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&code).unwrap());
            Some((name.split('/').map(str::to_owned).collect(), mentions))
        };
        Self(files.into_iter().filter_map(module).collect())
    }

    /// The file that defines what `from` calls `name`, through any re-exports.
    fn file_of(&self, from: &[String], name: &[String]) -> Option<Name> {
        let (first, rest) = name.split_first()?;
        let child = [from, &name[..1]].concat();
        match first.as_str() {
            "crate" => self.inside(&[], rest),
            "super" => self.inside(&from[..from.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.inside(&child, rest),
            _ => {
                let is_import = |one: &&Name| one.len() > 1 && one.last() == Some(first) && one[0] != *first;
                self.file_of(from, &[self.0.get(from)?.0.iter().find(is_import)?, rest].concat())
            }
        }
    }

    fn inside(&self, module: &[String], name: &[String]) -> Option<Name> {
        let is_folder =
            module.is_empty() || self.0.keys().any(|other| other.len() > module.len() && other.starts_with(module));
        if is_folder && !name.is_empty() { self.file_of(module, name) } else { Some(module.to_vec()) }
    }

    /// Each import, as one between the two files or folders that lie side by side.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let all = self.0.iter().flat_map(|(from, mentions)| mentions.0.iter().map(move |name| (from, name)));
        let siblings = |(from, name): (&Name, &Name)| {
            let to = self.file_of(from, name)?;
            let depth = from.iter().zip(&to).position(|(a, b)| a != b)?;
            Some((from[..=depth].join("/"), to[..=depth].join("/")))
        };
        all.filter_map(siblings).collect()
    }

    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let graph: DiGraphMap<&str, ()> = imports.iter().map(|(from, to)| (from.as_str(), to.as_str())).collect();
        let circles = kosaraju_scc(&graph).into_iter().filter(|group| group.len() > 1);
        circles.map(|group| Vec::from_iter(BTreeSet::from_iter(group)).join(" ")).collect()
    }
}

fn sources() -> Crate {
    Crate::new(files_under(&Path::new(REPOSITORY).join("src")))
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    assert_eq!(sources().circles(), [""; 0]);
}

#[test]
fn a_circle_is_found_behind_a_re_export() {
    let files = [("a/mod.rs", "pub use x::X;"), ("a/x.rs", "fn f() { super::y::g() }"), ("a/y.rs", "use super::X;")];
    assert_eq!(Crate::new(files.map(|(path, code)| (path.into(), code.into())).into()).circles(), ["a/x a/y"]);
}

#[test]
fn folders_use_only_what_the_architecture_allows() {
    let between_folders: Vec<_> = sources().imports().into_iter().filter(|(from, _)| !from.contains('/')).collect();
    assert!(between_folders.contains(&("ops".into(), "read".into())));
    let is_allowed = |(from, to): &&(String, String)| {
        ALLOWED.iter().any(|(folder, others)| folder == from && (to == "base" || others.contains(&to.as_str())))
    };
    assert_eq!(between_folders.iter().find(|one| !is_allowed(one)), None);
}
