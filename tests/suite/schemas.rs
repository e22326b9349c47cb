//! `schemas`: what the JSON Schemas take and refuse, by an independent validator, and how their folder is kept.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, crd, finish, python, snapshot, yaml},
};

const SWAGGER: &str = r##"
swagger: "2.0"
info: {title: Kubernetes, version: v1.34.0}
paths: {}
definitions:
  io.k8s.api.apps.v1.Deployment:
    type: object
    description: Runs pods.
    x-kubernetes-group-version-kind: [{group: apps, version: v1, kind: Deployment}]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      spec: {$ref: "#/definitions/io.k8s.api.apps.v1.DeploymentSpec"}
  io.k8s.api.apps.v1.DeploymentSpec:
    type: object
    properties:
      replicas: {type: integer, format: int32, description: How many pods run.}
      paused: {type: boolean}
      selector: {type: object, additionalProperties: {type: string}}
  io.k8s.api.core.v1.ConfigMap:
    type: object
    x-kubernetes-group-version-kind: [{group: "", version: v1, kind: ConfigMap}]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
  io.k8s.api.rbac.v1.ClusterRole:
    type: object
    x-kubernetes-group-version-kind: [{group: rbac.authorization.k8s.io, version: v1, kind: ClusterRole}]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      spec:
        type: object
        properties:
          bytes: {type: array, items: {type: string, format: byte}}
          extra: {$ref: "#/definitions/io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaPropsOrBool"}
  io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaPropsOrBool: {}
  io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps: {type: object, properties: {title: {type: string}}}
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    type: object
    properties:
      name: {type: string}
      generateName: {type: string}
"##;

/// With made-up parts of built-in kinds in `swagger.yaml`, and Backup in `crd.yaml`.
pub fn with_both_kinds() -> Project {
    let project = Project::new();
    project.write("swagger.yaml", SWAGGER);
    project.write("crd.yaml", include_str!("../../examples/crds/backup.yaml"));
    project
}

const VALIDATE: &str = "\
import json, sys, jsonschema
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
print(json.dumps([jsonschema.Draft7Validator(schema).is_valid(one) for one in json.load(sys.stdin)]))";

/// Each of the specs is given with whether the server takes it. `vet` and the JSON Schema must both agree.
fn check(project: &Project, source: &str, file: &str, [api_version, kind, name]: [&str; 3], specs: &[(&str, bool)]) {
    project.ok(&format!("schemas {source}"));
    let object = |(spec, _): &(&str, _)| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": yaml(spec)});
    let objects = Vec::from_iter(specs.iter().map(object));
    let run = finish(project.command(python()).args(["-c", VALIDATE, file]), json!(objects).to_string().as_bytes());
    let verdicts: Vec<bool> = serde_json::from_str(&run.out).expect(&run.err);
    for (((spec, is_valid), object), verdict) in specs.iter().zip(objects).zip(verdicts) {
        let vet = |flags: &str| project.pipe(&format!("vet - {flags}"), object.to_string().as_bytes()).code == 0;
        assert_eq!([verdict, vet(&format!("--against {source}")), vet("--catalog schemas")], [*is_valid; 3], "{spec}");
    }
}

#[test]
fn a_schema_says_what_the_server_does_with_a_custom_resource() {
    let spec = yaml(
        r"
type: object
required: [size, mode]
properties:
  size: {type: integer, minimum: 1}
  mode: {type: string, enum: [A, B], default: A}
  port: {x-kubernetes-int-or-string: true}
  since: {type: string, format: date-time}
  tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
  free: {type: object, x-kubernetes-preserve-unknown-fields: true}
  code: {type: string, pattern: '(?i)^[[:alpha:]]+\z'}
  either: {type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}",
    );
    let project = Project::new();
    project.write("crd.json", crd("Widget", &spec).to_string());
    let specs = [
        ("{size: 1}", true),
        ("{size: 1, mode: null, port: null, tags: null}", true),
        ("{size: 1, port: http, since: '2024-05-06T07:08:09Z', tags: [a, b], free: {x: 1}, code: aB}", true),
        ("{size: 1, either: {a: x, b: null}}", true),
        ("{}", false),
        ("{size: null}", false),
        ("{size: 0}", false),
        ("{size: 1, szie: 1}", false),
        ("{size: 1, mode: C}", false),
        ("{size: 1, port: true}", false),
        ("{size: 1, since: yesterday}", false),
        ("{size: 1, tags: [a, a]}", false),
        ("{size: 1, code: a1}", false),
        ("{size: 1, either: {a: x, b: y}}", false),
    ];
    check(&project, "crd.json", "schemas/example.com/widget_v1.json", ["example.com/v1", "Widget", "a"], &specs);
}

#[test]
fn a_built_in_kind_takes_what_go_takes() {
    let specs = [
        (r#"{bytes: ["", "YQ==\n", null], extra: true}"#, true),
        ("{extra: {title: a}}", true),
        ("{extra: {titel: a}}", false),
        ("{extra: 1}", false),
        ("{bytes: ['?']}", false),
    ];
    let (file, names) = (
        "schemas/rbac.authorization.k8s.io/clusterrole_v1.json",
        ["rbac.authorization.k8s.io/v1", "ClusterRole", "system:a"],
    );
    check(&with_both_kinds(), "swagger.yaml", file, names, &specs);
}

#[test]
fn a_built_in_kind_gets_the_bounds_that_its_swagger_lacks() {
    let project = with_both_kinds();
    project.ok("schemas swagger.yaml");
    let schema: Value = serde_json::from_str(&project.read("schemas/apps/deployment_v1.json")).unwrap();
    let replicas = schema["definitions"]["io.k8s.api.apps.v1.DeploymentSpec"]["properties"]["replicas"].to_string();
    assert_has!(replicas, r#""minimum":0"#, "How many pods run.");
    assert!(project.path("schemas/core/configmap_v1.json").exists());
}

#[test]
fn the_rules_come_back_through_a_catalog() {
    let project = with_both_kinds();
    project.ok("schemas crd.yaml");
    snapshot("backup-schema.json", &project.read("schemas/example.com/backup_v1.json"));
    project.write("backup.yaml", include_str!("../../examples/deploy/backup.yaml").replace("24", "100"));
    assert_has!(project.run("vet backup.yaml --catalog schemas").out, "error: spec: hourly copies are kept");
}

#[test]
fn a_rerun_removes_stale_schemas_and_keeps_other_files() {
    let project = with_both_kinds();
    project.ok("schemas swagger.yaml crd.yaml");
    project.write("schemas/mine.json", "{}");
    project.ok("schemas swagger.yaml crd.yaml --check");
    assert_eq!(project.run("schemas crd.yaml --check").code, 1);
    assert!(project.path("schemas/apps").exists());
    project.ok("schemas crd.yaml");
    assert!(project.files("schemas").keys().eq([
        ".kcl-export.json",
        "all.json",
        "example.com/backup_v1.json",
        "mine.json"
    ]));

    project.write("other/all.json", "{}");
    assert_has!(project.error("schemas crd.yaml --out other"), "all.json", "--force");
    project.ok("generate crd.yaml --name m --out m");
    assert_has!(project.error("schemas crd.yaml --out m"), "is a KCL module");
    project.write("shop.yaml", crate::harness::SHOP);
    assert_has!(project.error("schemas shop.yaml"), "no Kubernetes kind");
}

#[test]
fn a_project_keeps_its_schemas_current() {
    let project = with_both_kinds();
    project.write("kcl-export.toml", "format = 1\nschemas = \"editor\"\n[modules.backups]\nsources = [\"crd.yaml\"]\n");
    project.ok("sync");
    project.ok("sync --check");
    assert_has!(project.read("editor/all.json"), "example.com/backup_v1.json");
    // They are no manifests.
    assert_has!(project.run("vet .").out, "2 excluded files");

    project.write("editor/all.json", project.read("editor/all.json").replace("backup_v1", "other"));
    assert_eq!(project.run("sync --check").code, 1);
    project.write("crd.yaml", include_str!("../../examples/next/backup.yaml"));
    project.ok("update");
    assert!(
        project.path("editor/example.com/backup_v2.json").exists()
            && !project.path("editor/example.com/backup_v1.json").exists()
    );
    project.ok("add swagger.yaml --name k8s");
    assert!(project.path("editor/apps/deployment_v1.json").exists());
}

#[test]
fn a_project_without_a_kind_has_no_schemas_yet() {
    let project = Project::new();
    project.write(
        "settings.json",
        r#"{"title": "Settings", "type": "object", "properties": {"size": {"type": "integer"}}}"#,
    );
    project.write(
        "kcl-export.toml",
        "format = 1\nschemas = \"editor\"\n[modules.settings]\nsources = [\"settings.json\"]\n",
    );
    project.ok("sync");
    assert!(!project.path("editor").exists());
}
