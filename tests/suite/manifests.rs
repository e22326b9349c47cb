//! `vet` and `diff --manifests` read the user's files through one reader, and so see the same objects.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, crd},
};

/// The new side refuses each `widget`, so both commands name every object that they see.
fn project() -> Project {
    let project = Project::new();
    for (file, size) in [("old", json!({"type": "integer"})), ("new", json!({"type": "integer", "maximum": 1}))] {
        let spec = json!({"type": "object", "required": ["size"], "properties": {"size": size}});
        project.write(file, crd("Widget", &spec).to_string());
    }
    project
}

fn widget(name: &str) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}, "spec": {"size": 2}})
}

/// What a command saw: its exit code, its count of objects, and the file and object of each finding.
#[derive(Debug, PartialEq)]
struct Seen {
    code: i32,
    objects: Value,
    findings: Vec<String>,
}

fn seen_by_both(project: &Project, paths: &[&str], flags: &str) -> Seen {
    let run = |command: String, findings: &str, objects: &str| {
        let run = project.run(&format!("{command} --format json {flags}"));
        let report: Value = serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"));
        let findings = report.pointer(findings).unwrap().as_array().unwrap().iter();
        let row = |finding: &Value| format!("{} {}", finding["file"], finding["name"]).replace('"', "");
        let mut findings: Vec<String> = findings.map(|finding| row(finding).trim_end().to_owned()).collect();
        findings.sort();
        Seen { code: run.code, objects: report.pointer(objects).unwrap().clone(), findings }
    };
    let by_vet = run(format!("vet {} --against new", paths.join(" ")), "/findings", "/summary/objects");
    let diff = format!("diff old new --manifests {}", paths.join(" --manifests "));
    assert_eq!(by_vet, run(diff, "/manifests/findings", "/manifests/objects"));
    by_vet
}

#[test]
fn vet_and_diff_see_the_same_objects_in_an_untidy_folder() {
    let project = project();
    let bare = json!({"metadata": {"name": "bare"}, "spec": {"size": 2}});
    let reference = json!({"apiVersion": "example.com/v1", "kind": "Widget", "name": "other"});
    for (file, text) in [
        ("stream.yaml", format!("\u{feff}---\r\n{}\r\n---\r\na: b: c\r\n---\r\n{}", widget("before"), widget("after"))),
        ("list.yaml", format!("apiVersion: v1\nkind: List\nitems:\n- {}\n- {}\n", widget("one"), widget("two"))),
        ("typed.json", json!({"apiVersion": "example.com/v1", "kind": "WidgetList", "items": [bare]}).to_string()),
        ("kcl.yml", format!("count: 2\nweb: {}\napps:\n  all:\n  - {}\n", widget("web"), widget("deep"))),
        ("values.yaml", format!("replicas: 2\ntarget: {reference}")),
        ("kustomization.yaml", "resources: [list.yaml]\npatches: [{path: ./more/patch.yaml}]".to_owned()),
        ("component.yaml", "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component}".to_owned()),
        ("more/patch.yaml", widget("patch").to_string()),
        ("flux/kustomization.yaml", widget("misnamed").to_string()),
        ("template.yaml", "kind: Widget\n{{- if .Values.a }}\nspec: {}\n{{- end }}\n".to_owned()),
        ("notes.txt", widget("notes").to_string()),
        (".hidden/a.yaml", widget("hidden").to_string()),
    ] {
        project.write(&format!("repo/{file}"), text);
    }
    project.write("repo/latin.yaml", b"a: \xe9\n");

    let seen = seen_by_both(&project, &["repo", "./repo/list.yaml", "repo/more", "repo/more/../kcl.yml"], "");
    let expected = [
        "flux/kustomization.yaml misnamed",
        "kcl.yml deep",
        "kcl.yml web",
        "latin.yaml",
        "list.yaml one",
        "list.yaml two",
        "stream.yaml",
        "stream.yaml after",
        "stream.yaml before",
        "template.yaml",
        "typed.json bare",
    ];
    assert_eq!(seen, Seen { code: 1, objects: json!(8), findings: expected.map(|row| format!("repo/{row}")).into() });
}

#[test]
fn a_file_that_does_not_parse_fails_both_commands_until_it_is_waived() {
    let project = project();
    project.write("repo/fine.yaml", widget("a").to_string().replace(":2", ":1"));
    project.write("repo/a/kustomization.yaml", "resources: [");
    project.write("repo/b/kustomization.yaml", "patchesStrategicMerge: [patch.yaml]");
    project.write("repo/b/patch.yaml", "a: b: c");
    let seen = seen_by_both(&project, &["repo"], "");
    assert_eq!(seen.code, 1);
    assert_eq!(seen.findings, ["repo/a/kustomization.yaml", "repo/b/patch.yaml"]);
    assert_has!(project.run("diff old new --manifests repo").out, "2 documents could not be read", "patch.yaml:1");

    project.write("waivers", "syntax:@repo/a/kustomization.yaml\nsyntax:@repo/b/patch.yaml");
    assert_eq!(seen_by_both(&project, &["repo"], "--ignore waivers").code, 0);
}

#[test]
fn an_object_under_a_variable_has_its_own_position_and_may_use_a_crd_beside_it() {
    let project = project();
    let definition = std::fs::read_to_string(project.path("new")).unwrap();
    let object = "  apiVersion: example.com/v1\n  kind: Widget\n  metadata: {name: a}\n  spec:\n    size: &n 2\n";
    let run = project.pipe("vet -", format!("definition: {definition}\nweb:\n{object}").as_bytes());
    assert_has!(run.out, "spec.size: must be at most 1", "standard input:7:14");
}

#[test]
fn a_value_that_became_a_comment_is_explained() {
    let project = project();
    let advice = |size: &str| {
        let object = format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: a}}\nspec:\n  size: {size}");
        let run = project.pipe("vet - --against new", object.as_bytes());
        assert_eq!(run.code, 1);
        run.out.contains("starts a comment")
    };
    assert_eq!(["#1", "# to do", "2 #1"].map(advice), [true, false, false]);
}

#[test]
fn each_of_many_findings_in_one_document_has_its_own_line() {
    let project = project();
    let fields: String = (0..20_000).map(|number| format!("  k{number}: 1\n")).collect();
    let head = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  size: 1\n";
    project.write("a.yaml", format!("{head}{fields}"));
    let report: Value = serde_json::from_str(&project.run("vet a.yaml --against new --format json").out).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let lines: BTreeSet<u64> = findings.map(|finding| finding["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, (6..20_006).collect());
}

#[test]
fn a_fault_in_a_chart_file_has_a_position() {
    let project = project();
    project.write("chart/crds/a.json", std::fs::read(project.path("new")).unwrap());
    project.write("chart/Chart.yaml", "name: chart\nversion: 1.0.0\ndependencies: none\n");
    assert_has!(project.error("generate chart"), "Chart.yaml: line 3, column 15", "expected a sequence");
}
