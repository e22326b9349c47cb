//! Small generated trees, kept in `tests/golden` so that a change to generated code shows in a review.

use std::path::Path;

use crate::harness::{Project, REPOSITORY, files_under, snapshot};

/// Compares the module with its golden tree, or rewrites that under `BLESS=1`. Then runs the program on it.
fn golden(name: &str, input: &str, flags: &str, program: &str) {
    let folder = Path::new(REPOSITORY).join("tests/golden");
    let project = Project::with_module(std::fs::read_to_string(folder.join("inputs").join(input)).unwrap(), flags);
    let (tree, generated) = (folder.join(name), project.files("m"));
    if std::env::var_os("BLESS").is_some() {
        let _ = std::fs::remove_dir_all(&tree);
        generated.iter().for_each(|(path, text)| project.write(tree.join(path).to_str().unwrap(), text));
    }
    let kept = files_under(&tree);
    let differing: Vec<_> =
        kept.keys().chain(generated.keys()).filter(|path| kept.get(*path) != generated.get(*path)).collect();
    assert!(differing.is_empty(), "{differing:?} differ: run `BLESS=1 make test`, and review the change");
    assert!(project.kcl(program).unwrap()["x"].is_object());
}

const PROXY: &str = "x = api.HTTPProxy {spec = {hosts = ['a'], tls.secretRef.name = 's', routes = [{port = 80}]}}";

#[test]
fn crds() {
    golden("crds", "crds.yaml", "", &format!("import m.net_example_com.v1 as api\n{PROXY}"));
}

#[test]
fn crds_in_a_compact_module() {
    golden("compact", "crds.yaml", "--compact --layout version", &format!("import m.v1 as api\n{PROXY}"));
}

#[test]
fn crds_as_kcl_import_lays_them_out() {
    let program = format!("import m.v1.net_example_com_v1_http_proxy as api\n{PROXY}");
    golden("kcl-import", "crds.yaml", "--layout kcl-import --omit-defaults --no-docs", &program);
}

#[test]
fn built_in_kinds() {
    let program = "import m.api.batch.v1\nx = v1.Job {containers = [{name = 'a', limits.cpu = '1'}]}";
    golden("swagger", "swagger.yaml", "--no-docs", program);
}

#[test]
fn openapi() {
    golden("openapi", "openapi.yaml", "--no-docs", "import m\nx = m.Home {pet = {name = 'Tom', age = 3}}");
}

#[test]
fn help() {
    let project = Project::new();
    let top = project.ok("--help").out;
    let commands = top.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let pages: String = names
        .map(|name| format!("\n$ kcl-export {name} --help\n{}", project.ok(&format!("{name} --help")).out))
        .collect();
    snapshot("help.txt", &format!("{top}{pages}"));
}
