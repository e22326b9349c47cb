//! JSON Schemas as sources: roots, drafts and references. `tests/cases` has their keywords.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, yaml},
};

/// Holds KCL and `vet` to each label. The module is `m`.
pub fn assert_verdicts(project: &Project, schema: &str, against: &str, labelled: &[(&str, bool)]) {
    let objects = Vec::from_iter(labelled.iter().map(|(text, _)| (format!("m.{schema}"), yaml(text))));
    for (((text, is_valid), (_, object)), verdict) in labelled.iter().zip(&objects).zip(project.verdicts(&objects)) {
        assert_eq!(verdict.is_ok(), *is_valid, "{text}: {verdict:?}");
        let vetted = project.pipe(&format!("vet - --against {against}"), object.to_string().as_bytes());
        assert_eq!(vetted.code, i32::from(!is_valid), "{text}: {vetted:?}");
    }
}

fn in_draft(draft: &str, text: &str) -> Value {
    let mut schema = yaml(text);
    schema["$schema"] = format!("http://json-schema.org/{draft}/schema#").into();
    schema
}

#[test]
fn the_root_is_named_by_the_flag_its_title_or_its_file() {
    let project = Project::new();
    for (title, flags, name) in [
        ("build pipeline", "--root-name Mine", "Mine"),
        ("build pipeline", "", "BuildPipeline"),
        ("", "", "MyTool"),
        ("Step", "", "StepRoot"),
    ] {
        let schema = json!({"title": title, "type": "object", "properties": {"a": {}}, "$defs": {"Step": {"properties": {"b": {}}}}});
        project.write("my-tool.schema.json", schema.to_string());
        project.ok(&format!("generate my-tool.schema.json --name m --out m {flags}"));
        assert_has!(project.files("m").into_values().collect::<String>(), format!("schema {name}:"), "schema Step:");
    }
}

#[test]
fn each_draft_has_its_own_meaning() {
    let common = "title: T\ntype: object\ndefinitions: {N: {type: integer}}\nproperties:\n  beside: {$ref: '#/definitions/N', maximum: 1}\n  fixed: {const: 1}";
    for (draft, own, labels) in [
        (
            "draft-04",
            "{minimum: 1, exclusiveMinimum: true, items: [{type: string}], additionalItems: false}",
            [true, true],
        ),
        ("draft-06", "{exclusiveMinimum: 1, items: [{type: string}], additionalItems: false}", [true, false]),
        ("draft/2019-09", "{exclusiveMinimum: 1, items: [{type: string}], unevaluatedItems: false}", [false, false]),
        ("draft/2020-12", "{exclusiveMinimum: 1, prefixItems: [{type: string}], items: false}", [false, false]),
    ] {
        let project = Project::with_module(in_draft(draft, &format!("{common}\n  own: {own}")), "");
        let labelled = [
            ("beside: 2", labels[0]),
            ("fixed: 2", labels[1]),
            ("own: 1", false),
            ("own: [a]", true),
            ("own: [a, b]", false),
        ];
        assert_verdicts(&project, "T", "spec.yaml", &labelled);
        assert_eq!(project.ok("generate spec.yaml --strict").err.contains("maximum"), labels[0]);
    }
}

#[test]
fn references_resolve_by_id_anchor_and_pointer_across_files() {
    let project = Project::new();
    let main = "{$id: 'https://example.com/s/main.json', title: T, type: object, properties: {
        port: {$ref: 'parts/net.json#port'}, host: {$ref: 'https://example.com/s/parts/net.json#/properties/host'},
        tree: {$ref: tree}, far: {$ref: 'http://127.0.0.1:1/far.json'}},
      $defs: {strict: {$id: tree, $recursiveAnchor: true, $ref: 'parts/net.json#/$defs/tree', unevaluatedProperties: false}}}";
    let net = "{properties: {host: {type: string}}, $defs: {p: {$anchor: port, maximum: 9},
        tree: {$id: loose, $recursiveAnchor: true, type: object, properties: {next: {$recursiveRef: '#'}}}}}";
    project.write("main.json", in_draft("draft/2019-09", main).to_string());
    project.write("parts/net.json", yaml(net).to_string());
    assert_has!(
        project.ok("generate main.json --name m --out m --verbose").err,
        "not enforced",
        "far.json is on another host"
    );
    let labelled = [
        ("{port: 9, host: a, far: 1, tree: {next: {}}}", true),
        ("port: 10", false),
        ("host: 1", false),
        ("tree: {next: {nxt: 1}}", false),
    ];
    assert_verdicts(&project, "T", "main.json", &labelled);
    project.write("main.json", project.read("main.json").replace("#port", "#prot"));
    assert_has!(project.error("generate main.json"), "#prot", "points to nothing");
}

#[test]
fn closed_refuses_what_no_part_of_the_schema_names() {
    let schema = in_draft(
        "draft-07",
        "{title: T, properties: {a: {properties: {b: {}}}, free: {type: object}}, if: {required: [a]}, then: {properties: {c: {}}}}",
    );
    assert_verdicts(&Project::with_module(&schema, ""), "T", "spec.yaml", &[("{z: 1, a: {z: 1}}", true)]);
    let labelled = [("{a: {b: 1}, c: 1, free: {z: 1}}", true), ("z: 1", false), ("a: {z: 1}", false)];
    assert_verdicts(&Project::with_module(&schema, "--closed"), "T", "spec.yaml --closed", &labelled);
}

#[test]
fn a_root_checks_its_quoted_and_undeclared_fields() {
    let schema = "{title: T, type: object, properties: {max-age: {minimum: 1}}, patternProperties: {'^x-': {}}, additionalProperties: false}";
    let labelled = [("{max-age: 1, x-a: 1}", true), ("max-age: 0", false), ("maxage: 1", false)];
    assert_verdicts(&Project::with_module(schema, "--strict"), "T", "spec.yaml", &labelled);
}

#[test]
fn what_cannot_be_judged_is_reported_and_refuses_nothing() {
    let schema = r"{title: T, type: object, properties: {a: {oneOf: [{type: string, pattern: '(a)\1'}, {type: string, minLength: 3}]}, b: {not: {pattern: '(a)\1'}}}}";
    let project = Project::with_module(schema, "");
    assert_has!(project.error("generate spec.yaml --strict"), "2 constraints not enforced", "back-reference");
    assert_verdicts(&project, "T", "spec.yaml", &[("{a: xyz, b: xyz}", true), ("a: 1", false)]);
}

#[test]
fn two_files_of_one_schema_are_compared_and_documents_are_yaml_1_2() {
    let project = Project::new();
    for (file, values) in [("v1.yaml", "[NO, SE]"), ("v2.yaml", "[SE]")] {
        project.write(file, format!("type: object\nproperties:\n  land: {{enum: {values}}}"));
    }
    assert_eq!(project.pipe("vet - --against v1.yaml", b"land: NO").code, 0);
    assert_has!(project.run("diff v1.yaml v2.yaml --witnesses").out, "1 breaking", "no longer takes \"NO\"");
}
