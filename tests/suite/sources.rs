//! Every kind of source, and files as people really save them.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use serde_json::json;

use crate::{
    assert_has,
    harness::{PROGRAM, Project, SHOP, crd, finish, http, widget, yaml},
};

const WIDGET: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size:
                <<: &count {type: integer, minimum: 1}
                description: >-
                  Größe
  - {name: v0, served: no}
";

pub fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        builder.append_data(&mut header, path, *contents).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn however_a_crd_is_saved_it_gives_the_same_module() {
    let project = Project::new();
    project.write("clean.json", widget().to_string());
    project.ok("generate clean.json --out clean");
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{WIDGET}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let forms: [(&str, Vec<u8>); 8] = [
        ("crlf.yaml", WIDGET.replace('\n', "\r\n").into()),
        ("bom.json", format!("\u{feff}{:#}", widget()).into()),
        ("powershell.yaml", utf16(u16::to_le_bytes)),
        ("big-endian.yaml", utf16(u16::to_be_bytes)),
        ("Überall und nirgends.YML", WIDGET.into()),
        ("no-extension", WIDGET.into()),
        ("bundle.yaml", format!("---\n# Empty.\n---\nkind: Namespace\n---{WIDGET}---{WIDGET}...\n").into()),
        ("list.json", json!({"apiVersion": "v1", "kind": "List", "items": [widget()]}).to_string().into()),
    ];
    for (name, contents) in &forms {
        project.write(&format!("in/sub/{name}"), contents);
        let run = finish(project.command(PROGRAM).args(["generate", &format!("in/sub/{name}"), "--out", "m"]), b"");
        assert_eq!((run.code, project.files("m")), (0, project.files("clean")), "{name}: {}", run.err);
        assert_eq!(project.pipe("generate - --out clean --check", contents).code, 0, "{name}");
    }
    project.write("in/README.md", "# Not: [a spec");
    project.ok("generate in --out clean --check");
}

#[test]
fn a_list_is_read_item_by_item_or_else_whole() {
    let project = Project::new();
    let item = |text: &str| format!("- {}\n", text.trim().replace('\n', "\n  "));
    let gadget = WIDGET.replace("Widget", "Gadget");
    let list = |second: &str| format!("apiVersion: v1\nitems:\n{}{}kind: List\n", item(WIDGET), item(second));
    project.write("bundle.yaml", format!("{WIDGET}---{gadget}"));
    project.ok("generate bundle.yaml --out m");
    let forms = [
        list(&gadget),
        list(&gadget).replace('\n', "\r\n"),
        list(&gadget).replace("\n ", "\n   ").replace("\n- ", "\n  - "),
        list(&gadget.replace("&count {type: integer, minimum: 1}", "*count")),
    ];
    for form in forms {
        assert_eq!(project.pipe("generate - --out m --check", form.as_bytes()).code, 0, "{form}");
    }
    project.write("list.yaml", list(&WIDGET.replace("minimum: 1", "minimum: 2")));
    assert_has!(project.error("generate list.yaml"), "list.yaml:3", "list.yaml:25");
}

#[test]
fn a_v1beta1_crd_keeps_unknown_fields() {
    let validation = yaml("{openAPIV3Schema: {properties: {spec: {properties: {size: {type: integer, minimum: 1}}}}}}");
    let spec = json!({"group": "example.com", "version": "v1", "names": {"kind": "Old"}, "validation": validation});
    let project = Project::with_module(
        json!({"apiVersion": "apiextensions.k8s.io/v1beta1", "kind": "CustomResourceDefinition", "spec": spec}),
        "",
    );
    assert!(project.kcl("import m.example_com.v1\nx = v1.Old {spec = {size = 1, other = 2}}").is_ok());
    assert!(project.kcl("import m.example_com.v1\nx = v1.Old {spec.size = 0}").is_err());
}

#[test]
fn two_different_definitions_of_a_kind_name_both_places() {
    let project = Project::new();
    project.write("a.yaml", WIDGET);
    project.write("b.yaml", WIDGET.replace("minimum: 1", "minimum: 2"));
    assert_has!(project.error("generate a.yaml b.yaml"), "a.yaml", "b.yaml", "example.com/v1/Widget");
    project.write("a.yaml", widget().to_string());
    project.write("b.yaml", widget().to_string().replace("Cluster", "Namespaced"));
    assert_has!(project.error("generate a.yaml b.yaml"), "a.yaml", "b.yaml", "example.com/v1/Widget");
}

#[test]
fn a_chart_gives_its_crds_name_and_version_as_a_folder_or_an_archive() {
    let gadget = crd("Gadget", &json!({"type": "object"})).to_string();
    let subchart = archive(&[("sub/Chart.yaml", b"name: sub"), ("sub/crds/gadget.json", gadget.as_bytes())]);
    let files: [(&str, &[u8]); 4] = [
        ("chart/Chart.yaml", b"name: my-operator\nversion: 9.0.0\nappVersion: v1.2.3"),
        ("chart/crds/widget.yaml", WIDGET.as_bytes()),
        ("chart/templates/pod.yaml", b"kind: Pod\n{{- if .Values.x }}"),
        ("chart/charts/sub-1.0.0.tgz", &subchart),
    ];
    let project = Project::new();
    files.iter().for_each(|(path, contents)| project.write(path, contents));
    project.write("chart.tgz", archive(&files));
    assert_has!(project.ok("generate chart").out, "my-operator 1.2.3", "2 kinds", "import my_operator.");
    project.ok("generate chart.tgz --check");

    let mut project = project;
    project.environment.insert("PATH", "without helm".into());
    project.write("chart/templates/crd.yaml", format!("{{{{- if .Values.crds }}}}{WIDGET}{{{{- end }}}}"));
    assert_has!(
        project.ok("generate chart").err,
        "warning: ",
        "helm template --include-crds",
        "| kcl-export generate -"
    );
    project.error("generate chart --strict");
}

#[test]
fn references_reach_neighbouring_files() {
    let project = Project::new();
    project.write(
        "api/main.yaml",
        "openapi: 3.0.0\ncomponents: {schemas: {A: {properties: {b: {$ref: 'parts/b.yaml#/B'}}}}}",
    );
    project.write("api/parts/b.yaml", "B: {properties: {size: {type: integer, maximum: 1}}}");
    project.ok("generate api/main.yaml --name m --out m");
    project.write("api/parts/unused.yaml", "{type: object, properties: {a: {}}}");
    project.ok("generate api --name m --out m --check");
    assert_has!(project.kcl("import m\nx = m.A {b.size = 2}").unwrap_err(), "size: must be at most 1");
}

#[test]
fn placeholder_defaults_of_kubernetes_openapi_3_are_no_defaults() {
    let spec = "
openapi: 3.0.0
info: {title: Kubernetes}
components:
  schemas:
    io.k8s.api.core.v1.Port:
      required: [port]
      properties: {port: {type: integer, default: 0}, name: {type: string, default: ''}, via: {type: string, default: TCP, enum: [TCP, UDP]}}
";
    let project = Project::with_module(spec, "");
    assert_eq!(
        project.kcl("import m.api.core.v1\nx = v1.Port {port = 1}").unwrap()["x"],
        json!({"port": 1, "via": "TCP"})
    );
    assert!(project.kcl("import m.api.core.v1\nx = v1.Port {}").is_err());
}

#[test]
fn urls_are_downloaded_and_failures_say_why() {
    let address = http::serve(|request| match request.path.as_str() {
        "/shop.yaml" => http::response(200, &[], SHOP),
        "/page" => http::response(200, &[], "<!doctype html>"),
        "/slow" => {
            std::thread::sleep(std::time::Duration::from_secs(20));
            Vec::new()
        }
        _ => http::response(404, &[], ""),
    });
    let mut project = Project::new();
    assert_has!(project.ok(&format!("generate http://{address}/shop.yaml")).out, "Generated shop");
    assert_has!(project.error(&format!("generate http://{address}/page")), "web page");
    let missing = project.error(&format!("generate http://user:secret@{address}/gone?token=secret"));
    assert!(missing.contains("404") && !missing.contains("secret"), "{missing}");
    project.environment.insert("KCL_EXPORT_TIMEOUT", "1".into());
    assert_has!(project.error(&format!("generate http://{address}/slow")), "timed out");
}

#[test]
fn a_release_is_downloaded_once_and_supplies_the_version() {
    const SPEC: &str = r#"{"swagger": "2.0", "definitions": {"io.k8s.api.core.v1.Pod": {"properties": {}}}}"#;
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    let address = http::serve(move |request| {
        counter.fetch_add(1, Ordering::SeqCst);
        http::response(if request.path.contains("/v1.36.0/") { 200 } else { 404 }, &[], SPEC)
    });
    let mut project = Project::new();
    project.environment.insert("KCL_EXPORT_K8S_MIRROR", format!("http://{address}"));
    project.environment.insert("KCL_EXPORT_CACHE_DIR", "cache".into());
    for _ in 0..2 {
        assert_has!(project.ok("generate k8s:1.36").out, "Generated k8s 1.36 ");
    }
    assert_eq!(requests.load(Ordering::SeqCst), 1);
    assert_has!(project.error("generate k8s:1.99"), "404");
    // The cache's layout is a promise: later releases read what this one stored.
    project.write("cache/k8s/v1.30.2/swagger.json", SPEC);
    assert_has!(project.ok("generate k8s:1.30.2").out, "Generated k8s 1.30.2 ");
}

/// GitHub rate-limits anonymous downloads, and many servers compress them.
#[test]
fn a_download_is_tried_again_and_may_be_compressed() {
    let requests = AtomicUsize::new(0);
    let address = http::serve(move |_| match requests.fetch_add(1, Ordering::SeqCst) {
        0 => http::response(429, &[("retry-after", "1")], ""),
        1 => Vec::new(),
        _ => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            std::io::Write::write_all(&mut encoder, SHOP.as_bytes()).unwrap();
            http::response(200, &[("content-encoding", "gzip")], encoder.finish().unwrap())
        }
    });
    assert_has!(Project::new().ok(&format!("generate http://{address}/shop.yaml")).out, "Generated shop");
}
