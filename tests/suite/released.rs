//! What earlier releases made, kept in `tests/released`, still works.

use std::{collections::BTreeSet, path::Path};

use serde_json::json;

use crate::{
    assert_has,
    harness::{CRDS, Project, REPOSITORY, files_under},
};

pub fn project_with(folder: &str, sample: &str) -> Project {
    let project = Project::new();
    project.write("crds.yaml", CRDS);
    for (path, text) in files_under(&Path::new(REPOSITORY).join("tests/released").join(sample)) {
        project.write(&format!("{folder}/{path}"), text);
    }
    project
}

#[test]
fn a_tree_of_263167a_regenerates_with_no_stale_file_and_no_lost_name() {
    let project = project_with("m", "263167a/module");
    let before = project.files("m");
    project.write("m/kcl.mod", project.read("m/kcl.mod") + "mine = true\n");
    project.ok("generate crds.yaml --name m --out m");
    project.ok("generate crds.yaml --name m --out fresh");
    let paths = |folder| project.files(folder).into_keys().collect::<BTreeSet<_>>();
    assert_eq!(paths("m"), paths("fresh"));
    assert_has!(project.read("m/kcl.mod"), "mine = true", "edition = \"v0.11.2\"");

    let declaration = regex_lite::Regex::new(r"(?m)^(?:schema|type) (\w+)").unwrap();
    for (path, code) in before.iter().filter(|(path, _)| path.starts_with("net_example_com/")) {
        let uses = declaration.captures_iter(code).map(|found| format!("_{0}: [p.{0}] = []\n", &found[1]));
        let uses: String = uses.collect();
        for import in ["net_example_com.v1".to_owned(), path.trim_end_matches(".k").replace('/', ".")] {
            project.kcl(&format!("import m.{import} as p\n{uses}x = 1")).unwrap();
        }
    }
}

#[test]
fn the_templates_of_263167a_make_a_module_that_works() {
    let project = project_with("mine", "263167a/templates");
    project.ok("generate crds.yaml --name m --out m --templates mine");
    let route = |entries: &str| {
        project.kcl(&format!("import m.net_example_com.v1.http_proxy as p\nx = p.HTTPProxyRoute {{{entries}}}"))
    };
    assert_eq!(route("port = 1").unwrap()["x"], json!({"port": 1, "type": "Prefix", "retryOn": [503]}));
    let proxy = "import m.net_example_com.v1\nx = v1.HTTPProxy {spec.routes = [{port = 1, retryOn = [502, 404]}]}";
    assert_has!(project.kcl(proxy).unwrap_err(), "got 404");
}

#[test]
fn a_project_of_format_1_syncs_from_its_lock_and_its_cache() {
    let mut project = project_with(".", "project-1");
    project.environment.insert("KCL_EXPORT_CACHE_DIR", "cache".into());
    assert_has!(project.ok("sync --locked --offline").out, "backups 1.0.0");
    project.ok("generate git+../up@v1.0.0//crd --offline --name backups --out modules/backups --check");
}

#[test]
fn a_snapshot_of_format_1_still_says_what_its_sources_say() {
    let project = project_with("old", "snapshot-1");
    project.ok("diff old/module old/sources --status --fail-on any");
    assert_eq!(project.run("diff crds.yaml old/module --fail-on any").code, 1);
}
