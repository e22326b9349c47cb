//! What a generated module holds, and where.

use serde_json::json;

use crate::{
    assert_has,
    harness::{COMPILERS, Project, SHOP, crd, widget, yaml},
};

const UPSTREAM: &str = r##"
swagger: "2.0"
info: {title: Kubernetes, version: unversioned}
definitions:
  io.k8s.api.apps.v1.Deployment:
    x-kubernetes-group-version-kind: [{group: apps, version: v1, kind: Deployment}]
    required: [status]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      pod: {$ref: "#/definitions/io.k8s.api.core.v1.PodIP"}
      status: {type: string, default: new}
  io.k8s.api.core.v1.PodIP:
    properties:
      limits: {additionalProperties: {$ref: "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"}}
      ports: {type: array, items: {type: integer}, x-kubernetes-list-type: set}
      raw: {$ref: "#/definitions/io.k8s.apimachinery.pkg.runtime.RawExtension"}
  io.k8s.apimachinery.pkg.api.resource.Quantity: {type: string}
  io.k8s.apimachinery.pkg.runtime.RawExtension: {type: object}
  io.k8s.kubernetes.pkg.api.v1.PodIP: {description: Deprecated., $ref: "#/definitions/io.k8s.api.core.v1.PodIP"}
"##;

fn code_files(project: &Project) -> Vec<String> {
    project.files("m").into_keys().filter(|path| path.ends_with(".k")).collect()
}

#[test]
fn the_example_gives_a_module_that_the_example_program_runs_on() {
    let project = Project::new();
    project.write("shop.yaml", SHOP);
    assert_has!(project.ok("generate shop.yaml").out, "Generated shop 1.0.0 in out/shop", "import shop.");
    let module = format!("shop={}", project.path("out/shop").display());
    project.write("main.k", include_str!("../../examples/order.k"));
    let line = json!({"article": "AB-12", "quantity": 1, "price": {"cents": 995, "currency": "EUR"}});
    let order = json!({"customer": "ACME", "shipping": "standard", "lines": [line]});
    assert_eq!(project.compiler(&["run", "main.k", &module]).unwrap()["order"], order);

    let readme = project.read("out/shop/README.md");
    project.write("main.k", readme.split("```").nth(1).unwrap().trim_start_matches("kcl"));
    assert!(project.compiler(&["run", "main.k", &module]).unwrap()["example"].is_object());
    assert_has!(project.read("out/shop/docs/sales/v1.md"), "[`Money`](../../docs/common.md#money)");
}

#[test]
fn imports_work_as_the_root_and_under_another_name() {
    let project = Project::with_module(SHOP, "");
    let program = |import: &str| format!("import {import}\nx = v1.Line {{article = 'AB-1', price.cents = 1}}");
    project.write("m/main.k", program("sales.v1"));
    assert_eq!(project.compiler(&["run", "m/main.k"]).unwrap()["x"]["price"]["currency"], "EUR");
    project.write("main.k", program("other.sales.v1"));
    let renamed = format!("other={}", project.path("m").display());
    assert_eq!(project.compiler(&["run", "main.k", &renamed]).unwrap()["x"]["price"]["currency"], "EUR");
}

#[test]
fn upstream_swagger_is_placed_and_typed_as_a_cluster_takes_it() {
    let project = Project::with_module(UPSTREAM, "");
    assert_eq!(
        code_files(&project),
        [
            "api/apps/v1/deployment.k",
            "api/core/v1/pod_ip.k",
            "rules/api_apps_v1/rules.k",
            "rules/api_core_v1/rules.k",
            "support/support.k"
        ]
    );
    let program = |body: &str| project.kcl(&format!("import m.api.apps.v1\nx = v1.Deployment {{{body}}}"));
    let pod = json!({"limits": {"a": 1, "b": 0.5, "c": "2Gi"}, "ports": [1, 1], "raw": {"apiVersion": "apps/v1", "kind": "Deployment"}});
    let output =
        program("pod = {limits = {a = 1, b = 0.5, c = '2Gi'}, ports = [1, 1], raw = v1.Deployment {}}").unwrap();
    assert_eq!(output["x"], json!({"apiVersion": "apps/v1", "kind": "Deployment", "pod": pod}));
    assert_has!(program("pod.limits.memory = '512MB'").unwrap_err(), "must be a quantity");
    assert_has!(program("kind = 'Pod'").unwrap_err(), "Deployment");

    let run = project.ok("generate spec.yaml --omit-status");
    assert_has!(run.err, "0.1.0");
    assert!(!project.read("out/k8s/api/apps/v1/deployment.k").contains("status"));
}

#[test]
fn cycles_keywords_and_reserved_names_compile_at_their_stated_addresses() {
    let definition = |package: &str, name: &str, next: &str| {
        let stated = json!({"type": name, "import": {"package": format!("root.{package}")}});
        json!({"x-kcl-type": stated, "properties": {"next": {"$ref": format!("#/definitions/{next}")}, "n": {"type": "integer", "minimum": 1}}})
    };
    let definitions = json!({
        "A": definition("type.v1.load_test", "Node", "B"),
        "B": definition("net.b", "Node", "C"),
        "C": definition("c", "WireProtocol", "D"),
        "D": definition("shared.d", "schema", "A"),
    });
    let project = Project::with_module(json!({"definitions": definitions}), "");
    let program = |n: u8| {
        let imports = "import m\nimport m.type.v1\nimport m.net as wire\nimport m.shared";
        project.kcl(&format!("{imports}\nx = v1.Node {{next = wire.Node {{next = m.WireProtocol {{next = shared.schema_ {{next.n = {n}}}}}}}}}"))
    };
    assert_eq!(program(1).unwrap()["x"]["next"]["next"]["next"]["next"]["n"], 1);
    assert_has!(program(0).unwrap_err(), "n: must be at least 1");
}

#[test]
fn descriptions_reach_editors_and_stay_text() {
    let text = "Quotes \"\"\" and ${code}\\\nNote\n----\n<script>|x";
    let properties =
        json!({"type": {"type": "string", "description": text}, "last": {"type": "string", "description": "The end."}});
    let project =
        Project::with_module(json!({"definitions": {"T": {"description": text, "properties": properties}}}), "");
    let hover = project.compiler(&["hover", "m"]).unwrap();
    assert_has!(hover["T"]["type"].as_str().unwrap(), "${code}", "<script>|x");
    assert_eq!(hover["T"]["last"], "The end.");
    assert_has!(project.read("m/docs/module-root.md"), r"&lt;script&gt;\|x");
}

#[test]
fn x_order_and_x_kcl_name_are_honoured() {
    let spec =
        "definitions: {a.b.Old: {x-kcl-name: New, properties: {p: {x-order: 2}, q: {x-order: 1, x-kcl-name: r}}}}";
    assert_has!(Project::with_module(spec, "").read("m/b/new.k"), "schema New:", "    r?: any\n    p?: any");
}

#[test]
fn defaults_apply_only_to_absent_attributes() {
    let spec = r##"
definitions:
  T:
    required: [list]
    additionalProperties: {type: string}
    properties:
      list: {type: array, items: {type: integer}, default: [1, 2, 3]}
      wrong: {type: integer, default: five}
      again: {$ref: "#/definitions/T", default: {}}
"##;
    let project = Project::with_module(spec, "");
    let output = project.kcl("import m\na = m.T {}\nb = m.T {list: [9], other = 'x'}").unwrap();
    assert_eq!(output, json!({"a": {"list": [1, 2, 3]}, "b": {"list": [9], "other": "x"}}));
    assert_has!(project.ok("generate spec.yaml -v").err, "T.wrong: default", "T.again: default");
}

#[test]
fn openapi_3_composition_and_unions() {
    let spec = r##"
openapi: 3.1.0
components:
  schemas:
    Cat: {type: object, required: [lives], properties: {lives: {type: integer, exclusiveMaximum: 10}}}
    Dog: {type: object, required: [bark], properties: {bark: {const: loud}}}
    Pets: {type: array, items: {$ref: "#/components/schemas/Cat"}}
    Home:
      allOf: [{$ref: "#/components/schemas/Dog"}]
      properties:
        pet: {oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]}
        next: {anyOf: [{$ref: "#/components/schemas/Home"}, {type: boolean}]}
        tags: {type: [object, "null"], additionalProperties: {type: string}, propertyNames: {maxLength: 2}}
"##;
    let project = Project::with_module(spec, "--strict");
    let objects = [
        ("{bark: loud, pet: {lives: 9}, tags: {ab: c}, next: {bark: loud, next: true}}", true),
        ("{bark: loud, pet: {bark: loud}, tags: null}", true),
        ("{pet: {lives: 9}}", false),
        ("{bark: loud, pet: {lives: 10}}", false),
        ("{bark: loud, pet: {lives: 1, bark: loud}}", false),
        ("{bark: loud, tags: {abc: d}}", false),
        ("{bark: loud, next: {bark: loud, unknown: 1}}", false),
    ];
    let verdicts = project.verdicts(&objects.map(|(object, _)| ("m.Home".to_owned(), yaml(object))));
    assert_eq!(verdicts.iter().map(Result::is_ok).collect::<Vec<_>>(), objects.map(|(_, valid)| valid), "{verdicts:?}");
    assert_eq!(project.kcl("import m\nx: m.Pets = [{lives = 1}]").unwrap()["x"][0]["lives"], 1);
}

#[test]
fn equal_shapes_are_one_schema_and_keep_every_name_and_description() {
    let shape =
        |about: &str| json!({"type": "object", "description": about, "properties": {"key": {"type": "string"}}});
    let spec = json!({"type": "object", "properties": {"secret": shape("A secret."), "volumes": {"type": "array", "items": shape("A volume.")}}});
    let project = Project::with_module(crd("Widget", &spec), "");
    let code = project.read("m/example_com/v1/widget.k");
    assert_has!(code, "schema WidgetSecret:", "\nWidgetVolume = WidgetSecret", "A secret.", "A volume.");
    let output =
        project.kcl("import m.example_com.v1\nx = v1.Widget {spec.volumes = [v1.WidgetVolume {key = 'k'}]}").unwrap();
    assert_eq!(output["x"]["spec"]["volumes"][0]["key"], "k");
}

#[test]
fn the_version_layout_names_a_clash_and_filters_resolve_it() {
    let project = Project::new();
    project.write("in/a.json", widget().to_string());
    project.write("in/b.json", widget().to_string().replace("example.com", "example.org"));
    assert_has!(
        project.error("generate in --layout version"),
        "example.com/v1/Widget",
        "example.org/v1/Widget",
        "--layout group"
    );
    project.ok("generate in --layout version --exclude example.org/* --out m");
    assert_has!(project.read("m/v1/widget.k"), "\"example.com/v1\"");
    assert_has!(project.error("generate in --include Gadget"), "leave nothing", "example.com/v1/Widget");
}

#[test]
fn object_meta_can_come_from_the_k8s_module() {
    let project = Project::with_module(widget(), "--k8s-dependency oci://registry.example/kcl/k8s:1.36");
    assert_has!(project.read("m/kcl.mod"), r#"k8s = { oci = "oci://registry.example/kcl/k8s", tag = "1.36" }"#);
    assert_eq!(
        code_files(&project),
        ["example_com/v1/widget.k", "rules/example_com_v1/widget/rules.k", "support/support.k"]
    );
    project.write(
        "k8s.yaml",
        "definitions: {io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta: {properties: {theirs: {type: string}, name: {type: string}, generateName: {type: string}}}}",
    );
    project.ok("generate k8s.yaml --name k8s --out k8s");
    project.write("app/main.k", "import m.example_com.v1\nx = v1.Widget {metadata.theirs = 'yes'}");
    let modules = ["m", "k8s"].map(|name| format!("{name}={}", project.path(name).display()));
    assert_eq!(
        project.compiler(&["run", "app/main.k", &modules[0], &modules[1]]).unwrap()["x"]["metadata"]["theirs"],
        "yes"
    );
}

#[test]
fn what_kcl_cannot_express_is_counted_listed_documented_and_fatal_if_strict() {
    let spec = "definitions: {io.k8s.T: {properties: {x-y: {type: integer, minimum: 1}, p: {type: string, pattern: '(?=a)'}}}}";
    let project = Project::with_module(spec, "");
    assert_has!(project.ok("generate spec.yaml").out, "2 constraints not enforced");
    assert_has!(project.ok("generate spec.yaml -v").err, "T.x-y: minimum", "T.p: pattern");
    assert_has!(project.read("m/t.k"), "Not enforced here: minimum on x-y");
    assert_has!(project.error("generate spec.yaml --strict --out strict"), "2 constraints");
    assert!(!project.path("strict").exists());
}

#[test]
fn checks_can_be_left_out() {
    let program = "import m.example_com.v1\nx = v1.Widget {spec.size = 0}";
    assert!(Project::with_module(widget(), "--checks none").kcl(program).is_ok());
    assert!(Project::with_module(widget(), "--checks schema").kcl(program).is_err());
}

#[test]
fn templates_can_be_replaced() {
    let project = Project::with_module(SHOP, "");
    project.write("mine/README.md.tera", "{{ name }}:{% for package in packages %} {{ package.import }}{% endfor %}");
    project.ok("generate spec.yaml --name m --out m --templates mine");
    assert_eq!(project.read("m/README.md"), "m: m.common m.sales.v1");
    project.write("mine/README.md.tera", "{{ nonsense }}");
    assert_has!(project.error("generate spec.yaml --out m --templates mine"), "README.md.tera", "nonsense");
    project.ok("generate spec.yaml --name m --out m");
}

#[test]
fn bad_input_says_where_and_what_and_leaves_the_output_alone() {
    let project = Project::with_module(SHOP, "");
    let before = project.files("m");
    let twice = "{properties: {}, x-kcl-type: {type: T, import: {package: a.b}}}";
    for (spec, says) in [
        ("", "is empty"),
        ("{\"definitions\": {\n  \"A\": ]", "line 2"),
        ("definitions: {A: {properties: {b: {$ref: '#/definitions/B'}}}}", "#/definitions/A/properties/b"),
        ("definitions: {A: {properties: {}, x-kcl-type: {type: A}}}", "import.package"),
        (
            "definitions: {A: {properties: {}, x-kcl-type: {type: A, import: {package: a.b, alias: ../../x}}}}",
            "is a path",
        ),
        (&format!("definitions: {{A: {twice}, B: {twice}}}"), "and so would A"),
        ("definitions: {A: {$ref: '#/definitions/B'}, B: {$ref: '#/definitions/A'}}", "cycle"),
        ("definitions: {A: {properties: {b: {minimum: few}}}}", "b/minimum"),
        ("kind: Pod", "Pod (1)"),
    ] {
        project.write("bad.yaml", spec);
        assert_has!(project.error("generate bad.yaml --out m"), "bad.yaml", says);
    }
    assert_has!(project.error("generate spec.yaml --name sales --out m"), "folders");
    assert_has!(project.error("generate spec.yaml --module-version latest --out m"), "latest");
    assert_eq!(project.files("m"), before);
}

#[test]
fn no_name_places_a_file_outside_the_module() {
    let mut spec = widget();
    (spec["spec"]["group"], spec["spec"]["names"]["kind"]) = (json!("../.."), json!("/../x"));
    let project = Project::with_module(spec, "");
    assert!(project.files("").keys().all(|path| path.starts_with("m/") || path == "spec.yaml"));
}

#[test]
fn rules_that_cannot_be_enforced_are_counted_and_documented() {
    let rules = ["self.a != 'x'", "self.a.matches(self.a)", "self.a == oldSelf.a"].map(|rule| json!({"rule": rule}));
    let spec = json!({"type": "object", "properties": {"a": {"type": "string"}}, "x-kubernetes-validations": rules});
    let project = Project::with_module(crd("Ruled", &spec), "");
    let run = project.ok("generate spec.yaml --name m --out m --verbose");
    assert_has!(run.out, "1 of 2 CEL rules enforced, besides 1 that only an update can break");
    assert_has!(run.err, "self.a.matches(self.a)", "not a constant");
    assert_has!(project.read("m/rules/example_com_v1/ruled/rules.k"), "# self.a != 'x'");
    assert_has!(
        project.read("m/example_com/v1/ruled.k"),
        "Not enforced here: the rule self.a.matches(self.a)",
        "On an update, the server also checks the rule self.a == oldSelf.a",
    );
    project.error("generate spec.yaml --strict");

    let run = |a: &str| project.kcl(&format!("import m.example_com.v1\nr = v1.Ruled {{spec.a = '{a}'}}"));
    assert_eq!(run("(").unwrap()["r"]["spec"]["a"], "(");
    assert_has!(run("x").unwrap_err(), "failed rule: self.a != 'x'");
    project.ok("generate spec.yaml --name m --out m --checks schema --strict");
    assert_eq!(run("x").unwrap()["r"]["spec"]["a"], "x");
}

#[test]
fn an_int32_has_32_bits_outside_crds() {
    let int32 = json!({"type": "integer", "format": "int32"});
    let fields = json!({"one": int32, "many": {"type": "array", "items": int32}});
    let project = Project::with_module(json!({"definitions": {"m.v1.Count": {"properties": fields}}}), "");
    let objects = ["{}", "{one: 0, many: [-2147483648, 2147483647]}", "{one: 2147483648}", "{many: [-2147483649]}"];
    let verdicts = project.verdicts(&objects.map(|object| ("m.v1.Count".to_owned(), yaml(object))));
    let refused: Vec<_> = verdicts.iter().map(|one| one.as_ref().err().map(|why| why.contains("32 bits"))).collect();
    assert_eq!(refused, [None, None, Some(true), Some(true)]);
}

#[test]
fn list_and_object_defaults_leave_no_trace_and_yield_to_every_way_of_writing() {
    let fields = "{l: {type: array, items: {type: integer}, default: [1, 2]}, k: {type: integer},
        o: {type: object, default: {x: 1}, properties: {x: {type: integer}, z: {type: integer}}}}";
    let project = Project::with_module(crd("Box", &json!({"type": "object", "properties": yaml(fields)})), "");
    let output = project.kcl(
        "import json
import m.example_com.v1
schema Preset(v1.BoxSpec):
    l = [7]
schema Plain(v1.BoxSpec):
    k = 3
encoded = json.decode(json.encode(v1.BoxSpec {}))
keys = [key for key, value in v1.BoxSpec {} if value != Undefined]
added = v1.BoxSpec {l += [9], o.z = 2}
preset = Preset {}
plain = Plain {o.z = 2}
_changed = v1.BoxSpec {l = [5]}
_changed.k = 1
changed = _changed | {o = {z = 2}}
",
    );
    let expected =
        "{encoded: {l: [1, 2], o: {x: 1}}, keys: [l, o], added: {l: [9], o: {z: 2}}, preset: {l: [7], o: {x: 1}},
        plain: {l: [1, 2], k: 3, o: {z: 2}}, changed: {l: [5], k: 1, o: {z: 2}}}";
    assert_eq!(output.unwrap(), yaml(expected));
}

#[test]
fn a_default_does_not_make_kcl_build_what_is_given_twice() {
    let spec = (0..8).fold(
        yaml("{type: object, properties: {n: {type: integer, minimum: 0}}}"),
        |inner, _| json!({"type": "object", "properties": {"l": {"type": "array", "items": inner, "default": [{}]}}}),
    );
    let project = Project::with_module(crd("Deep", &spec), "--nested-checks");
    let file = "m/example_com/v1/deep.k";
    let count = "m/example_com/v1/count";
    let counter =
        format!("import file\n_count = lambda {{\n    file.append({:?}, '.')\n    True\n}}", project.path(count));
    project.write(count, "");
    project.write("m/example_com/v1/counter.k", counter);
    project.write(file, project.read(file).replace("n >= 0 if", "_count() if"));
    let object = (0..8).fold("{n = 1}".to_owned(), |inner, _| format!("{{l = [{inner}]}}"));
    let program = format!("import m.example_com.v1\nx = v1.Deep {{spec = {object}}}");
    project.programs(COMPILERS[0], &[program]).remove(0).unwrap();
    assert_eq!(project.read(count), ".");
}

#[test]
fn omitted_defaults_stay_in_the_docstrings_and_out_of_the_output() {
    let fields =
        "{one: {type: string, enum: [only], default: only}, l: {type: array, items: {type: integer}, default: [1]}}";
    let spec = json!({"type": "object", "required": ["one"], "properties": yaml(fields)});
    let project = Project::with_module(crd("Box", &spec), "--omit-defaults");
    let output = project.kcl("import m.example_com.v1\nx = v1.Box {spec = {}}").unwrap();
    assert_eq!(output["x"], json!({"apiVersion": "example.com/v1", "kind": "Box", "spec": {}}));
    assert_has!(project.read("m/example_com/v1/box.k"), "default is \"only\", optional", "default is [1]");
}

#[test]
fn a_default_that_fails_a_check_is_reported_and_left_out() {
    let spec = "definitions: {T: {properties: {a: {type: string, format: date, default: ''}, b: {type: array,
        items: {type: integer, minimum: 1}, default: [0]}, c: {type: string, pattern: ^a, default: ab}}}}";
    let project = Project::with_module(spec, "");
    assert_eq!(project.kcl("import m\nx = m.T {}").unwrap()["x"], json!({"c": "ab"}));
    assert_has!(project.ok("generate spec.yaml -v").err, "T.a: default: it fails a check", "T.b: default");
}

#[test]
fn a_faulty_crd_stops_the_run_only_if_it_is_wanted() {
    let project = Project::new();
    let (faulty, twin) = (crd("Broken", &json!({"type": "text"})), crd("Widget", &json!({"type": "string"})));
    let bundle = [crd("Fine", &json!({"type": "string"})), faulty, widget(), twin].map(|one| one.to_string());
    project.write("all.yaml", bundle.join("\n---\n"));
    assert_has!(project.error("generate all.yaml"), "\"text\"", "--exclude 'example.com/v1/Broken'");
    assert_has!(
        project.error("generate all.yaml --exclude Broken"),
        "differently",
        "--exclude 'example.com/v1/Widget'"
    );
    for choice in ["--exclude Broken --exclude Widget", "--include Fine"] {
        let run = project.ok(&format!("generate all.yaml --strict --module-version 1.0 {choice}"));
        assert!(run.out.contains("1 kind,") && run.err.is_empty(), "{run:?}");
    }
    project.ok("diff all.yaml all.yaml --include Fine");
}
