//! How programs reach a module's schemas: by package, by file, and by the names of `kcl import`.

use serde_json::json;

use crate::{
    assert_has,
    harness::{CRDS, Project, crd, widget, yaml},
};

#[test]
fn a_kinds_file_stands_alone_and_loads_only_what_the_kind_reaches() {
    let project =
        Project::with_module(format!("{CRDS}---\n{}", widget()).replace("\"example.com", "\"net.example.com"), "");
    for other in ["tunnel", "widget"] {
        project.write(&format!("m/net_example_com/v1/{other}.k"), "not KCL at all");
    }
    let program = "import m.net_example_com.v1.http_proxy as p\nx = p.HTTPProxyTls {secretRef.name = 'a'}";
    assert_eq!(project.kcl(program).unwrap()["x"], json!({"secretRef": {"name": "a", "key": "tls.crt"}}));
    assert_has!(project.read("m/README.md"), "import m.net_example_com.v1.http_proxy");
}

#[test]
fn an_equal_shape_is_declared_once_and_is_one_type_however_it_is_reached() {
    let project = Project::with_module(CRDS, "");
    assert_eq!(project.files("m").values().filter(|code| code.contains("key?: str")).count(), 1);
    let output = project.kcl(
        "import m.net_example_com.v1
import m.net_example_com.v1.http_proxy
import m.net_example_com.v1.tunnel
schema Preset(v1.TunnelSecretRef):
    key = 'preset'
a = tunnel.Tunnel {spec.secretRef = http_proxy.HTTPProxyTlsSecretRef {name = 'a'}}
b = http_proxy.HTTPProxyTls {secretRef = v1.TunnelSecretRef {name = 'b'}}
c = v1.Tunnel {spec.secretRef = Preset {name = 'c'}}",
    );
    assert_eq!(output.unwrap()["c"]["spec"]["secretRef"]["key"], "preset");
}

#[test]
fn the_kcl_import_layout_has_its_files_and_names_and_our_checks() {
    let project = Project::with_module(CRDS, "--layout kcl-import");
    let program = |port: u8| {
        project.kcl(&format!(
            "import m.v1.net_example_com_v1_http_proxy as p
import m.v1.net_example_com_v1_tunnel as t
a = p.HTTPProxy {{spec.routes = [p.NetExampleComV1HTTPProxySpecRoutesItems0 {{port = {port}}}]}}
b = t.NetExampleComV1TunnelSpecPeersAnon {{mtu = 1}}"
        ))
    };
    assert_eq!(program(80).unwrap()["b"], json!({"mtu": 1}));
    assert_has!(program(0).unwrap_err(), "port: must be at least 1");
}

#[test]
fn in_that_layout_two_groups_can_have_one_kind() {
    let both = format!("{}\n---\n{}", widget(), widget().to_string().replace("example.com", "example.org"));
    let program = "import m.v1\nimport m.v1.example_com_v1_widget as com\nimport m.v1.example_org_v1_widget as org
x = [com.Widget {}.apiVersion, org.Widget {}.apiVersion, v1.ExampleOrgV1Widget {}.apiVersion]";
    let output = Project::with_module(both, "--layout kcl-import").kcl(program).unwrap();
    assert_eq!(output["x"], json!(["example.com/v1", "example.org/v1", "example.org/v1"]));
}

#[test]
fn groups_that_make_one_identifier_part_only_if_a_kind_is_in_both() {
    let of = |group: &str, kind| crd(kind, &json!({"type": "string"})).to_string().replace("example.com", group);
    let packages = |crds: [String; 2]| {
        let files = Project::with_module(crds.join("\n---\n"), "--no-docs").files("m").into_keys();
        files.filter(|path| path.starts_with("a_")).collect::<Vec<_>>()
    };
    assert_eq!(packages([of("a-b.io", "One"), of("a.b.io", "Two")]), ["a_b_io/v1/one.k", "a_b_io/v1/two.k"]);
    let parted = packages([of("a-b.io", "One"), of("a.b.io", "One")]);
    assert!(parted[0] == "a_b_io/v1/one.k" && parted[1].starts_with("a_b_io_"), "{parted:?}");
}

#[test]
fn an_alias_does_not_hide_an_attribute_or_a_key_of_its_name() {
    let spec = "definitions:
  port: {type: integer, maximum: 9}
  owner: {properties: {port: {$ref: '#/definitions/port'}, tags: {type: object, default: {port: 1}}}}
  Repo: {properties: {owner: {$ref: '#/definitions/owner', not: {required: [port]}}}}";
    let project = Project::with_module(spec, "--strict");
    let objects = [
        ("m.owner", "{port: 9}"),
        ("m.owner", "{port: 10}"),
        ("m.Repo", "{owner: {}}"),
        ("m.Repo", "{owner: {port: 1}}"),
    ];
    let verdicts = project.verdicts(&objects.map(|(schema, object)| (schema.to_owned(), yaml(object))));
    assert_eq!(verdicts[0], Ok(yaml("{port: 9, tags: {port: 1}}")));
    assert_eq!(verdicts.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true, false]);
}
