//! `explain`.

use serde_json::Value;

use crate::{
    assert_has,
    harness::{Project, crd, snapshot, yaml},
    schemas::with_both_kinds,
};

const SOURCES: &str = "--against swagger.yaml --against crd.yaml";

fn with_widget() -> Project {
    let spec = yaml(
        r"
type: object
x-kubernetes-validations: [{rule: 'self.parts.size() <= self.limit', message: too many parts}]
properties:
  limit: {type: integer, default: 3, maximum: 9}
  zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
  old: {type: string, description: 'Deprecated: use zone.'}
  parts:
    type: array
    maxItems: 9
    items: {type: object, required: [name], properties: {name: {type: string, pattern: '^[a-z]+$', description: Its name.}}}
  sizes: {type: object, additionalProperties: {type: object, properties: {cm: {type: number}}}}",
    );
    let (project, mut widget) = (Project::new(), crd("Widget", &spec));
    widget["spec"]["names"]["shortNames"] = yaml("[wg]");
    project.write("crd.json", widget.to_string());
    project
}

#[test]
fn a_kind_is_found_by_any_of_its_names() {
    let project = with_widget();
    let explain = |query: &str| project.ok(&format!("explain {query} --against crd.json")).out;
    let expected = explain("Widget.spec.parts.name");
    assert_has!(expected, "spec.parts[].name <string>, required", "Its name.", "must match ^[a-z]+$");
    for query in [
        "widgets.spec.parts.name",
        "WG.Spec.Parts.Name",
        "widgets.example.com.spec.parts.name",
        "wg.spec.parts[0].name",
    ] {
        assert_eq!(explain(query), expected, "{query}");
    }
    assert_has!(explain("wg.spec.sizes.cm"), "<number>");
    assert_has!(with_both_kinds().ok(&format!("explain deploy {SOURCES}")).out, "apps/v1", "Runs pods.");
}

#[test]
fn it_shows_rules_updates_and_the_kcl() {
    let project = with_widget();
    let explain = |query: &str| project.ok(&format!("explain {query} --against crd.json")).out;
    assert_has!(
        explain("wg.spec.limit"),
        "default 3",
        "must be at most 9",
        "in spec: too many parts",
        "can be changed"
    );
    assert_has!(explain("wg.spec.zone"), "cannot be changed");
    assert!(!explain("wg.spec.zone").contains("too many parts"));
    snapshot("explain.txt", &explain("wg.spec --recursive"));
    snapshot("explain-1.json", &explain("wg.spec.parts --format json"));

    let built_in = with_both_kinds();
    assert_has!(built_in.ok(&format!("explain deploy.spec.selector {SOURCES}")).out, "cannot be changed");
    assert_has!(built_in.ok(&format!("explain deploy.spec.replicas {SOURCES}")).out, "default 1", "must be at least 0");
}

#[test]
fn the_kcl_that_it_names_is_in_the_projects_module() {
    let project = with_widget();
    project.write("kcl-export.toml", "[modules.m]\nsources = [\"crd.json\"]\nout = \"m\"\n");
    project.ok("sync");
    let explanation: Value = serde_json::from_str(&project.ok("explain wg.spec.parts --format json").out).unwrap();
    let [import, schema] = ["import", "schema"].map(|key| explanation["kcl"][key].as_str().unwrap());
    assert_eq!(project.kcl(&format!("import {import}\nx = {schema} {{name = \"a\"}}\n")).unwrap()["x"]["name"], "a");
}

#[test]
fn a_misspelt_name_gets_the_nearest() {
    let project = with_widget();
    assert_has!(project.error("explain Wigdet --against crd.json"), "did you mean Widget?");
    assert_has!(project.error("explain wg.spec.prats --against crd.json"), "did you mean parts?");
    assert_has!(project.error("explain wg"), "--against");
    for query in [".", "wg..", "wg.spec[", ":", "a:b@c", "é:~@"] {
        assert_ne!(project.run(&format!("explain {query} --against crd.json")).code, 101, "{query}");
    }
}

#[test]
fn the_id_of_each_finding_can_be_explained() {
    let project = with_widget();
    let spec = "{limit: 1, zone: 5, old: a, extra: 1, parts: [{name: A}, {}], sizes: {a.b: {cm: x}}}";
    let object = |name: &str, spec: &str| {
        format!("---\n{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: {name}}}, spec: {spec}}}\n")
    };
    project.write("w.yaml", object("a.b", spec) + &object("c", "{limit: 1, parts: [{name: a}, {name: b}]}"));
    let report: Value = serde_json::from_str(&project.run("vet w.yaml --against crd.json --format json").out).unwrap();
    let ids =
        Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|finding| finding["id"].as_str().unwrap()));
    assert!(ids.len() >= 6, "{ids:?}");
    let all = Vec::from_iter(ids.iter().map(|id| project.ok(&format!("explain {id} --against crd.json")).out));
    assert!(all.iter().all(|text| text.contains("MEANING:") && text.contains("KIND:       Widget")), "{all:#?}");
    assert_has!(all.last().unwrap(), "self.parts.size() <= self.limit");
}

#[test]
fn of_two_groups_with_one_kind_it_takes_the_one_that_has_the_field() {
    let project = with_widget();
    let other = crd("Widget", &yaml("{type: object, properties: {colour: {type: string}}}"));
    project.write("other.json", other.to_string().replace("example.com", "example.org"));
    let explain = |query: &str| project.ok(&format!("explain {query} --against crd.json --against other.json")).out;
    assert_has!(explain("widget.spec.colour"), "example.org/v1 (also example.com/v1)");
    assert_has!(explain("maximum:Widget.spec.limit@a"), "example.com/v1 (also example.org/v1)");
    assert_has!(explain("widgets.v1.example.org.metadata.name"), "example.org/v1\n", "cannot be changed");
}
