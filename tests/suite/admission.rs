//! Updates, admission and CRDs as objects. `make conformance` has the server's answers to many more requests.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{
        Project, crd, installed,
        upstream::{git, tag},
        yaml,
    },
};

/// Just enough of a release.
const CORE: &str = "
definitions:
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    properties: {name: {type: string}, namespace: {type: string}, labels: {additionalProperties: {type: string}}}
  io.k8s.api.core.v1.Namespace:
    x-kubernetes-group-version-kind: [{group: '', version: v1, kind: Namespace}]
    properties: {metadata: &metadata {$ref: '#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta'}}
  io.k8s.api.core.v1.Secret:
    x-kubernetes-group-version-kind: [{group: '', version: v1, kind: Secret}]
    properties: {metadata: *metadata, immutable: {type: boolean}, type: {type: string}, data: &texts {additionalProperties: {type: string}}, stringData: *texts}
  io.k8s.api.core.v1.Pod:
    x-kubernetes-group-version-kind: [{group: '', version: v1, kind: Pod}]
    properties: {metadata: *metadata, spec: {$ref: '#/definitions/io.k8s.api.core.v1.PodSpec'}}
  io.k8s.api.core.v1.PodSpec:
    properties: {volumes: {items: {$ref: '#/definitions/io.k8s.api.core.v1.Volume'}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]},
      hostPID: {type: boolean}, restartPolicy: {type: string}, containers: {items: {$ref: '#/definitions/io.k8s.api.core.v1.Container'}}}
  io.k8s.api.core.v1.Volume:
    properties: {name: {type: string}, hostPath: {$ref: '#/definitions/io.k8s.api.core.v1.HostPathVolumeSource'}}
  io.k8s.api.core.v1.HostPathVolumeSource:
    {required: [path], properties: {path: {type: string}, type: {type: string}}}
  io.k8s.api.core.v1.Container:
    properties: {name: {type: string}, image: {type: string}, imagePullPolicy: {type: string}, env: {items: {properties: {name: {type: string}}}}}
";

fn project() -> Project {
    let project = Project::new();
    project.write("sources/core.yaml", CORE);
    let spec = "{type: object, properties: {size: {type: integer, maximum: 9}, zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}}}";
    project.write("sources/crd.json", crd("Widget", &yaml(spec)).to_string());
    project
}

fn object(kind: &str, rest: &str) -> String {
    let api_version = if kind == "Widget" { "example.com/v1" } else { "v1" };
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a, namespace: shop}}, {rest}}}\n")
}

fn pod(rest: &str) -> String {
    object("Pod", &format!("spec: {{containers: [{{name: a, image: 'a:1'}}], {rest}}}"))
}

fn vet(project: &Project, text: &str, flags: &str) -> (i32, String) {
    let run = project.pipe(format!("vet - --against sources {flags}").trim(), text.as_bytes());
    (run.code, run.out + &run.err)
}

fn policy(spec: &str, binding: &str) -> String {
    let start =
        "---\n{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: rules}, kind: ValidatingAdmissionPolicy";
    let rules = "matchConstraints: {resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [pods, widgets]}]}";
    format!(
        "{start}, spec: {{{rules}, {spec}}}}}\n{start}Binding, spec: {{policyName: rules, validationActions: [Deny], {binding}}}}}\n"
    )
}

#[test]
fn an_update_shows_both_values_unless_they_are_secret() {
    let project = project();
    let old = [
        pod(""),
        object("Widget", "spec: {zone: a, size: 10}"),
        object("Secret", "immutable: true, stringData: {a: hunter2}"),
    ];
    project.write("old.yaml", old.concat());
    for (new, code, words) in [
        (pod("restartPolicy: Always"), 0, "0 errors, 0 warnings"),
        (pod("restartPolicy: Never"), 1, r#"spec.restartPolicy: cannot be changed, got "Never", was "Always""#),
        (object("Widget", "spec: {zone: b}"), 1, r#"spec.zone: is fixed, got "b", was "a""#),
        (object("Widget", "spec: {zone: a, size: 10}"), 0, "only as long as it stays as it is"),
        (object("Widget", "spec: {zone: a, size: 11}"), 1, "must be at most 9"),
        (object("Secret", "immutable: true, data: {a: aHVudGVyMg==}"), 0, "0 errors"),
        (
            object("Secret", "immutable: true, stringData: {a: hunter3}"),
            1,
            "data.a: cannot be changed once the object is immutable\n",
        ),
    ] {
        let (found, said) = vet(&project, &new, "--base old.yaml");
        assert!(
            found == code && said.contains(words) && !said.contains("hunter") && !said.contains("aHVudGVy"),
            "{new}{said}"
        );
        assert_eq!(said.contains("must be replaced"), words.contains("was") || words.contains("changed"), "{said}");
    }
}

#[test]
fn an_emptied_record_stays_if_the_server_gave_it_a_default() {
    let project = project();
    project.write("old.yaml", pod("volumes: [{name: a, hostPath: {path: /a}}]"));
    assert_has!(
        vet(&project, &pod("volumes: [{name: a, hostPath: {}}]"), "--base old.yaml").1,
        "hostPath.path: must be set"
    );
}

#[test]
fn a_git_revision_is_rendered_too_and_a_copy_for_another_cluster_is_no_update() {
    if !installed(&["git", "kustomize"]) {
        return;
    }
    let project = project();
    let overlay = |name: &str, zone: &str| {
        let patch = format!(
            "patches:\n- target: {{kind: Widget}}\n  patch: |\n    - {{op: add, path: /spec/zone, value: {zone}}}"
        );
        project.write(&format!("repo/{name}/kustomization.yaml"), format!("resources: [../base]\n{patch}"));
    };
    project.write("repo/base/kustomization.yaml", "resources: [widget.yaml]");
    project.write("repo/base/widget.yaml", object("Widget", "spec: {size: 1}"));
    project.write("repo/loose/a.yaml", pod(""));
    overlay("dev", "a");
    overlay("prod", "b");
    tag(&project, "repo", "v1");
    overlay("staging", "c");
    project.write("repo/other/a.yaml", pod("restartPolicy: Never"));
    let command = "vet repo --against sources --render --base v1";
    project.ok(command);
    overlay("prod", "a");
    std::fs::remove_file(project.path("repo/loose/a.yaml")).unwrap();
    assert_has!(
        project.run(command).out,
        r#"got "a", was "b""#,
        "repo/prod/kustomization.yaml:5",
        "repo/other/a.yaml:2",
        "2 errors"
    );
    assert_has!(git(&project, "repo", "status --short"), "M prod/kustomization.yaml");
    assert_has!(project.error("vet repo --against sources --base v2"), "--base v2: is no file, and git says", "fetch");
}

#[test]
fn pod_security_follows_the_namespace_or_else_the_flag() {
    let project = project();
    let namespace = |label: &str| {
        format!(
            "{{apiVersion: v1, kind: Namespace, metadata: {{name: shop, labels: {{pod-security.kubernetes.io/{label}}}}}}}\n"
        )
    };
    let shared = pod("hostPID: true");
    assert_eq!(vet(&project, &shared, "").0, 0);
    assert_has!(
        vet(&project, &shared, "--pod-security baseline").1,
        "error: spec.hostPID: must not be true at the level baseline"
    );
    assert_has!(
        vet(&project, &(namespace("warn: baseline") + &shared), "--pod-security restricted").1,
        "0 errors, 1 warning"
    );
    project.write("cluster.yaml", namespace("enforce: restricted"));
    assert_has!(
        vet(&project, &pod(""), "--context cluster.yaml").1,
        "allowPrivilegeEscalation: must be false",
        "Vetted 1 object"
    );
}

#[test]
fn a_policy_sees_defaults_and_parameters_and_what_it_cannot_see_is_not_judged() {
    let project = project();
    let run = |spec: &str, binding: &str, more: &str, text: &str| {
        project.write("cluster.yaml", policy(spec, binding) + more);
        vet(&project, text, "--context cluster.yaml")
    };
    let pulls = "variables: [{name: all, expression: 'object.spec.containers.map(c, c.imagePullPolicy)'}], \
        validations: [{expression: \"variables.all == ['Always']\", messageExpression: \"'pulls ' + variables.all[0]\"}]";
    assert_has!(
        run(pulls, "", "", &pod("")).1,
        "breaks the policy rules: pulls IfNotPresent",
        "policy:Pod~rules@shop/a"
    );
    let capped = "paramKind: {apiVersion: example.com/v1, kind: Widget}, validations: [{expression: object.spec.size <= params.spec.size}]";
    let (reference, limit) = (
        "paramRef: {name: limit, parameterNotFoundAction: Deny}",
        object("Widget", "spec: {size: 3}").replace("name: a", "name: limit"),
    );
    assert_has!(
        run(capped, reference, "", &(limit + &object("Widget", "spec: {size: 4}"))).1,
        "spec.size: breaks the policy",
        "1 error"
    );
    assert_has!(
        run(capped, reference, "", &object("Widget", "spec: {size: 1}")).1,
        "demands a Widget that is not among the files"
    );
    for (expression, binding, words) in [
        ("request.userInfo.username == 'a'", "", "who makes the request"),
        ("authorizer.group('').resource('pods').check('get').allowed()", "", "asks the authorizer"),
        ("false", "matchResources: {namespaceSelector: {matchLabels: {a: b}}}", "its namespace is not among the files"),
        ("request.userInfo.username == 'a' || object.kind == 'Pod'", "", "0 warnings\n"),
    ] {
        let (code, said) = run(&format!("validations: [{{expression: \"{expression}\"}}]"), binding, "", &pod(""));
        assert!(code == 0 && said.contains(words) && said.contains("Not judged") != words.starts_with('0'), "{said}");
    }
    let webhook = "---\n{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, \
        webhooks: [{name: gate.example.com, rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}";
    assert_has!(run("", "", webhook, &pod("")).1, "the webhook gate.example.com will see it");
}

#[test]
fn a_crd_is_judged_without_any_source() {
    let project = Project::new();
    let with_rule = |rule: &str| json!({"type": "array", "items": {"type": "string"}, "x-kubernetes-validations": [{"rule": rule}]});
    let said = |spec: Value| project.pipe("vet -", crd("Widget", &spec).to_string().as_bytes()).out;
    assert_has!(said(with_rule("size(self) < 9")), "0 errors");
    assert_has!(said(with_rule("self.all(a, a.matches('^[a-z]+$'))")), "may cost over 100 times", "add maxItems");
    assert_has!(said(with_rule("self[0] > 1")), "does not compile: > does not apply to (string, int)");
    assert_has!(said(json!({"properties": {}})), "properties.spec.type: must be set");
    assert_has!(said(json!({"type": "integer", "minimum": 2, "default": 1})), "spec.default: must be at least 2");
    let unserved = crd("Widget", &json!({"type": "object"})).to_string().replace("\"served\":true,", "");
    let text =
        format!("{unserved}\n---\n{}\n{}", crd("Other", &json!({"type": "object"})), object("Widget", "spec: {}"));
    assert_has!(project.pipe("vet -", text.as_bytes()).out, "no source has Widget");
}

#[test]
fn what_only_apply_refuses_is_a_warning() {
    let project = project();
    let twice = object("Pod", "spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}");
    assert_has!(
        vet(&project, &twice, "").1,
        "warning: spec.containers[0].env[1]: has the name of an earlier item",
        "0 errors"
    );
    assert_has!(
        vet(&project, &object("Widget", &format!("spec: {{zone: {}}}", "a".repeat(270_000))), "").1,
        "--server-side",
        "0 errors"
    );
}

#[test]
fn a_variable_excuses_only_a_failure_that_depends_on_it() {
    let project = project();
    let rule = "self.items.all(item, item.name in self.names)";
    let spec = format!(
        "{{type: object, x-kubernetes-validations: [{{rule: '{rule}', message: names no item}}], properties: {{
          names: {{type: array, items: {{type: string}}}},
          items: {{type: array, items: {{type: object, properties: {{name: {{type: string}}, value: {{type: string}}}}}}}}}}}}"
    );
    project.write("sources/crd.json", crd("Widget", &yaml(&spec)).to_string());
    let check = "validations: [{expression: \"request.operation != 'CREATE' || object.spec.items.all(i, i.name in ['a', 'b'])\"}]";
    project.write("cluster.yaml", policy(check, ""));
    let report = |names: &str, items: &str| {
        let widget = object("Widget", &format!("spec: {{names: [{names}], items: [{items}]}}"));
        vet(&project, &widget.replace("name: a, namespace", "name: '${APP}', namespace"), "--context cluster.yaml").1
    };
    assert_has!(report("a", "{name: a, value: '${HOME}'}"), "0 errors");
    assert_has!(report("a", "{name: b, value: '${HOME}'}"), "spec: names no item", "1 error");
    assert_has!(report("a", "{name: '${NAME}'}, {name: b}"), "spec: names no item", "1 error");
    assert_has!(report("'${NAME}'", "{name: b}"), "Widget spec: it holds a variable", "0 errors");
    assert_has!(report("root", "{name: root, value: '${HOME}'}"), "breaks the policy", "1 error");
    assert_has!(
        report("'${NAME}'", "{name: '${NAME}'}"),
        "it reads a value that is encrypted or holds a variable",
        "0 errors"
    );
}
