//! `--values`, beside the real `helm`.

use serde_json::json;

use crate::{
    assert_has,
    harness::{Project, finish, installed, yaml},
    json_schema::assert_verdicts,
};

const SCHEMA: &str = "
$schema: 'http://json-schema.org/draft-07/schema#'
type: object
required: [image, domain]
properties:
  domain: {type: string}
  replicas: {type: integer, minimum: 1, default: 3}
  image: {$ref: '#/definitions/Image'}
  tls: {type: object, properties: {enabled: {type: boolean}, secret: {type: string}}, if: {properties: {enabled: {const: true}}}, then: {required: [secret]}}
definitions:
  Image: {type: object, required: [name, tag], additionalProperties: false, properties: {name: {type: string}, tag: {type: string}}}
";

fn chart(project: &Project, folder: &str, rest: &str, values: &str, schema: Option<&str>) {
    let name = folder.rsplit('/').next().unwrap();
    project.write(&format!("{folder}/Chart.yaml"), format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n{rest}"));
    project.write(&format!("{folder}/values.yaml"), values);
    schema
        .into_iter()
        .for_each(|schema| project.write(&format!("{folder}/values.schema.json"), yaml(schema).to_string()));
}

fn assert_as_helm(project: &Project, labelled: &[(&str, bool)]) {
    for (values, is_valid) in labelled {
        let helm = finish(project.command("helm").args(["template", "app", "--values", "-"]), values.as_bytes());
        assert_eq!(helm.code == 0, *is_valid, "helm: {values}: {}", helm.err);
    }
    assert_verdicts(project, "Values", "app --values", labelled);
}

#[test]
fn values_get_the_verdict_of_helm() {
    if !installed(&["helm"]) {
        return;
    }
    let project = Project::new();
    let uses = "dependencies: [{name: db, alias: store, version: 1.0.0, condition: store.enabled}]";
    chart(
        &project,
        "app",
        uses,
        "{replicas: 1, image: {name: app, tag: '1'}, tls: {enabled: false}, store: {enabled: false}}",
        Some(SCHEMA),
    );
    chart(
        &project,
        "app/charts/db",
        "",
        "size: 1",
        Some("{type: object, required: [size, password], properties: {size: {type: integer}}}"),
    );
    project.ok("generate app --values --name m --out m --strict");
    project.compiler(&["style", "m"]).unwrap();
    let labelled = [
        ("{domain: a}", true),
        ("{}", false),
        ("{domain: a, image: {tag: '2'}, replicas: null, extra: 1}", true),
        ("{domain: a, image: {tag: null}}", false),
        ("{domain: a, image: {tga: '2'}}", false),
        ("{domain: a, replicas: 0}", false),
        ("{domain: a, tls: {}}", true),
        ("{domain: a, tls: {enabled: true}}", false),
        ("{domain: a, tls: {enabled: true, secret: s}}", true),
        ("{domain: a, store: {size: 2}}", true),
        ("{domain: a, store: {enabled: true}}", false),
        ("{domain: a, store: {enabled: true, password: p}}", true),
        ("{domain: a, store: {enabled: true, password: p, size: big}}", false),
    ];
    assert_as_helm(&project, &labelled);
    assert_eq!(
        project.kcl("import m\nx = m.Values {domain = 'a', image.tag = '2'}").unwrap()["x"],
        json!({"domain": "a", "image": {"tag": "2"}})
    );
}

#[test]
fn a_chart_without_a_schema_gets_inferred_types() {
    let project = Project::new();
    chart(&project, "app", "", "{replicas: 1, debug: false, limits: {cpu: 100m}, labels: {}, hosts: []}", None);
    project.write("kcl-export.toml", "[modules.m]\nsources = ['app']\nvalues = true\nout = 'm'");
    project.ok("sync");
    assert_has!(project.read("m/values.k"), "Inferred from values.yaml", "replicas?: int\n", "debug?: bool\n");
    let labelled = [
        ("{}", true),
        ("{limits: {cpu: 1, gpu: 1}, labels: {a: b}, debug: null, other: 1}", true),
        ("debug: 'yes'", false),
    ];
    assert_verdicts(&project, "Values", "m", &labelled);
    assert_has!(project.error("generate app"), "--values");
}

#[test]
fn two_versions_of_a_chart_are_compared_by_what_a_user_may_give() {
    let project = Project::new();
    chart(&project, "old", "", "{replicas: 1, domain: a, image: {name: app, tag: '1'}}", Some(SCHEMA));
    chart(&project, "new", "", "{replicas: 2, image: {name: app, tag: '1'}}", Some(SCHEMA));
    let run = project.run("diff old new --values --witnesses");
    assert_eq!(run.code, 1);
    assert_has!(run.out, "1 breaking", "domain", "is now required", "now defaults to 2");
}

#[test]
fn what_subcharts_and_defaults_supply_counts_as_in_helm() {
    if !installed(&["helm"]) {
        return;
    }
    let project = Project::new();
    let uses = "dependencies: [{name: db, version: 1.0.0, import-values: [{child: shared, parent: imported}]}, {name: addon, alias: extra, version: 1.0.0, condition: extra.enabled}]";
    let own = "{type: object, required: [db, imported], allOf: [{required: [tag]}], properties: {db: {required: [port]}, imported: {required: [q]},
        host: {type: string, minLength: 1}, labels: {type: object, additionalProperties: {type: string}}}}";
    chart(&project, "app", uses, "{host: '', tag: a, labels: {a: b}, global: {domain: a}}", Some(own));
    let db = "{type: object, required: [global], properties: {global: {required: [domain], properties: {domain: {type: string}}}}}";
    chart(&project, "app/charts/db", "", "{port: 1, shared: {q: 1}}", Some(db));
    chart(
        &project,
        "app/charts/addon",
        "",
        "{enabled: false, password: ''}",
        Some("{type: object, properties: {password: {type: string, minLength: 8}}}"),
    );
    assert_has!(project.ok("generate app --values --name m --out m --verbose").err, "what db requires");
    assert_as_helm(
        &project,
        &[
            ("{host: a}", true),
            ("{}", false),
            ("{host: a, labels: {a: null}, global: {domain: b}}", true),
            ("{host: a, global: {domain: 1}}", false),
            ("{host: a, tag: null}", false),
            ("{host: a, extra: {enabled: false, password: ''}}", true),
            ("{host: a, extra: {enabled: true}}", false),
        ],
    );
    assert_has!(
        project.pipe("vet - --against app --values", b"# Nothing.").out,
        "host: must have at least 1 character"
    );
}

#[test]
fn a_project_tells_the_values_of_two_charts_apart() {
    let project = Project::new();
    for (name, values) in [("a", "debug: false"), ("b", "debug: verbose")] {
        chart(&project, name, "", values, None);
        project.ok(&format!("add {name} --values"));
    }
    assert_has!(project.pipe("vet - --schema Values", b"debug: true").err, "a.Values, b.Values");
    assert_eq!(
        ["a", "b"].map(|name| project.pipe(&format!("vet - --schema {name}.Values"), b"debug: true").code),
        [0, 1]
    );
}
