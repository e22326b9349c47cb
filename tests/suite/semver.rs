//! Modules as sources, and `publish --semver`.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{CRDS, Project, http, installed, registry::Registry, widget_up_to},
};

fn generate(project: &Project, version: &str, maximum: u32, flags: &str) {
    project.write("crd.json", widget_up_to(maximum));
    project.ok(&format!("generate crd.json --name m --out m --module-version {version} {flags}"));
}

#[test]
fn a_breaking_change_is_published_only_under_a_version_that_allows_it() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let project = Project::new();
    let registry = Registry::anonymous(&project);
    // One tag on each page, linked as the distribution spec says.
    let upstream = registry.address.clone();
    let proxy = registry.behind_proxy(move |request| {
        let page: usize =
            request.path.strip_prefix("/v2/m/tags/list")?.trim_start_matches("?page=").parse().unwrap_or(0);
        let mut all =
            Vec::from_iter(crate::harness::registry::tags(&upstream, "m").as_array()?.iter().map(Value::to_string));
        all.sort();
        let link = format!("</v2/m/tags/list?page={}>; rel=\"next\"", page + 1);
        Some(http::response(
            200,
            &Vec::from_iter((page + 1 < all.len()).then_some(("link", &*link))),
            format!("{{\"tags\": [{}]}}", all[page]),
        ))
    });
    let publish = format!("publish m oci://{proxy}/m --plain-http --semver");
    generate(&project, "0.9.0", 5, "");
    for flags in ["", "--tag 0-nightly_build", "--tag latest"] {
        project.ok(&format!("{publish} {flags}"));
    }
    generate(&project, "1.0.0", 10, "");
    assert_has!(project.ok(&publish).out, "Published", "Changes since 0.9.0", "spec.size");

    generate(&project, "1.1.0", 5, "");
    for flags in ["--dry-run", ""] {
        let refused = project.run(&format!("{publish} {flags}"));
        assert_eq!(refused.code, 1, "{refused:?}");
        assert_has!(refused.out, "publish it as 2.0.0", "spec.size", "kind: Widget");
    }
    assert!(!registry.tags("m").to_string().contains("1.1.0"));
    let report: Value = serde_json::from_str(&project.run(&format!("{publish} --format json")).out).unwrap();
    assert_eq!([&report["status"], &report["previous"], &report["needed_version"]], ["refused", "1.0.0", "2.0.0"]);
    assert_has!(report["notes"].as_str().unwrap(), "**breaking**");
    project.write("waived", report["changes"]["changes"][0]["id"].as_str().unwrap());
    project.ok(&format!("{publish} --dry-run --ignore waived"));
    generate(&project, "2.0.0", 5, "");
    assert_has!(project.ok(&publish).out, "Published m 2.0.0", "Changes since 1.0.0");

    for (flags, says) in [
        ("--layout version", "import m.example_com.v1 no longer works"),
        ("--compact", "import:m.example_com.v1.widget"),
        ("--complete", "refuses partial"),
    ] {
        generate(&project, "2.1.0", 5, flags);
        let refused = project.run(&publish);
        assert!(refused.code == 1 && refused.out.contains(says), "{refused:?}");
    }

    let [old, new] = ["1.0.0", "2.0.0"].map(|tag| format!("oci://{proxy}/m:{tag}"));
    assert_eq!(project.run(&format!("diff {old} {new} --plain-http")).code, 1);
    project.ok(&format!("diff crd.json {new} --plain-http --fail-on any"));
}

#[test]
fn a_module_without_a_snapshot_is_compared_by_its_files_alone() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let project = crate::released::project_with("old", "263167a/module");
    let registry = Registry::anonymous(&project);
    let target = format!("oci://{}/m", registry.address);
    project.ok(&format!("publish old {target} --plain-http"));
    assert_has!(project.ok(&format!("publish old {target} --plain-http --gzip")).out, "Nothing changed");
    for source in ["old".to_owned(), format!("{target}:0.1.0")] {
        assert_has!(
            project.error(&format!("diff {source} crds.yaml --plain-http")),
            "without a snapshot",
            "generate it again"
        );
    }
    assert_has!(project.error(&format!("publish old {target} --plain-http --semver")), "no snapshot");
    generate(&project, "0.1.1", 5, "");
    assert_has!(project.error(&format!("publish m {target} --plain-http --tag 0.1.0")), "already holds other content");
    assert_has!(
        project.ok(&format!("publish m {target} --plain-http --semver")).err,
        "warning: 0.1.0 has no snapshot",
        "widget.k (new)"
    );
}

#[test]
fn a_modules_folder_is_a_source_with_its_overlays() {
    let project = Project::with_module(CRDS, "");
    assert_has!(project.ok("diff spec.yaml m --status --descriptions --fail-on any").err, "keeps no descriptions");
    assert_has!(project.error("generate m --out again"), "a generated module");
    project.write("small.yaml", "format: 1\ndefinitions: {Widget: {spec.size: {maximum: 3}}}");
    generate(&project, "1.0.0", 5, "--overlay small.yaml");
    let object = |name: &str, size: u32| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}, "spec": {"size": size}});
    let verdicts = [object("a", 3), object("a", 4), object("A", 3)]
        .map(|one| project.pipe("vet - --against m", one.to_string().as_bytes()).code);
    assert_eq!(verdicts, [0, 1, 1]);

    let snapshot = project.read("m/.kcl-export.api");
    for (damaged, says) in [
        (snapshot.replace("format = 1", "format = 2"), "later release"),
        (snapshot.replace("H4sI", "AAAA"), "no snapshot that can be read"),
    ] {
        project.write("m/.kcl-export.api", damaged);
        assert_has!(project.error("diff m crd.json"), says);
    }
}

#[test]
fn the_gate_stays_shut_when_an_answer_is_not_understood() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let project = Project::new();
    let registry = Registry::anonymous(&project);
    generate(&project, "1.0.0", 10, "");
    project.ok(&format!("publish m oci://{}/m --plain-http --semver --tag v1.0.0", registry.address));
    generate(&project, "1.1.0", 5, "");
    for (path, status, body) in [
        ("/tags/list", 404, "<html>Not Found</html>"),
        ("/tags/list", 200, "<html>Log in</html>"),
        ("/tags/list", 200, "{}"),
        ("/manifests/v1.0.0", 404, r#"{"errors": [{"code": "MANIFEST_UNKNOWN"}]}"#),
        ("/manifests/v1.0.0", 200, "<html>Log in</html>"),
    ] {
        let proxy = registry
            .behind_proxy(move |request| request.path.ends_with(path).then(|| http::response(status, &[], body)));
        for flag in ["--semver", "--bump"] {
            let error = project.error(&format!("publish m oci://{proxy}/m --plain-http {flag}"));
            assert!(error.contains("proxy") && !error.contains("snapshot"), "{error}");
        }
    }
    generate(&project, "1.0.0", 5, "");
    assert_eq!(project.run(&format!("publish m oci://{}/m --plain-http --semver", registry.address)).code, 1);
    assert_eq!(registry.tags("m"), json!(["v1.0.0"]));
}
