//! The rules of built-in kinds, and the user's own overlays.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, widget},
};

/// As much of Kubernetes as these tests need.
pub const KUBERNETES: &str = "
swagger: '2.0'
info: {title: Kubernetes, version: v1.34.1}
definitions:
  io.k8s.api.apps.v1.Deployment:
    x-kubernetes-group-version-kind: [{group: apps, version: v1, kind: Deployment}]
    properties:
      metadata: &metadata {$ref: '#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta'}
      spec: {$ref: '#/definitions/io.k8s.api.apps.v1.DeploymentSpec'}
  io.k8s.api.apps.v1.DeploymentSpec:
    required: [selector, template]
    properties:
      replicas: &int {type: integer}
      selector: {$ref: '#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector'}
      template: {$ref: '#/definitions/io.k8s.api.core.v1.PodTemplateSpec'}
  io.k8s.api.core.v1.PodTemplateSpec:
    properties: {metadata: *metadata, spec: {$ref: '#/definitions/io.k8s.api.core.v1.PodSpec'}}
  io.k8s.api.core.v1.PodSpec:
    required: [containers]
    properties: {containers: {items: {$ref: '#/definitions/io.k8s.api.core.v1.Container'}}}
  io.k8s.api.core.v1.Container:
    required: [name]
    properties:
      name: &text {type: string}
      image: *text
      imagePullPolicy: *text
      ports: {items: {$ref: '#/definitions/io.k8s.api.core.v1.ContainerPort'}}
  io.k8s.api.core.v1.ContainerPort:
    properties: {containerPort: *int, protocol: *text}
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    properties: {name: *text, generateName: *text, labels: &map {additionalProperties: *text}}
  io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector:
    properties:
      matchLabels: *map
      matchExpressions: {items: {required: [key, operator], properties: {key: *text, operator: *text, values: {items: *text}}}}
";
const IMPORTS: &str = "import m.api.apps.v1 as apps\nimport m.api.core.v1 as core\n";

fn deployment(edit: impl FnOnce(&mut Value)) -> Value {
    let container = json!({"name": "web", "image": "nginx", "ports": [{"containerPort": 80}]});
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}});
    let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "template": template});
    let mut object = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec});
    edit(&mut object);
    object
}

fn container(object: &mut Value) -> &mut Value {
    &mut object["spec"]["template"]["spec"]["containers"][0]
}

fn vet(project: &Project, object: &Value, flags: &str) -> String {
    let run = project.pipe(&format!("vet - --against spec.yaml {flags}"), object.to_string().as_bytes());
    format!("exit {}\n{}{}", run.code, run.out, run.err)
}

#[test]
fn everyday_mistakes_are_refused_in_kcl_and_by_vet() {
    let project = Project::with_module(KUBERNETES, "--complete");
    let mistakes = [
        (deployment(|one| one["metadata"]["name"] = "Web".into()), "metadata.name: must be up to 253 lower-case"),
        (
            deployment(|one| container(one)["ports"][0]["containerPort"] = 70000.into()),
            "containerPort: must be at most 65535",
        ),
        (deployment(|one| container(one)["imagePullPolicy"] = "always".into()), "imagePullPolicy: must be one of"),
        (deployment(|one| container(one)["image"] = "".into()), "image: must have at least 1 character"),
        (
            deployment(|one| one["spec"]["selector"]["matchLabels"]["app"] = "db".into()),
            "selector must match the labels",
        ),
    ];
    let objects = [deployment(|_| {})].into_iter().chain(mistakes.iter().map(|(object, _)| object.clone()));
    let mut verdicts =
        project.verdicts(&Vec::from_iter(objects.map(|object| ("m.api.apps.v1.Deployment".to_owned(), object))));
    assert_eq!(verdicts.remove(0), Ok(deployment(|_| {})), "an overlay's default must not reach the output");
    for ((object, message), verdict) in mistakes.iter().zip(verdicts) {
        assert_has!(verdict.unwrap_err(), message);
        assert_has!(vet(&project, object, ""), "exit 1", message, "1 error");
    }
}

#[test]
fn partial_bases_are_completed_later_unless_the_module_is_complete() {
    let program = format!(
        "{IMPORTS}_policy: str = 'Always'
_base = core.Container {{name = 'web', imagePullPolicy = _policy}}
_empty = apps.Deployment {{spec = {{selector = {{}}, template.spec.containers = []}}}}
x = _empty | {{metadata.name = 'web', spec: {{selector.matchLabels.app = 'web', template: {{metadata.labels.app = 'web', spec.containers = [_base | {{image = 'nginx'}}]}}}}}}"
    );
    let project = Project::with_module(KUBERNETES, "");
    assert_has!(vet(&project, &project.kcl(&program).unwrap()["x"], ""), "exit 0");
    assert_has!(project.kcl(&program.replace("{name = 'web'", "{name = 'Web'")).unwrap_err(), "name: must be up to 63");
    assert!(Project::with_module(KUBERNETES, "--complete").kcl(&program).is_err());
}

#[test]
fn the_release_decides_which_rules_hold() {
    let project = Project::new();
    project.write("spec.yaml", KUBERNETES.replace("v1.34.1", "unversioned"));
    let new_value = deployment(|one| container(one)["imagePullPolicy"] = "Sometimes".into());
    let negative = deployment(|one| one["spec"]["replicas"] = (-1).into());
    for flags in ["", "--kubernetes-version 1.27"] {
        assert_has!(vet(&project, &negative, flags), "exit 0", "note: ", "--kubernetes-version takes 1.28 to 1.36");
    }
    assert_has!(project.ok("generate spec.yaml --strict").err, "--kubernetes-version");
    assert_has!(vet(&project, &new_value, "--kubernetes-version 1.36"), "exit 1");
    assert_has!(vet(&project, &new_value, "--kubernetes-version 1.40"), "exit 0");
    assert_has!(vet(&project, &negative, "--kubernetes-version 1.40"), "exit 1");
    assert_has!(vet(&project, &negative, "--kubernetes-version soon"), "exit 2", "write it like 1.34");
}

#[test]
fn a_custom_resource_has_its_name_and_labels_checked_in_any_release() {
    let project = Project::new();
    for others in [String::new(), KUBERNETES.replace("v1.34.1", "unversioned")] {
        project.write("spec.yaml", format!("{others}\n---\n{}", widget()));
        let object = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "A", "labels": {"a b": "c d"}}});
        assert_has!(vet(&project, &object, ""), "3 errors");
    }
}

#[test]
fn an_overlay_of_format_1_mends_a_schema_and_adds_a_house_rule() {
    let project = Project::new();
    project.write("spec.yaml", include_str!("../../examples/crds/backup.yaml"));
    project.write("overlay.yaml", include_str!("../released/overlay-1.yaml"));
    project.ok("generate spec.yaml --overlay overlay.yaml --name m --out m --strict");
    let object = |labels: Value, spec: Value| json!({"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": "a", "labels": labels}, "spec": spec});
    let team = || json!({"team": "shop"});
    let objects = [
        (object(team(), json!({"volume": "a", "keep": 0, "note": "x"})), None),
        (object(json!({}), json!({"volume": "a"})), Some("needs the label team")),
        (object(team(), json!({"volume": "A"})), Some("volume: must be up to 63")),
        (object(team(), json!({"volume": "a", "keep": 31})), Some("keep: must be at most 30")),
    ];
    let verdicts = project.verdicts(&Vec::from_iter(
        objects.iter().map(|(object, _)| ("m.example_com.v1.Backup".to_owned(), object.clone())),
    ));
    for ((object, blame), verdict) in objects.iter().zip(verdicts) {
        assert_has!(vet(&project, object, "--overlay overlay.yaml"), blame.unwrap_or("exit 0"));
        assert_has!(verdict.err().unwrap_or("fine".into()), blame.unwrap_or("fine"));
    }
}

#[test]
fn what_matches_nothing_in_an_overlay_is_an_error_with_its_line() {
    let project = Project::new();
    project.write("spec.yaml", widget().to_string());
    for (entry, says) in [
        ("Widgit:\n    spec: natural", "write Widget"),
        ("Widget:\n    spec.sise: natural", "write size"),
        ("Widget:\n    spec.size: naturl", "write natural"),
        ("Widget:\n    spec.size: {maximun: 1}", "write maximum"),
        ("Widget:\n    spec.size: {rule: 'self >'}", "not valid CEL"),
        ("Widget:\n    spec.size: {remove: [maximum]}", "no constraint"),
        ("Widget:\n    spec.size[]: {minimum: 1, complete: true}", "no list or map"),
    ] {
        project.write("overlay.yaml", format!("format: 1\ndefinitions:\n  {entry}"));
        assert_has!(project.error("generate spec.yaml --overlay overlay.yaml"), "overlay.yaml", "(line 4, ", says);
    }
    project.write("overlay.yaml", "format: 2");
    assert_has!(project.error("generate spec.yaml --overlay overlay.yaml"), "upgrade");
}

#[test]
fn an_overlays_path_may_lead_through_the_definition_that_it_amends() {
    let project = Project::new();
    let children = "{items: {$ref: '#/definitions/Node'}}";
    project.write("spec.yaml", format!("definitions: {{Node: {{properties: {{name: {{}}, children: {children}}}}}}}"));
    project.write("overlay.yaml", "format: 1\ndefinitions:\n  Node:\n    children[].name: {maxLength: 2}");
    let flags = "--overlay overlay.yaml --schema Node";
    assert_has!(vet(&project, &json!({"name": "root", "children": [{"name": "a"}]}), flags), "exit 0");
    let grandchild = json!({"children": [{"children": [{"name": "long"}]}]});
    assert_has!(vet(&project, &grandchild, flags), "exit 1", "children[0].children[0].name");
}

#[test]
fn an_overlay_finds_a_field_in_the_last_of_many_all_of_parts() {
    let project = Project::new();
    let parts = Vec::from_iter((0..100).map(|index| json!({"$ref": format!("#/definitions/Part{index}")})));
    let mut definitions = json!({"Whole": {"allOf": parts}});
    for index in 0..100 {
        definitions[format!("Part{index}")] = json!({"properties": {format!("field{index}"): {"type": "integer"}}});
    }
    project.write("spec.yaml", json!({"definitions": definitions}).to_string());
    project.write("overlay.yaml", "format: 1\ndefinitions:\n  Whole:\n    field99: natural");
    let report = vet(&project, &json!({"field99": -1}), "--overlay overlay.yaml --schema Whole");
    assert_has!(report, "exit 1", "field99: must be at least 0");
}

#[test]
fn diff_takes_a_release_for_each_side() {
    let project = Project::new();
    let spec = KUBERNETES.replace("v1.34.1", "unversioned").replace("imagePullPolicy", "restartPolicy");
    project.write("spec.yaml", spec);
    let diff = |releases: &str| project.run(&format!("diff spec.yaml spec.yaml --kubernetes-version {releases}"));
    assert_eq!(diff("1.29").code, 0);
    // The field's gate opened in 1.29. That is no change to the API, but it refuses a value that was dropped before.
    let report = diff("1.28,1.29").out;
    assert!(!report.contains("restartPolicy"), "{report}");
    // This rule of 1.29 had no gate.
    assert_has!(report, "nothing breaks; 1 warning, 0 safe changes", "no sysctl may start with net");
    let pod = json!({"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "a", "image": "a", "restartPolicy": "No"}]}});
    let spec = json!({"selector": {"matchLabels": {"a": "b"}}, "template": pod});
    project.write(
        "a.json",
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}, "spec": spec}).to_string(),
    );
    assert_has!(diff("1.28,1.29 --manifests a.json").out, "1 breaking finding", "restartPolicy");
    assert_has!(diff("1.27,1.29").err, "are not compared");
    assert_has!(diff("1.28,1.29,1.30").err, "names 3 releases for 2 sources");
}

#[test]
fn diff_applies_an_overlay_to_each_side_that_has_the_field() {
    let project = Project::new();
    project.write("old.yaml", "definitions: {Order: {properties: {size: {type: integer}}}}");
    project.write("new.yaml", "definitions: {Order: {properties: {size: {type: integer, minimum: 1}, note: {}}}}");
    project.write("house.yaml", "format: 1\ndefinitions: {Order: {size: positive, note: {maxLength: 9}}}");
    assert_eq!(project.run("diff old.yaml new.yaml").code, 1);
    project.ok("diff old.yaml new.yaml --overlay house.yaml");
    assert_has!(project.error("diff old.yaml old.yaml --overlay house.yaml"), "note is no field there");
}
