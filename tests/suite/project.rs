//! `add`, `sync` and `update`, against a git repository, a chart repository and a registry.

use std::{path::Path, process::Stdio, sync::atomic::Ordering, time::Instant};

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{
        PROGRAM, Project, REPOSITORY, SHOP, crd, files_under, finish, installed,
        registry::{Registry, shell},
        upstream::{git_source, package, release, serve_folder},
        widget_up_to,
    },
};

fn maximum(project: &Project, module: &str) -> u32 {
    let code = project.read(&format!("modules/{module}/rules/example_com_v1/widget/rules.k"));
    regex_lite::Regex::new(r"must be at most (\d+)").unwrap().captures(&code).unwrap()[1].parse().unwrap()
}

fn clear(project: &Project, folders: &str) {
    shell(project, &format!("rm -rf {folders}"));
}

#[test]
fn modules_from_git_a_chart_repository_and_a_registry_stay_pinned_until_they_are_updated() {
    if !installed(&["git", "helm", "docker-registry"]) {
        return;
    }
    let mut project = Project::new();
    project.environment.insert("KCL_EXPORT_CACHE_DIR", project.path("cache").display().to_string());
    let (registry, (charts, requests)) = (Registry::anonymous(&project), serve_folder(&project.path("repository")));
    let publish = |version: &str, maximum| {
        package(&project, version, maximum);
        shell(
            &project,
            &format!("helm push --plain-http repository/operator-{version}.tgz oci://{}/charts", registry.address),
        );
        release(&project, &format!("v{version}"), maximum)
    };
    let commit = publish("1.0.0", 10);
    let added = project.ok(&format!("add {} --name from_git", git_source(&project, "v1.0.0"))).out;
    assert_has!(
        added,
        "from_git 1.0.0",
        r#"from_git = { path = "modules/from_git" }"#,
        "import from_git.example_com.v1"
    );
    project
        .write("kcl-export.toml", project.read("kcl-export.toml").replace("crd\"]", "crd\"]  # Ask the network team."));
    assert_has!(project.ok(&format!("add helm+http://{charts}/operator@1.0.0")).out, "operator 1.0.0");
    project.ok(&format!("add oci://{}/charts/operator:1.0.0 --plain-http --name from_oci", registry.address));
    let (lock, before) = (project.read("kcl-export.lock"), requests.load(Ordering::SeqCst));
    assert_has!(lock, "format = 1", commit, "digest = \"sha256:", "checksum = \"sha256:");
    project.ok("sync --check --locked");
    assert_eq!(requests.load(Ordering::SeqCst), before);
    let maxima = || ["from_git", "operator", "from_oci"].map(|module| maximum(&project, module));

    // Every tag is moved. Git and the registry still have what was pinned; the chart repository does not.
    publish("1.0.0", 9);
    clear(&project, "modules");
    project.ok("sync --offline");
    clear(&project, "cache");
    assert_has!(project.error("sync --offline"), "from_git: ", "not in the cache");
    clear(&project, "modules/from_git modules/from_oci");
    assert_has!(project.error("sync"), "operator: ", "has changed upstream", "kcl-export update");
    assert_eq!((maxima(), project.read("kcl-export.lock")), ([10; 3], lock));
    assert_has!(project.ok("update operator").out, "Updated operator: 1.0.0 (");
    assert_eq!(maxima(), [10, 9, 10]);

    publish("1.2.0", 5);
    publish("2.0.0-rc.1", 3);
    let files = (project.files("modules"), project.read("kcl-export.toml"), project.read("kcl-export.lock"));
    assert_has!(
        project.ok("update --dry-run").out,
        "from_git is out of date: v1.0.0 → v1.2.0",
        "spec.size",
        "breaking"
    );
    assert_eq!((project.files("modules"), project.read("kcl-export.toml"), project.read("kcl-export.lock")), files);
    assert_has!(project.ok("update --format markdown").out, "## Updated operator: 1.0.0 → 1.2.0", "**breaking**");
    assert_eq!((maxima(), project.read("kcl-export.toml")), ([5; 3], files.1.replace("1.0.0", "1.2.0")));
    project.ok("update from_git 2.0.0-rc.1");
    assert_has!(project.read("modules/from_git/kcl.mod"), "version = \"2.0.0-rc.1\"");
    project.ok("sync --check --locked --offline");

    clear(&project, "modules/operator/README.md");
    let drift = project.run("sync --check");
    assert!(
        drift.code == 1
            && drift.out.contains("create README.md")
            && !project.path("modules/operator/README.md").exists(),
        "{drift:?}"
    );
}

#[test]
fn a_ref_or_path_that_is_not_there_lists_the_nearest_and_nothing_becomes_an_option_of_git() {
    if !installed(&["git"]) {
        return;
    }
    let project = Project::new();
    let commit = release(&project, "v1.0.0", 10);
    assert_has!(project.error(&format!("add {}", git_source(&project, "v1.0.1"))), "no ref v1.0.1", "v1.0.0");
    assert_has!(
        project.error(&format!("add {}s", git_source(&project, "v1.0.0"))),
        "no path config/crds",
        "config/crd,"
    );
    for source in ["git+--version@v1".to_owned(), git_source(&project, "--version")] {
        assert_has!(project.error(&format!("add {source}")), "no valid URL, ref or path");
    }
    assert!(!project.path("kcl-export.toml").exists());
    release(&project, "v1.1.0", 5);
    assert_eq!(
        project.run(&format!("diff {} {}", git_source(&project, &commit), git_source(&project, "v1.1.0"))).code,
        1
    );
}

#[test]
fn a_killed_run_leaves_a_project_that_the_next_sync_repairs() {
    if !installed(&["git"]) {
        return;
    }
    let project = Project::new();
    release(&project, "v1.0.0", 10);
    project.write("upstream/config/crd/more.json", crd("Gadget", &json!({"type": "object"})).to_string());
    release(&project, "v2.0.0", 5);
    project.ok(&format!("add {} --name m", git_source(&project, "v2.0.0")));
    let state = || (project.read("kcl-export.toml"), project.read("kcl-export.lock"), project.files("modules"));
    let (new, start) = (state(), Instant::now());
    project.ok("update m v1.0.0");
    let (whole, old) = (start.elapsed(), state());
    for step in 0..30 {
        let mut command = project.command(PROGRAM);
        let mut child = command
            .args(["update", "m", ["v2.0.0", "v1.0.0"][step as usize % 2]])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole * step / 25);
        let _ = child.kill();
        child.wait().unwrap();
        project.ok("sync");
        assert!(state() == old || state() == new, "killed at step {step}");
    }
    assert!(!project.path(".kcl-export.tmp").exists());
}

#[test]
fn the_file_takes_the_options_of_generate_with_defaults_and_is_found_from_below() {
    let project = Project::new();
    project.write("api/shop.yaml", SHOP);
    project.write("api/widget.json", widget_up_to(5));
    project.write("small.yaml", "format: 1\ndefinitions: {Widget: {spec.size: {maximum: 3}}}");
    project.write("kcl-export.toml", "\u{feff}[defaults]\r\nout = 'gen'\r\nno-docs = true\r\n\r\n[modules.m]\r\nsources = 'api/widget.json'\r\nlayout = 'version'\r\noverlay = ['small.yaml']\r\nout = 'm'");
    let below = |arguments: &str| {
        finish(project.command(PROGRAM).current_dir(project.path("api")).args(arguments.split(' ')), b"")
    };
    assert_eq!((below("sync").code, below("add shop.yaml").code), (0, 0));
    assert_has!(
        project.read("kcl-export.toml"),
        "out = 'm'\r\n\r\n[modules.shop]\r\nsources = [\"api/shop.yaml\"]\r\n"
    );
    project.ok("generate api/widget.json --name m --out m --no-docs --layout version --overlay small.yaml --check");
    project.ok("generate api/shop.yaml --out gen/shop --no-docs --check");
    assert_has!(project.error("add api/shop.yaml"), "already has the module shop");

    let object = |size: u32| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"size": size}});
    assert_eq!([3, 4].map(|size| project.pipe("vet -", object(size).to_string().as_bytes()).code), [0, 1]);
    project.write("api/widget.json", widget_up_to(2));
    assert_has!(project.ok("update m").out, "Updated m", "spec.size");
}

#[test]
fn a_fault_in_the_file_has_its_line() {
    let project = Project::new();
    assert_has!(project.error("sync"), "kcl-export add");
    for (text, says) in [
        ("[modules.a]\nsources = ['x']\ncompleet = true", ["line 3", "write complete"]),
        ("[modules.a]\nsources = ['x']\nversion = '1'", ["line 3", "write module_version"]),
        ("\n[module.a]", ["line 2", "write modules"]),
        ("[modules.a]\nsources = ['x']\nlayout = 'flat'", ["line 3", "kcl-import"]),
        ("[modules.a]\nsources = ['x']\nkubernetes_version = 1.30", ["line 3", "quotes"]),
        ("[modules.a]", ["line 1", "no sources"]),
        ("[modules.'../a']\nsources = ['x']", ["line 1", "cannot be imported"]),
        ("format = 2", ["line 1", "later release"]),
        ("[modules.a]\nsources = ['x']\nout = 'modules'\n[modules.b]\nsources = ['x']", ["folder of a", "that of b"]),
    ] {
        project.write("kcl-export.toml", text);
        assert_has!(project.error("sync"), says[0], says[1]);
    }
}

#[test]
fn a_url_is_pinned_by_its_checksum_and_locked_changes_no_pin() {
    let project = Project::new();
    project.write("site/widget.json", widget_up_to(10));
    let (address, _) = serve_folder(&project.path("site"));
    let table = |name: &str| format!("[modules.{name}]\nsources = ['http://{address}/widget.json']\n");
    project.write("kcl-export.toml", table("a"));
    assert_has!(project.error("sync --locked"), "--locked");
    assert!(
        project.run("sync --check").code == 1
            && project.files("modules").is_empty()
            && !project.path("kcl-export.lock").exists()
    );
    project.ok("sync");
    project.write("site/widget.json", widget_up_to(5));
    project.write("kcl-export.toml", table("a") + &table("b"));
    project.ok("sync");
    assert_eq!([maximum(&project, "a"), maximum(&project, "b")], [10, 5]);
    project.write("kcl-export.toml", table("b"));
    assert_has!(project.error("sync --locked"), "pins a");
    assert_has!(project.ok("sync").out, "a is no longer in the project");
    assert!(!project.read("kcl-export.lock").contains("modules.a"));
}

#[test]
fn a_release_of_kubernetes_moves_to_the_newest_that_the_mirror_has() {
    let mut project = Project::new();
    for minor in [20, 21, 22] {
        project.write(
            &format!("site/v1.{minor}.0"),
            r#"{"swagger": "2.0", "definitions": {"io.k8s.api.core.v1.Pod": {"properties": {}}}}"#,
        );
    }
    project
        .environment
        .insert("KCL_EXPORT_K8S_MIRROR", format!("http://{}/{{tag}}", serve_folder(&project.path("site")).0));
    project.ok("add k8s:1.20");
    assert_has!(project.ok("update").out, "Updated k8s: 1.20 → 1.22");
    assert_has!(project.read("kcl-export.lock"), "source = \"k8s:1.22\"");
}

#[test]
fn all_modules_are_published_each_to_its_registry() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let mut project = Project::new();
    let registry = Registry::anonymous(&project);
    project.write("shop.yaml", SHOP);
    let file = format!(
        "[defaults]\nregistry = 'oci://{0}/kcl'\nplain_http = true\n[modules.a]\nsources = ['shop.yaml']\n[modules.b]\nsources = ['shop.yaml']\nregistry = 'oci://{0}/other'",
        registry.address
    );
    project.write("kcl-export.toml", &file);
    project.ok("sync");
    let report: Value = serde_json::from_str(&project.ok("publish --format json").out).unwrap();
    assert_eq!([&report[0]["status"], &report[1]["name"]], ["published", "b"]);
    assert_eq!([registry.tags("kcl/a"), registry.tags("other")], [json!(["1.0.0"]), json!(["1.0.0"])]);
    project.write("kcl-export.toml", file.replacen("127.0.0.1", "localhost", 1));
    project.environment.extend([("KCL_EXPORT_USERNAME", "ci".into()), ("KCL_EXPORT_PASSWORD", "pw".into())]);
    assert_has!(project.error("publish --all"), "would go to all of");
}

#[test]
fn the_example_project_runs_offline() {
    let project = Project::new();
    files_under(&Path::new(REPOSITORY).join("examples"))
        .iter()
        .filter(|(path, _)| !path.starts_with("modules/"))
        .for_each(|(path, text)| project.write(path, text));
    assert_has!(project.ok("sync --offline --locked").out, "shop 1.0.0", "backups 1.0.0");
    project.ok("vet deploy --offline");
}
