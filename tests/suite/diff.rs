//! Comparing sources.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, SHOP, crd, snapshot, yaml},
};

const OLD: &str = "
type: object
required: [relaxed]
x-kubernetes-validations: [{rule: 'self.size < 9', message: too big}]
properties:
  gone: {type: string}
  relaxed: {type: string}
  needed: {type: string, description: Before.}
  size: {type: integer, maximum: 10, default: 1}
  name: {type: string, maxLength: 5, pattern: '^a'}
  mode: {type: string, enum: [fast, slow]}
  port: {type: integer}
  ports: {type: array, items: {type: object, additionalProperties: {type: object, properties: {id: {type: string}}}}}
";
const NEW: &str = "
type: object
required: [needed]
x-kubernetes-validations: [{rule: 'self.size < 8', message: too big}]
properties:
  relaxed: {type: string, description: 'Deprecated: use name.'}
  needed: {type: string, description: After.}
  size: {type: integer, maximum: 5, default: 2}
  name: {type: string, maxLength: 9, pattern: '^b', format: hostname}
  mode: {type: string, enum: [safe, fast]}
  port: {x-kubernetes-int-or-string: true}
  ports: {type: array, items: {type: object, additionalProperties: {type: object, properties: {id: {type: integer}}}}}
  fresh: {type: boolean}
  '<img src=x onerror=\"document.title=1\">|`@all': {type: string}
";

/// Each change as `change kind path`.
pub fn rows(report: &Value) -> BTreeSet<String> {
    let changes = report["changes"].as_array().unwrap().iter();
    let places = changes.flat_map(|change| change["at"].as_array().unwrap().iter().map(move |at| (change, at)));
    places.map(|(change, at)| format!("{} {} {}", change["change"], at["kind"], at["path"]).replace('"', "")).collect()
}

fn report(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&project.ok(&format!("diff {arguments} --format json --fail-on never")).out).unwrap()
}

/// `old` has Widget in v1beta1 and v1, and Gizmo. `new` has a changed Widget in v1 alone.
pub fn releases() -> Project {
    let project = Project::new();
    project.write("old/v1.json", crd("Widget", &yaml(OLD)).to_string());
    project.write("old/beta.json", crd("Widget", &yaml(OLD)).to_string().replace("\"v1\"", "\"v1beta1\""));
    project.write("old/gizmo.json", crd("Gizmo", &json!({"type": "object"})).to_string());
    project.write("new/v1.json", crd("Widget", &yaml(NEW)).to_string());
    project
}

#[test]
fn every_sort_of_change_has_its_severity() {
    let report = report(&releases(), "old new");
    let brief =
        |one: &Value| format!("{} {} {}", one["severity"], one["change"], one["at"][0]["path"]).replace('"', "");
    let changes: Vec<String> =
        report["changes"].as_array().unwrap().iter().map(brief).filter(|one| !one.contains("<img")).collect();
    let expected = [
        "breaking removed spec.gone",
        "breaking required spec.needed",
        "breaking retyped spec.ports[]{}.id",
        "breaking enum spec.mode",
        "breaking bound spec.size",
        "breaking pattern spec.name",
        "breaking format spec.name",
        "breaking rule spec",
        "warning default spec.size",
        "safe retyped spec.port",
        "safe enum spec.mode",
        "safe bound spec.name",
        "safe optional spec.relaxed",
        "safe added spec.fresh",
    ];
    assert_eq!(changes, expected);
    assert_eq!(brief(&report["fields_deprecated"][0]), "warning deprecated spec.relaxed");
    let [stable, beta] = [0, 1].map(|index| &report["kinds_removed"][index]);
    assert_eq!((&stable["kind"], &stable["replacement"]), (&json!("example.com/v1/Gizmo"), &Value::Null));
    assert_eq!(
        (&beta["replacement"]["kind"], &beta["replacement"]["drop_in"]),
        (&json!("example.com/v1/Widget"), &json!(false))
    );
}

#[test]
fn exit_codes_follow_fail_on_filters_and_waivers() {
    let project = releases();
    let code = |arguments: &str| project.run(&format!("diff {arguments}")).code;
    assert_eq!(["old new", "old new --fail-on never", "old old --fail-on any", "old missing"].map(code), [1, 0, 0, 2]);
    assert!(project.ok("diff old old").out.starts_with("old → old: no changes\n"));

    // Users have stored these ids, so they must go on waiving the same findings.
    let ids = [
        "kind-removed:example.com/v1/Gizmo  # agreed",
        "kind-removed:example.com/v1beta1/Widget",
        "[removed:example.com/spec.gone]",
        "required:example.com/spec.needed",
        "retyped:example.com/ports[]{}.id~392191",
        "enum:example.com/spec.mode~0aee71",
        "bound:example.com/spec.size~1944f9",
        "format:example.com/spec.name~82b49c",
        "pattern:example.com/spec.name~c2cadd",
        "rule:example.com/spec~2aa0e9",
        "removed:example.com/spec.unheard-of",
    ];
    project.write("waivers", format!("\u{feff}# Reviewed.\r\n\r\n{}", ids.join("\r\n")));
    let run = project.ok("diff old new --ignore waivers");
    assert_has!(run.out, "nothing breaks", "10 findings waived");
    assert_has!(run.err, "spec.unheard-of");
    assert_eq!(
        ["old new --ignore waivers --fail-on warning", "old new --include Gizmo --ignore waivers"].map(code),
        [1, 0]
    );
}

#[test]
fn descriptions_and_status_are_left_out_unless_asked_for() {
    let project = Project::new();
    let with = |status: &str, about: &str| {
        let mut crd = crd("Widget", &json!({"type": "object", "description": about}));
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] = json!({"type": status});
        crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
        crd.to_string()
    };
    project.write("a", with("string", "One."));
    project.write("b", with("integer", "Two."));
    assert_eq!(rows(&report(&project, "a b")), BTreeSet::new());
    let expected = ["description example.com/v1/Widget spec", "retyped example.com/v1/Widget status"];
    assert_eq!(Vec::from_iter(rows(&report(&project, "a b --status --descriptions"))), expected);
}

#[test]
fn manifests_narrow_the_report_to_what_they_use() {
    let project = releases();
    let object = |name: &str, version: &str, spec: &str| {
        format!("{{apiVersion: example.com/{version}, kind: Widget, metadata: {{name: {name}}}, spec: {spec}}}")
    };
    let touched = object("a", "v1", "{relaxed: x, gone: x, mode: slow, size: 7, ports: [{}, {k: {id: x}}]}");
    project.write(
        "deploy/all.yaml",
        format!("---\n{touched}\n---\n{}\n---\n{{apiVersion: v1, kind: Pod}}", object("b", "v1beta1", "{}")),
    );
    let found = report(&project, "old new --manifests deploy");
    let breaking =
        found["manifests"]["findings"].as_array().unwrap().iter().filter(|one| one["severity"] == "breaking");
    let paths: BTreeSet<String> =
        breaking.map(|one| format!("{} {} {}", one["file"], one["name"], one["path"]).replace('"', "")).collect();
    let expected = ["a spec.gone", "a spec.needed", "a spec.size", "a spec.mode", "a spec.ports[1].k.id", "b "];
    assert_eq!(paths, expected.map(|rest| format!("deploy/all.yaml {rest}")).into());
    assert_eq!(found["manifests"]["unknown_kinds"], json!(["v1/Pod"]));

    let fine = format!("widgets:\n- {}", object("c", "v1", "{relaxed: x, needed: x, mode: fast, size: 5}"));
    let run = project.pipe("diff old new --manifests -", fine.as_bytes());
    assert_eq!(run.code, 0, "{run:?}");
    assert_has!(run.out, "0 breaking findings and 1 warning", "spec.relaxed is deprecated");
    assert_eq!(project.pipe("diff old new --manifests -", b"a: 1").code, 2);
}

#[test]
fn a_renamed_definition_is_no_retype_and_specs_without_kinds_are_compared_by_definition() {
    let project = Project::new();
    project.write("a", SHOP);
    project.write("b", SHOP.replace("Money", "Amount").replace("[article]", "[article, price]"));
    let report = report(&project, "a b");
    assert_eq!(Vec::from_iter(rows(&report)), ["required Line price"]);
    assert_eq!(
        [&report["schemas_renamed"][0]["old"], &report["schemas_renamed"][0]["new"]],
        ["common.Money", "common.Amount"]
    );
    assert_eq!(report["kinds_removed"][0]["replacement"]["kind"], "Amount");
}

/// A kind and definitions that refer to one another at random.
fn random_spec(rng: &mut Rng, definitions: usize, fields: usize) -> Value {
    let mut all = serde_json::Map::new();
    for index in 0..definitions {
        let field = |n: usize| {
            let reference = json!({"$ref": format!("#/definitions/D{}", (index + n + 1) % definitions)});
            let schema = match if fields > 5 { 2 } else { rng.u8(..7) } {
                0 => return None,
                1 => json!({"type": "string"}),
                2..=5 => reference,
                _ => json!({"type": "array", "items": reference}),
            };
            Some((format!("f{n}"), schema))
        };
        all.insert(
            format!("D{index}"),
            json!({"properties": (0..fields).filter_map(field).collect::<serde_json::Map<_, _>>()}),
        );
    }
    all["D0"]["x-kubernetes-group-version-kind"] = json!([{"group": "g", "version": "v1", "kind": "K"}]);
    json!({"definitions": all})
}

#[test]
fn swapping_the_operands_swaps_added_and_removed() {
    let (project, mut total) = (Project::new(), 0);
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        ["a", "b"].iter().for_each(|name| project.write(name, random_spec(&mut rng, 5, 4).to_string()));
        let paths = |operands: &str, change: &str| -> BTreeSet<String> {
            rows(&report(&project, operands))
                .iter()
                .filter_map(|row| Some(row.strip_prefix(change)?.to_owned()))
                .collect()
        };
        assert_eq!(paths("a b", "added"), paths("b a", "removed"), "seed {seed}");
        assert_eq!(paths("a b", "removed"), paths("b a", "added"), "seed {seed}");
        assert_eq!(paths("a a", ""), BTreeSet::new(), "seed {seed}");
        total += paths("a b", "added").len();
    }
    assert!(total > 25);
}

#[test]
fn a_change_behind_countless_paths_is_reported_once() {
    let (project, mut spec) = (Project::new(), random_spec(&mut Rng::with_seed(0), 200, 8));
    project.write("a", spec.to_string());
    spec["definitions"]["D199"]["required"] = json!(["f0"]);
    project.write("b", spec.to_string());
    let report = report(&project, "a b");
    assert_eq!((report["changes"].as_array().unwrap().len(), &report["paths_truncated"]), (1, &json!(true)));
}

#[test]
fn several_operands_give_each_step_and_a_timeline() {
    let project = releases();
    let report = report(&project, "new old new");
    assert_eq!(report["steps"].as_array().unwrap().len(), 2);
    assert_eq!(
        report["timeline"]["kinds"][0],
        json!({"kind": "example.com/v1/Gizmo", "states": ["absent", "present", "absent"]})
    );
    assert_has!(
        project.run("diff new old new").out,
        "new → new in 2 steps",
        "example.com/v1/Gizmo         ·    ●    ·"
    );
    let markdown = project.run("diff new old new --format markdown --all").out;
    assert_has!(markdown, "| `example.com/v1/Gizmo` | · | ● | · |", "&lt;img");
    let outside_fences: String = markdown.split("```").step_by(2).collect();
    assert!(!outside_fences.contains("<img") && !outside_fences.contains("@all"));
}

#[test]
fn changes_that_only_look_safe_reach_the_manifests() {
    let project = Project::new();
    let spec = |fields: &str| crd("Widget", &yaml(&format!("{{type: object, properties: {fields}}}"))).to_string();
    let open = "type: object, x-kubernetes-preserve-unknown-fields: true";
    let old = format!(
        "{{a: {{type: integer}}, b: {{type: integer}}, c: {{{open}}}, d: {{items: {{type: string, nullable: true}}}}}}"
    );
    let new = format!(
        "{{a: {{type: number, maximum: 1}}, b: {{x-kubernetes-int-or-string: true, pattern: '%$'}},
          c: {{{open}, properties: {{x: {{type: integer}}}}}}, d: {{items: {{type: string}}}}}}"
    );
    project.write("old", spec(&old));
    project.write("new", spec(&new));
    project.write("mine", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {a: 2, b: 2, c: {x: text}, d: [a, null]}}");
    assert!(!rows(&report(&project, "old new")).iter().any(|row| row.starts_with("pattern")));
    let report = report(&project, "old new --manifests mine");
    let paths: Vec<_> = report["manifests"]["findings"].as_array().unwrap().iter().map(|one| &one["path"]).collect();
    assert_eq!(paths, ["spec.a", "spec.c.x", "spec.d[1]"]);
}

#[test]
fn kinds_share_a_change_only_as_far_as_it_is_the_same() {
    let project = Project::new();
    for (kind, renamed, needed) in [("Gadget", "b", "{type: integer}"), ("Widget", "c", "{type: integer, default: 1}")]
    {
        let spec = |name: &str, required: &str| {
            crd(
                kind,
                &yaml(&format!("{{required: [{required}], properties: {{{name}: {{type: string}}, k: {needed}}}}}")),
            )
        };
        project.write(&format!("old/{kind}.json"), spec("a", "").to_string());
        project.write(&format!("new/{kind}.json"), spec(renamed, "k").to_string());
    }
    let changes = &report(&project, "old new")["changes"];
    let reach =
        |index: usize| (changes[index]["message"].as_str().unwrap(), changes[index]["at"].as_array().unwrap().len());
    assert_eq!([0, 1].map(reach), [("was removed", 2), ("is now required", 1)]);
}

#[test]
fn a_change_of_scope_breaks() {
    let project = Project::new();
    let widget = crd("Widget", &json!({"type": "object"})).to_string();
    project.write("old", widget.replace("Cluster", "Namespaced"));
    project.write("new", widget);
    let run = project.run("diff old new");
    assert_eq!(run.code, 1);
    assert_has!(run.out, "Widget", "is now cluster-scoped");
}

#[test]
fn manifests_that_cannot_be_judged_are_not_called_safe() {
    let project = releases();
    project.write("pod.yaml", "{apiVersion: v1, kind: Pod}");
    let report = project.ok("diff old new --manifests pod.yaml").out;
    assert_has!(report.lines().next().unwrap(), "1 kind could not be judged");
    project.write("chart.yaml", "kind: Pod\n{{- if .Values.a }}\nspec: {}\n{{- end }}\n");
    let run = project.run("diff old new --manifests chart.yaml");
    assert_eq!(run.code, 1);
    assert_has!(run.out, "1 document could not be read", "chart.yaml:", "helm template CHART | kcl-export diff");
}

#[test]
fn reports_are_as_they_were_reviewed() {
    let project = releases();
    for (format, name) in [("text", "diff.txt"), ("markdown", "diff.md"), ("json", "diff.json"), ("html", "diff.html")]
    {
        snapshot(name, &project.run(&format!("diff old new --format {format}")).out);
    }
    snapshot("diff-steps.txt", &project.run("diff new old new --all").out);
}

#[test]
fn a_witness_is_shown_on_request_and_is_the_same_on_every_run() {
    let project = releases();
    let text = project.run("diff old new --witnesses").out;
    assert_has!(text, "kind: Gizmo", "mode: slow");
    assert_eq!(project.run("diff old new --witnesses").out, text);
    assert!(!project.run("diff old new").out.contains("mode: slow"));
}

#[test]
fn a_rewritten_pattern_breaks_only_with_a_witness() {
    let project = Project::new();
    for (name, pattern) in [("a", "^[a-z]+$"), ("wider", "^[a-z0-9]+$"), ("narrower", "^[a-z]{2,}$")] {
        project.write(name, crd("Widget", &json!({"type": "string", "pattern": pattern})).to_string());
    }
    let change = |new: &str| report(&project, &format!("a {new}"))["changes"][0].take();
    assert_eq!([&change("wider")["severity"], &change("wider")["witness"]], [&json!("warning"), &Value::Null]);
    assert_eq!([&change("narrower")["severity"], &change("narrower")["witness"]["spec"]], ["breaking", "a"]);
}

#[test]
fn a_side_can_have_several_sources_and_a_kind_that_went_before_it_still_breaks() {
    let project = releases();
    assert_eq!(report(&project, "old old/v1.json,old/beta.json,old/gizmo.json")["summary"]["breaking"], 0);
    project.write("mine", "{apiVersion: example.com/v1alpha1, kind: Widget, metadata: {name: a}}");
    let run = project.run("diff old new --manifests mine");
    assert_eq!(run.code, 1);
    assert_has!(run.out, "was gone before old");
}
