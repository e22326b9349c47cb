//! Vetting files: what is reported where, and what real repositories hold besides objects.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, crd, snapshot, yaml},
};

const BACKUP: &str = include_str!("../../examples/crds/backup.yaml");
const SECRET: &str = "
definitions:
  io.k8s.api.core.v1.Secret:
    x-kubernetes-group-version-kind: [{group: '', version: v1, kind: Secret}]
    properties: {metadata: {type: object}, data: {additionalProperties: {type: string, format: byte}}, type: {type: string}}
";
const FAULTY: &str = "apiVersion: example.com/v1
kind: Backup
metadata:
  name: first
  name: <a>,50%
spec:
  volum: orders
  every: Huor
---
apiVersion: example.com/v2
kind: Backup
---
a: b: c
---
{apiVersion: example.com/v1, kind: Backup, metadata: {name: b}, spec: {volume: x, every: Hour, keep: 50}}
";

fn project() -> Project {
    let project = Project::new();
    project.write("crd.yaml", BACKUP);
    project
}

fn backup(name: &str, keep: i32) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": name}, "spec": {"volume": "é", "keep": keep}})
}

fn report(project: &Project, arguments: &str) -> Value {
    let run = project.run(&format!("vet {arguments} --format json"));
    let report: Value = serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(run.code, i32::from(report["summary"]["errors"] != 0));
    report
}

/// Each finding as `line:column check path`.
fn rows(report: &Value) -> Vec<String> {
    let row =
        |one: &Value| format!("{}:{} {} {}", one["line"], one["column"], one["check"], one["path"]).replace('"', "");
    report["findings"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn every_fault_is_reported_in_every_format() {
    let project = project();
    project.write("deploy/a b.yaml", FAULTY);
    project.write("deploy/fine.json", backup("c", 1).to_string());
    for (format, name) in [
        ("text", "vet.txt"),
        ("json", "vet.json"),
        ("sarif", "vet.sarif"),
        ("junit", "vet.xml"),
        ("github", "vet.github"),
    ] {
        let run = project.run(&format!("vet deploy --against crd.yaml --format {format}"));
        assert_eq!(run.code, 1);
        snapshot(name, &run.out);
    }
}

#[test]
fn streams_and_lists_of_json_and_yaml_are_read_alike() {
    let (project, [good, bad]) = (project(), [backup("a", 1), backup("b", 0)]);
    let bare = json!({"metadata": bad["metadata"], "spec": bad["spec"]});
    let forms = [
        format!("{good}\n{bad}\n"),
        format!("{good}{bad}"),
        format!("\u{feff}---\r\n{good}\r\n---\r\n# Nothing.\r\n---\r\n{bad:#}\r\n...\r\n"),
        format!("{:#}", json!({"apiVersion": "v1", "kind": "List", "items": [good, bad]})),
        format!("apiVersion: v1\nitems:\n- {good}\n- {bad}\nkind: List\n"),
        json!({"apiVersion": "example.com/v1", "kind": "BackupList", "items": [good, bare]}).to_string(),
    ];
    for form in forms {
        let utf16: Vec<u8> = format!("\u{feff}{}", form.trim_start_matches('\u{feff}'))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [form.as_bytes(), &utf16] {
            let run = project.pipe("vet - --against crd.yaml --format json", bytes);
            let report: Value = serde_json::from_str(&run.out).unwrap();
            let [only] = &report["findings"].as_array().unwrap()[..] else { panic!("{form}: {report:#}") };
            let [line, column] = ["line", "column"].map(|key| only[key].as_u64().unwrap() as usize - 1);
            assert_eq!(
                (&report["summary"]["objects"], form.lines().nth(line).unwrap().chars().nth(column)),
                (&json!(2), Some('0')),
                "{form}"
            );
        }
    }
    project.write("twice.json", good.to_string().replace("\"keep\"", "\"keep\" : 2, \"keep\""));
    assert_has!(rows(&report(&project, "twice.json --against crd.yaml"))[0], "duplicate-field spec.keep");
}

#[test]
fn a_long_stream_keeps_its_lines_and_may_end_with_its_crd() {
    let project = Project::new();
    let document = format!("---\n# {}\n{}\n", "x".repeat(5_000), backup("a", 1));
    project.write("all.yaml", format!("{}---\n{}\n---\n{BACKUP}", document.repeat(1_000), backup("b", 0)));
    let report = report(&project, "all.yaml");
    assert_eq!((&report["summary"]["objects"], &report["findings"][1]["line"]), (&json!(1_001), &json!(3_002)));
    assert_eq!(
        (&report["findings"][0]["check"], &report["summary"]["warnings"]),
        (&json!("duplicate-object"), &json!(1))
    );
}

#[test]
fn a_repository_holds_more_than_objects() {
    let project = project();
    project.write("repo/backup.yaml", backup("a", 1).to_string());
    project.write("repo/kustomization.yaml", "resources: [backup.yaml]\npatches: [{path: ./more/patch.yaml}]");
    project.write(
        "repo/more/patch.yaml",
        "{apiVersion: example.com/v1, kind: Backup, metadata: {name: a}, spec: {keep: 2}}",
    );
    project.write("repo/values.yaml", "replicas: 2");
    project.write("repo/Chart.yaml", "apiVersion: v2\nname: chart");
    project.write("repo/notes.txt", "a: b: c");
    assert_has!(
        project.ok("vet repo --against crd.yaml --strict").out,
        "1 object",
        "2 other documents, 1 kustomization, 1 patch file"
    );
    assert_eq!(rows(&report(&project, "repo/values.yaml --against crd.yaml")), ["1:1 required apiVersion"]);

    project.write("repo/pod.yaml", "{apiVersion: v1, kind: Pod}");
    assert_eq!(rows(&report(&project, "repo --against crd.yaml")), ["1:24 unknown-kind "]);
    assert_eq!(report(&project, "repo --against crd.yaml --skip-unknown")["summary"]["not_judged"], 1);
    assert_eq!(project.run("vet repo --against crd.yaml --skip-unknown --strict").code, 1);

    project.write("repo/pod.yaml", "kind: Pod\n{{- if .Values.a }}\nspec: {}\n{{- end }}\n");
    project.write("repo/latin.yaml", b"a: 1\nb: \xe9\n");
    assert_has!(project.run("vet repo --against crd.yaml").out, "helm template", "latin.yaml:2:4", "1 object");
    assert_has!(project.error("vet missing.yaml --against crd.yaml"), "missing.yaml");
    assert_has!(project.error("vet repo/backup.yaml"), "--against");
}

#[test]
fn no_format_shows_what_a_secret_holds() {
    let project = Project::new();
    project.write("spec.yaml", SECRET);
    let head = "apiVersion: v1, kind: Secret, metadata: {name: a}";
    let faults = [
        "data: {a: hunter2}",
        "data: hunter2",
        "data: {a: hunter2, a: x}, type: 1",
        "dat: {a: hunter2}",
        "data: {a: *hunter2}",
        "data: {a: hunter2 ]",
    ];
    project.write(
        "all.yaml",
        faults.map(|fault| format!("---\n{{{head}, {fault}}}\n")).concat()
            + "---\n{apiVersion: v2, kind: Secret, data: {a: hunter2}}",
    );
    assert!(report(&project, "all.yaml --against spec.yaml")["summary"]["errors"].as_u64() > Some(6));
    for format in ["text", "json", "sarif", "junit", "github"] {
        let run = project.run(&format!("vet all.yaml --against spec.yaml --format {format}"));
        assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
    }
}

#[test]
fn findings_are_waived_for_one_object_or_for_all() {
    let project = project();
    project.write("all.json", format!("{}\n{}", backup("a", 0), backup("b", 0)));
    project.write("waivers", "minimum:Backup.spec.keep@a  agreed\nrequired:Nothing");
    let run = project.run("vet all.json --against crd.yaml --ignore waivers");
    assert_has!(format!("{run:?}"), "code: 1", "keep@b", "Waived: 1", "required:Nothing");
    project.write("waivers", "minimum:Backup.spec.keep");
    project.ok("vet all.json --against crd.yaml --ignore waivers");
}

fn widget_findings(schema: &str, spec: &Value, flags: &str) -> Value {
    let project = Project::new();
    project.write("crd.json", crd("Widget", &yaml(schema)).to_string());
    project.write(
        "a.json",
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec}).to_string(),
    );
    report(&project, &format!("a.json --against crd.json {flags}"))
}

#[test]
fn what_is_deprecated_warns_and_what_is_not_judged_is_counted() {
    let schema =
        "{type: object, properties: {old: {type: string, description: 'Deprecated: use new.', pattern: '(?=a)'}}}";
    let report = widget_findings(schema, &json!({"old": "x"}), "");
    assert_eq!(["errors", "warnings", "not_judged"].map(|key| &report["summary"][key]), [0, 1, 1]);
    assert_eq!(report["findings"][0]["message"], "is deprecated: use new.");
    assert_eq!(widget_findings(schema, &json!({"old": "x"}), "--strict")["summary"]["errors"], 1);
}

#[test]
fn a_rule_blames_its_field_and_is_stopped_when_it_runs_away() {
    let schema = "{type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: self.a > 1, fieldPath: .a, messageExpression: \"'not ' + string(self.a + 1)\"}]}";
    let finding = &widget_findings(schema, &json!({"a": 1}), "")["findings"][0];
    assert_eq!([&finding["path"], &finding["message"]], ["spec.a", "not 2, got 1"]);
    let schema = "{type: array, items: {type: integer}, x-kubernetes-validations: [{rule: 'self.all(a, self.all(b, self.all(c, a + b + c >= 0)))'}]}";
    assert_has!(
        widget_findings(schema, &json!(vec![1; 2_000]), "")["findings"][0]["message"].to_string(),
        "cost limit"
    );
}

#[test]
fn a_document_without_a_kind_is_judged_by_the_schema_that_is_named() {
    let project = Project::new();
    project.write("shop.yaml", crate::harness::SHOP);
    project.write("order.yaml", "customer: ACME\nlines: [{article: '12', colour: red}]");
    assert_eq!(
        rows(&report(&project, "order.yaml --against shop.yaml --schema Order")),
        ["2:19 pattern lines[0].article", "2:25 unknown-field lines[0].colour"]
    );
    assert_has!(project.error("vet order.yaml --against shop.yaml --schema Ordr"), "names no schema", "Order");
}
