//! A registry that keeps itself current: `update`, then `publish --bump`, with nobody watching.

use std::{
    os::unix::fs::PermissionsExt,
    process::Stdio,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{
        Daemon, PROGRAM, Project, crd, http, installed,
        registry::{Registry, shell},
        snapshot,
        upstream::{COMMITTED, git, git_source, release, tag},
        widget_up_to,
    },
};

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn with_registry(project: &Project, address: &str, modules: &str) {
    project.write(
        "kcl-export.toml",
        format!("[defaults]\nregistry = 'oci://{address}/kcl'\nplain_http = true\n{modules}"),
    );
}

fn versions(registry: &Registry, module: &str) -> Vec<String> {
    let mut tags: Vec<String> = serde_json::from_value(registry.tags(&format!("kcl/{module}"))).unwrap();
    tags.sort();
    tags
}

#[test]
fn six_nights_need_nobody() {
    if !installed(&["git", "docker-registry"]) {
        return;
    }
    let project = Project::new();
    let registry = Registry::anonymous(&project);
    let upstream = |repository: &str, name: &str, fields: Value| {
        let widget = crd("Widget", &json!({"type": "object", "properties": fields}));
        project.write(&format!("{repository}/crds/widget.json"), widget.to_string());
        tag(&project, repository, name);
        git(&project, repository, "update-server-info");
    };
    // The server of `b` can be down, or keep a run waiting.
    let (is_down, hold) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    let (root, down, held) = (project.path(""), is_down.clone(), hold.clone());
    let server = http::serve(move |request| {
        let path = request.path[1..].split('?').next().unwrap();
        while path.starts_with("b/") && held.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(20));
        }
        let file =
            std::fs::read(root.join(path)).ok().filter(|_| !(path.starts_with("b/") && down.load(Ordering::SeqCst)));
        file.map_or(http::response(404, &[], ""), |bytes| http::response(200, &[], bytes))
    });
    let (number, text) = (json!({"type": "integer"}), json!({"type": "string"}));
    upstream("a", "v1.0.0", json!({"size": number}));
    upstream("b", "v1.0.0", json!({"size": number}));
    let table = |name| format!("[modules.{name}]\nsources = ['git+http://{server}/{name}/.git@v1.0.0//crds']\n");
    with_registry(&project, &registry.address, &(table("a") + &table("b")));
    let night = || {
        let (update, publish) = (project.run("update --format json"), project.run("publish --bump --format json"));
        let outcome =
            |one: &Value| format!("{} {}", one["status"].as_str().unwrap(), one["tag"].as_str().unwrap_or("-"));
        assert_eq!(publish.code, 0, "{publish:?}");
        (update.code, parsed(&update.out), Vec::from_iter(parsed(&publish.out).as_array().unwrap().iter().map(outcome)))
    };
    assert_eq!(night().2, ["published 1.0.0", "published 1.0.0"]);

    let (_, report, published) = night();
    assert_eq!(report["totals"], json!({"modules": 2, "changed": 0, "out_of_date": 0, "up_to_date": 2, "failed": 0}));
    assert_eq!(published, ["unchanged 1.0.0", "unchanged 1.0.0"]);

    upstream("a", "v1.0.1", json!({"size": number, "colour": text}));
    let (_, report, published) = night();
    assert_eq!((&report["modules"][0]["from"], &report["modules"][0]["to"]), (&json!("v1.0.0"), &json!("v1.0.1")));
    assert_eq!(published, ["published 1.1.0", "unchanged 1.0.0"]);

    upstream("a", "v1.1.0", json!({"colour": text}));
    assert_eq!(night().2, ["published 2.0.0", "unchanged 1.0.0"]);

    // Upstream's own 2.0.0 collides with nothing, and breaks nothing.
    upstream("a", "v2.0.0", json!({"colour": text}));
    assert_eq!(night().2, ["published 2.0.1", "unchanged 1.0.0"]);

    upstream("a", "v2.1.0", json!({"colour": text, "shape": text}));
    upstream("b", "v1.1.0", json!({"size": text}));
    is_down.store(true, Ordering::SeqCst);
    let (code, report, published) = night();
    assert_eq!((code, &report["modules"][1]["status"]), (2, &json!("failed")));
    assert_eq!(published, ["published 2.1.0", "unchanged 1.0.0"]);
    is_down.store(false, Ordering::SeqCst);

    // Killed after the folder of `a` is written, and before the project file is.
    upstream("a", "v2.2.0", json!({"colour": number}));
    hold.store(true, Ordering::SeqCst);
    let run = Daemon(project.command(PROGRAM).arg("update").stdout(Stdio::null()).spawn().unwrap());
    let mut waits = (0..1500).inspect(|_| std::thread::sleep(Duration::from_millis(20)));
    assert!(waits.any(|_| project.read("modules/a/kcl.mod").contains("2.2.0")));
    drop(run);
    hold.store(false, Ordering::SeqCst);
    assert_has!(project.error("publish a --bump"), "a: ", "is out of date", "kcl-export sync a");
    assert_eq!(night().2, ["published 3.0.0", "published 2.0.0"]);
    assert_eq!(night().2, ["unchanged 3.0.0", "unchanged 2.0.0"]);

    for module in ["a", "b"] {
        for pair in versions(&registry, module).windows(2) {
            let [old, new] = [0, 1].map(|side| format!("oci://{}/kcl/{module}:{}", registry.address, pair[side]));
            let code = |level| project.run(&format!("diff {old} {new} --plain-http --fail-on {level}")).code;
            let shared = pair[0].split('.').zip(pair[1].split('.')).take_while(|(old, new)| old == new).count();
            assert_eq!([code("breaking"), code("any")], [[1, 1], [0, 1], [0, 0]][shared], "{module} {pair:?}");
        }
    }
}

#[test]
fn a_module_says_where_it_came_from_and_what_changed() {
    if !installed(&["git", "docker-registry", "oras"]) {
        return;
    }
    let project = Project::new();
    let registry = Registry::anonymous(&project);
    project.write("upstream/LICENSE", "\n      Apache License\n   Version 2.0, January 2004\n");
    release(&project, "v1.0.0", 10);
    with_registry(
        &project,
        &registry.address,
        &format!("[modules.m]\nsources = ['{}']", git_source(&project, "v1.0.0")),
    );
    project.ok("sync");
    project.ok("publish --bump");
    let commit = release(&project, "v1.5.0", 5);
    project.ok("update");
    let digest = parsed(&project.ok("publish --bump --dry-run --format json").out)[0]["digest"].clone();
    // Another machine comes to the same digest.
    shell(&project, "rm -r modules home");
    project.ok("sync --locked");
    assert_eq!(parsed(&project.ok("publish m --bump --format json").out)[0]["digest"], digest);

    let reference = format!("--plain-http {}/kcl/m:2.0.0", registry.address);
    let annotations = parsed(&shell(&project, &format!("oras manifest fetch {reference}")))["annotations"].clone();
    let address = format!("file://{}", project.path("upstream").display());
    for (key, value) in [
        ("source", &*address),
        ("version", "v1.5.0"),
        ("revision", &commit),
        ("licenses", "Apache-2.0"),
        ("created", COMMITTED),
    ] {
        assert_eq!(annotations[format!("org.opencontainers.image.{key}")], value);
    }
    assert_has!(annotations["org.kcllang.package.description"].to_string(), "KCL schemas for Widget (example.com)");
    shell(&project, &format!("oras pull {reference} -o pulled; tar -C pulled -xf pulled/m_2.0.0.tar"));
    assert_has!(project.read("pulled/README.md"), "Version 2.0.0.", address, "v1.5.0", commit, "Apache-2.0", COMMITTED);
    assert_has!(project.read("pulled/kcl.mod"), "version = \"2.0.0\"");
    assert_has!(project.read("pulled/CHANGES.md"), "Changes since 1.0.0", "spec.size");

    // Other content for the same API, as a new release of kcl-export would make.
    project.write("kcl-export.toml", project.read("kcl-export.toml") + "\nno_docs = true");
    project.ok("sync");
    assert_has!(project.ok("publish --bump").out, "Published m 2.0.1");
    let file = "modules/m/example_com/v1/widget.k";
    project.write(file, project.read(file) + "<<<<<<< HEAD\n");
    assert_has!(project.error("publish --bump"), "was not published", "widget.k");
}

#[test]
fn a_mirror_gets_each_release_in_a_range_that_it_lacks() {
    if !installed(&["git", "docker-registry"]) {
        return;
    }
    let project = Project::new();
    let registry = Registry::anonymous(&project);
    for name in ["v0.9.0", "v1.0.0", "v1.1.0", "v1.2.0-rc.1", "v1.2.0", "v2.0.0"] {
        release(&project, name, 10);
    }
    with_registry(
        &project,
        &registry.address,
        &format!("[modules.m]\nsources = ['{}']", git_source(&project, "v1.1.0")),
    );
    project.ok("sync");
    project.ok("publish m --tag v1.1.0");
    let before = (project.files("modules"), project.read("kcl-export.lock"));
    assert_has!(project.ok("publish --releases 1.x").out, "Published m 1.0.0", "Published m 1.2.0");
    assert_eq!(versions(&registry, "m"), ["1.0.0", "1.2.0", "v1.1.0"]);
    assert_has!(project.ok("publish --releases 1.x").out, "Nothing to publish");
    assert_eq!((project.files("modules"), project.read("kcl-export.lock")), before);
    assert_has!(project.error("publish --releases 7.x"), "no stable release in 7.x");
}

#[test]
fn commands_take_names_ranges_and_levels() {
    if !installed(&["git"]) {
        return;
    }
    let project = Project::new();
    release(&project, "v1.0.0", 10);
    for (name, flags) in [("held", "--range 1.x"), ("free", ""), ("other", "--vet-only")] {
        project.ok(&format!("add {} --name {name} {flags}", git_source(&project, "v1.0.0")));
    }
    release(&project, "v1.1.0", 20);
    release(&project, "v2.0.0", 5);
    let codes = ["held --fail-on breaking", "held --fail-on any", "other --fail-on breaking", ""];
    assert_eq!(codes.map(|rest| project.run(&format!("update --dry-run {rest}")).code), [0, 1, 1, 0]);
    assert_has!(
        project.ok("update held free").out,
        "held: v1.0.0 → v1.1.0",
        "free: v1.0.0 → v2.0.0",
        "2 modules: 2 changed"
    );
    assert_has!(project.error("update held v2.0.0"), "outside the module's range, 1.x");
    assert_has!(project.error("sync hled"), "has no module hled", "held");

    shell(&project, "rm -r modules");
    let text = project.ok("sync held other --format json").out;
    assert_eq!([0, 1].map(|index| parsed(&text)["modules"][index]["status"].clone()), ["changed", "up-to-date"]);
    snapshot("sync-1.json", &text);
    assert_eq!(["held", "free", "other"].map(|name| project.path("modules").join(name).exists()), [true, false, false]);
    project.write("kcl-export.toml", project.read("kcl-export.toml").replace("1.x", "one"));
    assert_has!(project.error("sync"), "kcl-export.toml: line", "is no range of versions");
}

#[test]
fn an_edit_that_is_made_while_update_waits_is_kept_and_so_is_the_mode() {
    let mut project = Project::new();
    let ((asked, is_waiting), (edited, may_go_on)) = (mpsc::channel(), mpsc::channel::<()>());
    let may_go_on = Mutex::new(may_go_on);
    let mirror = http::serve(move |request| {
        if request.path.starts_with("/v1.36.0/") && asked.send(()).is_ok() {
            let _ = may_go_on.lock().unwrap().recv();
        }
        let is_there = ["/v1.29.0/", "/v1.36.0/"].iter().any(|tag| request.path.starts_with(tag));
        http::response(if is_there { 200 } else { 404 }, &[], widget_up_to(1))
    });
    project.environment.insert("KCL_EXPORT_K8S_MIRROR", format!("http://{mirror}"));
    project.ok("add k8s:1.29 --name m");
    let mode = std::fs::Permissions::from_mode(0o100600);
    std::fs::set_permissions(project.path("kcl-export.toml"), mode.clone()).unwrap();
    let text = project.read("kcl-export.toml") + "# Ask the platform team.\n";
    std::thread::scope(|scope| {
        let update = scope.spawn(|| project.ok("update"));
        is_waiting.recv_timeout(Duration::from_secs(60)).unwrap();
        project.write("kcl-export.toml", &text);
        drop(edited);
        assert_has!(update.join().unwrap().err, "was edited during this run");
    });
    // The mirror lacks all that lies between the two.
    assert_eq!(project.read("kcl-export.toml"), text.replace("1.29", "1.36"));
    assert_eq!(project.path("kcl-export.toml").metadata().unwrap().permissions(), mode);

    shell(&project, "rm kcl-export.lock");
    let out = project.ok("update --dry-run").out;
    assert!(out.starts_with("m 1.36 is up to date, but the lock does not pin it yet\n1 module"), "{out}");
}
