//! What someone meets who writes KCL against a module: its messages, partial bases, subclasses and docs.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{COMPILERS, Project, crd, yaml},
    overlays::KUBERNETES,
};

const APPS: &str = "import m.api.apps.v1 as apps\nimport m.api.core.v1 as core\n";
const CUSTOM: &str = "import m.example_com.v1\n";

/// What each compiler says of a program that it refuses.
fn refusals(project: &Project, program: &str) -> Vec<String> {
    COMPILERS.iter().map(|version| project.programs(version, &[program.to_owned()]).remove(0).unwrap_err()).collect()
}

fn deployment(container: &str) -> String {
    format!(
        "{APPS}x = apps.Deployment {{
    metadata.name = 'web'
    spec.selector.matchLabels.app = 'web'
    spec.template.metadata.labels.app = 'web'
    spec.template.spec.containers = [{{name = 'a', image = 'a'}}, {container}]
}}"
    )
}

fn tunnel() -> Value {
    let spec = "
type: object
properties:
  peer:
    type: object
    properties: {host: {type: string}, port: {type: integer, default: 80}}
    x-kubernetes-validations: [{rule: has(self.host), message: needs a host}]
  token: {type: string, format: password, maxLength: 3}
  tags: {type: array, items: {type: string}, x-kubernetes-list-type: set, default: [a, b]}
  min: {type: integer}
  max: {type: integer}
x-kubernetes-validations:
- {rule: '!has(self.min) || self.min > 0', messageExpression: \"'min is wrong for ' + self.token\", message: min is wrong}
- {rule: '!has(self.max) || self.max < 9', message: is too large, fieldPath: .max}
";
    crd("Tunnel", &yaml(spec))
}

#[test]
fn a_failure_names_the_programs_line_the_object_and_the_path_of_each_fault() {
    let project = Project::with_module(KUBERNETES, "");
    let program = deployment("{name = 'B', image = 'b', ports = [{containerPort = 80000}]}");
    for message in refusals(&project, &program) {
        assert_has!(
            message,
            "main0.k:3:",
            "Deployment web: spec.template.spec.containers[1].ports[0].containerPort: must be at most 65535, got 80000",
            "Deployment web: spec.template.spec.containers[1].name: must be up to 63 lower-case letters",
        );
        assert!(!message.contains("support.k"), "{message}");
    }
}

#[test]
fn a_failure_points_at_a_repeated_item_and_at_a_rules_field() {
    let project = Project::with_module(tunnel(), "");
    let program =
        format!("{CUSTOM}x = v1.Tunnel {{metadata.generateName = 't-', spec = {{tags = ['a', 'b', 'a'], max = 9}}}}");
    for message in refusals(&project, &program) {
        assert_has!(message, "Tunnel t-: spec.tags[2]: must not hold duplicates, got \"a\"", "spec.max: is too large");
    }
}

#[test]
fn a_secret_stays_out_of_a_failure_and_out_of_a_computed_message() {
    let project = Project::with_module(tunnel(), "");
    let program = format!("{CUSTOM}_token = 'hun' + 'ter2'\nx = v1.Tunnel {{spec = {{token = _token, min = 0}}}}");
    for message in refusals(&project, &program) {
        assert_has!(message, "spec.token: must have at most 3 characters", "spec: min is wrong");
        assert!(!message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_nested_base_may_be_partial_unless_nested_schemas_check_themselves() {
    let program = format!(
        "{CUSTOM}_base = v1.TunnelPeer {{port = 443}}
schema Secure(v1.Tunnel):
    spec?: v1.TunnelSpec = {{peer.port = 443}}
x = v1.Tunnel {{spec.peer = _base | {{host = 'a'}}}}
y = Secure {{spec.peer.host = 'a'}}"
    );
    let project = Project::with_module(tunnel(), "");
    let output = project.kcl(&program).unwrap();
    assert_eq!([&output["x"]["spec"]["peer"], &output["y"]["spec"]["peer"]], [&json!({"host": "a", "port": 443}); 2]);
    assert_has!(project.kcl(&program.replace("spec.peer.host = 'a'", "")).unwrap_err(), "spec.peer: needs a host");
    assert_has!(Project::with_module(tunnel(), "--nested-checks").kcl(&program).unwrap_err(), "needs a host");
}

#[test]
fn an_object_is_checked_again_when_it_is_merged() {
    let project = Project::with_module(tunnel(), "");
    let program = format!("{CUSTOM}_x = v1.Tunnel {{spec.max = 1}}\nx = _x | {{spec.max = 9}}");
    assert_has!(project.kcl(&program).unwrap_err(), "spec.max: is too large");
}

#[test]
fn a_definition_that_no_kind_holds_is_checked_when_it_is_built() {
    let orphan = "  io.k8s.api.core.v1.Sidecar:
    properties: {container: {$ref: '#/definitions/io.k8s.api.core.v1.Container'}}";
    let project = Project::with_module(format!("{KUBERNETES}{orphan}"), "");
    let message = project.kcl(&format!("{APPS}x = core.Sidecar {{container.name = 'B'}}")).unwrap_err();
    assert_has!(message, "Sidecar: container.name: must be up to 63");
}

#[test]
fn what_the_server_only_decodes_or_drops_is_not_refused() {
    let project = Project::new();
    project.write("spec.yaml", KUBERNETES);
    project.write("overlay.yaml", "format: 1\ndefinitions: {DeploymentSpec: {template: {unchecked: true}}}");
    project.ok("generate spec.yaml --overlay overlay.yaml --name m --out m");
    assert!(project.kcl(&deployment("{name = 'B'}")).is_ok());

    let mut crd = tunnel();
    let version = &mut crd["spec"]["versions"][0];
    version["schema"]["openAPIV3Schema"]["properties"]["status"] =
        yaml("{properties: {peers: {type: integer, minimum: 0}}}");
    let program = format!("{CUSTOM}x = v1.Tunnel {{status.peers = -1}}");
    assert_has!(Project::with_module(&crd, "").kcl(&program).unwrap_err(), "status.peers: must be at least 0");
    crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    assert!(Project::with_module(&crd, "").kcl(&program).is_ok());
}

#[test]
fn a_kind_inside_a_programs_own_schema_gets_kcls_message_for_a_missing_field() {
    let project = Project::with_module(KUBERNETES, "--complete");
    let program = deployment("{image = 'b'}")
        .replace("x = apps.Deployment {", "schema App:\n    d: apps.Deployment\nx = App {d = {")
        + "}";
    for message in refusals(&project, &program) {
        assert_has!(message, "'name' of Container is required");
    }
}

#[test]
fn labels_are_checked_where_metadata_comes_from_the_k8s_module() {
    let project = Project::with_module(tunnel(), "--k8s-dependency 1.34");
    project.write("k8s.yaml", KUBERNETES);
    project.ok("generate k8s.yaml --name k8s --out k8s");
    project.write("app/main.k", format!("{CUSTOM}x = v1.Tunnel {{metadata.labels = {{'a b' = 'c'}}}}"));
    assert_has!(
        project.compiler(&["run", "app/main.k", "m=m", "k8s=k8s"]).unwrap_err(),
        "metadata.labels.a b: must be up to 63"
    );
}

#[test]
fn a_name_of_an_equal_shape_can_be_subclassed_and_is_the_one_in_the_docs() {
    let shape = yaml(
        "{type: object, properties: {target: {type: object, properties: {scheme: {type: string, default: https}}}, \
        other: {type: object, properties: {scheme: {type: string, default: https}}}}}",
    );
    let mut wider = shape.clone();
    wider["properties"]["size"] = json!({"type": "integer"});
    let crds = json!({"kind": "List", "items": [crd("Bolt", &shape), crd("Widget", &wider)]});
    for flags in ["", "--compact"] {
        let project = Project::with_module(&crds, flags);
        let program = format!(
            "{CUSTOM}schema Mine(v1.WidgetTarget):\n    _own: int = 1\nx: v1.WidgetTarget = Mine {{}}\ny = v1.Widget {{spec.target = x}}"
        );
        assert_eq!(project.kcl(&program).unwrap()["y"]["spec"]["target"], json!({"scheme": "https"}));
    }
    let project = Project::with_module(&crds, "");
    assert_has!(
        project.read("m/example_com/v1/widget.k"),
        "target : WidgetTarget, optional",
        "other : WidgetOther, optional"
    );
    assert_has!(project.read("m/docs/example_com/v1-Widget.md"), "| `target` | [`WidgetTarget`]");
}

#[test]
fn a_default_of_plain_data_is_documented_by_its_value_and_never_blended() {
    let project = Project::with_module(tunnel(), "");
    let defaults = project.compiler(&["defaults", "m/example_com/v1"]).unwrap();
    assert_eq!(defaults["TunnelSpec"]["tags"], r#"["a", "b"]"#);
    let program =
        "x = [v1.TunnelSpec {}, v1.TunnelSpec {tags: ['c']}, v1.TunnelSpec {tags += ['c']}, v1.TunnelSpec {tags: []}]";
    let output = project.kcl(&format!("{CUSTOM}{program}")).unwrap();
    assert_eq!(output["x"], json!([{"tags": ["a", "b"]}, {"tags": ["c"]}, {"tags": ["c"]}, {"tags": []}]));
}
