//! Changes that `diff` must not miss, and harmless ones that it must not call breaking.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, crd, yaml},
};

fn report(old: &Value, new: &Value) -> Value {
    let project = Project::new();
    project.write("old.json", old.to_string());
    project.write("new.json", new.to_string());
    serde_json::from_str(&project.ok("diff old.json new.json --format json --fail-on never").out).unwrap()
}

/// Each change as its severity, its path and its message.
fn changes(old: &Value, new: &Value) -> Vec<String> {
    let brief =
        |one: &Value| format!("{} {} {}", one["severity"], one["at"][0]["path"], one["message"]).replace('"', "");
    report(old, new)["changes"].as_array().unwrap().iter().map(brief).collect()
}

fn widget(spec: &str) -> Value {
    crd("Widget", &yaml(spec))
}

fn with(mut crd: Value, pointer: &str, key: &str, value: Value) -> Value {
    crd.pointer_mut(pointer).unwrap()[key] = value;
    crd
}

#[test]
fn a_crds_plural_and_its_status_subresource_are_compared() {
    let status = |required: &str| {
        yaml(&format!("{{type: object, required: [{required}], properties: {{phase: {{type: string}}}}}}"))
    };
    let stored = |required| {
        with(widget("{type: object}"), "/spec/versions/0/schema/openAPIV3Schema/properties", "status", status(required))
    };
    let dropped = |required| with(stored(required), "/spec/versions/0", "subresources", json!({"status": {}}));

    let renamed = with(stored(""), "/spec/names", "plural", json!("gadgets"));
    assert_eq!(changes(&stored(""), &renamed), ["warning  is now the resource gadgets, in place of widgets"]);
    assert_has!(changes(&dropped(""), &stored("")).concat(), "status is no longer a subresource");
    assert_has!(changes(&stored(""), &dropped("")).concat(), "warning status is now a subresource");
    assert_eq!(changes(&stored(""), &stored("phase")), ["breaking status.phase is now required"]);
    assert_eq!(changes(&dropped(""), &dropped("phase")), [""; 0]);
}

#[test]
fn white_space_in_a_rule_counts_only_inside_its_strings() {
    let ruled = |rule: &str| {
        crd("Widget", &json!({"type": "string", "x-kubernetes-validations": [{"rule": rule, "message": "m"}]}))
    };
    for (old, new) in [
        ("self != 'a b'", "self != 'a  b'"),
        (r#"self != "\" b""#, r#"self != "\"  b""#),
        ("self != r'\\' + ' '", "self != r'\\' + '  '"),
    ] {
        assert_has!(changes(&ruled(old), &ruled(new)).concat(), "has a rewritten rule");
        assert_eq!(changes(&ruled(old), &ruled(&old.replace(" != ", "\n  !=   "))), [""; 0]);
    }
}

#[test]
fn a_crd_that_serves_nothing_has_lost_its_kinds() {
    let old = widget("{type: object}");
    let new = with(old.clone(), "/spec/versions/0", "served", json!(false));
    assert_eq!(report(&old, &new)["kinds_removed"][0]["kind"], "example.com/v1/Widget");
    assert_eq!(report(&new, &old)["kinds_added"][0]["kind"], "example.com/v1/Widget");
}

#[test]
fn fields_may_become_a_map_and_a_bound_may_follow_from_required() {
    let fields = widget("{type: object, required: [a], properties: {a: {type: string}, b: {type: string}}}");
    let map = |values: &str| widget(&format!("{{type: object, required: [a], additionalProperties: {values}}}"));
    assert_eq!(changes(&fields, &map("{type: string}")), ["safe spec changed its type from object to map"]);
    assert_has!(changes(&fields, &map("{type: string, maxLength: 1}")).concat(), "breaking spec.a now has maxLength 1");
    assert_has!(changes(&fields, &map("{type: integer}")).concat(), "breaking spec changed its type");

    let bounded =
        |key, limit| with(fields.clone(), "/spec/versions/0/schema/openAPIV3Schema/properties/spec", key, json!(limit));
    for (key, limit, severity) in [
        ("minProperties", 1, "safe"),
        ("minProperties", 2, "breaking"),
        ("maxProperties", 2, "safe"),
        ("maxProperties", 1, "breaking"),
    ] {
        assert_eq!(changes(&fields, &bounded(key, limit)), [format!("{severity} spec now has {key} {limit}")]);
    }
}

#[test]
fn a_new_combinator_says_what_it_refuses() {
    let spec = |more: &str| {
        widget(&format!("{{type: object, properties: {{a: {{type: string}}, b: {{type: string}}}}, {more}}}"))
    };
    assert_eq!(
        changes(&spec(""), &spec("anyOf: [{required: [a]}, {required: [b]}]")),
        ["breaking spec has a new demand: must match at least one of: a is set; b is set"]
    );
    let project = Project::new();
    let swagger = "{swagger: '2.0', definitions: {Line: {properties: {size: {type: integer}}}, Order: {properties: {line: {$ref: '#/definitions/Line'}}}}}";
    project.write("api.yaml", swagger);
    project.write("overlay.yaml", "{format: 1, definitions: {Order: {line.size: {maximum: 5, required: true}}}}");
    project.ok("generate api.yaml --overlay overlay.yaml --out m");
    assert_has!(
        project.run("diff api.yaml m").out,
        "line has a new demand: size must be set",
        "size must be at most 5"
    );
}

#[test]
fn a_witness_is_no_regular_expression() {
    let ruled =
        crd("Widget", &json!({"type": "string", "x-kubernetes-validations": [{"rule": r"self.matches('^v\\d+$')"}]}));
    let witness = report(&widget("{type: string}"), &ruled)["changes"][0]["witness"]["spec"].take();
    assert!(witness.as_str().is_some_and(|text| text.chars().all(char::is_alphanumeric)), "{witness}");
}

#[test]
fn a_new_field_is_suggested_only_if_it_is_like_the_old_one() {
    let with_field = |name: &str| widget(&format!("{{type: object, properties: {{{name}: {{type: string}}}}}}"));
    let advice = |old, new| report(&with_field(old), &with_field(new))["changes"][0]["advice"].take();
    assert_eq!(advice("colour", "shape"), Value::Null);
    assert_eq!(advice("colour", "color"), "see the new color");
    assert_eq!(advice("assuredShares", "nominalShares"), "see the new nominalShares");
}

/// With a search through the other findings for each one, this takes minutes.
#[test]
fn one_document_may_have_very_many_findings() {
    let project = Project::new();
    for (side, limit) in [("old", 9), ("new", 1)] {
        project
            .write(side, widget(&format!("{{type: array, items: {{type: integer, maximum: {limit}}}}}")).to_string());
    }
    project.write(
        "a.json",
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": vec![5; 40_000]})
            .to_string(),
    );
    let report = project.run("diff old new --manifests a.json").out;
    assert_has!(report.lines().next().unwrap(), "40000 breaking findings");
}

#[test]
fn values_files_are_judged_by_both_versions_of_a_chart() {
    let project = Project::new();
    for (chart, maximum) in [("old", 9), ("new", 2)] {
        project.write(&format!("{chart}/Chart.yaml"), "{apiVersion: v2, name: web, version: 1.0.0}");
        project.write(&format!("{chart}/values.yaml"), "replicas: 1");
        project.write(
            &format!("{chart}/values.schema.json"),
            json!({"properties": {"replicas": {"type": "integer", "maximum": maximum}}}).to_string(),
        );
    }
    project.write("env/prod.yaml", "replicas: 5");
    project.write("env/test.yaml", "replicas: 2");
    let run = project.run("diff old new --values --manifests env");
    assert_has!(
        run.out,
        "1 breaking finding and 0 warnings in 1 of your 2",
        "env/prod.yaml:1",
        "replicas now has maximum 2"
    );
    assert_eq!(run.code, 1);
}
