//! `convert`: what the KCL looks like, where it goes, and what the user is told.

use std::path::Path;

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{CRDS, Project, REPOSITORY, SHOP, crd, files_under, snapshot, yaml},
};

const WORKLOADS: &str = include_str!("../golden/inputs/workloads.yaml");
const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n";
const TUNNEL: &str =
    "{apiVersion: net.example.com/v1, kind: Tunnel, metadata: {name: a}, spec: {password: long enough}}";

/// With the modules `k8s` and `net`.
fn project() -> Project {
    let project = Project::new();
    for (name, spec) in [("k8s", WORKLOADS), ("net", CRDS)] {
        project.write("spec.yaml", spec);
        project.ok(&format!("generate spec.yaml --name {name} --out {name}"));
    }
    project
}

fn names(objects: &[Value]) -> Vec<&str> {
    objects.iter().map(|object| object["metadata"]["name"].as_str().unwrap()).collect()
}

#[test]
fn an_untidy_folder_becomes_the_golden_program() {
    let project = project();
    for (path, text) in files_under(&Path::new(REPOSITORY).join("tests/golden/inputs/manifests")) {
        project.write(&format!("deploy/{path}"), text);
    }
    let run = project.ok("convert deploy --module k8s --module net --out app");
    let files: String = project.files("app").iter().map(|(path, text)| format!("\n==> {path}\n{text}")).collect();
    snapshot("convert.txt", &format!("{}{}{files}", run.err, run.out));

    let objects = project.printed("app", &["k8s", "net"]);
    assert_eq!(names(&objects), ["shop-proxy", "24-7", "tls", "web", "web"]);
    assert_eq!(objects[1]["spec"], json!({"mode": 420, "enabled": true, "serial": 9_007_199_254_740_993_i64}));
    let labels = json!({"app": "web", "app.kubernetes.io/part-of": "shop", "track": "stable"});
    assert_eq!(objects[3]["spec"]["template"]["metadata"]["labels"], labels);

    project.write("one/main.k", project.ok("convert deploy --module k8s --module net").out);
    assert_eq!(project.printed("one", &["k8s", "net"]), objects);
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_code() {
    let (project, text) = (project(), include_str!("../golden/inputs/manifests/web.yaml"));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let [clean, others @ ..] =
        [text.as_bytes(), windows.as_bytes(), &utf16].map(|bytes| project.pipe("convert - --module k8s", bytes).out);
    assert_has!(clean, "# One for each zone");
    others.iter().for_each(|code| assert_eq!(*code, clean));
}

#[test]
fn no_file_is_overwritten_without_force() {
    let project = project();
    project.write("deploy/a.yaml", CONFIG_MAP);
    project.write("app/main.k", "mine = 1\n");
    assert_has!(project.error("convert deploy --module k8s --out app"), "already has main.k", "--force");
    assert_eq!(Vec::from_iter(project.files("app").into_values()), ["mine = 1\n"]);

    project.ok("convert deploy --module k8s --out app --force");
    assert_has!(project.read("app/kcl.mod"), "k8s = { path = \"../k8s\" }");
    assert_eq!(names(&project.printed("app", &["k8s"])), ["web"]);
}

#[test]
fn the_dependencies_in_kcl_mod_lead_to_the_modules() {
    let project = project();
    project.pipe("convert - --module net --out apps/my-app", TUNNEL.as_bytes());
    let printed = project.compiler(&["resolve", project.path("apps/my-app").to_str().unwrap()]).unwrap();
    assert_eq!(printed["kind"], "Tunnel");
}

#[test]
fn files_and_folders_with_names_that_kcl_cannot_take_are_renamed() {
    let project = project();
    let paths = [
        "01-base/a.yaml",
        "_hidden.yaml",
        "a-b.yaml",
        "a_b.yaml",
        "app/a.yaml",
        "import/if/a.yaml",
        "k8s.yaml",
        "k8s/a.yaml",
        "load_test.yaml",
        "main.yaml",
        "manifests/a.yaml",
        "prod/web/a.yaml",
        "staging/web/a.yaml",
        "x y/é.yaml",
    ];
    for (index, path) in paths.iter().enumerate() {
        project.write(&format!("deploy/{path}"), format!("{CONFIG_MAP}data: &d {{index: '{index}'}}"));
    }
    project.ok("convert deploy --module k8s --out app");
    let objects = project.printed("app", &["k8s"]);
    let mut indices =
        Vec::from_iter(objects.iter().map(|one| one["data"]["index"].as_str().unwrap().parse::<usize>().unwrap()));
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..paths.len()));
    assert_has!(project.read("app/main.k"), "import prod.web\n", "import staging.web as staging_web\n");
}

#[test]
fn imports_follow_the_modules_layout() {
    for (flags, import) in [
        ("", "m.net_example_com.v1.tunnel as tunnelv1"),
        ("--layout version", "m.v1.tunnel as tunnelv1"),
        ("--layout kcl-import", "m.v1.net_example_com_v1_tunnel as tunnelv1"),
        ("--compact", "m.net_example_com.v1 as netv1"),
    ] {
        let project = Project::with_module(CRDS, flags);
        project.pipe("convert - --module m --out app", TUNNEL.as_bytes());
        assert_has!(project.read("app/main.k"), format!("import {import}\n"), "v1.Tunnel {");
        assert_eq!(project.printed("app", &["m"]), [yaml(TUNNEL)]);
    }
}

#[test]
fn a_module_without_a_snapshot_still_gives_constructors() {
    let project = project();
    std::fs::remove_file(project.path("net/.kcl-export.api")).unwrap();
    let run = project.pipe("convert - --module net --out app", TUNNEL.as_bytes());
    assert_has!(run.err, "net does not say what it was made from");
    assert_has!(project.read("app/main.k"), "netv1.Tunnel {");
    assert_eq!(project.printed("app", &["net"]), [yaml(TUNNEL)]);
}

#[test]
fn in_a_project_its_modules_are_the_default() {
    let project = Project::new();
    project.write("crds.yaml", CRDS);
    project.write("kcl-export.toml", "[modules.net]\nsources = ['crds.yaml']");
    project.write("a.yaml", TUNNEL);
    assert_has!(project.error("convert a.yaml"), "modules/net", "kcl-export sync");
    project.ok("sync");
    assert_has!(project.ok("convert a.yaml").out, "a_tunnel = tunnelv1.Tunnel {");
}

#[test]
fn a_refused_object_is_reported_as_vet_reports_it_and_is_still_written() {
    let project = project();
    project.write("a.yaml", TUNNEL.replace("password: long enough", "secretRef: {name: ''}, colour: red"));
    let vet = project.run("vet a.yaml --against net");
    assert_has!(vet.out, "spec.colour", "spec.secretRef.name");

    let to_folder = project.run("convert a.yaml --module net --out app");
    assert!(to_folder.code == 1 && to_folder.out.starts_with(&vet.out), "{}", to_folder.out);
    assert_has!(project.read("app/a.k"), "colour = \"red\"");

    let to_pipe = project.run("convert a.yaml --module net");
    assert!(to_pipe.code == 1 && to_pipe.err.ends_with(&vet.out) && to_pipe.out.starts_with("import"));
}

#[test]
fn a_status_that_the_module_lacks_is_a_finding() {
    let project = Project::with_module(CRDS, "--omit-status");
    let proxy = "{apiVersion: net.example.com/v1, kind: HTTPProxy, metadata: {name: a}, status: {}}";
    let run = project.pipe("convert - --module m", proxy.as_bytes());
    assert_has!(run.err, "status: is no known field");
    assert_eq!((run.code, project.pipe("convert - --module m --clean", proxy.as_bytes()).code), (1, 0));
}

#[test]
fn a_document_that_does_not_parse_stops_the_run() {
    let project = project();
    project.write("deploy/a.yaml", CONFIG_MAP);
    project.write("deploy/b.yaml", format!("{CONFIG_MAP}---\nkind: Secret\nstringData: {{key: 'hunter2}}\n"));
    let error = project.error("convert deploy --module k8s --out app");
    assert_has!(error, "b.yaml: line 6");
    assert!(!error.contains("hunter2") && !project.path("app").exists());
    assert_has!(project.error("convert spec.yaml --module deploy"), "has no kcl.mod");
    assert_has!(project.error("convert k8s/.kcl-export.json --module k8s"), "hold no object");
    assert_has!(project.error("convert deploy/a.yaml --module k8s --module ./k8s"), "second module named k8s");
}

#[test]
fn what_is_not_typed_or_not_converted_is_named() {
    let project = project();
    project.write("deploy/crd.yaml", crd("Widget", &json!({"type": "object"})).to_string());
    let objects =
        ["example.com/v1, kind: Widget", "apps/v1beta1, kind: Deployment", "networking.k8s.io/v1, kind: Ingress"];
    project.write(
        "deploy/objects.yaml",
        objects.map(|one| format!("---\n{{apiVersion: {one}, metadata: {{name: a}}}}\n")).concat(),
    );
    project.write("deploy/values.yaml", "replicas: 1");
    project.write("deploy/kustomization.yaml", "patches: [{path: patch.yaml}]");
    project.write("deploy/patch.yaml", CONFIG_MAP);
    assert_has!(
        project.ok("convert deploy --module k8s --out app").err,
        "no module has example.com/v1/Widget, so the code has 1 plain dict for it; make a module from its CRD in deploy/crd.yaml",
        "apps/v1beta1/Deployment, so the code has 1 plain dict for it; the modules have it in apps/v1",
        "Ingress, so the code has 1 plain dict for it; make a module from a release of k8s",
        "left out of deploy/values.yaml",
        "deploy/kustomization.yaml, deploy/patch.yaml had no effect"
    );
    assert_eq!(names(&project.printed("app", &[])), ["widgets.example.com", "a", "a", "a"]);
}

const DEFAULTS: &str = "
type: object
required: [mode]
properties:
  mode: {type: string, default: fast}
  note: {type: string, nullable: true, default: none}
  zones: {type: array, items: {type: string}, default: [a, b, c]}
  weights: {type: object, additionalProperties: {type: integer}, default: {a: 1}}
  retry:
    type: object
    default: {attempts: 3}
    properties: {attempts: {type: integer}, delay: {type: integer}, jitter: {type: boolean, default: true}}
";

fn widget(spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: a}}\nspec: {spec}\n")
}

#[test]
fn a_given_value_is_never_blended_with_a_default() {
    let object = widget("{mode: null, note: null, zones: [z], weights: {z: 9}, retry: {delay: 1}}");
    let project = Project::with_module(crd("Widget", &yaml(DEFAULTS)), "");
    let run = project.pipe("convert - --module m --out app", object.as_bytes());
    assert_has!(run.err, "the module's defaults, such as `mode` in Widget", "--omit-defaults");
    assert_has!(project.read("app/main.k"), "weights.z = 9", "retry.delay = 1");
    let stored = yaml("{mode: fast, note: null, zones: [z], weights: {z: 9}, retry: {delay: 1, jitter: true}}");
    assert_eq!(project.printed("app", &["m"])[0]["spec"], stored);

    let project = Project::with_module(crd("Widget", &yaml(DEFAULTS)), "--omit-defaults");
    let object = widget("{mode: slow, retry: {delay: 1}}");
    assert_eq!(project.pipe("convert - --module m --out app", object.as_bytes()).err, "");
    assert_eq!(project.printed("app", &["m"]), [yaml(&object)]);
}

#[test]
fn clean_drops_what_the_server_added() {
    let stored = "
apiVersion: example.com/v1
kind: Widget
metadata:
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}
  creationTimestamp: '2024-01-01T00:00:00Z'
  generation: 2
  labels: {app: a}
  managedFields: [{manager: kubectl}]
  name: a
  resourceVersion: '7'
  uid: 6f1c
spec: {mode: fast, note: none, zones: [a, b], weights: {a: 1}, retry: {attempts: 3, jitter: true}}
status: {ready: true}
";
    let project = Project::with_module(crd("Widget", &yaml(DEFAULTS)), "--omit-defaults");
    assert_eq!(project.pipe("convert - --module m --out app --clean", stored.as_bytes()).code, 0);
    let mut expected = yaml(&widget("{mode: fast, zones: [a, b]}"));
    expected["metadata"]["labels"] = json!({"app": "a"});
    assert_eq!(project.printed("app", &["m"]), [expected]);
}

#[test]
fn a_document_without_a_kind_takes_the_named_schema() {
    let project = Project::with_module(SHOP, "--omit-defaults");
    let order = "customer: ACME # Pays late\nlines: [{article: AB-12, price: {cents: 995}}]\n";
    project.write("order.yaml", order);
    project.ok("convert order.yaml --module m --schema Order --out app");
    assert_has!(project.read("app/order.k"), "order = salesv1.Order {", "customer = \"ACME\" # Pays late");
    assert_eq!(project.printed("app", &["m"]), [yaml(order)]);

    let schema =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"kind": {"type": "string"}}});
    let project = Project::with_module(schema, "--root-name Values");
    assert_eq!(project.pipe("convert - --module m --out app", b"kind: DaemonSet").code, 0);
    assert_has!(project.read("app/main.k"), "import m\n", "values = m.Values {");
    assert_eq!(project.printed("app", &["m"]), [json!({"kind": "DaemonSet"})]);
}

#[test]
fn objects_that_share_anchors_in_a_list_keep_their_own_kinds() {
    let list = "
apiVersion: v1
kind: List
items:
- &base {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {x: y1}}}
- {<<: *base, kind: Secret, metadata: {name: b}}
- *base
";
    let project = project();
    project.pipe("convert - --module k8s --out app", list.as_bytes());
    assert_has!(project.read("app/main.k"), "corev1.Secret {\n    **_base\n    kind = \"Secret\"");
    assert_eq!(json!(project.printed("app", &["k8s"])), yaml(list)["items"]);
}

#[test]
fn vet_finds_the_objects_in_what_kcl_prints() {
    let project = Project::with_module(CRDS, "");
    let program = "import m.net_example_com.v1\nweb = v1.Tunnel {metadata.name = 'a'}\nitems = [web, web]";
    let run = project.pipe("vet - --against m", project.kcl(program).unwrap().to_string().as_bytes());
    assert_has!(run.out, "Vetted 3 objects");
}
